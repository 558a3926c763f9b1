//! A use of each tool, with the sign that it worked.

use berth_proto::v1::SessionStatus;

use super::driving;
use super::scenario::{Scenario, at, given, holds, to, with};
use super::stage::{SECRET, Stage};
use crate::guarding::set_rules;
use crate::keeping::{rest, try_rest};
use crate::people::{Link, passkeys};
use crate::support::*;

pub fn all() -> Vec<Scenario> {
    [sessions(), tabs(), seeing(), acting(), files(), records(), kit(), project(), people(), driving::all()]
        .into_iter()
        .flatten()
        .collect()
}

pub fn named(name: &str) -> Scenario {
    all().into_iter().find(|it| it.name == name.trim()).unwrap_or_else(|| panic!("{name} is no scenario"))
}

fn log_in(stage: &mut Stage) -> Value {
    stage.eval(&format!("logIn('t{}')", stage.round));
    json!({})
}

fn save_login(stage: &mut Stage) -> Value {
    log_in(stage);
    stage.ok("save_browser_state", json!({"name": "desk"}));
    json!({"name": "desk"})
}

/// Whether the page's first script found this round's login. A saved one has no sessionStorage.
fn is_logged_in(session: &Session, round: u32, places: usize) -> usize {
    let found = session.eval("idb((store) => store.get('token')).then((it) => [it, ...atLoad])");
    let token = format!("t{round}");
    let expected = [&token, &format!("token={token}"), &token, &token];
    usize::from((0..places).all(|place| found[place] == **expected[place]))
}

fn put_to_rest(stage: &mut Stage, status: SessionStatus) -> Value {
    log_in(stage);
    assert_eq!(rest(&stage.berth, stage, status), status);
    json!({})
}

fn stop_chrome(stage: &mut Stage) -> Value {
    stage.close();
    rest(&stage.berth, &stage.anchor, SessionStatus::Hibernated);
    wait_until("Chrome has stopped", || {
        stage.berth.processes().iter().all(|it| it.program.starts_with("berth"))
    });
    json!({"url": stage.site.url("/")})
}

fn open(stage: &mut Stage, tool: &str, args: Value) -> Reply {
    let reply = stage.client.call(tool, args);
    stage.session = stage.client.attach(reply.data["sessionId"].as_str().unwrap_or_default());
    reply
}

fn back_to_the_page(stage: &mut Stage) {
    stage.goto(stage.site.url("/"));
}

fn sessions() -> Vec<Scenario> {
    let nothing = || json!({});
    vec![
        given("open_browser_session", |stage| {
            save_login(stage);
            stage.close();
            json!({"url": stage.site.url("/"), "state": "desk"})
        })
        .by(open)
        .shows("The desk")
        .does(|stage| is_logged_in(stage, stage.round, 3))
        .then(|stage| stage.configure()),
        Scenario { ends_at: "Target.createBrowserContext", ..given("open_browser_session:starting", stop_chrome) }
            .by(|stage, tool, args| {
                let reply = open(stage, tool, args);
                stage.relay.disarm();
                reply
            })
            .shows("The desk")
            .then(|stage| stage.configure()),
        with("close_browser_session", nothing()).does(|stage| 1 - stage.other_sessions().len()).then(|stage| {
            stage.assert_no_leak(false);
            stage.open();
            back_to_the_page(stage);
        }),
        with("list_browser_sessions", nothing()).without_session().shows("awake"),
        with("get_status", nothing()).shows("owner"),
        given("take_snapshot:waking", |stage| put_to_rest(stage, SessionStatus::Hibernated))
            .shows("The desk")
            .does(|stage| is_logged_in(stage, stage.round, 4)),
        given("take_snapshot:thawing", |stage| put_to_rest(stage, SessionStatus::Frozen)).shows("The desk"),
        given("take_snapshot:hibernating", log_in)
            .by(|stage, tool, args| {
                // The reaper is told of a failure, and the session stays as it is.
                let _ = try_rest(&stage.berth, stage, SessionStatus::Hibernated);
                stage.end_faults();
                stage.ok("navigate", json!({"history": "reload"}));
                stage.call(tool, args)
            })
            .does(|stage| is_logged_in(stage, stage.round, 4)),
        with(
            "configure_session",
            json!({"viewport": {"width": 700, "height": 500}, "deviceScale": 2, "locale": "fr-FR", "timezone": "Europe/Paris",
                "colorScheme": "light", "geolocation": {"latitude": 1, "longitude": 2}}),
        )
        .does(|stage| {
            let seen = stage.eval(
                "survey().then((it) => [it.width, devicePixelRatio, it.language, it.zone, it.dark, it.permissions[1]])",
            );
            usize::from(seen == json!([700, 2, "fr-FR", "Europe/Paris", false, "granted"]))
        })
        .then(|stage| stage.configure()),
        with("set_stealth", json!({"enabled": true}))
            .shows("Stealth is on")
            .then(|stage| drop(stage.ok("set_stealth", json!({"enabled": false})))),
        with("get_stealth", nothing()).shows("Stealth is off"),
        given("save_browser_state", |stage| {
            log_in(stage);
            json!({"name": "desk"})
        })
        .does(|stage| {
            let other = stage.client.session_with(json!({"url": stage.site.url("/"), "state": "desk"}));
            let found = is_logged_in(&other, stage.round, 3);
            other.close();
            found
        }),
        given("load_browser_state", |stage| {
            let args = save_login(stage);
            stage.eval("logIn('another')");
            args
        })
        .does(|stage| {
            stage.ok("navigate", json!({"history": "reload"}));
            is_logged_in(stage, stage.round, 3)
        }),
        given("list_browser_states", |stage| {
            save_login(stage);
            json!({})
        })
        .without_session()
        .shows("desk"),
        given("delete_browser_state", save_login).without_session().shows("Deleted"),
    ]
}

