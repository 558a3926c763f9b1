//! Mocks, headers, HTTP authentication, init scripts, throttling, permissions and site data.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::*;
use crate::guarding::{ruled, set_rules};
use crate::people::Link;
use crate::people::human::Human;

/// A site whose page has a frame of another site, a worker and a popup. Each posts `word` and its first answer to `/said`.
fn family() -> Site {
    let site = Site::new();
    let say = |who: &str| {
        format!(
            "fetch('/api/user').then((it) => it.text()).then((text) => fetch('/said', {{ method: 'POST', body: `{who} ${{self.word}} ${{text}}` }}))"
        )
    };
    site.serve("/api/user", Response::text("real"));
    site.serve("/worker.js", Response::new("text/javascript", say("worker")));
    site.page("/frame", format!("<script>{}</script>", say("frame")));
    site.page("/popup", format!("<script>{}</script>", say("popup")));
    let (frame, own) = (site.cross_site_url("/frame"), say("page"));
    site.page("/family", format!("<script>{own}; new Worker('/worker.js')</script><iframe src={frame}></iframe><button onclick=\"window.open('/popup')\">Open</button>"));
    site.page("/", "<h1>Start</h1>");
    site
}

/// Loads that page and its popup, and gives what each of the four said.
#[track_caller]
fn visit_family(scene: &Scene) -> Vec<String> {
    let before = scene.site.requests_to("/said").len();
    scene.ok("switch_tab", json!({"tabIndex": 0}));
    scene.goto(scene.site.url("/family"));
    scene.ok("click", json!({"selector": "button"}));
    let mut said: Vec<_> =
        scene.site.wait_for_count("/said", before + 4).into_iter().skip(before).map(|it| it.body).collect();
    said.sort();
    said
}

