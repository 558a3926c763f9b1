//! Request ids on standard input: one that was answered may be used again, and a true repeat does not act.

use crate::keeping::kill;
use crate::support::*;

/// The button shows how often it was pressed.
pub const COUNTER: &str = "<button onclick='this.textContent = ++n'>Press</button><script>n = 0</script>";
pub const NOT_AGAIN: &str = "nothing was done again";

/// Arguments for `evaluate` that post to `path`, and end when the site has answered.
pub fn paying(session: &Session, path: &str) -> Value {
    let expression = format!("fetch('{path}', {{method: 'POST'}}).then(() => 7)");
    json!({"sessionId": session.id, "expression": expression, "timeout": 80_000})
}

/// `call` sends every request under one id, and gives the text of its answer.
#[track_caller]
pub fn check_one_id_for_all(site: &Site, session: &Session, call: impl Fn(&str, Value) -> String) {
    let (a, b) = (site.page("/a", COUNTER), site.page("/b", "Elsewhere"));
    for url in [&a, &b, &a] {
        assert_lacks(call("navigate", json!({"sessionId": session.id, "url": url})), NOT_AGAIN);
    }
    for _ in 0..3 {
        assert_contains(call("click", json!({"sessionId": session.id, "selector": "button"})), "Clicked");
    }
    assert_eq!(session.eval("[location.pathname, n]"), json!(["/a", 3]));
}

#[test]
fn an_answered_id_may_be_used_again() {
    let scene = Scene::shared(COUNTER);
    let call = |client: &Client, tool: &str, args| client.start_as(json!("one"), tool, args).wait().ok().text;
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let client = Client::spawn(&scene.berth);
        client.initialize(version);
        check_one_id_for_all(&scene.site, &scene, |tool, args| call(&client, tool, args));
    }
    // A script may start a process for each call, and end it as soon as it has the answer.
    check_one_id_for_all(&scene.site, &scene, |tool, args| call(&scene.berth.client(), tool, args));
}

#[test]
fn an_id_may_be_used_again_right_after_its_call_was_cancelled() {
    let scene = Scene::shared(COUNTER);
    let _hold = scene.site.hold("/never");
    let cancel =
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": "one"}});
    let params = json!({"name": "click", "arguments": {"sessionId": scene.id, "selector": "button"}});
    let click = json!({"jsonrpc": "2.0", "id": "one", "method": "tools/call", "params": params});
    for round in 1..=4 {
        scene.client.start_as(json!("one"), "evaluate", paying(&scene, &format!("/never?{round}")));
        scene.site.wait_for_count("/never", round);
        scene.client.send_line(format!("{cancel}\n{click}"));
        assert_contains(scene.client.take("the answer", |it| it["id"] == "one").to_string(), "Clicked");
    }
    assert_eq!((scene.eval("n"), scene.client.untaken()), (json!(4), vec![]));
}

#[test]
fn a_request_sent_again_while_it_runs_acts_once_but_another_clients_is_its_own() {
    let scene = Scene::shared(COUNTER);
    let (hold, other) = (scene.site.hold("/paid"), scene.berth.client());
    let call = scene.client.start_as(json!("one"), "evaluate", paying(&scene, "/paid"));
    scene.site.wait_for("/paid");
    call.resend();
    scene.ok("get_status", json!({}));
    let others = other.start_as(json!("one"), "evaluate", paying(&scene, "/paid"));
    other.ok("get_status", json!({}));
    hold.release();
    assert_eq!(call.wait().ok().data["result"], 7);
    assert_lacks(others.wait().ok().text, NOT_AGAIN);
    scene.eval("fetch('/later').then(() => true)");
    assert_eq!(scene.site.requests_to("/paid").len(), 2);

    // The second is here before the first has reached the listener.
    let params = json!({"name": "click", "arguments": {"sessionId": scene.id, "selector": "button"}});
    let click = json!({"jsonrpc": "2.0", "id": "two", "method": "tools/call", "params": params});
    scene.client.send_line(format!("{click}\n{click}"));
    scene.client.take("the answer", |message| message["id"] == "two");
    assert_eq!(scene.eval("n"), 1);
}

#[test]
fn a_request_whose_answer_was_lost_does_not_act_again_after_both_daemons_restarted() {
    let scene = Scene::new(COUNTER);
    let pay = |client: &Client, path| client.start_as(json!(path), "evaluate", paying(&scene, path));
    let paid = |path| scene.site.requests_to(path).len();
    pay(&scene.client, "/answered").wait().ok();
    let holds = ["/cancelled", "/cut"].map(|path| scene.site.hold(path));
    let cancelled = pay(&scene.client, "/cancelled");
    scene.site.wait_for("/cancelled");
    cancelled.cancel();
    pay(&scene.client, "/cut");
    scene.site.wait_for("/cut");
    scene.client.kill();
    kill(&scene.berth, "berth-listener");
    drop(holds);

    let client = scene.berth.client();
    for path in ["/cancelled", "/cut"] {
        pay(&client, path).wait().has_code("result_uncertain").says("not run again");
        assert_eq!(paid(path), 1);
    }
    // Each has its answer now, so each is a new request.
    client.attach(&scene.id).goto(scene.site.url("/"));
    for path in ["/answered", "/cancelled", "/cut"] {
        pay(&client, path).wait().ok();
        assert_eq!(paid(path), 2);
    }
    assert_eq!(files_in(&scene.berth.paths().requests_dir()).len(), 0);
}
