use crate::support::*;

#[test]
fn wait_for_returns_once_its_condition_holds_and_says_why_it_did_not() {
    let scene = Scene::shared("");
    for (mut condition, unmet) in [
        (json!({"selector": "#done"}), "is hidden"),
        (json!({"selector": ".ready"}), "nothing matches"),
        (json!({"text": "all  DONE"}), "does not show"),
        (json!({"textGone": "Working"}), "still shows"),
        (json!({"url": "/orders/*/paid"}), "the address is"),
        (json!({"networkIdle": true}), "/work is still loading"),
    ] {
        let work = scene.site.hold("/work");
        scene.show(
            "<p id=busy>Working</p><p id=done hidden>All <b>done</b></p><script>fetch('/work').then((r) => r.text()).then(() => {
               busy.remove(); done.hidden = false; done.className = 'ready'; history.pushState(null, '', '/orders/7/paid') })</script>",
        );
        condition["timeout"] = json!(50);
        scene.err("wait_for", condition.clone()).has_code("timeout").says(unmet);
        condition["timeout"] = json!(60_000);
        let waiting = scene.start("wait_for", condition);
        work.release();
        waiting.wait().ok();
        assert_eq!(scene.eval("done.hidden"), false);
    }
    scene.err("wait_for", json!({})).has_code("invalid_arguments");
    scene.err("wait_for", json!({"selector": "<<"})).has_code("invalid_arguments");
}

#[test]
fn a_wait_goes_on_through_navigations() {
    let scene = Scene::shared("");
    scene.site.page("/last", "<h1>Finished</h1>");
    scene.site.page("/next", "<script>setTimeout(() => location = '/last', 30)</script>");
    scene.eval("void setTimeout(() => location = '/next', 100)");
    scene.ok("wait_for", json!({"selector": "h1", "text": "Finished", "timeout": 60_000}));
}
