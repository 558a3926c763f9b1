//! The one Chrome: finding it, starting and stopping it, losing it, and attaching to another.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Stdio};

use nix::sys::signal::Signal;

use crate::running::process_of;
use crate::support::*;

pub fn chrome_processes(berth: &Berth) -> Vec<Process> {
    berth.processes().into_iter().filter(|process| !process.program.starts_with("berth")).collect()
}

pub fn launched_chrome(berth: &Berth) -> Process {
    process_of(berth, "chrome")
}

fn installed_chrome() -> std::path::PathBuf {
    berth_cdp::find(std::env::var_os("BERTH_CHROME").as_deref().map(Path::new)).unwrap()
}

/// A Chrome of the test's own, which ends with `host`, and the port and path of its debugger.
pub fn debuggable_chrome(host: &Berth) -> (Child, String, String) {
    let profile = host.dir().join("profile");
    let chrome = host
        .command(installed_chrome())
        .args(["--headless", "--no-sandbox", "--remote-debugging-port=0", "--disable-background-networking"])
        .arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost")
        .arg(format!("--user-data-dir={}", profile.display()))
        .env("TMPDIR", host.dir())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (port, path) = eventually("Chrome listens", || {
        let announced = fs::read_to_string(profile.join("DevToolsActivePort")).ok()?;
        announced.split_once('\n').map(|(port, path)| (port.to_owned(), path.to_owned()))
    });
    (chrome, port, path)
}

