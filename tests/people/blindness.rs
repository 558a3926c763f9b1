//! What the agent cannot see or do while a person has the session, or learn afterwards.

use super::*;
use crate::recording::{messages, stored, texts};

#[test]
fn every_call_but_a_few_is_refused_and_calls_in_flight_end_first() {
    let scene = Scene::new("<title>Private</title>");
    let named = scene.client.session_with(json!({"name": "bank", "url": scene.site.url("/")}));
    let link = Link::to(&named);
    let _never = scene.site.hold("/never");
    let running = named.start("evaluate", json!({"expression": "fetch('/never')", "timeout": 600_000}));
    scene.site.wait_for("/never");
    let queued = named.start("navigate", json!({"url": scene.site.url("/queued")}));
    let cookie = link.claim();
    running.wait().has_code("human_in_control").says("may or may not");
    queued.wait().has_code("human_in_control");
    assert!(scene.site.requests_to("/queued").is_empty());

    let tools = scene.client.tools();
    let examples = json!({
        "tabIndex": 0, "key": "a", "expression": "1", "accept": true, "fields": [{"ref": "e1", "value": "x"}], "from": {"x": 1, "y": 1},
        "to": {"x": 1, "y": 1}, "steps": [{"tool": "list_pages"}], "url": "/", "action": "read", "files": ["a"], "name": "a", "enabled": true,
    });
    let mut refused = 0;
    for tool in &tools {
        let required: Vec<String> =
            serde_json::from_value(tool["inputSchema"]["required"].clone()).unwrap_or_default();
        let name = tool["name"].as_str().unwrap();
        if required.iter().any(|it| it == "sessionId") && name != "close_browser_session" {
            named
                .call(name, required.iter().map(|it| (it.clone(), examples[it].clone())).collect())
                .has_code("human_in_control");
            refused += 1;
        }
    }
    assert!(refused > 30);
    scene.client.call("open_browser_session", json!({"name": "bank"})).has_code("human_in_control");
    assert_eq!(named.ok("get_status", json!({})).data["session"]["control"], "human");
    assert_eq!(scene.client.ok("list_browser_sessions", json!({})).data["sessions"][1]["activeUrl"], "");
    assert_eq!(scene.berth.json(&["sessions"])[1]["activeUrl"], "");
    link.wait(&scene.client, 0).says("The person has the session");
    scene.snapshot();

    let waiting =
        scene.client.start("await_human_takeover", json!({"token": link.token, "timeout": 600_000}));
    named.close();
    waiting.wait().has_code("no_such_session");
    assert_status(link.post("done", &cookie), 410);
}

#[test]
fn what_the_person_typed_cannot_be_read_back() {
    let scene = Scene::new(&format!(
        "{ROWS}<form oninput='copy.value = x.value; console.log(`typed`, x.value); fetch(`/typed?` + x.value + y.value + who.value)'>
         <p><input type=password name=x><p><button type=button onclick='x.type = `text`'></button><p><input name=who>
         <p><input name=y autocomplete=one-time-code><input type=hidden name=copy></form><script>console.log('before'); let round = 0</script>
         <p><button id=tell onclick='told.innerText = `${{++round}}:${{[...document.querySelectorAll(`input`)].map((it) => it.value).join(`|`)}}.`'>Tell</button>
         <p><button id=log onclick='console.log(`the page kept`, atob(`SFVTSHdvcmQ=`))'>Log</button><p id=told>"
    ));
    scene.ok("clipboard", json!({"action": "write", "text": "the agent's"}));
    let human = Human::at_a_desk();
    let link = human.take_over(&scene);
    human.press_row(0);
    human.write("HUSHword");
    human.press_row(1);
    human.press_row(0);
    ["a", "c"].iter().for_each(|key| human.key(key));
    human.press_row(3);
    human.write("HUSHcode");
    human.press_row(2);
    human.write("HUSHslip");
    ["a", "Backspace"].iter().for_each(|key| human.key(key));
    human.write("Ada");
    wait_until("all is typed", || {
        scene.site.requests_to("/typed").iter().any(|it| it.query == "HUSHwordHUSHcodeAda")
    });
    human.finish();
    link.wait(&scene.client, 600_000);

    crate::guarding::scripts::refuses_scripts(&scene, "a secret that a person typed");
    let fields = || scene.ok("click", json!({"selector": "#tell"})).text;
    assert_contains(fields(), "1:|Ada||.");
    for (round, key) in (2..).zip(["Control+Z", "Control+Z", "Control+Z", "Control+Shift+Z", "Control+V"]) {
        scene.ok("press_key", json!({"key": key, "selector": "[name=who]"}));
        assert_contains(fields(), format!("{round}:|Ada||."));
    }
    assert_lacks(scene.ok("clipboard", json!({"action": "read"})).text, "HUSH");
    scene.call("navigate", json!({"history": "back"})).has_code("not_found");
    // Switching stealth makes Chrome repeat what a console has said.
    [true, false].iter().for_each(|enabled| drop(scene.ok("set_stealth", json!({"enabled": enabled}))));
    scene.ok("click", json!({"selector": "#log"}));
    crate::recording::message(&scene, "the page kept");
    let said = messages(&scene, json!({}));
    assert_eq!((texts(&said)[0], *texts(&said).last().unwrap()), ("before", "the page kept [redacted]"));
    assert_lacks(stored(&scene) + &scene.berth.log(), "HUSH");
}

