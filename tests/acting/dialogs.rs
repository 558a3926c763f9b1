use super::at;
use crate::support::*;

#[test]
fn a_dialog_is_reported_at_once_and_waits_for_its_answer() {
    let scene = Scene::shared("");
    for (dialog, answer, result) in [
        ("alert(`Mind`)", json!({"accept": true}), "undefined"),
        ("confirm(`Mind`)", json!({"accept": true}), "true"),
        ("confirm(`Mind`)", json!({"accept": false}), "false"),
        ("prompt(`Mind`)", json!({"accept": true, "text": "Ada"}), "Ada"),
        ("prompt(`Mind`, `Offered`)", json!({"accept": true}), "Offered"),
    ] {
        scene.show(&format!("<button onclick='out.append(`Got ${{{dialog}}}`)'>Ask</button><p id=out>"));
        scene.ok("click", at("button")).says("\"Mind\"").says("handle_dialog");
        for (tool, args) in [
            ("take_snapshot", json!({})),
            ("take_screenshot", json!({})),
            ("evaluate", json!({"expression": "1"})),
            ("click", at("button")),
        ] {
            scene.err(tool, args).has_code("dialog_open");
        }
        assert_contains(
            scene.ok("get_status", json!({})).data["session"]["dialog"].as_str().unwrap(),
            "Mind",
        );
        scene.ok("handle_dialog", answer).says(format!("Got {result}"));
    }
    scene.err("handle_dialog", json!({"accept": true})).has_code("not_found");
}

#[test]
fn a_page_that_asks_before_it_is_left_gets_its_answer() {
    let scene = Scene::shared("<input><script>onbeforeunload = (e) => e.preventDefault()</script>");
    let next = scene.site.page("/next", "<h1>Second page</h1>");
    scene.ok("type", json!({"selector": "input", "text": "draft"}));
    scene.err("navigate", json!({"url": next})).has_code("dialog_open");
    scene.ok("handle_dialog", json!({"accept": false}));
    assert_contains(scene.snapshot(), "draft");
    scene.err("navigate", json!({"url": next})).has_code("dialog_open");
    scene.ok("handle_dialog", json!({"accept": true})).says("# Second page");
}

#[test]
fn a_page_of_endless_dialogs_can_be_left() {
    let scene = Scene::shared("");
    scene.show("<script>for (;;) alert('Again')</script>").says("\"Again\"");
    scene.ok("handle_dialog", json!({"accept": true}));
    scene.show("<h1>Free</h1>").says("# Free").says("dismissed");
}

#[test]
fn a_dialog_is_answered_past_a_call_that_it_holds_up() {
    let scene = Scene::shared(
        "<button onclick='if (prompt(`Name?`) == `Ada` && !confirm(`Stop?`)) location = `/file`'>Export</button>",
    );
    scene
        .site
        .serve("/file", Response::text("rows").header("content-disposition", "attachment; filename=a.txt"));
    scene.ok("click", at("button")).says("Name?");
    let waiting = scene.start("wait_for", json!({"download": true, "timeout": 600_000}));
    wait_until("the call runs", || {
        scene.ok("get_status", json!({})).data["session"]["busyWith"] == "wait_for"
    });

    let first = scene.start("handle_dialog", json!({"accept": true, "text": "Ada"}));
    let second = scene.start("handle_dialog", json!({"accept": false}));
    first.wait().ok().says("Accepted a prompt").says("Another call is running");
    second.wait().ok().says("Dismissed a confirm");
    waiting.wait().ok().says("a.txt");
}

#[test]
fn an_answer_sent_together_with_its_click_waits_for_the_dialog() {
    let scene = Scene::shared(
        "<button disabled onclick='out.append(`Got ${confirm(`Sure?`)}`)'>Ask</button><p id=out></p>
         <script>fetch('/ready').then(() => document.querySelector('button').disabled = false)</script>",
    );
    let hold = scene.site.hold("/ready");
    scene.goto(scene.site.url("/"));
    let click = scene.start("click", json!({"selector": "button", "timeout": 600_000}));
    let answer = scene.start("handle_dialog", json!({"accept": true}));
    wait_until("the call runs", || scene.ok("get_status", json!({})).data["session"]["busyWith"] == "click");
    hold.release();
    click.wait().ok();
    answer.wait().ok().says("Accepted");
    assert_contains(scene.snapshot(), "Got true");
}
