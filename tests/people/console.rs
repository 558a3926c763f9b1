//! The operator's console.

use super::*;
use crate::running::status_of;

pub const PASSWORD: &str = "correct horse";

pub fn address(berth: &Berth) -> String {
    status_of(berth, "takeover")["url"].as_str().unwrap().into()
}

/// Gives the exit code.
fn set_password(berth: &Berth, input: &str) -> Option<i32> {
    berth.piping(&["password", "--stdin"], input).code
}

/// Sets the operator's password, and signs in at `url`.
pub fn enter(human: &Human, berth: &Berth, url: &str) {
    set_password(berth, PASSWORD);
    human.open(url);
    sign_in(human, PASSWORD);
    human.sees("Sign out");
}

pub fn sign_in(human: &Human, password: &str) {
    human.press("Password");
    human.key("a");
    human.write(password);
    human.press("Sign in");
}

#[test]
fn nothing_is_shown_without_the_password_and_guesses_are_slowed() {
    let scene = Scene::new("");
    let console = address(&scene.berth);
    let origin = console.trim_end_matches('/');
    let ask = |call: &str, body: Value| {
        http("POST", &format!("{console}console/{call}"), &[("Origin", origin)], &body.to_string())
    };
    assert_status(ask("sign-in", json!({"password": ""})), 404);
    assert_eq!(set_password(&scene.berth, "short\n"), Some(1));
    assert_eq!(set_password(&scene.berth, &format!("\u{feff}{PASSWORD}\r\n")), Some(0));
    for call in ["overview", "thumbnail", "timeline", "command"] {
        assert_status(ask(call, json!({"token": "guess", "sessionId": scene.id, "command": "CLOSE"})), 401);
    }
    let signed_in = ask("sign-in", json!({"password": PASSWORD}));
    let token: Value = serde_json::from_str(signed_in.split_once("\r\n\r\n").unwrap().1).unwrap();
    assert_contains(ask("overview", token.clone()), &scene.id);
    assert_status(
        http(
            "POST",
            &format!("{console}console/overview"),
            &[("Origin", &scene.site.url(""))],
            &token.to_string(),
        ),
        403,
    );

    (0..5).for_each(|_| assert_status(ask("sign-in", json!({"password": "guess"})), 403));
    wait_until("guesses are refused", || {
        ask("sign-in", json!({"password": "guess"})).contains("Too many wrong passwords")
    });
    assert_eq!(set_password(&scene.berth, "another password"), Some(0));
    assert_status(ask("overview", token), 401);

    scene.berth.ok(&["down"]);
    let database =
        String::from_utf8_lossy(&std::fs::read(scene.berth.paths().db().join("db")).unwrap()).into_owned();
    assert!(database.contains("$argon2id$") && !database.contains("another password"));
}

fn tour(human: Human) {
    let scene = Scene::new("");
    scene.close();
    let page = "<title>Orders</title><body style='background: rgb(0, 128, 0); color: white; font-family: sans-serif'><h1>Orders</h1>
        <button onclick='document.body.style.background = `rgb(0, 0, 200)`; console.error(`<b>boom`); fetch(`/missing`)'>Refund</button>
        <script>onresize = onblur = () => fetch('/disturbed')</script>";
    let session =
        scene.client.session_with(json!({"name": "<i>shop", "url": scene.site.page("/orders", page)}));
    session.ok("save_browser_state", json!({"name": "ada"}));

    human.open(&address(&scene.berth));
    human.sees("run berth password");
    human.look("unset");
    assert_lacks(human.text(), "shop");
    set_password(&scene.berth, PASSWORD);
    sign_in(&human, "wrong one");
    human.sees("That is not the password");
    sign_in(&human, PASSWORD);
    ["<i>shop", "awake", "owner · 1 tab", &scene.site.url("/orders"), "Healthy", "ada"]
        .iter()
        .for_each(|it| human.sees(it));
    human.wait("/listener [1-9]\\d* MB · Chrome [1-9]\\d* MB/.test(document.body.innerText)");
    human.wait("document.querySelector('#sessions img').naturalWidth > 0");
    human.look("console");

    human.press("Watch <i>shop");
    let shows = |channel: usize| {
        human.wait(&format!("watched.getContext('2d').getImageData(200, 140, 1, 1).data.every((it, n) => it > 100 === [{channel}, 3].includes(n))"))
    };
    shows(1);
    session.ok("click", json!({"selector": "button"}));
    session.call("click", json!({"ref": "e99"})).err();
    shows(2);
    ["Clicked \"Refund\"", "no_such_element", "<b>boom", "/missing", "404"]
        .iter()
        .for_each(|it| human.sees(it));
    human.look("session");
    assert!(scene.site.requests_to("/disturbed").is_empty());

    human.press("Pause");
    human.sees("Resume");
    session.call("take_snapshot", json!({})).has_code("human_in_control").says("operator has paused");
    human.press("Resume");
    human.sees("Pause");
    session.snapshot();

    let link = Link::to(&session);
    let cookie = link.claim();
    human.sees("Hidden while a person has it");
    human.sees("Address hidden");
    human.press("Take over");
    human.press("Yes");
    human.press("Take control");
    assert_status(link.post("done", &cookie), 410);
    human.is_at("Orders");
    human.finish();
    human.sees("You took over.");
    assert_contains(
        scene.berth.ok(&["audit"]).lines().rfind(|it| it.contains("(hand back)")).unwrap(),
        "operator",
    );

    human.press("All sessions");
    for button in ["Delete ada", "Yes", "Close", "Yes"] {
        human.press(button);
    }
    human.sees("No sessions");
    human.sees("None yet");
    session.call("take_snapshot", json!({})).has_code("no_such_session");
    assert_contains(scene.berth.ok(&["audit"]), "login=ada for=owner");
    human.press("Sign out");
    human.sees("Sign in");
}

#[test]
fn at_a_desk() {
    tour(Human::at_a_desk());
}

#[test]
fn with_a_phone() {
    tour(Human::with_a_phone());
}

#[test]
fn with_firefox() {
    tour(Human::with_firefox());
}