fn second_tab(stage: &mut Stage) {
    stage.ok("new_page", json!({"url": stage.site.url("/next")}));
}

fn tabs() -> Vec<Scenario> {
    let is_next = |stage: &Stage| holds(stage, "location.pathname === '/next'");
    vec![
        to("new_page", "/next").shows("The next desk").does(is_next),
        with("list_pages", json!({})).shows("Desk"),
        given("switch_tab", |stage| {
            second_tab(stage);
            json!({"tabIndex": 0})
        })
        .does(|stage| holds(stage, "location.pathname === '/'")),
        given("close_tab", |stage| {
            second_tab(stage);
            json!({"tabIndex": 1})
        })
        .does(|stage| 2 - stage.tabs()),
        to("navigate", "/next").shows("The next desk").does(|stage| stage.requests_to("/next").len()),
        to("navigate:frames", "/frames").shows("Inner").does(|stage| {
            let framed = stage.requests_to("/framed");
            let is_in_tokyo = framed.iter().any(|it| it.field("zone").unwrap() == "Asia/Tokyo");
            usize::from(is_in_tokyo && !stage.requests_to("/working").is_empty())
        }),
        given("navigate:back", |stage| {
            stage.goto(stage.site.url("/next"));
            stage.goto(stage.site.url("/"));
            json!({"history": "back"})
        })
        .shows("The next desk")
        .does(is_next),
        with("wait_for", json!({"selector": "#press", "text": "The desk", "networkIdle": true})).shows("Now"),
        with("evaluate", json!({"expression": "done('script'), 6 * 7"}))
            .shows("42")
            .does(|it| it.did("script")),
        with("fetch", json!({"url": "/api", "body": "{}"}))
            .shows("The answer")
            .does(|stage| stage.requests_to("/api").len()),
    ]
}

fn seeing() -> Vec<Scenario> {
    vec![
        with("take_snapshot", json!({})).shows("button \"Press\""),
        with("take_snapshot:frames", json!({})).among_frames().shows("button \"Inner\""),
        with("read_page", json!({})).shows("The desk"),
        with("take_screenshot", json!({})).shows("900×600"),
        with("take_screenshot:frames", json!({"fullPage": true, "marks": true})).among_frames().shows("900×"),
        with("list_page_tools", json!({})).shows("Orders"),
    ]
}

fn acting() -> Vec<Scenario> {
    let fields = json!([
        {"selector": "#who", "value": "A"}, {"selector": "#agree", "value": true}, {"selector": "#size", "value": "M"},
    ]);
    let steps = json!([{"tool": "click", "args": {"selector": "#press"}}, {"tool": "take_snapshot"}]);
    vec![
        at("click", "#press").shows("Did press").acts(|stage| stage.did("press")),
        at("click:link", "#link").shows("The next desk").acts(|stage| stage.requests_to("/next").len()),
        at("click:popup", "#popup").acts(|stage| stage.tabs() - 1).then(|stage| {
            stage.ok("switch_tab", json!({"tabIndex": stage.tabs() - 1}));
            stage.ok("wait_for", json!({"text": "desk", "networkIdle": true}));
        }),
        given("click:frame", |stage| json!({"ref": stage.ref_of("Inner")}))
            .among_frames()
            .acts(|stage| stage.requests_to("/inner").len()),
        with("type", json!({"selector": "#field", "text": "aB"}))
            .acts(|stage| stage.eval("field.value").as_str().unwrap().matches("aB").count()),
        with("press_key", json!({"selector": "#field", "key": "Shift+Enter"}))
            .acts(|stage| stage.did("enter")),
        with("scroll", json!({"deltaY": 100}))
            .acts(|stage| stage.eval("Math.round(scrollY / 100)").as_u64().unwrap() as usize),
        at("move_mouse", "#hover").does(|stage| holds(stage, "'seen' in hover.dataset")),
        with("fill_form", json!({"fields": fields, "submit": true})).acts(|stage| {
            stage.did("submit") * holds(stage, "who.value + agree.checked + size.value === 'AtrueM'")
        }),
        with("select_option", json!({"selector": "#size", "values": ["M"]}))
            .acts(|stage| holds(stage, "size.value === 'M'")),
        with("drag", json!({"from": "#card", "to": "#tray"})).acts(|stage| stage.did("drop")),
        given("handle_dialog", |stage| {
            stage.ok("click", json!({"selector": "#ask"})).says("Sure?");
            json!({"accept": true})
        })
        .does(|stage| stage.did("confirm")),
        with("run_steps", json!({"steps": steps})).shows("Did press").acts(|stage| stage.did("press")),
        with("clipboard", json!({"action": "write", "text": "Kept"}))
            .does(|stage| stage.ok("clipboard", json!({"action": "read"})).text.matches("Kept").count()),
        with("call_page_tool", json!({"name": "order"})).does(|stage| stage.did("order")),
    ]
}

