//! How much a coding agent may set up in a session, and how large a file of its project may be.

use std::fs;

use super::{Edge, edge};
use crate::developing::client_in;
use crate::support::*;

/// Makes `count` calls in a new session, and gives the answer to the last.
fn set_up(scene: &Scene, count: usize, tool: &str, args: impl Fn(usize) -> Value) -> String {
    let session = scene.client.session();
    (1..count).for_each(|n| drop(session.ok(tool, args(n))));
    let last = session.call(tool, args(count)).text;
    session.close();
    last
}

/// Runs `work` in a session whose project has the file `large`, of that size, and a page that reads it.
fn in_project(scene: &Scene, size: usize, work: impl FnOnce(&Session) -> String) -> String {
    let root = scene.berth.dir().join("app");
    fs::create_dir_all(&root).unwrap();
    fs::write(root.join("large"), vec![b'a'; size]).unwrap();
    fs::write(root.join("index.html"), "<input type=file>").unwrap();
    let client = client_in(&scene.berth, &root);
    client.initialize("2025-11-25");
    let session = client.session_at("./index.html");
    let said = work(&session);
    session.close();
    said
}

pub fn edges() -> Vec<Edge> {
    vec![
        edge("a session's mocks", 100, "100 each of mocks", |scene, n| {
            set_up(scene, n, "mock_requests", |n| json!({"url": format!("/api/{n}"), "abort": true}))
        })
        .slow(),
        edge("a session's mocks of 1 MB", 8, "8 MB of them", |scene, n| {
            set_up(
                scene,
                n,
                "mock_requests",
                |n| json!({"url": format!("/api/{n}"), "body": "a".repeat(999_000)}),
            )
        })
        .slow(),
        edge("origins with headers", 100, "100 each of mocks", |scene, n| {
            set_up(
                scene,
                n,
                "configure_session",
                |n| json!({"headers": {format!("https://s{n}.example"): {"x-a": "1"}}}),
            )
        })
        .slow(),
        edge("a local page's file", 64_000_000, "has over 64", |scene, n| {
            in_project(scene, n, |session| {
                let read =
                    "fetch('large').then((it) => it.text()).then((it) => it.length > 1000 ? it.length : it)";
                let said = session.call("evaluate", json!({"expression": read, "timeout": 80_000})).text;
                assert_eq!(said.contains(&n.to_string()), n == 64_000_000, "{said}");
                said
            })
        })
        .slow(),
        edge("an upload from the project", 250_000_000, "has over 250", |scene, n| {
            in_project(scene, n, |session| {
                session
                    .call(
                        "upload_file",
                        json!({"selector": "input", "files": ["./large"], "timeout": 80_000}),
                    )
                    .text
            })
        })
        .slow(),
    ]
}
