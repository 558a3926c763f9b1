use super::at;
use crate::support::*;

#[test]
fn a_dialog_is_reported_at_once_and_waits_for_its_answer() {
    let scene = Scene::new("");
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
    let scene = Scene::new("<input><script>onbeforeunload = (e) => e.preventDefault()</script>");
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
    let scene = Scene::new("");
    scene.show("<script>for (;;) alert('Again')</script>").says("\"Again\"");
    scene.ok("handle_dialog", json!({"accept": true}));
    scene.show("<h1>Free</h1>").says("# Free").says("dismissed");
}
