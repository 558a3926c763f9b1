//! JSON-RPC batches on standard input.

use super::repeats::{COUNTER, paying};
use crate::support::*;

fn calling(id: &str, tool: &str, arguments: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": tool, "arguments": arguments}})
}

/// A batch with two actions in order, a ping, a notification, and two messages that are refused.
pub fn mixed_batch(session: &Session) -> Value {
    let hello = json!({"protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}});
    json!([
        calling("click", "click", json!({"sessionId": session.id, "selector": "button"})),
        calling("count", "evaluate", json!({"sessionId": session.id, "expression": "n"})),
        {"jsonrpc": "2.0", "method": "notifications/roots/list_changed"},
        {"jsonrpc": "2.0", "id": "ping", "method": "ping"},
        {"jsonrpc": "2.0", "id": "hello", "method": "initialize", "params": hello},
        7,
    ])
}

/// Checks the answers to [`mixed_batch`], whose click was the page's `nth`.
#[track_caller]
pub fn check_mixed(answers: &Value, nth: u32) {
    let answers = answers.as_array().unwrap();
    let to = |id: Value| answers.iter().find(|answer| answer["id"] == id).unwrap();
    assert_eq!(answers.len(), 5, "{answers:?}");
    assert_contains(to(json!("click")).to_string(), "Clicked");
    assert_eq!(to(json!("count"))["result"]["structuredContent"], json!({"result": nth}));
    assert_eq!(to(json!("ping"))["result"], json!({}));
    assert_contains(to(json!("hello"))["error"].to_string(), "may not be in a batch");
    assert_eq!(to(Value::Null)["error"]["code"], -32600);
}

/// `connect` starts a client on standard input, and says nothing to it. The session shows [`COUNTER`].
pub fn check_batches(site: &Site, session: &Session, connect: impl Fn() -> Client) {
    let (client, later) = (connect(), connect());
    client.initialize("2025-03-26");
    later.initialize("2025-06-18");
    let refusal = |client: &Client| client.take("a refusal", |it| it["error"]["code"] == -32600).to_string();
    later.send_line(mixed_batch(session).to_string());
    assert_contains(refusal(&later), "Only MCP 2025-03-26 has batches");
    for nth in 1..=2 {
        client.send_line(mixed_batch(session).to_string());
        check_mixed(&client.take("the answers", Value::is_array), nth);
    }
    for size in [0, 101] {
        client.send_line(json!(vec![json!({"jsonrpc": "2.0", "id": 1, "method": "ping"}); size]).to_string());
        assert_contains(refusal(&client), "1 to 100");
    }

    let _hold = site.hold("/never");
    let click = calling("click", "click", json!({"sessionId": session.id, "selector": "button"}));
    client.send_line(json!([click, calling("slow", "evaluate", paying(session, "/never"))]).to_string());
    site.wait_for("/never");
    client.send_line(click.to_string());
    assert_contains(refusal(&client), "not answered yet");
    client.notify("notifications/cancelled", json!({"requestId": "slow"}));
    let answers = client.take("the answers", Value::is_array);
    assert_eq!((answers.as_array().unwrap().len(), &answers[0]["id"]), (1, &json!("click")));
    assert_eq!(session.eval("n"), 3);
}

#[test]
fn a_batch_is_answered_as_one_under_the_version_that_has_batches() {
    let scene = Scene::shared(COUNTER);
    check_batches(&scene.site, &scene, || Client::spawn(&scene.berth));
}
