use super::*;
use crate::keeping::hibernate;
use crate::mcp::clients::clients_dir;
use crate::recording::{message, messages, texts};

/// Its button sends the signs of automation that the page finds while it is being clicked.
const SUSPICIOUS: &str = "<button>Check</button><script>
    const watched = () => [setTimeout, fetch, requestAnimationFrame, XMLHttpRequest.prototype.open, history.back];
    const [natives, globals] = [watched(), Reflect.ownKeys(window).length];
    document.querySelector('button').onclick = () => {
        const signs = new Set();
        let reads = 0;
        console.debug(Object.defineProperty(new Error(), 'name', {get: () => void (reads++ && signs.add('runtime'))}));
        Error.prepareStackTrace = () => void signs.add('runtime');
        console.debug(new Error());
        delete Error.prepareStackTrace;
        if (watched().some((it, n) => it !== natives[n]) || Reflect.ownKeys(window).length !== globals) signs.add('injection');
        if (navigator.webdriver) signs.add('webdriver');
        navigator.sendBeacon('/signs', [...signs].join(' '));
    }</script>";

fn signs(scene: &Scene) -> String {
    let before = scene.site.requests_to("/signs").len();
    scene.ok("click", json!({"selector": "button"}));
    scene.site.wait_for_count("/signs", before + 1).remove(before).body
}

fn stealthy(html: &str) -> Scene {
    let scene = Scene::shared("");
    scene.ok("set_stealth", json!({"enabled": true}));
    scene.show(html);
    scene
}

#[test]
fn it_is_switched_on_a_live_tab_and_lasts() {
    let scene = Scene::shared(SUSPICIOUS);
    assert_eq!(scene.ok("get_stealth", json!({})).data, json!({"stealth": false}));
    assert_eq!(signs(&scene), "runtime injection");
    scene.ok("set_stealth", json!({"enabled": true})).says("go unrecorded");
    assert_eq!(signs(&scene), "");
    assert_eq!(scene.client.session().ok("get_stealth", json!({})).data["stealth"], false);

    hibernate(&scene);
    assert_eq!(scene.ok("get_stealth", json!({})).data["stealth"], true);
    scene.snapshot();
    assert_eq!(signs(&scene), "");
    scene.ok("set_stealth", json!({"enabled": false}));
    assert_eq!(signs(&scene), "runtime injection");
    assert_eq!(messages(&scene, json!({})).len(), 8, "a switch repeats no message");
}

#[test]
fn frames_workers_and_popups_tell_one_story() {
    let scene = stealthy("");
    assert_eq!(scene.eval("[outerWidth - innerWidth, outerHeight - innerHeight]"), json!([0, 87]));
    let seen = survey(&scene, &scene.site);
    let page = &seen["page"];
    assert_lacks(json!(seen).to_string(), "Headless");
    assert_eq!(
        (&page["sentAs"][0], &page["webdriver"], &page["hints"]["bitness"]),
        (&page["userAgent"], &json!(false), &json!("64"))
    );
    assert_eq!(page["languages"][0], page["locale"]);
    assert_eq!(
        page["display"],
        json!({"screen": [1920, 1080], "scale": 1, "touches": 0, "mouse": true, "dark": false})
    );
    let things = ["userAgent", "platform", "languages", "locale", "timeZone", "hints", "webdriver", "sentAs"];
    assert_agree(&seen, &[&DOCUMENTS[..], &WORKERS].concat(), &things);
    assert_agree(&seen, &DOCUMENTS, &["display"]);
    assert_first_requests_agree(&scene.site);
}

#[test]
fn botd_finds_no_bot() {
    let scene = stealthy("");
    let source =
        std::fs::read(clients_dir().join("node_modules/@fingerprintjs/botd/dist/botd.esm.js")).unwrap();
    scene.site.serve("/botd.js", Response::new("text/javascript", source));
    let page = |before: &str| {
        format!(
            "<script type=module>import {{load}} from '/botd.js'; {before}
             const verdict = (await load({{monitoring: false}})).detect(); fetch('/verdict', {{method: 'POST', body: JSON.stringify(verdict)}})</script>"
        )
    };
    scene.show(&page(""));
    assert_eq!(scene.site.wait_for("/verdict").body, r#"{"bot":false}"#);
    // It does find one that gives itself away.
    scene.show(&page("Object.defineProperty(navigator, 'webdriver', {value: true})"));
    assert_contains(&scene.site.wait_for_count("/verdict", 2)[1].body, r#""bot":true"#);
}

#[test]
fn the_tools_work_and_recording_says_what_it_loses() {
    let scene = stealthy(
        "<input><select><option>A<option>B</select><p></p><script>console.log('start', {deep: 1}); reportError(new Error('lost'))
         document.modelContext.registerTool({name: 'ping', description: 'Pings', execute: () => 'pong'})</script>
         <button onclick='fetch(`/save`).then(() => setTimeout(() => document.querySelector(`p`).append(`Saved`)))'>Save</button>",
    );
    scene.ok("start_profiling", json!({}));
    scene.ok("type", json!({"selector": "input", "text": "Ada"})).says("Typed into");
    scene.ok("press_key", json!({"key": "Control+A"}));
    scene.ok("press_key", json!({"key": "Control+C"}));
    scene.ok("clipboard", json!({"action": "read"})).says("Ada");
    scene.ok("select_option", json!({"selector": "select", "values": ["B"]}));
    scene.ok("click", json!({"ref": scene.ref_of("Save")})).says("+ Saved").says("A request failed");
    scene.ok("call_page_tool", json!({"name": "ping"})).says("pong");
    scene.ok("take_screenshot", json!({"marks": true})).image();
    assert_eq!(
        scene.eval("[...document.querySelectorAll('input, select')].map((it) => it.value)"),
        json!(["Ada", "B"])
    );
    assert!(scene.ok("stop_profiling", json!({})).data["samples"].as_u64() > Some(0));

    assert_contains(message(&scene, "start")["location"].as_str().unwrap(), scene.site.url("/:1:"));
    assert_eq!(texts(&messages(&scene, json!({}))), ["start [object Object]"]);
    scene.ok("list_console_messages", json!({})).says("Under stealth, uncaught errors");
    scene.ok("list_network_requests", json!({})).says("/save · 404");
}

#[test]
fn a_challenge_is_noticed_once_and_an_article_about_one_is_not() {
    let scene = Scene::shared("");
    let notices = |html: &str| scene.show(html).notes().iter().any(|note| note.contains("solves no CAPTCHA"));
    let widget =
        |size: &str| format!("<h1>Sign up</h1><iframe src='/recaptcha/api2/anchor?size={size}'></iframe>");
    assert!(notices("<title>Just a moment...</title><h1>shop.example</h1><p>Verifying you are human."));
    assert!(scene.ok("take_snapshot", json!({})).notes().is_empty());
    assert!(notices(&widget("normal")));
    assert!(!notices(&widget("invisible")));
    assert!(!notices(&format!(
        "<h1>Why sites ask: are you a robot?</h1><p style='margin-top: 2000px'>{}",
        "Because. ".repeat(300)
    )));
}