/// The contents of the session's artifacts, by name.
fn artifacts(stage: &Stage) -> Vec<(String, Vec<u8>)> {
    let entries = std::fs::read_dir(stage.berth.paths().artifacts_dir().join(&stage.id)).unwrap().flatten();
    entries
        .filter_map(|it| Some((it.file_name().into_string().ok()?, std::fs::read(it.path()).ok()?)))
        .collect()
}

fn clear_artifacts(stage: &mut Stage) {
    for (name, content) in artifacts(stage) {
        assert!(!content.is_empty() && !String::from_utf8_lossy(&content).contains(SECRET), "{name}");
        stage.ok("artifacts", json!({"action": "delete", "name": name}));
    }
}

fn files() -> Vec<Scenario> {
    let count = |stage: &Stage| artifacts(stage).len();
    let saving = |name, format: &str| with(name, json!({"format": format})).does(count).then(clear_artifacts);
    let uploading = |name, selector: &'static str| {
        given(name, move |stage| {
            let path = stage.berth.dir().join("note.txt");
            std::fs::write(&path, "A note").unwrap();
            stage.berth.run(&["files", "put", path.to_str().unwrap()]);
            json!({"selector": selector, "files": ["note.txt"]})
        })
        .acts(|stage| stage.did("file"))
    };
    vec![
        at("click:download", "#download").acts(count).then(clear_artifacts),
        uploading("upload_file", "#file"),
        uploading("upload_file:chooser", "#pick"),
        saving("save_page", "pdf"),
        saving("save_page:mhtml", "mhtml").among_frames(),
        saving("save_page:png", "png"),
        saving("save_page:har", "har"),
        saving("save_page:evidence", "evidence"),
        given("artifacts", |stage| {
            stage.ok("configure_session", json!({"viewport": {"width": 2200, "height": 600}}));
            stage.ok("save_page", json!({"format": "png"}));
            stage.configure();
            json!({"action": "read", "name": artifacts(stage)[0].0})
        })
        .shows("shown at 91%")
        .then(clear_artifacts),
    ]
}

fn records() -> Vec<Scenario> {
    let stop = |stage: &mut Stage| drop(stage.call("stop_profiling", json!({})));
    vec![
        with("list_visits", json!({})).shows("127.0.0.1"),
        given("list_console_messages", |stage| {
            stage.eval("console.log('Heard')");
            json!({})
        })
        .shows("Heard"),
        given("list_network_requests", |stage| {
            stage.eval("fetch('/api').then((response) => response.text())");
            let listed = stage.ok("list_network_requests", json!({"find": "/api", "limit": 1}));
            json!({"id": listed.data["requests"][0]["id"]})
        })
        .shows("The answer"),
        with("start_profiling", json!({})).then(|stage| drop(stage.ok("stop_profiling", json!({})))),
        given("stop_profiling", |stage| {
            stage.ok("start_profiling", json!({}));
            json!({})
        })
        .shows("samples")
        .then(stop),
    ]
}

fn approval_id(held: Reply) -> String {
    let said = held.has_code("approval_required").text;
    said.split_once("approvalId=").unwrap().1.split_whitespace().next().unwrap().into()
}

fn ask_no_more(stage: &mut Stage) {
    for held in stage.berth.json(&["approvals", "list"]).as_array().unwrap() {
        stage.berth.run(&["approvals", "deny", held["id"].as_str().unwrap()]);
    }
    set_rules(&stage.berth, "");
}

