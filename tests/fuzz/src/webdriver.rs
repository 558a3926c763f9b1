//! What a WebDriver client sends: its commands, and the archives of its uploads.

use std::cell::RefCell;
use std::future::ready;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_proto::v1::operation::Kind;
use berth_proto::v1::webdriver_cookies::Which;
use berth_proto::v1::{CallReply, CallRequest, Outcome, call_reply};
use berth_types::Cookie;
use berth_types::driving::{DeviceAction, Paper};
use berth_webdriver::ROOT;
use serde_json::{Value, json};

use crate::{Target, block_on, texts};

pub const TARGETS: &[Target] = &[
    Target {
        name: "webdriver",
        check: command,
        seeds: &[
            b"POST\x1f/session\x1f{\"capabilities\":{\"alwaysMatch\":{\"berth:options\":{\"name\":\"a\"},\"timeouts\":{\"script\":null},\"unhandledPromptBehavior\":{\"alert\":\"accept\"}},\"firstMatch\":[{\"browserVersion\":\"1\",\"proxy\":{\"proxyType\":\"direct\"}}]}}",
            b"POST\x1f/session/s-d/actions\x1f{\"actions\":[{\"type\":\"key\",\"id\":\"k\",\"actions\":[{\"type\":\"keyDown\",\"value\":\"a\"},{\"type\":\"pause\",\"duration\":5}]},\
              {\"type\":\"pointer\",\"id\":\"p\",\"parameters\":{\"pointerType\":\"pen\"},\"actions\":[{\"type\":\"pointerMove\",\"x\":1.5,\"y\":2,\"origin\":\"pointer\"},{\"type\":\"pointerDown\",\"button\":0,\"pressure\":0.5,\"tiltX\":9}]},\
              {\"type\":\"wheel\",\"id\":\"w\",\"actions\":[{\"type\":\"scroll\",\"x\":0,\"y\":0,\"deltaX\":1,\"deltaY\":-9}]}]}",
            b"POST\x1f/session/s-d/cookie\x1f{\"cookie\":{\"name\":\"a\",\"value\":\"b\",\"expiry\":1900000000,\"sameSite\":\"Lax\"}}",
            b"POST\x1f/session/s-d/print\x1f{\"orientation\":\"landscape\",\"scale\":1.5,\"page\":{\"width\":21},\"margin\":{\"top\":1},\"pageRanges\":[1,\"2-3\"]}",
            b"POST\x1f/session/s-d/execute/sync\x1f{\"script\":\"/* getAttribute */\",\"args\":[{\"element-6066-11e4-a52e-4f735466cecf\":\"e1\"},\"id\"]}",
            b"POST\x1f/session/s-d/window/rect\x1f{\"x\":-1,\"width\":800,\"height\":null}",
            b"POST\x1f/session/s-d/element/e1/elements\x1f{\"using\":\"xpath\",\"value\":\"//a\"}",
            b"GET\x1f/session/s%2d-d/element/e1/attribute/%ff",
        ],
    },
    Target {
        name: "webdriver_upload",
        check: upload,
        seeds: &[
            b"PK\x03\x04\x14\0\0\0\0\0\0\0\x21\0\x14\xfa\xbd\xcf\x04\0\0\0\x04\0\0\0\x0a\0\0\0\x2e\x2e\x2fa\x2fb\x2etxtnotePK\x01\x02\x14\x03\x14\0\0\0\0\0\0\0\x21\0\x14\xfa\xbd\xcf\x04\0\0\0\x04\0\0\0\x0a\0\0\0\0\0\0\0\0\0\0\0\x80\x01\0\0\0\0\x2e\x2e\x2fa\x2fb\x2etxtPK\x05\x06\0\0\0\0\x01\0\x01\0\x38\0\0\0\x2c\0\0\0\0\0",
            b"PK\x03\x04\x14\0\0\0\x08\0\0\0\x21\0`\x0c\x01P\x07\0\0\0P\0\0\0\x05\0\0\0a\x2etxtKLJ\xa4\x2a\x04\0PK\x01\x02\x14\x03\x14\0\0\0\x08\0\0\0\x21\0`\x0c\x01P\x07\0\0\0P\0\0\0\x05\0\0\0\0\0\0\0\0\0\0\0\x80\x01\0\0\0\0a\x2etxtPK\x05\x06\0\0\0\0\x01\0\x01\0\x33\0\0\0\x2a\0\0\0\0\0",
        ],
    },
];

/// Has a request answered with a listener that agrees to everything, and gives the status and what that was asked.
fn answer(method: &str, path: &str, body: &str) -> (u16, Vec<Kind>) {
    let asked = RefCell::new(Vec::new());
    let listener = |request: CallRequest| {
        asked.borrow_mut().extend(request.operation.and_then(|it| it.kind));
        let result = Some(call_reply::Result::Outcome(Outcome::default()));
        ready(CallReply { result, ..CallReply::default() })
    };
    let answer =
        block_on(berth_webdriver::answer(method, &format!("{ROOT}{path}"), body.as_bytes(), listener));
    assert!(answer.body.get("value").is_some());
    assert!(answer.status == 200 || answer.body["value"]["error"].is_string());
    (answer.status, asked.into_inner())
}

/// A command is sent once if it succeeds and not at all if it is refused, and the listener can read the JSON in it.
fn command(input: &[u8]) {
    let [method, path, body] = texts(input);
    let (status, asked) = answer(&method, &path, &body);
    // A new session takes several operations.
    assert!(path == "/session" || asked.len() == usize::from(status == 200));
    for kind in asked {
        match kind {
            Kind::WebdriverActions(it) => {
                serde_json::from_str::<Vec<DeviceAction>>(it.actions.as_deref().unwrap_or("[]")).unwrap();
            }
            Kind::WebdriverCookies(it) => {
                if let Some(Which::Added(cookie)) = it.which {
                    serde_json::from_str::<Cookie>(&cookie).unwrap();
                }
            }
            Kind::WebdriverPrint(it) => drop(serde_json::from_str::<Paper>(&it.paper).unwrap()),
            Kind::WebdriverScript(it) => drop(serde_json::from_str::<Vec<Value>>(&it.arguments).unwrap()),
            _ => {}
        }
    }
}

/// An archive is refused as the client's fault, or gives one file whose name has no folder.
fn upload(input: &[u8]) {
    let body = json!({"file": BASE64_STANDARD.encode(input)});
    match answer("POST", "/session/s-d/se/file", &body.to_string()) {
        (200, asked) => {
            assert!(matches!(&asked[..], [Kind::WebdriverFile(it)] if !it.name.contains(['/', '\\'])))
        }
        (status, asked) => assert_eq!((status, asked.len()), (400, 0)),
    }
}
