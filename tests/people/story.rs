//! The story of a session, in the console and in `berth sessions log`.

use super::console::{address, enter};
use super::*;
use crate::guarding::{hold, ruled};

const SHOP: &str = "<title>The Tea Shop</title><meta name=viewport content='width=device-width'>
    <style>body { font: 20px sans-serif; margin: 40px 60px; color: #234 } .all { display: flex; gap: 30px }
    .card { padding: 10px 40px 30px; border-radius: 14px; background: #e3eefb } button, select, input { font: inherit; padding: 8px 16px }</style>
    <h1>The Tea Shop</h1><p><label>Size <select id=size><option>S<option>XL</select></label> <label>Gift note <input id=note></label>
    <label>Password <input id=secret type=password></label>
    <div class=all><div class=card><h3>Green teapot</h3><button>Add to cart</button></div>
    <div class=card><h3>Blue teapot</h3><button id=add onclick='fetch(`/cart`, {method: `POST`}).then(() => cart.textContent = `One item in your cart`)'>Add to cart</button></div></div>
    <p id=cart></p><form method=post action=/pay><p>Total: $49.90 <button id=pay>Pay now</button></form>";

fn texts(story: &Value) -> Vec<&str> {
    story.as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap()).collect()
}

#[test]
fn a_purchase_reads_as_a_story_that_holds_still_and_outlives_its_session() {
    let mut scene = ruled("approvals = 'critical'", SHOP);
    let (site, host, human) = (&scene.site, scene.site.host(), Human::at_a_desk());
    site.page("/cart", "ok");
    site.page("/refund", "ok");
    site.serve("/pay", Response::html("<title>Sorry</title><h1>Something went wrong</h1>").status(500));
    scene.close();
    scene.session =
        scene.client.session_with(json!({"name": "tea-order", "url": site.url("/?token=t0ps3cr3t-value")}));
    scene.ok("configure_session", json!({"film": true}));
    let steps = json!([
        {"tool": "select_option", "args": {"selector": "#size", "values": ["XL"]}},
        {"tool": "type", "args": {"selector": "#note", "text": "for Grandma"}},
        {"tool": "type", "args": {"selector": "#secret", "text": "hunter2hunter2"}},
        {"tool": "click", "args": {"selector": "#add"}},
    ]);
    scene.ok("run_steps", json!({ "steps": steps }));
    let held = hold(&scene, "click", json!({"selector": "#pay"}));
    enter(&human, &scene.berth, &address(&scene.berth));
    human.press("tea-order");
    human.sees("Asked to pay 49.90");
    human.press("Approve");
    human.sees("answered with an error (HTTP 500)");
    held.result().ok();
    human.press("Dismiss");
    scene.goto(site.url("/"));
    let refund = hold(&scene, "fetch", json!({"url": "/refund", "method": "POST"}));
    scene.berth.ok(&["approvals", "approve", &refund.id]);
    human.sees(&format!("POST {} · 200", site.url("/refund")));
    human.wait("[...document.querySelectorAll('#events img')].some((it) => it.naturalWidth > 0)");
    human.eval("events.scrollTop = 0; scrollTo(0, 0)");
    human.look("story");

    let story = scene.berth.json(&["sessions", "log", "tea-order"]);
    assert_eq!(
        texts(&story)[2..9],
        [
            "Chose \"XL\" in Size.",
            "Typed into Gift note.",
            "Typed into Password.",
            "Clicked \"Add to cart\" in Blue teapot. The page then showed \"One item in your cart\".",
            "Asked to pay 49.90: Click button \"Pay now\".",
            "You approved.",
            &format!("Clicked \"Pay now\". {host} answered 500. That led to \"Sorry\"."),
        ]
    );
    let paid = &story[8];
    assert_eq!(paid["requests"], json!([{"method": "POST", "url": site.url("/pay"), "status": 500}]));
    assert_eq!((&paid["title"], &paid["hasPicture"]), (&json!("The Tea Shop"), &json!(true)));
    assert_eq!(
        texts(&story).last().unwrap(),
        &format!("Sent a POST request to {}. {host} answered 200.", site.url("/refund"))
    );
    for secret in ["hunter2", "t0ps3cr3t", "Grandma"] {
        assert_lacks(story.to_string(), secret);
    }

    human.eval("events.scrollTop = 60; window.read = events.querySelector('.held'); getSelection().selectAllChildren(read)");
    let place = "[read.isConnected, read.getBoundingClientRect().top, String(getSelection())]";
    let before = human.eval(place);
    scene.snapshot();
    human.sees("Looked at the page.");
    human.sees(" newer step");
    assert_eq!(human.eval(place), before);

    scene.close();
    scene.berth.ok(&["restart"]);
    let later = scene.berth.json(&["sessions", "log", &scene.id]);
    assert_eq!(texts(&later)[..texts(&story).len()], texts(&story));
    assert_contains(scene.berth.ok(&["sessions", "log", "tea-order"]), "Z  Chose \"XL\" in Size.\n");
    let phone = Human::with_a_phone();
    enter(&phone, &scene.berth, &address(&scene.berth));
    phone.press("tea-order");
    phone.sees("Blue teapot");
    phone.wait("[...document.querySelectorAll('#events img')].some((it) => it.naturalWidth > 0)");
    phone.look("story");
    assert_contains(scene.berth.run(&["sessions", "log", "nobody"]).stderr, "no session \"nobody\"");
}

#[test]
fn a_box_is_told_with_its_direction_and_a_redacted_address_ends_its_sentence() {
    let scene = Scene::new("<label><input id=news type=checkbox checked> Newsletter</label>");
    scene.ok("click", json!({"selector": "#news"}));
    scene.ok("fill_form", json!({"fields": [{"selector": "#news", "value": "true"}]}));
    scene.ok("fetch", json!({"url": "/missing?password=x"}));
    let story = scene.berth.ok(&["sessions", "log", &scene.id]);
    assert_contains(&story, "Clicked \"Newsletter\" to turn it off.");
    assert_contains(&story, "Clicked \"Newsletter\" to turn it on.");
    assert_contains(&story, format!("password=[redacted]\". {} answered 404.", scene.site.host()));
}

#[test]
fn the_page_that_a_click_led_to_is_named_by_its_title() {
    let scene = Scene::new("<title>Start</title><a href=/next>Next</a>");
    scene.site.page("/next", "<title>Second page</title>");
    scene.ok("click", json!({"selector": "a"}));
    assert_contains(scene.berth.ok(&["sessions", "log", &scene.id]), "That led to \"Second page\".");
}
