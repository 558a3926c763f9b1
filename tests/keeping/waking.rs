//! Waking sends nothing that the agent meant for the earlier page, and repeats nothing that it did.

use SessionStatus::{Frozen, Hibernated};

use super::*;
use crate::guarding::{CHECKOUT, hold, ruled};
use crate::reaping::{reap_once, statuses};

const FORM: &str = "<form method=post action=/pay><label>Amount <input name=amount></label><button>Pay</button></form>
    <script>for (const type of ['keydown', 'mousemove', 'click', 'wheel', 'input']) addEventListener(type, () => heard.push(type));
    const heard = [];</script>";

fn type_amount(session: &Session) {
    session.ok("type", json!({"selector": "input", "text": "12"}));
}

#[test]
fn a_form_that_a_restart_or_a_crash_emptied_is_not_sent() {
    let scene = Scene::new(FORM);
    scene.site.page("/pay", "Paid");
    let pay = json!({"selector": "button"});
    type_amount(&scene);
    scene.berth.ok(&["restart"]);
    // Neither of these shows the page.
    scene.ok("list_pages", json!({}));
    scene.ok("wait_for", json!({"text": "Amount"}));
    let mut reply = scene.call("click", pay.clone()).has_code("page_reloaded");
    reply.text = reply.text.split_once('\n').unwrap().1.into();
    scene.ok("type", json!({"ref": reply.ref_of("Amount"), "text": "12"}));

    launched_chrome(&scene.berth).kill();
    scene.call("evaluate", json!({"expression": "document.forms[0].submit()"})).has_code("page_reloaded");
    assert_eq!(scene.site.requests_to("/pay").len(), 0);
    type_amount(&scene);
    scene.ok("click", pay).says("Paid");
    assert_eq!(scene.site.requests_to("/pay").iter().map(|it| &it.body).collect::<Vec<_>>(), ["amount=12"]);
}

#[test]
fn every_kind_of_input_is_withheld() {
    let scene = Scene::new(FORM);
    let click = json!({"tool": "click", "args": {"selector": "button"}});
    for (tool, args) in [
        ("press_key", json!({"key": "Enter"})),
        ("type", json!({"selector": "input", "text": "1"})),
        ("fill_form", json!({"fields": [{"selector": "input", "value": "1"}]})),
        ("click", json!({"x": 20, "y": 20})),
        ("move_mouse", json!({"x": 20, "y": 20})),
        // The agent wrote the click before it could read the snapshot.
        ("run_steps", json!({"steps": [{"tool": "take_snapshot"}, click]})),
    ] {
        hibernate(&scene);
        scene.call(tool, args).has_code("page_reloaded").says("button \"Pay\"");
        assert_eq!(scene.eval("heard"), json!([]), "{tool}");
    }
}

#[test]
fn calls_that_were_sent_together_are_all_withheld() {
    let scene = Scene::new(FORM);
    hibernate(&scene);
    let slow = scene.site.hold("/");
    let typing = scene.start("type", json!({"selector": "input", "text": "12"}));
    let clicking = scene.start("click", json!({"selector": "button"}));
    scene.site.wait_for_count("/", 2);
    slow.release();
    typing.wait().has_code("page_reloaded");
    clicking.wait().has_code("page_reloaded");
    assert_eq!(scene.eval("heard"), json!([]));
}

#[test]
fn input_goes_to_a_page_that_the_agent_has_seen_or_asked_for_and_each_tab_counts_alone() {
    let scene = Scene::new(FORM);
    let (url, key) = (scene.site.url("/"), json!({"key": "Shift"}));
    scene.ok("new_page", json!({"url": url}));
    hibernate(&scene);
    scene.snapshot();
    scene.ok("press_key", key.clone());
    scene.ok("switch_tab", json!({"tabIndex": 0}));
    scene.call("press_key", key.clone()).has_code("page_reloaded");
    scene.ok("press_key", key);

    hibernate(&scene);
    let steps = json!([{"tool": "navigate", "args": {"url": url}}, {"tool": "type", "args": {"selector": "input", "text": "12"}}]);
    scene.ok("run_steps", json!({"steps": steps}));
}

#[test]
fn an_approved_action_is_not_sent_to_a_page_that_was_reloaded_since_it_was_held() {
    let scene = ruled("approvals = 'critical'", CHECKOUT);
    let held = hold(&scene, "click", json!({"selector": "#pay"}));
    launched_chrome(&scene.berth).kill();
    scene.snapshot();
    scene.berth.run(&["approvals", "approve", &held.id]);
    held.result().has_code("page_reloaded");
    assert_eq!(scene.site.requests_to("/paid").len(), 0);
}