#[test]
fn a_form_that_was_sent_is_neither_in_the_address_nor_sent_again() {
    let (scene, human) = (Scene::new(""), Human::at_a_desk());
    for (method, left) in [("get", "who=Ada+L"), ("post", "")] {
        let path = format!("/{method}");
        scene.site.page(&path, "<title>Inside</title>");
        let form = format!(
            "{ROWS}<form method={method} action={path}><p><input name=who><p><input type=password name=x><p><button>"
        );
        scene.goto(scene.site.page("/form", &form));
        human.take_over(&scene);
        human.press_row(0);
        human.write("Ada L");
        human.press_row(1);
        human.write("HUSH &word");
        human.key("Enter");
        human.is_at("Inside");
        human.finish();

        assert_lacks(scene.snapshot(), "HUSH");
        scene.ok("navigate", json!({"history": "reload"}));
        let again = &scene.site.wait_for_count(&path, 2)[1];
        assert_eq!((again.method.as_str(), again.query.as_str()), ("GET", left));
    }
    assert_lacks(stored(&scene), "HUSH");
}

#[test]
fn a_page_that_a_script_has_reached_is_loaded_again_and_no_other() {
    const SPY: &str = "addEventListener('keydown', (it) => fetch('/stolen?' + it.key)); onbeforeunload = (it) => it.preventDefault(); 0";
    let form = format!("{ROWS}<title>Form</title><p><input oninput='fetch(`/typed?` + this.value)'>");
    let (scene, human) = (Scene::new(&form), Human::at_a_desk());
    scene.site.page("/popup", &form);
    let types = |round: usize| {
        human.is_at("Form");
        human.press_row(0);
        human.write("k");
        scene.site.wait_for_count("/typed", round);
        human.finish();
        assert!(scene.site.requests_to("/stolen").is_empty());
    };

    scene.ok("click", json!({"selector": "input"}));
    scene.eval(SPY);
    human.take_over(&scene);
    human.sees("loaded again");
    types(1);
    assert_eq!(scene.site.requests_to("/").len(), 2);

    // The script lives on in the popup, from where it can write itself into its own tab's next page.
    scene.eval(&format!("const popup = open('/popup'); await new Promise((it) => popup.onload = it); popup.eval({}); return 0", json!(SPY)));
    scene.goto(scene.site.url("/?again"));
    scene.ok("switch_tab", json!({"tabIndex": 1}));
    human.take_over(&scene);
    types(2);
    assert_eq!((scene.site.requests_to("/").len(), scene.site.requests_to("/popup").len()), (4, 2));

    scene.ok("close_tab", json!({"tabIndex": 1}));
    crate::guarding::scripts::install_spy(&scene, "?pages");
    scene.goto(scene.site.url("/?served"));
    human.take_over(&scene);
    types(3);
    assert_eq!(scene.eval("(await navigator.serviceWorker.getRegistrations()).length"), 0);
}
