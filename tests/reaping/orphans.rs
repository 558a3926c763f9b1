use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Stdio;

use crate::support::*;

/// Asks Chrome's debugging port for a path under `/json/`.
fn ask(port: &str, method: &str, path: &str) -> Value {
    let mut stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
    stream.set_read_timeout(Some(DEADLINE)).unwrap();
    stream
        .write_all(format!("{method} /json/{path} HTTP/1.1\r\nHost: localhost\r\n\r\n").as_bytes())
        .unwrap();
    let mut reply = BufReader::new(stream);
    reply.by_ref().lines().find(|line| line.as_ref().unwrap().is_empty());
    serde_json::Deserializer::from_reader(reply).into_iter().next().unwrap().unwrap()
}

#[test]
fn tabs_of_no_session_are_closed_only_when_asked() {
    let (site, host) = (Site::new(), Berth::new());
    let profile = host.dir().join("profile");
    let program = berth_cdp::find(std::env::var_os("BERTH_CHROME").as_deref().map(Path::new)).unwrap();
    let mut chrome = host
        .command(program)
        .args(["--headless", "--no-sandbox", "--remote-debugging-port=0", "--disable-background-networking"])
        .args(["--no-startup-window", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"])
        .arg(format!("--user-data-dir={}", profile.display()))
        .env("TMPDIR", host.dir())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let port = eventually("Chrome listens", || {
        Some(fs::read_to_string(profile.join("DevToolsActivePort")).ok()?.split_once('\n')?.0.to_owned())
    });
    let open_orphan = || ask(&port, "PUT", "new?about:blank")["id"].take();
    let is_open =
        |id: &Value| ask(&port, "GET", "list").as_array().unwrap().iter().any(|tab| tab["id"] == *id);
    let berth = Berth::new().allowing(&site).env("BROWSER_URL", format!("http://127.0.0.1:{port}"));
    let orphan = open_orphan();
    let session = berth.client().session_at(site.page("/", "<h1>Home</h1>"));
    session.eval("window.draft = 'unsent'");

    berth.ok(&["reaper", "--once"]);
    berth.env("REAP_ORPHAN_TABS", "0").ok(&["reaper", "--once"]);
    let unclear = berth.env("REAP_ORPHAN_TABS", "maybe").run(&["reaper", "--once"]);
    assert_contains(unclear.stderr, "REAP_ORPHAN_TABS");
    assert!(is_open(&orphan));

    // The new listener has not yet taken the session's context back.
    let listener = berth.processes_named("berth-listener").remove(0);
    listener.kill();
    let reap = || berth.env("REAP_ORPHAN_TABS", " True ").run(&["reaper", "--once"]).code == Some(0);
    wait_until("a new listener has answered", || !listener.is_alive() && reap());
    wait_until("the orphan is closed", || !is_open(&orphan));
    assert_eq!(session.eval("window.draft"), "unsent");

    berth.write_config("[reaper]\ninterval = \"250ms\"\norphan_tabs = true\n");
    berth.ok(&["restart"]);
    session.eval("window.draft = 'again'");
    let orphan = open_orphan();
    wait_until("the daemon has closed it", || !is_open(&orphan));
    assert_eq!(session.eval("window.draft"), "again");
    chrome.kill().and_then(|()| chrome.wait()).unwrap();
}