#[test]
fn idling_does_not_hibernate_unsent_typing() {
    let scene = Scene::new("");
    scene.site.page("/frame", "<div contenteditable role=textbox aria-label=Note></div>");
    scene.show(&format!(
        "<form onsubmit='fetch(`/frame`); return false'><input aria-label=Search></form><iframe src='{}'></iframe>",
        scene.site.cross_site_url("/frame")
    ));
    // So it is with a page that has made 250 requests.
    scene.eval("performance.setResourceTimingBufferSize(0)");
    type_amount(&scene);
    assert_eq!(rest(&scene.berth, &scene, Hibernated), Frozen);
    assert_eq!(rest(&scene.berth, &scene, Hibernated), Frozen);
    scene.ok("get_status", json!({})).says("typed and not sent");
    assert_eq!(scene.eval("document.forms[0][0].value"), "12");
    scene.ok("press_key", json!({"key": "Enter"}));
    hibernate(&scene);

    let note = scene.ref_of("Note");
    scene.ok("type", json!({"ref": note, "text": "Dear Ada"}));
    assert_eq!(rest(&scene.berth, &scene, Hibernated), Frozen);

    // Want of room takes it, but only after a session that loses nothing.
    let _others = [scene.client.session(), scene.client.session()];
    reap_once(&scene.berth, "max_awake = 2");
    assert_eq!(statuses(&scene.berth), "fha");
    reap_once(&scene.berth, "max_awake = 1");
    assert_eq!(statuses(&scene.berth), "hha");
}

#[test]
fn an_address_that_may_be_a_deed_is_asked_for_once() {
    let scene = Scene::new("");
    let scripted = "<h1>Counted, Zoë</h1><script>fetch('/count', { method: 'POST' })</script>";
    for (path, query, page) in
        [("/vote", "?item=7", scripted), ("/abstimmen", "?nr=7", "<h1>Counted, Zoë</h1>")]
    {
        let url = scene.site.page(path, page) + query;
        scene.goto(&url);
        hibernate(&scene);
        scene.ok("take_snapshot", json!({})).says("Counted, Zoë").says("is a copy");
        scene.berth.ok(&["restart"]);
        assert_eq!(scene.eval("[location.href, document.body.innerText]"), json!([url, "Counted, Zoë"]));
        assert_eq!(scene.site.requests_to(path).len(), 1, "{path}");
    }
    assert_eq!(scene.site.requests_to("/count").len(), 1);
    scene.ok("navigate", json!({"history": "reload"}));
    assert_eq!(scene.site.requests_to("/abstimmen").len(), 2);

    // Of this one there is no copy.
    scene.goto(scene.site.page("/like/7", "word ".repeat(120_000)));
    hibernate(&scene);
    scene.ok("take_snapshot", json!({})).says("was not loaded again");
    assert_eq!(scene.site.requests_to("/like/7").len(), 1);
}

#[test]
fn a_copy_sends_nothing_until_it_is_acted_on() {
    let scene = Scene::new("<form method=post action=/order><button>Order</button></form>");
    scene.site.page(
        "/order",
        "<form method=post action=/gateway target=gate></form><iframe name=gate></iframe>
         <button onclick=\"fetch('/rate', {method: 'POST'})\">Rate</button>
         <script>document.forms[0].submit(); fetch('/charge', {method: 'POST'}).catch(() => document.body.append('Refused'))</script>",
    );
    scene.ok("click", json!({"selector": "button"}));
    ["/gateway", "/charge"].iter().for_each(|path| drop(scene.site.wait_for(path)));
    hibernate(&scene);
    scene.ok("wait_for", json!({"text": "Refused"})).says("/charge was not sent");
    scene.snapshot();
    scene.ok("click", json!({"selector": "button"}));
    let counts = ["/order", "/gateway", "/charge", "/rate"].map(|path| scene.site.requests_to(path).len());
    assert_eq!(counts, [1; 4]);
}

#[test]
fn typing_is_unsent_in_a_masked_field_and_in_a_form_that_its_page_refused() {
    let scene = Scene::new("<input onkeydown='value += event.key; return false'>");
    type_amount(&scene);
    assert_eq!(rest(&scene.berth, &scene, Hibernated), Frozen);
    scene.show("<form onsubmit='this.append(`Too little`); return false'><input></form>");
    scene.ok("type", json!({"selector": "input", "text": "12", "submit": true})).says("Too little");
    assert_eq!(rest(&scene.berth, &scene, Hibernated), Frozen);
}

#[test]
fn a_view_and_a_page_that_was_worked_in_are_loaded_anew() {
    let scene = Scene::new("");
    scene.goto(scene.site.page("/search", "Old") + "?q=vote&page=2");
    scene.site.page("/search", "New");
    hibernate(&scene);
    assert_eq!(scene.eval("document.body.innerText"), "New");

    let page = "<button onclick=\"fetch('/comment', { method: 'POST' })\">Comment</button>";
    scene.goto(scene.site.page("/ticket", page) + "?id=7");
    scene.ok("click", json!({"selector": "button"}));
    scene.site.page("/ticket", "One comment");
    hibernate(&scene);
    assert_eq!(scene.eval("document.body.innerText"), "One comment");
}
