//! What an agent sends: MCP's messages, a tool's arguments and the names of keys.

use berth_act::Chord;
use berth_proto::tools;
use serde_json::{Value, json};

use crate::batches::Batches;
use crate::message::{self, Line};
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
        name: "mcp_batches",
        check: mcp_batches,
        seeds: &[br#"[{"jsonrpc":"2.0","id":1,"method":"ping"},{"jsonrpc":"2.0","id":1,"method":"ping"},{"jsonrpc":"2.0","id":2,"method":"ping"},7,[]]
{"jsonrpc":"2.0","id":2,"method":"ping"}
[{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}},{"jsonrpc":"2.0","id":"a","method":"tools/list"}]
{"jsonrpc":"2.0","id":3,"method":"ping"}"#],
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

/// Once all that was served is answered, no batch is left waiting, and each of those answers has gone out once.
fn mcp_batches(input: &[u8]) {
    let (mut batches, mut served) = (Batches::default(), Vec::new());
    batches.set_version(message::BATCH_VERSION);
    for line in input.split(|byte| *byte == b'\n') {
        served.extend(batches.receive(message::parse(line)).serve.iter().map(|it| json!(it)));
    }
    let ids: Vec<_> =
        served.iter().filter(|it| it.get("method").is_some()).filter_map(|it| it.get("id")).collect();
    let answer = |(number, id)| batches.send(json!({"jsonrpc": "2.0", "id": id, "result": number}));
    let members = |line: Value| if let Value::Array(members) = line { members } else { vec![line] };
    let written = ids.iter().enumerate().filter_map(answer).flat_map(members);
    let mut numbers: Vec<_> = written.filter_map(|it| it["result"].as_u64()).collect();
    numbers.sort_unstable();
    assert_eq!(numbers, Vec::from_iter(0..ids.len() as u64));
    assert!(batches.is_idle());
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
