use crate::support::*;

fn titles(session: &Session) -> Vec<String> {
    let pages = session.ok("list_pages", json!({})).data["pages"].take();
    let title = |page: &Value| {
        format!("{}{}", page["title"].as_str().unwrap(), if page["active"] == true { "*" } else { "" })
    };
    pages.as_array().unwrap().iter().map(title).collect()
}

#[test]
fn tabs_are_opened_listed_switched_and_closed() {
    let scene = Scene::shared("<title>A</title>");
    let opened = scene
        .ok("new_page", json!({"url": scene.site.page("/b", "<title>B</title><h1>Bee</h1>")}))
        .says("# Bee");
    assert_eq!(opened.data["index"], 1);
    scene.ok("new_page", json!({"url": scene.site.page("/c", "<title>C</title>")}));
    assert_eq!(titles(&scene), ["A", "B", "C*"]);

    assert_eq!(scene.ok("switch_tab", json!({"tabIndex": 1})).data["url"], scene.site.url("/b"));
    scene.ok("list_pages", json!({})).says("* 1: \"B\"");
    assert_eq!(
        scene.ok("evaluate", json!({"expression": "document.title", "tabIndex": 2})).data["result"],
        "C"
    );
    scene.ok("close_tab", json!({"tabIndex": 0}));
    assert_eq!(titles(&scene), ["B*", "C"]);

    scene.err("switch_tab", json!({"tabIndex": 2})).has_code("tab_gone").says("list_pages");
    scene.err("new_page", json!({"url": "file:///etc/hostname"}));
    scene.ok("close_tab", json!({"tabIndex": 0}));
    scene.ok("close_tab", json!({"tabIndex": 0})).says("No tab is left");
    scene.err("take_snapshot", json!({})).has_code("tab_gone");
    scene.goto(scene.site.url("/"));
    assert_eq!(titles(&scene), ["A*"]);
}

#[test]
fn a_popup_is_announced_and_hands_back_to_its_opener() {
    let scene = Scene::shared(
        "<title>Shop</title><button onclick='open(`/login`, ``, `popup`)'>Sign in</button><a href=/login target=_blank>Help</a>
         <p id=out></p><script>onmessage = (e) => out.append(e.data)</script>",
    );
    let login = scene.site.page(
        "/login",
        "<title>Login</title><button onclick='opener.postMessage(`Welcome`); window.close()'>Allow</button>",
    );
    scene.ok("click", json!({"selector": "button"})).says(format!("opened tab 1 at {login}"));
    scene.ok("switch_tab", json!({"tabIndex": 1}));
    scene.ok("click", json!({"selector": "button"})).says("Clicked");
    wait_until("the popup has closed", || titles(&scene) == ["Shop*"]);
    scene.ok("wait_for", json!({"text": "Welcome"}));

    scene.ok("click", json!({"selector": "a"})).says("opened tab 1");
    scene.ok("click", json!({"selector": "a", "modifiers": ["Control"]}));
    wait_until("both have loaded", || titles(&scene) == ["Shop*", "Login", "Login"]);
    assert_eq!(scene.ok("switch_tab", json!({"tabIndex": 2})).data["url"], login);
    scene.ok("take_screenshot", json!({})).image();
}

#[test]
fn a_page_cannot_open_more_tabs_than_the_limit() {
    let berth = Berth::new();
    berth.write_config("[limits]\ntabs = 3");
    let session = berth.client().session();
    session.ok("evaluate", json!({"expression": "for (let i = 0; i < 6; i++) open()"})).says("may have 3");
    assert_eq!(titles(&session).len(), 3);
    session.err("new_page", json!({})).has_code("limit_reached").says("[limits]");
}