fn write_script(path: &Path, body: &str) {
    fs::write(path, format!("#!/bin/sh\n{body}\n")).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

pub fn status(session: &Session) -> Value {
    session.ok("get_status", json!({})).data["session"]["status"].take()
}

fn ref_number(session: &Session, name: &str) -> u64 {
    session.ref_of(name).trim_start_matches('e').parse().unwrap()
}

#[test]
fn chrome_runs_only_while_a_session_needs_it_and_leaves_no_files() {
    let berth = Berth::new();
    let temporary = berth.dir().join("tmp");
    fs::create_dir(&temporary).unwrap();
    // Too long for the socket that Chrome keeps among its temporary files.
    let berth = berth.env("TMPDIR", &temporary).env("STATE_DIR", berth.dir().join("deep".repeat(40)));
    let client = berth.client();
    assert_eq!(client.ok("get_status", json!({})).data["browser"], "not running");
    assert_eq!(chrome_processes(&berth), []);

    let session = client.session();
    assert_lacks(launched_chrome(&berth).command_line, "--remote-debugging-port");
    session.close();
    let is_empty = |directory: &Path| fs::read_dir(directory).unwrap().next().is_none();
    wait_until("Chrome and its files are gone", || {
        chrome_processes(&berth).is_empty() && is_empty(&berth.paths().chrome_dir())
    });
    assert!(is_empty(&temporary) && !berth.dir().join("home/.config").exists());
    assert_eq!(client.session().eval("1 + 1"), 2);
}

#[test]
fn a_missing_or_broken_chrome_is_explained_and_the_next_call_works() {
    let berth = Berth::new();
    let program = berth.dir().join("browser");
    let client = berth.env("BERTH_CHROME", &program).client();
    let open = || client.call("open_browser_session", json!({})).has_code("browser_unavailable");

    open().says("does not exist").says("BERTH_CHROME");
    client.ok("get_status", json!({})).says("does not exist");
    fs::write(&program, "").unwrap();
    open().says("is not executable");
    write_script(&program, "exec /snap/bin/chromium");
    open().says("is a snap");
    write_script(&program, "echo 'error while loading shared libraries: libnss3.so' >&2; exit 127");
    open().says("127").says("libnss3.so").says("Install the library");

    write_script(&program, &format!("'{}' \"$@\"", installed_chrome().display()));
    let session = client.session();
    assert_eq!(client.ok("list_browser_sessions", json!({})).data["sessions"].as_array().unwrap().len(), 1);
    session.close();
    wait_until("Chrome has ended with its wrapper", || chrome_processes(&berth).is_empty());
}

#[test]
fn a_chrome_that_is_too_old_is_refused_by_a_call_and_by_doctor() {
    let berth = Berth::new();
    let program = berth.dir().join("browser");
    let berth = berth.env("BERTH_CHROME", &program);
    let (client, needed) = (berth.client(), format!("{} or newer", berth_cdp::MIN_CHROME_VERSION));
    // The second names its own version, and Chromium's only on the pipe.
    let answer = r#"{"id":1,"result":{"product":"Chrome/139.0.7258.5"}}"#;
    for script in [
        "echo 'Chromium 139.0.7258.5 built on Debian GNU/Linux 12 (bookworm)'".to_owned(),
        format!(
            "[ \"$1\" = --version ] && exec echo 'Other 7.5.3735.74'; head -c1 <&3; printf '{answer}\\0' >&4; cat <&3"
        ),
    ] {
        write_script(&program, &script);
        client
            .call("open_browser_session", json!({}))
            .has_code("browser_unavailable")
            .says("version 139")
            .says(&needed);
        let findings: Vec<Value> = serde_json::from_str(&berth.run(&["doctor", "--json"]).stdout).unwrap();
        let finding = findings.iter().find(|it| it["check"] == "chrome").unwrap();
        assert_eq!(finding["state"], "fault");
        assert_contains(finding["detail"].as_str().unwrap(), &needed);
    }
}

#[test]
fn a_chrome_that_is_too_old_is_not_attached_to() {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("ws://{}/devtools/browser/old", port.local_addr().unwrap());
    let old_chrome = std::thread::spawn(move || {
        for stream in port.incoming().take(2) {
            let mut socket = tokio_tungstenite::tungstenite::accept(stream.unwrap()).unwrap();
            let asked: Value = serde_json::from_str(socket.read().unwrap().to_text().unwrap()).unwrap();
            let answer = json!({"id": asked["id"], "result": {"product": "HeadlessChrome/120.0.6099.224"}});
            socket.send(answer.to_string().into()).unwrap();
            assert!(!socket.read().is_ok_and(|message| message.is_text()), "it was sent a command");
        }
    });
    let berth = Berth::new().env("BROWSER_URL", &url);
    crate::running::fails(
        &berth,
        &["logins", "import", "--from-chrome", &url, "--site", "a.example", "--name", "a"],
        &["version 120"],
    );
    berth
        .client()
        .call("open_browser_session", json!({}))
        .has_code("browser_unavailable")
        .says("version 120");
    old_chrome.join().unwrap();
}

#[test]
fn after_chrome_is_killed_a_running_call_is_uncertain_and_old_refs_are_stale() {
    let scene = Scene::new("<button>Pay</button>");
    let other = scene.client.session_with(json!({"viewport": {"width": 600, "height": 500}}));
    let old_ref = ref_number(&scene, "Pay");
    let _hold = scene.site.hold("/pay");
    let paying = scene.start("evaluate", json!({"expression": "fetch('/pay')", "timeout": 600_000}));
    scene.site.wait_for("/pay");

    launched_chrome(&scene.berth).kill();
    paying.wait().has_code("result_uncertain");
    assert_eq!((status(&scene), status(&other)), (json!("hibernated"), json!("hibernated")));

    let reply = scene.goto(scene.site.url("/"));
    assert_contains(reply.notes().join("\n"), "Chrome stopped, so this session was restored");
    assert!(ref_number(&scene, "Pay") > old_ref);
    scene.call("click", json!({"ref": format!("e{old_ref}")})).has_code("stale_element");
    assert_eq!(other.eval("innerWidth"), 600);
    assert_eq!(scene.site.requests_to("/pay").len(), 1);
}

#[test]
fn a_chrome_that_hangs_is_replaced() {
    let berth = Berth::new();
    let session = berth.client().session();
    launched_chrome(&berth).signal(Signal::SIGSTOP);
    session.err("evaluate", json!({"expression": "1", "timeout": 100}));
    wait_until("it is given up", || status(&session) == "hibernated");
    assert_eq!(session.eval("1 + 1"), 2);
}

#[test]
fn chrome_dies_with_the_listener_and_no_ref_is_given_twice() {
    let scene = Scene::new("<h1>Home</h1>");
    // More than the store reserves at a time.
    let links: String = (0..1100).map(|n| format!("<a href=/{n}>{n}</a> ")).collect();
    for _ in 0..2 {
        scene.show(&format!("<button>Pay</button>{links}"));
        scene.ok("take_snapshot", json!({}));
    }
    let old_ref = ref_number(&scene, "Pay");
    assert!(old_ref > 1000);

    let chrome = chrome_processes(&scene.berth);
    // Stopped, it cannot notice that its pipe has closed.
    launched_chrome(&scene.berth).signal(Signal::SIGSTOP);
    scene.berth.processes_named("berth-listener")[0].kill();
    wait_until("Chrome is gone", || !chrome.iter().any(Process::is_alive));

    assert_eq!(status(&scene), "hibernated");
    scene.show("<button>Pay</button>").says("Berth restarted");
    assert!(ref_number(&scene, "Pay") > old_ref);
}

#[test]
fn browser_url_attaches_to_a_running_chrome_and_leaves_it_running() {
    let (site, host) = (Site::new(), Berth::new());
    let (mut chrome, port, path) = debuggable_chrome(&host);
    let attach = |url: String| Berth::new().env("BERTH_ALLOW_PRIVATE", "127.0.0.0/8").env("BROWSER_URL", url);

    for url in [format!("http://localhost:{port}"), format!("ws://127.0.0.1:{port}{path}")] {
        let berth = attach(url);
        let session = berth.client().session_at(site.page("/", "<title>Attached</title>"));
        assert_eq!(session.eval("document.title"), "Attached");
        session.ok("get_status", json!({})).says("With BROWSER_URL");
        session.goto(site.serve("/a.bin", Response::new("application/octet-stream", "shared disk")));
        session.ok("wait_for", json!({"download": true}));
        session.ok("artifacts", json!({"name": "a.bin"})).says("shared disk");
        session.call("navigate", json!({"url": format!("127.0.0.1:{port}/json")})).has_code("forbidden");
        assert_eq!(chrome_processes(&berth), []);
    }
    let wrong = attach(site.url("")).client().call("open_browser_session", json!({}));
    wrong.has_code("browser_unavailable").says("not a debugging port");

    let session = attach(format!("http://127.0.0.1:{port}")).client().session();
    chrome.kill().and_then(|()| chrome.wait()).unwrap();
    wait_until("the loss is noticed", || status(&session) == "hibernated");
    session.call("list_pages", json!({})).has_code("browser_unavailable").says("BROWSER_URL");
    session.close();
}

#[test]
fn without_a_chrome_the_first_result_has_this_systems_command() {
    let berth = Berth::new().without_env("BERTH_CHROME");
    let release = berth.dir().join("os-release");
    std::fs::write(&release, "ID=manjaro\nID_LIKE=arch\n").unwrap();
    let hide = r#"mount --bind "$1" /etc/os-release
        for it in /usr/bin/chromium /usr/bin/chromium-browser /opt/google/chrome/chrome; do [ ! -e $it ] || mount --bind "$1" $it; done
        PATH=/nowhere exec "$0""#;
    let mut command = berth.command("unshare");
    command.args(["--mount", "--map-root-user", "sh", "-ec", hide]).arg(binary("berth-mcp")).arg(release);
    let client = Client::spawn_command(&berth, command);
    client.initialize("2025-11-25");
    client
        .call("open_browser_session", json!({}))
        .err()
        .says("Install one with `pacman -S chromium`, then call again.");
}