#[test]
fn mocks_and_init_scripts_reach_frames_workers_and_popups_and_last_through_a_restart() {
    let scene = Scene::on(family());
    let all_say = |words: &str| ["frame", "page", "popup", "worker"].map(|who| format!("{who} {words}"));
    scene.ok("mock_requests", json!({"url": "**/api/*", "body": {"name": "Zoë"}}));
    scene.ok("configure_session", json!({"initScript": "self.word = 'early'"}));
    assert_eq!(visit_family(&scene), all_say(r#"early {"name":"Zoë"}"#));
    assert!(scene.site.requests_to("/api/user").is_empty());
    assert_eq!(scene.ok("mock_requests", json!({})).data["mocks"][0]["hits"], 4);
    let listed = scene.ok("list_network_requests", json!({"find": "/api/"})).says("from the mock").data;
    assert!(listed["requests"].as_array().unwrap().iter().all(|it| it["servedBy"] == "mock"), "{listed}");

    scene.berth.ok(&["restart"]);
    assert_eq!(visit_family(&scene), all_say(r#"early {"name":"Zoë"}"#));
    scene.ok("mock_requests", json!({"action": "clear"}));
    scene.ok("configure_session", json!({"initScript": "none"}));
    assert_eq!(visit_family(&scene), all_say("undefined real"));
}

#[test]
fn a_mock_fails_delays_or_aborts_only_what_it_names() {
    let scene = Scene::shared("<button onclick=\"fetch('/api/orders', {method: 'POST'})\">Save</button>");
    scene.site.serve("/api/orders", Response::text("real"));
    let ask = |url: &str, method: &str| {
        scene.eval(&format!("fetch('{url}', {{method: '{method}', headers: {{'x-own': '1'}}}}).then(async (it) => it.status + await it.text(), () => 'failed')"))
    };
    scene.ok("mock_requests", json!({"url": "/api/orders", "method": "post", "status": 503, "body": "down"}));
    scene.ok("click", json!({"selector": "button"})).says("503").says("mocked");
    assert_eq!([ask("/api/orders?x=1", "POST"), ask("/api/orders", "GET")], ["503down", "200real"]);
    assert_eq!(ask(&scene.site.cross_site_url("/api/orders"), "POST"), "503down");
    scene.ok("mock_requests", json!({"url": "**/orders", "abort": true}));
    assert_eq!(ask("/api/orders", "GET"), "failed");
    scene.ok("mock_requests", json!({"url": "**/orders", "delay": 300}));
    assert_eq!(scene.eval("const start = performance.now(); await fetch('/api/orders'); return performance.now() - start >= 299"), true);
    assert_eq!(scene.site.requests_to("/api/orders").len(), 2);
    scene.call("mock_requests", json!({"url": "**/a"})).has_code("invalid_arguments");
    scene.call("mock_requests", json!({"url": "**/{a", "status": 500})).has_code("invalid_arguments");
}

#[test]
fn headers_and_logins_go_to_their_own_origin_only() {
    let scene = Scene::on(family());
    let (site, basic) = (&scene.site, format!("Basic {}", BASE64_STANDARD.encode(format!("ada:{PASSWORD}"))));
    site.route("/private", move |it| match it.header("authorization") {
        Some(given) if given == basic => Response::html("<h1>Staging</h1>"),
        _ => Response::html("<h1>Who are you?</h1>").status(401).header("www-authenticate", "Basic realm=x"),
    });
    site.serve("/away", Response::redirect(&site.cross_site_url("/")));
    add_credential(&scene);
    let elsewhere = json!({"origin": site.cross_site_url(""), "credential": "shop"});
    scene.call("configure_session", json!({"httpAuth": elsewhere})).has_code("forbidden");
    scene.ok(
        "configure_session",
        json!({"httpAuth": {"origin": site.url(""), "username": "ada", "password": "wrong"}}),
    );
    scene.goto(site.url("/private")).says("refused the name and password");
    let headers = json!({site.url(""): {"X-Api-Token": "t0ken-of-staging"}});
    let set = scene.ok(
        "configure_session",
        json!({"headers": headers, "httpAuth": {"origin": site.url(""), "credential": "shop"}}),
    );
    assert_lacks(set.text + &set.data.to_string(), "t0ken");

    scene.berth.ok(&["down"]);
    let before = site.requests().len();
    scene.goto(site.url("/private")).says("Staging");
    scene.goto(site.cross_site_url("/private")).says("got none");
    scene.goto(site.url("/away"));
    scene.ok("fetch", json!({"url": site.url("/private")})).says("Staging");
    scene.ok("fetch", json!({"url": site.url("/away")}));
    visit_family(&scene);
    for request in site.requests()[before..].iter().filter(|it| it.path != "/favicon.ico") {
        let is_own = request.header("host") == Some(&site.host());
        assert_eq!(request.header("x-api-token").is_some(), is_own, "{request:?}");
        assert!(is_own || request.header("authorization").is_none(), "{request:?}");
    }
    let mut stored = files_in(&scene.berth.state_dir()).into_values();
    assert!(!stored.any(|bytes| String::from_utf8_lossy(&bytes).contains("t0ken-of")));
}

#[test]
fn what_puts_code_into_a_page_counts_as_a_script() {
    let scene =
        ruled("scripts = false", "<input type=password id=p><script>document.title = self.word</script>");
    let code = [
        ("configure_session", json!({"initScript": "self.word = 'early'"})),
        ("configure_session", json!({"headers": {scene.site.url(""): {"X-A": "1"}}})),
        ("mock_requests", json!({"url": "**/app.js", "body": "1"})),
        ("site_data", json!({"kind": "local", "name": "a", "value": "1"})),
    ];
    code.iter().for_each(|(tool, args)| drop(scene.call(tool, args.clone()).has_code("forbidden")));
    scene.ok("configure_session", json!({"reducedMotion": true}));
    set_rules(&scene.berth, "approvals = 'critical'");
    code.iter().for_each(|(tool, args)| drop(approved(&scene, scene.call(tool, args.clone()))));
    scene.ok("navigate", json!({"history": "reload"})).says("early");

    set_rules(&scene.berth, "");
    add_credential(&scene);
    let fill = json!({"selector": "#p", "credential": "shop.password"});
    scene.call("type", fill.clone()).has_code("forbidden").says("init script or a mock");

    let (link, human) = (Link::to(&scene), Human::at_a_desk());
    human.open(&link.url);
    human.press("Take control");
    human.sees("undefined");
    human.press("Done");
    link.wait(&scene.client, 60_000).says("were removed before a person");
    scene.ok("mock_requests", json!({})).says("No mocks");
    scene.ok("type", fill);
    code.iter()
        .filter(|(_, args)| args["headers"].is_null())
        .for_each(|(tool, args)| drop(scene.call(tool, args.clone()).has_code("forbidden")));
}

#[test]
fn throttling_motion_and_permissions_are_what_pages_see() {
    let scene = Scene::shared("<h1>Page</h1>");
    let slow = "fetch('/', {cache: 'no-store'}).then(() => performance.getEntriesByType('resource').at(-1).duration >= 500)";
    scene.site.serve(
        "/worker.js",
        Response::new(
            "text/javascript",
            "const at = Date.now(); fetch('/?w').then(() => postMessage(Date.now() - at >= 500))",
        ),
    );
    let set = json!({"network": "Slow 4G", "cpuSlowdown": 2, "reducedMotion": true, "permissions": ["notifications"]});
    assert_eq!(scene.ok("configure_session", set).data["network"], "slow-4g");
    let seen = "[matchMedia('(prefers-reduced-motion)').matches, (await navigator.permissions.query({name: 'notifications'})).state]";
    scene.ok("new_page", json!({"url": scene.site.url("/")}));
    assert_eq!(scene.eval("performance.getEntriesByType('navigation')[0].duration >= 500"), true);
    assert_eq!(scene.eval(&slow.replace(".then(()", ".then((it) => it.text()).then(()")), true);
    assert_eq!(
        scene.eval("new Promise((done) => new Worker('/worker.js').onmessage = (it) => done(it.data))"),
        true
    );
    assert_eq!(scene.eval(seen), json!([true, "granted"]));
    assert!(scene.ok("configure_session", json!({"reset": true})).data["network"].is_null());
    assert_eq!(scene.eval(seen), json!([false, "denied"]));
    scene.call("configure_session", json!({"permissions": ["clipboard-read"]})).has_code("invalid_arguments");
}

#[test]
fn site_data_is_listed_without_values_set_and_cleared() {
    let scene = Scene::new("<script>sessionStorage.tab = 'one'</script>");
    scene.goto(
        scene.site.serve(
            "/in",
            Response::html("In").header("set-cookie", "sid=s3cret-value; HttpOnly; SameSite=Lax"),
        ),
    );
    let other = scene.site.cross_site_url("");
    scene.ok("site_data", json!({"kind": "local", "name": "theme", "value": "dark"}));
    scene.ok("site_data", json!({"kind": "local", "name": "seed", "value": "7", "origin": other}));
    scene.ok("site_data", json!({"kind": "cookie", "name": "flag", "value": "on"}));
    scene
        .call("site_data", json!({"kind": "cookie", "name": "a;b", "value": "1"}))
        .has_code("invalid_arguments");
    let listed = scene
        .ok("site_data", json!({}))
        .says("cookie \"sid\" · 12 characters")
        .says("HttpOnly")
        .says("session \"tab\"");
    assert_lacks(listed.text + &listed.data.to_string(), "s3cret");

    scene.berth.ok(&["restart"]);
    assert_eq!(scene.eval("[document.cookie, localStorage.theme]"), json!(["flag=on", "dark"]));
    assert_eq!(scene.ok("site_data", json!({"action": "clear", "name": "sid"})).data["cleared"], 1);
    scene.goto(scene.site.url("/next"));
    assert_eq!(scene.site.wait_for("/next").header("cookie"), Some("flag=on"));
    assert_eq!(scene.ok("site_data", json!({"action": "clear"})).data["items"], json!([]));
    scene.goto(other);
    assert_eq!(scene.eval("localStorage.seed"), "7");
}
