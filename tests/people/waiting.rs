//! **Waiting for you**, standing permissions, and the console when a click comes twice or an answer never.

use super::console::{address, enter};
use super::wire::{Weather, Wire};
use super::*;
use crate::guarding::{CHECKOUT, hold, ruled};

fn is_in_view(human: &Human, selector: &str) -> bool {
    let query = format!("document.querySelector({}).getBoundingClientRect()", json!(selector));
    human.eval(&format!("{query}.height > 0 && {query}.top >= 0 && {query}.bottom <= innerHeight")) == true
}

#[test]
fn a_request_is_noticed_named_found_and_says_when_it_has_expired() {
    let (mut scene, human) =
        (ruled("approvals = 'critical'\ntakeover_password = false", CHECKOUT), Human::with_a_phone());
    scene.close();
    scene.session = scene.client.session_with(json!({"name": "invoices", "url": scene.site.url("/")}));
    enter(&human, &scene.berth, &address(&scene.berth));
    human.sees("Standing permissions");
    human.eval("scrollTo(0, 9999)");
    let held = hold(&scene, "click", json!({"selector": "#pay"}));
    human.sees("1 waiting");
    assert!(is_in_view(&human, "#to-waiting") && !is_in_view(&human, "#waiting-heading"));
    human.press("1 waiting");
    assert!(is_in_view(&human, "#approvals .main"));
    human.sees("In invoices · Checkout");

    let link = Link::to(&scene);
    human.sees("Please sign in, so that I can fetch your invoices.");
    human.sees("2 waiting");
    human.look("waiting");
    human.press("Find among what waits");
    human.write("nothing");
    human.lacks("In invoices");
    human.key("a");
    human.write("CHECKOUT");
    human.sees("In invoices");

    human.press("Pause");
    human.sees("Resume");
    human.press("Approve");
    human.sees("The session is paused, so nothing was sent.");
    human.press("Resume");
    human.sees("Pause");
    human.press("Approve");
    held.result().ok().says("Thank you");

    human.press("Journal");
    human.press("Find in the journal");
    human.write("invoices");
    human.wait("entries.children.length > 3 && [...entries.children].every((it) => it.querySelector('a')?.text === 'invoices')");
    human.press("Take over");
    human.sees("Please sign in, so that I can fetch your invoices.");
    human.press("Take control");
    human.finish();
    assert_eq!(link.wait(&scene.client, 1000).data["outcome"], "done");
    human.sees("Asked for a person");

    scene.berth.write_config("[approvals]\nwait = '4s'\n[principals.owner]\napprovals = 'critical'");
    scene.goto(scene.site.url("/"));
    hold(&scene, "click", json!({"selector": "#pay"}));
    human.sees("Expired. Nothing was sent");
    assert_eq!(scene.site.requests_to("/paid").len(), 1);
}

#[test]
fn standing_permissions_are_listed_and_taken_back() {
    let other = Site::new();
    let (scene, human) = (ruled("approvals = 'critical'", CHECKOUT), Human::at_a_desk());
    scene.berth.write_config(format!(
        "[egress]\nallow_private = ['{}']\n[principals.owner]\napprovals = 'critical'\nunlisted = 'ask'\nallow = ['{}']",
        other.host(),
        scene.site.host()
    ));
    let (script, visit) = (json!({"expression": "1"}), json!({"url": other.page("/", "<h1>Other</h1>")}));
    enter(&human, &scene.berth, &address(&scene.berth));
    for (tool, args, answer) in
        [("evaluate", &script, "Allow scripts in this session"), ("navigate", &visit, "Always allow")]
    {
        let held = hold(&scene, tool, args.clone());
        human.press(answer);
        held.result().ok();
        human.press("Dismiss");
    }
    scene.ok("evaluate", script.clone());
    scene.goto(scene.site.url("/"));
    human.sees("allowed always");
    human.press("Take back Scripts");
    human.look("permissions");
    human.press("Yes");
    human.lacks("owner · allowed in");
    human.press(&format!("Take back {}", other.url("")));
    human.press("Yes");
    human.lacks("allowed always");
    hold(&scene, "evaluate", script);
    hold(&scene, "navigate", visit);

    scene.berth.ok(&["restart"]);
    let story = scene.berth.ok(&["sessions", "log", &scene.id]);
    assert_contains(&story, "You allowed scripts and requests for the rest of the session.");
    assert_contains(&story, "You took back the permission for scripts and requests.");
    assert_contains(&story, "Berth stopped before anybody answered");
}

#[test]
fn a_double_click_does_a_thing_once_and_a_lost_answer_is_not_to_be_repeated() {
    let (scene, human) = (ruled("approvals = 'critical'", CHECKOUT), Human::at_a_desk());
    let wire = Wire::to(&address(&scene.berth));
    enter(&human, &scene.berth, &wire.via(&address(&scene.berth)));
    human.press_twice("Pause", || {
        _ = human
            .wait("[...document.querySelectorAll('button:enabled')].some((it) => it.innerText === 'Resume')")
    });
    human.press("Resume");
    human.sees("Pause");
    assert_eq!(scene.berth.ok(&["audit"]).matches("(resume)").count(), 1);

    let denied = hold(&scene, "evaluate", json!({"expression": "1"}));
    human.press_twice("Deny", || human.sees("Denied. Nothing was sent."));
    denied.result().has_code("approval_denied");
    assert_eq!(
        human.eval("[location.hash, document.querySelectorAll('#approvals > li').length]"),
        json!(["", 1])
    );
    human.press("Dismiss");

    let held = hold(&scene, "click", json!({"selector": "#pay"}));
    human.wait("document.querySelector('#approvals .main:enabled') && document.querySelector('#approvals img').naturalWidth > 0");
    wire.set(Weather::OneWay);
    human.press("Approve");
    held.result().ok();
    wire.set(Weather::Broken);
    human.sees("yours may have counted");
    human.sees("Not answering");
    human.press("Pause");
    human.wait("document.querySelector('#sessions .bad').innerText.includes('cannot be reached')");
    assert_lacks(human.text(), "Healthy");
    assert_lacks(human.text().to_lowercase(), "try again");
    human.look("outage");

    wire.set(Weather::Clear);
    human.sees("Approved, and done.");
    human.sees("Healthy");
    human.sees("cannot be reached");
    assert_eq!(scene.site.requests_to("/paid").len(), 1);
}
