//! Approvals in the console, and the password that keeps an agent from using its own link.

use super::console::{PASSWORD, address, sign_in};
use super::*;
use crate::guarding::{CHECKOUT, hold, ruled, set_rules};

fn approves(human: Human) {
    let scene = ruled(
        "approvals = 'critical'",
        &format!("<meta name=viewport content='width=device-width'>{CHECKOUT}"),
    );
    scene.berth.piping(&["password", "--stdin"], PASSWORD);
    let held = hold(&scene, "click", json!({"selector": "#pay", "intent": "Pay Ada's <b>invoice</b>"}));
    human.open(&address(&scene.berth));
    sign_in(&human, PASSWORD);
    for words in [
        &scene.site.url(""),
        "Click button \"Continue\"",
        "Pay Ada's <b>invoice</b>",
        "(hidden)",
        "10 min left",
    ] {
        human.sees(words);
    }
    // The outline is the only crimson in the picture.
    human.wait(
        "{ const image = document.querySelector('#approvals img'), pen = new OffscreenCanvas(1280, 800).getContext('2d');
           pen.drawImage(image, 0, 0);
           pen.getImageData(0, 0, 1280, 800).data.some((red, at, all) => at % 4 === 0 && red > 150 && all[at + 1] < 60) }",
    );
    human.look("approval");
    human.press("Approve");
    human.sees("Approved, and done.");
    held.result().ok().says("Thank you");
    human.press("Journal");
    human.sees("reason=payment by=operator");
    human.look("journal");

    human.open(&Link::to(&scene).url);
    human.press("Take control");
    human.sees("That is not the password.");
    human.look("link-password");
    human.press("Your password for Berth");
    human.write(PASSWORD);
    human.press("Take control");
    human.finish();
}

#[test]
fn at_a_desk() {
    approves(Human::at_a_desk());
}

#[test]
fn with_a_phone() {
    approves(Human::with_a_phone());
}

#[test]
fn nothing_that_the_agent_holds_can_approve_and_a_person_answers_for_their_principal_alone() {
    let scene = ruled("approvals = 'critical'", CHECKOUT);
    scene
        .call("request_human_takeover", json!({}))
        .has_code("forbidden")
        .says("berth password")
        .says("takeover_password");
    for principal in ["owner", "research"] {
        scene.berth.piping(&["password", "--stdin", "--principal", principal], &format!("{principal}'s own"));
    }
    let (link, held, console) =
        (Link::to(&scene), hold(&scene, "click", json!({"selector": "#pay"})), address(&scene.berth));
    let post = |url: String, body: Value| {
        http("POST", &url, &[("Origin", console.trim_end_matches('/'))], &body.to_string())
    };
    let ask = |call: &str, body: Value| post(format!("{console}console/{call}"), body);
    let approve =
        |token: &Value| ask("decide", json!({"token": token, "decision": {"id": held.id, "answer": "ONCE"}}));
    let token_of = |principal: &str| {
        let reply = ask("sign-in", json!({"principal": principal, "password": format!("{principal}'s own")}));
        serde_json::from_str::<Value>(reply.split_once("\r\n\r\n").unwrap().1).unwrap()["token"].take()
    };
    for token in [&link.token, &held.id, &scene.id] {
        assert_status(approve(&json!(token)), 401);
        assert_status(post(format!("{}/claim", link.url), json!({"password": token})), 403);
    }
    let stranger = token_of("research");
    assert_status(approve(&stranger), 404);
    assert_lacks(ask("overview", json!({"token": stranger})), &scene.id);
    assert_status(post(format!("{}/claim", link.url), json!({"password": "research's own"})), 403);
    assert_eq!(scene.site.requests_to("/paid").len(), 0);

    let own = token_of("owner");
    for call in ["audit", "timeline", "thumbnail", "command"] {
        assert_status(ask(call, json!({"token": own, "sessionId": scene.id, "command": "CLOSE"})), 403);
    }
    assert_contains(approve(&own), "Approved, and done.");
    assert_contains(post(format!("{}/claim", link.url), json!({"password": "owner's own"})), "YOURS");

    set_rules(&scene.berth, "approvals = 'critical'\ntakeover_password = false");
    Link::to(&scene.client.session()).claim();
}
