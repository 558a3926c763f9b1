//! What an agent sends: MCP's messages, a tool's arguments and the names of keys.

#[allow(unused)]
#[path = "../../../crates/mcp/src/message.rs"]
mod message;

use berth_act::Chord;
use berth_proto::tools;
use serde_json::{Value, json};

use self::message::Line;
use crate::{Target, texts};

pub const TARGETS: &[Target] = &[
    Target {
        name: "mcp_message",
        check: mcp_message,
        seeds: &[
            br#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"click","arguments":{"a":"\ud800"},"_meta":null}}"#,
            br#"{"jsonrpc":"2.0","id":"a","method":"tools/list","params":null}"#,
            br#"{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}"#,
            br#"{"jsonrpc":"2.0","id":1,"result":{}}"#,
        ],
    },
    Target {
        name: "arguments",
        check: arguments,
        seeds: &[
            b"click\x1f{\"ref\":\"e1\",\"count\":\"2\",\"button\":\"RIGHT\",\"modifiers\":\"Shift\",\"x\":null,\"observe\":\"False\"}",
            b"fill_form\x1f{\"fields\":\"[{\\\"target\\\":\\\"e3\\\",\\\"value\\\":[1]}]\",\"timeout\":1e3}",
            b"run_steps\x1f{\"steps\":[{\"tool\":\"drag\",\"args\":{\"from\":\"#a\",\"to\":{\"x\":1,\"y\":\"2.5\"}}}]}",
            b"fetch\x1f{\"url\":\"/\",\"headers\":{\"a\":1}}",
            b"configure_session\x1f{\"viewport\":{\"width\":800,\"height\":600},\"geolocation\":{\"latitude\":1,\"longitude\":2}}",
        ],
    },
    Target { name: "keys", check: keys, seeds: &[b"ctrl + Shift+a", b"Control++", b"F12", b"Alt+Digit1", b" ", b"Mod+KeyZ"] },
];

/// A request is passed on or refused under its own id, so that its client never waits in vain.
fn mcp_message(input: &[u8]) {
    let line = message::parse(input);
    let Ok(sent) = serde_json::from_slice::<Value>(input) else { return };
    if sent["method"].is_string() && (sent["id"].is_string() || sent["id"].is_i64()) {
        let id = match line {
            Line::Message(message) => json!(message)["id"].take(),
            Line::Refused(_, id) => json!(id),
            Line::Answer(_) | Line::Ignored | Line::Batch(_) => Value::Null,
        };
        assert_eq!(id, sent["id"]);
    }
}

/// The listener accepts whatever `berth-mcp` does, as the same tool, and a refusal is short.
fn arguments(input: &[u8]) {
    let [name, json] = texts(input);
    let Ok(mut given) = serde_json::from_str::<serde_json::Map<_, _>>(&json) else { return };
    let tool = tools::find(&name)
        .unwrap_or(&tools::all()[name.bytes().map(usize::from).sum::<usize>() % tools::all().len()]);
    if tool.session != berth_proto::v1::SessionUse::None {
        given.entry(tools::SESSION_ID).or_insert("s_1".into());
    }
    match tools::parse(tool, given) {
        Ok(call) => {
            tools::check_bounds(&call.operation).unwrap();
            assert_eq!(tools::declaration(&call.operation).unwrap().name, tool.name);
        }
        Err(error) => assert!(error.to_string().len() < 2000),
    }
}

/// Every key that goes down comes up, and a chord as an approval shows it is that chord.
fn keys(input: &[u8]) {
    let [text] = texts(input);
    let Ok(chord) = Chord::parse(&text) else { return };
    let mut held = Vec::new();
    for event in chord.events().iter().map(|it| json!(it)) {
        if event["type"] == "keyUp" {
            assert_eq!(held.pop().as_ref(), Some(&event["key"]));
        } else {
            held.push(event["key"].clone());
        }
    }
    assert!(held.is_empty());
    assert_eq!(Chord::parse(&chord.to_string()).unwrap().events(), chord.events());
}
