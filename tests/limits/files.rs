//! How large a file may be.

use std::fs;

use super::{Edge, edge, said};
use crate::seeing::reading::{line, pdf_file};
use crate::support::*;

/// Its one page is padded with a comment.
fn pdf_of(size: usize) -> Vec<u8> {
    let with = |padding: usize| pdf_file(&[&format!("{}\n%{}", line("Inside"), "x".repeat(padding))]);
    let guess = size - 2000;
    with(guess + size - with(guess).len()).into_bytes()
}

fn read_artifact(scene: &Scene, content: Vec<u8>) -> String {
    let name = format!("file-{}", content.len());
    fs::write(scene.berth.paths().artifacts_dir().join(&scene.id).join(&name), content).unwrap();
    scene.call("artifacts", json!({"action": "read", "name": name})).text
}

/// Runs a command on a file of that size, in which `json` is followed by spaces.
fn given_file(scene: &Scene, command: &[&str], json: Value, size: usize) -> String {
    let (path, mut content) = (scene.berth.dir().join("given.json"), json.to_string().into_bytes());
    content.resize(size, b' ');
    fs::write(&path, content).unwrap();
    said(scene.berth.run(&[command, &[path.to_str().unwrap()]].concat()))
}

pub fn edges() -> Vec<Edge> {
    vec![
        edge("text shown at once", 14_000, "cursor=", |scene, n| read_artifact(scene, vec![b'a'; n])),
        edge("a downloaded file's stem", 100, "cut", |scene, n| {
            let (stem, file) =
                (format!("{n}{}", "a".repeat(n - 3)), Response::new("application/zip", [0; 9]));
            let reply = scene.ok("fetch", json!({"url": scene.site.serve(&format!("/{stem}.zip"), file)}));
            let kept = reply.says(format!("{}.zip\"", stem.split_at(100).0)).text;
            if kept.contains(&format!("\"{stem}.zip")) { "whole" } else { "cut" }.into()
        }),
        edge("a PDF among the artifacts", 32_000_000, "over 32", |scene, n| read_artifact(scene, pdf_of(n)))
            .slow(),
        edge("a PDF in a tab", 50 << 20, "over 50 MiB", |scene, n| {
            let url = scene.site.serve(&format!("/{n}.pdf"), Response::new("application/pdf", pdf_of(n)));
            scene.ok("navigate", json!({"url": url, "observe": false, "timeout": 80_000}));
            let read = scene.call("read_page", json!({})).text;
            scene.show("");
            read
        })
        .slow(),
        edge("a fetched body", 64_000_000, "It has over 64", |scene, n| {
            let url = scene.site.serve("/large", Response::new("application/zip", vec![0; n]));
            scene.call("fetch", json!({"url": url, "timeout": 80_000})).text
        })
        .slow(),
        edge("a login to import", 128 << 20, "128 MiB", |scene, n| {
            let cookies = json!([{"domain": "127.0.0.1", "name": "id", "value": "1", "path": "/"}]);
            given_file(scene, &["logins", "import", "--name", "large"], cookies, n)
        })
        .slow(),
        edge("an upload", 250_000_000, "file_mb", |scene, n| {
            given_file(scene, &["files", "put"], json!(0), n)
        })
        .slow(),
    ]
}
