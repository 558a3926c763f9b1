//! Downloads outlast their session, and one that is cut off is reported.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use super::*;
use crate::logins::principals::as_another;
use crate::reaping::reap_once;

#[test]
fn downloads_outlast_their_session_until_they_are_pruned() {
    let scene = Scene::new("<input type=file>");
    let berth = &scene.berth;
    download(&scene, "a.txt", "alpha").ok();
    scene.ok("close_browser_session", json!({})).says("Its files are kept");
    let expiring = scene.client.session();
    expiring.goto(scene.site.serve("/other", attachment("b.txt", "beta")));
    expiring.ok("wait_for", json!({"download": true}));
    berth.env("MAX_IDLE_HOURS", "0.0000003").ok(&["reaper", "--once"]);
    berth.ok(&["restart"]);

    scene.ok("artifacts", json!({})).says("\"a.txt\"");
    read(&expiring, "b.txt").says("beta");
    expiring.call("take_snapshot", json!({})).has_code("session_expired").says("Its files are kept");
    assert_eq!(berth.ok(&["files", "get", &scene.id, "a.txt"]), "alpha");
    let (first, listed) = (format!("{}/a.txt", scene.id), berth.json(&["files", "list", "--ended"]));
    assert_eq!([&listed[0]["name"], &listed[1]["name"]], [&first, &format!("{}/b.txt", expiring.id)]);

    let later = scene.client.session_at(scene.site.url("/"));
    later.ok("artifacts", json!({})).says(&first);
    read(&later, &first).says("alpha");
    later.ok("upload_file", json!({"selector": "input", "files": [first]}));
    assert_eq!(later.eval("document.querySelector('input').files[0].text()"), "alpha");

    let stranger = Client::spawn_command(berth, as_another(berth, "berth-mcp"));
    stranger.initialize("2025-11-25");
    stranger.attach(&scene.id).call("artifacts", json!({})).has_code("no_such_session");
    let strangers = stranger.session();
    assert_lacks(strangers.ok("artifacts", json!({})).text, "a.txt");
    assert_lacks(strangers.err("artifacts", json!({"name": first})).text, "alpha");

    expiring.ok("artifacts", json!({"action": "delete", "name": "b.txt"}));
    let long_ago = std::time::SystemTime::UNIX_EPOCH;
    fs::File::open(folder(&scene).join("a.txt")).unwrap().set_modified(long_ago).unwrap();
    reap_once(berth, "");
    assert!(!folder(&scene).exists() && !berth.paths().artifacts_dir().join(&expiring.id).exists());
    scene.call("artifacts", json!({})).has_code("no_such_session");
}

/// Serves a file that never ends, and gives its address.
fn endless_file() -> String {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = server.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut stream in server.incoming().flatten() {
            std::thread::spawn(move || {
                let mut lines = BufReader::new(stream.try_clone().ok()?).lines().map_while(Result::ok);
                lines.find(String::is_empty)?;
                let head =
                    "HTTP/1.1 200 OK\r\nContent-Disposition: attachment\r\nContent-Length: 8192\r\n\r\n";
                stream.write_all(&[head.as_bytes(), &[0; 4096]].concat()).ok()?;
                lines.next()
            });
        }
    });
    address
}

#[test]
fn a_download_that_a_restart_or_a_crash_cut_off_is_reported_once() {
    let (address, site) = (endless_file(), Site::new());
    let berth = Berth::new().env("BERTH_ALLOW_PRIVATE", format!("{address},{}", site.host()));
    let session = berth.client().session();
    session.goto(site.serve("/whole", attachment("whole.txt", "all of it")));
    session.ok("wait_for", json!({"download": true}));

    session.goto(format!("http://{address}/first.bin")).says("still downloading");
    berth.ok(&["restart"]);
    let reply = session.call("wait_for", json!({"download": true})).has_code("not_found").says("cut off");
    assert_lacks(reply.says("\"first.bin\"").text, "whole.txt");

    session.goto(format!("http://{address}/second.bin")).says("still downloading");
    crate::keeping::kill(&berth, "berth-listener");
    assert_lacks(session.ok("artifacts", json!({})).says("cut off").says("\"second.bin\"").text, "first.bin");
    berth.ok(&["restart"]);
    assert_lacks(session.ok("artifacts", json!({})).text, "cut off");
}
