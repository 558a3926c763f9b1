//! Freezing and hibernating, as the reaper asks for them.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use SessionStatus::{Awake, Frozen, Hibernated};

use super::*;
use crate::sessions::chrome::chrome_processes;

#[test]
fn a_frozen_page_stands_still_and_goes_on_as_it_was() {
    let scene = Scene::new(PAGE);
    let button = scene.ref_of("Pay");
    scene.eval(
        "window.ticks = []; setInterval(() => ticks.push('tick'), 10);
         for (const name of ['freeze', 'resume']) document.addEventListener(name, () => ticks.push(name))",
    );
    assert_eq!(rest(&scene.berth, &scene, Frozen), Frozen);
    assert_eq!(status(&scene), "frozen");
    wait_for_checkpoints(&scene.berth);

    assert_eq!(scene.ok("click", json!({"ref": button})).notes(), [""; 0]);
    assert_eq!(scene.eval("ticks[ticks.indexOf('freeze') + 1]"), "resume");
    assert_eq!(scene.eval("[document.visibilityState, document.hasFocus()]"), json!(["visible", true]));
    assert_eq!((status(&scene), scene.site.requests_to("/").len()), (json!("awake"), 1));

    // Checkpoints have resumed too.
    log_in(&scene, "ada");
    wait_for_checkpoints(&scene.berth);
    launched_chrome(&scene.berth).kill();
    assert_logged_in(&scene, "ada");
}

#[test]
fn chrome_stops_when_the_last_session_hibernates_and_closing_removes_the_checkpoint() {
    let scene = Scene::new(PAGE);
    log_in(&scene, "ada");
    scene.eval("document.addEventListener('freeze', () => { localStorage.draft = 'saved'; })");
    assert_eq!(rest(&scene.berth, &scene, Frozen), Frozen);
    hibernate(&scene);
    wait_until("Chrome is gone", || chrome_processes(&scene.berth).is_empty());

    scene.ok("take_snapshot", json!({})).says("hibernated").says("Pay");
    assert_logged_in(&scene, "ada");
    assert_eq!(scene.eval("localStorage.draft"), "saved");
    assert_ne!(checkpoint_files(&scene.berth), []);
    scene.close();
    assert_eq!(checkpoint_files(&scene.berth), []);
}

#[test]
fn expiring_removes_the_checkpoint() {
    let scene = Scene::new(PAGE);
    hibernate(&scene);
    assert_ne!(checkpoint_files(&scene.berth), []);
    scene.berth.env("MAX_IDLE_HOURS", "0.0000003").ok(&["reaper", "--once"]);
    assert_eq!(checkpoint_files(&scene.berth), []);
}

#[test]
fn a_session_that_was_used_since_or_is_in_a_call_stays_awake() {
    let scene = Scene::new(PAGE);
    let earlier = listed(&scene.berth, &scene).last_used_at_ms;
    let hold = scene.site.hold("/slow");
    let waiting =
        scene.start("evaluate", json!({"expression": "fetch('/slow').then(() => 1)", "timeout": 600_000}));
    scene.site.wait_for("/slow");
    assert_eq!(listed(&scene.berth, &scene).held(), "in a call");
    assert_eq!(rest(&scene.berth, &scene, Hibernated), Awake);
    hold.release();
    waiting.wait().ok();
    assert_eq!(rest_as_of(&scene.berth, &scene, Frozen, earlier), Awake);
    hibernate(&scene);
}

#[test]
fn a_key_that_cannot_be_exported_keeps_its_session_frozen_until_it_is_deleted() {
    let scene = Scene::new(PAGE);
    scene.eval(
        "crypto.subtle.generateKey({ name: 'AES-GCM', length: 128 }, false, ['encrypt'])
            .then((key) => idb('app', 'auth', (store) => store.put(key, 'key')))",
    );
    assert_eq!(rest(&scene.berth, &scene, Hibernated), Frozen);
    assert_contains(listed(&scene.berth, &scene).cannot_hibernate(), "non-extractable CryptoKey");
    scene.ok("get_status", json!({})).says("frozen rather than hibernated");
    assert_eq!(
        scene.eval("idb('app', 'auth', (store) => store.get('key')).then((key) => key.type)"),
        "secret"
    );

    scene.eval("idb('app', 'auth', (store) => store.delete('key'))");
    hibernate(&scene);
}

#[test]
fn a_session_that_is_downloading_stays_awake() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = server.local_addr().unwrap().to_string();
    let berth = Berth::new().env("BERTH_ALLOW_PRIVATE", &address);
    let session = berth.client().session();
    let going = session.start("navigate", json!({"url": format!("http://{address}/big.bin")}));
    // Chrome may open a spare connection that it never uses.
    let (sender, asked) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        for stream in server.incoming().flatten() {
            let sender = sender.clone();
            std::thread::spawn(move || {
                BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty)?;
                sender.send(stream).ok()
            });
        }
    });
    let mut stream = asked.recv_timeout(DEADLINE).unwrap();
    let head = "HTTP/1.1 200 OK\r\nContent-Disposition: attachment\r\nContent-Length: 8192\r\n\r\n";
    stream.write_all(&[head.as_bytes(), &[0; 4096]].concat()).unwrap();
    going.wait();

    wait_until("it is held", || listed(&berth, &session).held() == "downloading");
    assert_eq!(rest(&berth, &session, Hibernated), Awake);
    stream.write_all(&[0; 4096]).unwrap();
    wait_until("it may rest", || rest(&berth, &session, Hibernated) == Hibernated);
    session.ok("artifacts", json!({})).says("big.bin");
}
