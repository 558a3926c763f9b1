//! Console and network records, and CPU profiles.

mod bounds;
mod console;
mod network;
mod profiling;
mod secrets;

use std::fs;
use std::path::PathBuf;

use crate::keeping::{hibernate, kill};
use crate::support::*;

#[track_caller]
pub fn messages(session: &Session, args: Value) -> Vec<Value> {
    serde_json::from_value(session.ok("list_console_messages", args).data["messages"].take()).unwrap()
}

#[track_caller]
fn requests(session: &Session, args: Value) -> Vec<Value> {
    serde_json::from_value(session.ok("list_network_requests", args).data["requests"].take()).unwrap()
}

pub fn texts(messages: &[Value]) -> Vec<&str> {
    messages.iter().map(|message| message["text"].as_str().unwrap()).collect()
}

/// The first message with `find` in it, once there is one.
#[track_caller]
pub fn message(session: &Session, find: &str) -> Value {
    eventually(&format!("{find} is said"), || messages(session, json!({"find": find})).into_iter().next())
}

/// The first request with `find` in its address, once it has ended.
#[track_caller]
fn request(session: &Session, find: &str) -> Value {
    let first = || requests(session, json!({"find": find})).into_iter().next();
    eventually(&format!("{find} has ended"), || first().filter(|request| request["ms"].is_number()))
}

fn log_files(scene: &Scene) -> Vec<PathBuf> {
    let entries = fs::read_dir(scene.berth.paths().logs_dir().join(&scene.id)).into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect()
}

/// All that is on disk of the session's records.
pub fn stored(scene: &Scene) -> String {
    log_files(scene).iter().filter_map(|path| fs::read_to_string(path).ok()).collect()
}

fn saved_har(scene: &Scene, mut args: Value) -> (PathBuf, Value) {
    args["format"] = json!("har");
    scene.ok("save_page", args).says("requests.har");
    let path = scene.berth.paths().artifacts_dir().join(&scene.id).join("requests.har");
    let har = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    (path, har)
}

fn script(source: &str) -> Response {
    Response::new("text/javascript", source)
}

#[test]
fn records_go_by_visit_and_are_read_without_waking_the_session() {
    let site = Site::new();
    site.page("/", "<script>console.log('one'); fetch('/a')</script>");
    site.page("/two", "<script>console.log('two'); onpagehide = () => {}</script>");
    site.serve("/moved", Response::redirect("/two"));
    let scene = Scene::on(site);
    request(&scene, "/a");
    scene.goto(scene.site.url("/moved"));
    scene.ok("new_page", json!({"url": scene.site.url("/two")}));

    let check = || {
        let visits = scene.ok("list_visits", json!({})).data["visits"].take();
        let brief = |it: &Value| json!([it["seq"], it["targetId"], it["url"]]);
        let (home, two) = (scene.site.url("/"), scene.site.url("/two"));
        let expected = json!([[1, "t1", home], [2, "t1", two], [3, "t3", two]]);
        assert_eq!(visits.as_array().unwrap().iter().map(brief).collect::<Value>(), expected);
        humantime::parse_rfc3339(visits[0]["openedAt"].as_str().unwrap()).unwrap();
        assert_eq!(texts(&messages(&scene, json!({}))), ["one", "two", "two"]);
        assert_eq!(texts(&messages(&scene, json!({"visit": 1}))), ["one"]);
        let pages = requests(&scene, json!({"visit": 2, "find": "document"}));
        assert_eq!(pages.iter().map(|it| &it["status"]).collect::<Vec<_>>(), [302, 200]);
        assert_eq!(pages[0]["redirected_to"], two);
    };
    check();
    scene.call("list_console_messages", json!({"visit": 9})).has_code("not_found").says("list_visits");
    hibernate(&scene);
    check();
    scene.berth.ok(&["restart"]);
    check();
    assert_eq!(crate::reaping::statuses(&scene.berth), "h");

    // The page is loaded again, and the numbers go on.
    scene.snapshot();
    assert_eq!(texts(&messages(&scene, json!({"visit": 4}))), ["two"]);
    scene.close();
    assert!(log_files(&scene).is_empty());
}

#[test]
fn recording_needs_no_client_and_a_torn_line_is_skipped() {
    let site = Site::new();
    site.page("/", "<script>fetch('/go').then(() => { console.log('alone'); fetch('/later') })</script>");
    let go = site.hold("/go");
    let scene = Scene::on(site);
    scene.client.kill();
    go.release();
    wait_until("it is written", || stored(&scene).contains("alone") && stored(&scene).contains("/later"));

    kill(&scene.berth, "berth-listener");
    for path in log_files(&scene) {
        let text = fs::read_to_string(&path).unwrap();
        fs::write(path, format!("{text}{}", text.get(..40).unwrap())).unwrap();
    }
    let session = scene.berth.client().attach(&scene.id);
    assert_eq!(texts(&messages(&session, json!({}))), ["alone"]);
    session.goto(scene.site.page("/next", "<script>console.log('next')</script>"));
    assert_eq!(texts(&messages(&session, json!({}))), ["alone", "next"]);
}
