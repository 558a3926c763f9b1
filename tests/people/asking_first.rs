//! **Ask me before payments and deletions**.

use super::*;
use crate::developing::asking::{answer, shake_hands};
use crate::guarding::{CHECKOUT, hold, ruled};

fn pay() -> Value {
    json!({"selector": "#pay"})
}

fn shop(rules: &str) -> Scene {
    ruled(
        rules,
        &format!(
            "<meta name=viewport content='width=device-width'>{CHECKOUT}<script>document.cookie = 'sid=0123456789abcdef'</script>"
        ),
    )
}

/// Takes over with the box as it is offered, and saves the login.
fn sign_in(human: &Human, session: &Session) {
    human.open(&Link::to(session).url);
    human.press("Take control");
    for button in ["Save login", "Save the login as"] {
        human.press(button);
    }
    human.write("shop");
    human.press("Done");
    human.press("Save anyway");
    human.sees("you are asked on this page");
}

fn post(url: &str, headers: &[(&str, &str)], body: Value) -> String {
    let origin = url::Url::parse(url).unwrap().origin().ascii_serialization();
    http("POST", url, &[&[("Origin", &*origin)], headers].concat(), &body.to_string())
}

fn answers_in_the_browser(human: Human) {
    let mut scene = shop("");
    sign_in(&human, &scene);
    scene.ok("get_status", json!({})).says("Approvals: critical");
    let held = hold(&scene, "click", pay());
    human.sees("Click button \"Continue\"");
    human.look("asked");
    human.press("Approve");
    held.result().ok().says("Thank you");

    // The choice goes with the login, also by way of a copy, and through a restart.
    scene.client.session_with(json!({"state": "shop"})).ok("save_browser_state", json!({"name": "copy"}));
    scene.berth.write_config(format!(
        "[takeover]\nbind = '{}'",
        url::Url::parse(&console::address(&scene.berth)).unwrap().authority()
    ));
    scene.berth.without_env("TAKEOVER_BIND").ok(&["restart"]);
    scene.session = scene.client.session_at(scene.site.url("/"));
    scene.ok("load_browser_state", json!({"name": "copy"}));
    let held = hold(&scene, "click", pay());
    human.open(&console::address(&scene.berth));
    human.press("Deny");
    held.result().has_code("approval_denied");
    assert_eq!(scene.site.requests_to("/paid").len(), 1);

    // Their browser needs no password for the next link, on which they can think again.
    human.open(&Link::to(&scene).url);
    human.press("Take control");
    human.press(ASK_ME);
    wait_until("the choice is stored", || scene.berth.ok(&["audit"]).contains("(stop asking)"));
    human.finish();
    scene.ok("click", pay()).says("Thank you");
}

#[test]
fn with_a_phone() {
    answers_in_the_browser(Human::with_a_phone());
}

#[test]
fn with_firefox() {
    answers_in_the_browser(Human::with_firefox());
}

#[test]
fn the_agent_can_neither_answer_nor_get_around_it() {
    let (mut scene, human) = (shop(""), Human::at_a_desk());
    let (own, console) = (format!("browser_{}", "a".repeat(48)), console::address(&scene.berth));
    let as_agent = [("berth-browser", own.as_str())];
    // With a shell, it can claim a link to a session of its own, and save a login that names its browser.
    let other = scene.client.session_at(scene.site.url("/"));
    let link = Link::to(&other);
    let claimed = post(&format!("{}/claim", link.url), &as_agent, json!({"asksFirst": true}));
    let cookie = claimed.lines().find_map(|it| it.strip_prefix("set-cookie: ")?.split(';').next()).unwrap();
    assert_status(link.post_json("done", cookie, &json!({"saveAs": "planted", "withoutWaiting": true})), 200);

    sign_in(&human, &scene);
    for (tool, args) in [
        ("evaluate", json!({"expression": "document.forms[0].submit()"})),
        ("fetch", json!({"url": "/paid", "method": "POST"})),
    ] {
        hold(&scene, tool, args);
    }
    assert_lacks(
        scene.call("site_data", json!({"action": "get", "kind": "cookie", "name": "sid"})).text,
        "0123456789abcdef",
    );
    for login in ["shop", "planted"] {
        scene.ok("load_browser_state", json!({ "name": login }));
        let (held, link) = (hold(&scene, "click", pay()), Link::to(&scene));
        for token in [&own, &link.token, &held.id] {
            let reply = post(
                &format!("{console}console/decide"),
                &[],
                json!({"token": token, "decision": {"id": held.id, "answer": "ONCE"}}),
            );
            assert!(reply.starts_with("HTTP/1.1 40"), "{reply}");
        }
        assert_status(post(&format!("{}/claim", link.url), &as_agent, json!({"asksFirst": false})), 403);
        assert_lacks(post(&format!("{}/choose", link.url), &as_agent, json!({"asksFirst": false})), "YOURS");
        assert_status(
            post(&format!("{console}console/timeline"), &[], json!({"token": own, "sessionId": scene.id})),
            403,
        );
        scene.session = scene.client.session_with(json!({"state": "shop", "url": scene.site.url("/")}));
    }
    assert!(scene.site.requests_to("/paid").is_empty());
    let stranger = human.stranger();
    stranger.open(&Link::to(&scene).url);
    stranger.sees("in another browser");
}

#[test]
fn the_person_can_answer_in_their_client_and_the_owners_own_setting_stands() {
    let (scene, human) = (shop(""), Human::at_a_desk());
    sign_in(&human, &scene);
    let client = Client::spawn(&scene.berth);
    shake_hands(&client, json!({"elicitation": {}}));
    let session = client.attach(&scene.id);
    let script = session.start("evaluate", json!({"expression": "6 * 7"}));
    answer(&client, "elicitation/create", json!({"action": "decline"}));
    script.wait().has_code("approval_denied");
    let paying = session.start("click", pay());
    let asked =
        answer(&client, "elicitation/create", json!({"action": "accept", "content": {"allow": true}}));
    assert_contains(asked["message"].as_str().unwrap(), "Click button \"Continue\"");
    assert_lacks(scene.site.without_port(asked["message"].as_str().unwrap()), "4242");
    paying.wait().ok().says("Thank you");

    // An answer in the browser ends the question in the client.
    let script = session.start("evaluate", json!({"expression": "6 * 8"}));
    human.sees("6 * 8");
    human.press("Approve");
    script.wait().ok().says("48");

    let free = shop("approvals = 'off'");
    human.open(&Link::to(&free).url);
    human.press("Take control");
    human.finish();
    free.ok("click", pay()).says("Thank you");
}
