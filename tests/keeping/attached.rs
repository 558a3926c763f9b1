//! With `BROWSER_URL`, pages outlive the listener.

use berth_store::{SessionRecord, Store};

use super::*;
use crate::running::status_of;
use crate::sessions::chrome::debuggable_chrome;

pub(super) fn attach(site: &Site, port: &str) -> Berth {
    Berth::new().allowing(site).env("BROWSER_URL", format!("http://127.0.0.1:{port}"))
}

#[test]
fn a_restarted_listener_takes_its_contexts_back_and_disposes_of_no_others() {
    let (site, host) = (Site::new(), Berth::new());
    let (mut chrome, port, _) = debuggable_chrome(&host);
    let (berth, stranger) = (attach(&site, &port), attach(&site, &port));
    let url = site.page("/", PAGE);
    let foreign = stranger.client().session_at(&url);
    foreign.eval("window.draft = 'theirs'");
    let client = berth.client();
    let (session, gone) = (client.session_at(&url), client.session());
    let old_ref = session.ref_of("Pay");
    session.eval("window.draft = 'unsent'");
    let proxy_port = listed(&berth, &session).proxy_port;

    kill(&berth, "berth-listener");
    let reply = session.ok("evaluate", json!({"expression": "fetch('/').then((it) => [draft, it.status])"}));
    assert_eq!(reply.says("pages stayed open").data["result"], json!(["unsent", 200]));
    assert_eq!(listed(&berth, &session).proxy_port, proxy_port);
    session.call("click", json!({"ref": old_ref})).has_code("stale_element");
    session.ok("click", json!({"ref": session.ref_of("Pay")}));

    berth.ok(&["down"]);
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let store = Store::open(&berth.paths().db()).await.unwrap();
        store.remove::<SessionRecord>(vec![gone.id.clone()]).await.unwrap();
    });
    wait_until("it is taken back without a call", || status(&session) == "awake");
    wait_until("the third context is gone", || status_of(&berth, "chrome")["contexts"] == 2);
    assert_eq!((session.eval("draft"), foreign.eval("draft")), (json!("unsent"), json!("theirs")));

    // It is checkpointed like any other.
    log_in(&session, "ada");
    assert_eq!(rest(&berth, &session, SessionStatus::Hibernated), SessionStatus::Hibernated);
    assert_eq!(status_of(&stranger, "chrome")["contexts"], 1);
    assert_logged_in(&session, "ada");
    chrome.kill().and_then(|()| chrome.wait()).unwrap();
}

#[test]
fn a_context_whose_port_was_taken_is_rebuilt_from_its_checkpoint() {
    let (site, host) = (Site::new(), Berth::new());
    let (mut chrome, port, _) = debuggable_chrome(&host);
    let berth = attach(&site, &port);
    let session = berth.client().session_at(site.page("/", PAGE));
    log_in(&session, "ada");
    let proxy_port = listed(&berth, &session).proxy_port() as u16;
    berth.ok(&["down"]);

    let _squatter = std::net::TcpListener::bind(("127.0.0.1", proxy_port)).unwrap();
    assert_logged_in(&session, "ada");
    assert_eq!(status_of(&berth, "chrome")["contexts"], 1);
    chrome.kill().and_then(|()| chrome.wait()).unwrap();
}