fn people() -> Vec<Scenario> {
    let pay = || json!({"selector": "#pay"});
    let ask_first = move |stage: &mut Stage| {
        set_rules(&stage.berth, "approvals = 'critical'");
        pay()
    };
    vec![
        Scenario { usual_code: "approval_required", ..given("click:held", ask_first) }.then(|stage| {
            ask_no_more(stage);
            assert_eq!(stage.eval("inputs"), 0);
        }),
        given("await_approval", ask_first)
            .by(|stage, tool, args| {
                let held = stage.call("click", args);
                if held.code() != "approval_required" {
                    return held;
                }
                let id = approval_id(held);
                stage.berth.run(&["approvals", "approve", &id]);
                stage.client.call(tool, json!({"approvalId": id}))
            })
            .does(|stage| {
                set_rules(&stage.berth, "");
                stage.did("pay")
            })
            .then(ask_no_more),
        with("request_human_takeover", json!({})).shows("/takeover/"),
        given("await_human_takeover", log_in)
            .by(|stage, _, _| {
                let link = Link::to(stage);
                link.post("done", &link.claim());
                link.wait(&stage.client, 45_000)
            })
            .shows("yours again")
            .then(back_to_the_page),
        // A script of the test's in this page would keep the passkey from it, so only the site is asked.
        given("click:passkey", |stage| {
            passkeys::import_one(&stage.berth);
            stage.goto(stage.site.cross_site_url("/keys"));
            json!({"selector": "#use", "passkey": "ada"})
        })
        .shows("with the passkey ada")
        .does(|stage| stage.requests_to("/signed").len())
        .then(|stage| {
            stage.berth.ok(&["passkeys", "remove", "ada"]);
            back_to_the_page(stage);
        }),
        with("list_credentials", json!({})).without_session().shows("credential"),
    ]
}

fn mock_next(stage: &mut Stage) -> Value {
    stage.ok("mock_requests", json!({"url": "/next", "body": "<h1>The stand-in</h1>"}));
    json!({"url": stage.site.url("/next")})
}

fn assert_site_was_spared(stage: &mut Stage) {
    assert_eq!(stage.requests_to("/next").len(), 0, "a mocked request reached the site");
    clear_mocks(stage);
}

fn clear_mocks(stage: &mut Stage) {
    stage.ok("mock_requests", json!({"action": "clear"}));
    back_to_the_page(stage);
}

fn is_mocked(stage: &Stage) -> usize {
    holds(stage, "fetch('/next').then((it) => it.text()).then((it) => it.includes('stand-in'))")
}

fn project() -> Vec<Scenario> {
    let written =
        |stage: &Stage| usize::from(stage.project().join(format!("shots/{}.png", stage.round)).exists());
    vec![
        with("navigate:local", json!({"url": "./index.html"}))
            .shows("The local page")
            .does(|stage| holds(stage, "document.title === 'Its script ran'"))
            .then(back_to_the_page),
        given("take_screenshot:project", |stage| json!({"path": format!("shots/{}.png", stage.round)}))
            .shows("Wrote")
            .does(written),
        with("upload_file:project", json!({"selector": "#file", "files": ["./app.js"]}))
            .acts(|stage| stage.did("file")),
    ]
}

fn kit() -> Vec<Scenario> {
    vec![
        with("extract", json!({"each": "body"})).shows("1 row"),
        with("mock_requests", json!({"url": "**/next", "body": "stand-in"})).shows("**/next").does(is_mocked).then(clear_mocks),
        given("mock_requests:clear", |stage| {
            mock_next(stage);
            json!({"action": "clear"})
        })
        .does(|stage| 1 - is_mocked(stage)),
        given("navigate:mocked", mock_next).shows("The stand-in").then(assert_site_was_spared),
        given("new_page:mocked", mock_next).shows("The stand-in").then(assert_site_was_spared),
        given("configure_session:kit", |stage| {
            json!({"initScript": "self.early = 1", "headers": {stage.site.url(""): {"x-round": stage.round.to_string()}}})
        })
        .does(|stage| {
            stage.goto(stage.site.url("/next"));
            let has_header = stage.requests_to("/next").pop().unwrap().header("x-round") == Some(&stage.round.to_string());
            usize::from(has_header) * holds(stage, "self.early === 1")
        })
        .then(|stage| {
            stage.ok("configure_session", json!({"initScript": "none"}));
            stage.configure();
        }),
        at("inspect_element", "body").shows("display: block"),
        with("measure_page", json!({})).shows("TTFB"),
        with("site_data", json!({"kind": "local", "name": "set", "value": "1"})).shows("\"set\""),
        // By now the session may have so many steps that the test is an artifact, which the result only describes.
        with("export_steps", json!({})).shows("step"),
    ]
}
