//! Files come in as artifacts, go out only from the two folders, and hold no secret of a page's.

mod commands;
mod downloads;
mod lasting;
mod reading;
mod saving;
mod uploads;

use std::fs;
use std::path::PathBuf;

use crate::support::*;

fn attachment(name: &str, body: impl Into<Vec<u8>>) -> Response {
    let disposition = format!("attachment; filename*=UTF-8''{name}");
    Response::new("application/octet-stream", body).header("content-disposition", &disposition)
}

/// Returns what was said when it ended.
#[track_caller]
fn download(scene: &Scene, name: &str, body: impl Into<Vec<u8>>) -> Reply {
    scene.goto(scene.site.serve("/file", attachment(name, body)));
    scene.call("wait_for", json!({"download": true, "timeout": 60_000}))
}

#[track_caller]
fn read(session: &Session, name: &str) -> Reply {
    session.ok("artifacts", json!({"action": "read", "name": name}))
}

/// As `berth files list` gives them.
fn names(scene: &Scene) -> Vec<String> {
    let listed = scene.berth.json(&["files", "list", &scene.id]);
    listed.as_array().unwrap().iter().map(|file| file["name"].as_str().unwrap().to_owned()).collect()
}

fn folder(scene: &Scene) -> PathBuf {
    scene.berth.paths().artifacts_dir().join(&scene.id)
}

fn put(berth: &Berth, name: &str, content: impl AsRef<[u8]>) -> Output {
    let path = berth.dir().join(name);
    fs::write(&path, content).unwrap();
    berth.run(&["files", "put", path.to_str().unwrap()])
}
