//! A site reads a request and drops the connection: it must not get an unsafe one twice.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use super::*;

/// `tests/clients/dropping.mjs`, and a session on it whose Chrome takes any certificate.
struct Shop {
    session: Session,
    berth: Berth,
    url: String,
    /// It ends when its input is closed.
    _server: Child,
}

impl Shop {
    fn speaking(protocol: &str) -> Self {
        let berth = Berth::new();
        let [pem, log, wrapper] = ["shop.pem", "shop.log", "chrome"].map(|name| berth.dir().join(name));
        let mut certify = berth.command("openssl");
        certify
            .args("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=shop".split(' '));
        assert_eq!(Output::of(certify.arg("-keyout").arg(&pem).arg("-out").arg(&pem)).code, Some(0));
        let mut server = berth.command("node");
        server.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/clients/dropping.mjs"));
        server.arg(protocol).arg(&log).arg(&pem).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = server.spawn().unwrap();
        let port = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();

        let chrome = berth_cdp::find(std::env::var_os("BERTH_CHROME").map(PathBuf::from).as_deref()).unwrap();
        fs::write(&wrapper, format!("#!/bin/sh\nexec {chrome:?} \"$@\" --ignore-certificate-errors\n"))
            .unwrap();
        fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
        let berth =
            berth.env("BERTH_CHROME", wrapper).env("BERTH_ALLOW_PRIVATE", format!("127.0.0.1:{port}"));
        let url = format!("{}://127.0.0.1:{port}", if protocol == "http" { "http" } else { "https" });
        Self { session: berth.client().session_at(&url), berth, url, _server: server }
    }

    /// How often the shop has read the request with this method and path.
    fn count(&self, request: &str) -> usize {
        let log = fs::read_to_string(self.berth.dir().join("shop.log")).unwrap();
        log.lines().filter(|line| *line == request).count()
    }

    /// Loads the page, with its controls sending to `path`, and leaves Chrome several used connections.
    fn prepare(&self, path: &str) {
        self.session.goto(&self.url);
        self.session.eval(&format!(
            "document.forms[0].action = '{path}';
            script.onclick = () => fetch('{path}', {{method: 'POST', body: 'pay'}});
            Promise.all([1, 2, 3].map((n) => fetch('/warm' + n).then((it) => it.text())))"
        ));
    }

    #[track_caller]
    fn gets_once(&self, path: &str, tool: &str, args: Value) -> Reply {
        self.prepare(path);
        let reply = self.session.call(tool, args);
        assert_eq!(self.count(&format!("POST {path}")), 1, "{path}: {}", reply.text);
        reply.has_code("result_uncertain").says("may have got the request")
    }

    fn gets_each_payment_once(&self, ways: &[&str]) {
        for how in ways {
            let path = |sender: &str| format!("/drop/{how}?{sender}");
            self.gets_once(&path("form"), "click", json!({"selector": "#form"}))
                .says("ERR_CONNECTION_CLOSED");
            self.gets_once(&path("script"), "click", json!({"selector": "#script"})).says("Clicked");
            self.gets_once(&path("fetch"), "fetch", json!({"url": path("fetch"), "body": "pay"}));

            let flaky = format!("/flaky/{how}");
            self.prepare("/");
            assert_eq!(self.session.eval(&format!("fetch('{flaky}').then((it) => it.text())")), "fine");
            assert_eq!(self.count(&format!("GET {flaky}")), 2);
        }
    }

    /// An answer that only the connection's end delimits is the hardest to tell from none.
    fn gets_a_closing_answer_through(&self) {
        self.prepare("/");
        let posted = self.session.eval("fetch('/closing', {method: 'POST'}).then((it) => it.text())");
        assert_eq!(posted, "all of it");
        self.session.ok("fetch", json!({"url": "/closing", "body": "pay"})).says("all of it");
        self.prepare("/closing");
        self.session.ok("click", json!({"selector": "#form"})).says("all of it");
    }
}

#[test]
fn over_http() {
    let shop = Shop::speaking("http");
    shop.gets_each_payment_once(&["fin", "reset", "half"]);
    shop.gets_a_closing_answer_through();
    shop.gets_once("/drop/interim", "click", json!({"selector": "#form"}));

    shop.prepare("/");
    let mut said =
        shop.session.ok("evaluate", json!({"expression": "navigator.sendBeacon('/drop/fin?beacon')"})).text;
    wait_until("a note names the beacon", || {
        said += &shop.session.ok("list_pages", json!({})).text;
        said.contains("no answer to POST")
    });
    assert_eq!(shop.count("POST /drop/fin?beacon"), 1);

    shop.session
        .err("fetch", json!({"url": "/cut"}))
        .has_code("navigation_failed")
        .says("before all 9 bytes");

    let large = "fetch('/drop/fin?large', {method: 'POST', body: new Uint8Array(3e6)})";
    shop.gets_once("/drop/fin?large", "evaluate", json!({"expression": large}));

    shop.prepare("/");
    shop.session.eval("fetch('/slow', {method: 'POST'}), 0");
    wait_until("the POST is under way", || shop.count("POST /slow") == 1);
    assert_eq!(shop.session.eval("fetch('/flaky/fin?beside').then((it) => it.text())"), "fine");
}

#[test]
fn over_tls() {
    for (protocol, ways) in
        [("tls12", &["goodbye"][..]), ("tls13", &["fin", "reset", "goodbye", "lingering"])]
    {
        let shop = Shop::speaking(protocol);
        shop.gets_each_payment_once(ways);
        shop.gets_a_closing_answer_through();
    }
}

#[test]
fn over_http2() {
    Shop::speaking("h2").gets_each_payment_once(&["fin", "reset", "goodbye"]);
}

#[test]
fn over_an_http2_connection_that_falls_silent() {
    let shop = Shop::speaking("h2");
    shop.prepare("/");
    // Chrome pings a connection that has been idle for 10 s, and gives it up when that goes unanswered.
    let paying = "await fetch('/last'); await new Promise((go) => setTimeout(go, 10_500));
        await fetch('/pay', {method: 'POST'})";
    let reply = shop.session.call("evaluate", json!({"expression": paying, "timeout": 80_000}));
    assert_eq!(shop.count("POST /pay"), 1, "{}", reply.text);
    reply.has_code("result_uncertain");
}

#[test]
fn from_workers_and_beacons() {
    let shop = Shop::speaking("http");
    let senders = [
        "new Worker('/worker.js')",
        "new SharedWorker('/shared.js').port",
        "(await navigator.serviceWorker.register('/worker.js'), await navigator.serviceWorker.ready).active",
    ];
    for (failures, sender) in (1..).zip(senders) {
        shop.prepare("/");
        let path = format!("/drop/fin?{failures}");
        let sent =
            shop.session.call("evaluate", json!({"expression": format!("({sender}).postMessage('{path}')")}));
        wait_until("the worker's request has failed", || shop.count("GET /failed") == failures);
        assert_eq!(shop.count(&format!("POST {path}")), 1, "{sender}");
        // It ends during the call, or else after it.
        assert_contains(sent.text + &shop.session.snapshot(), "no answer to POST");
    }

    shop.prepare("/");
    shop.session.eval("navigator.sendBeacon('/drop/fin?beacon')");
    let listed = || shop.session.ok("list_network_requests", json!({})).text;
    wait_until("the beacon has failed", || {
        listed().lines().any(|it| it.contains("beacon") && it.contains("CLOSED"))
    });
    assert_eq!(shop.count("POST /drop/fin?beacon"), 1);
}

#[test]
fn a_request_that_never_left_is_not_uncertain() {
    let (scene, refused) = (Scene::shared(""), Site::new());
    let url = refused.url("/pay");
    scene.show(&format!("<button onclick=\"fetch('{url}', {{method: 'POST'}})\">Pay</button>"));
    scene.ok("click", json!({"selector": "button"})).says("berth allow");
    scene.err("fetch", json!({"url": url, "body": "pay"})).has_code("forbidden");
}

#[test]
fn a_form_that_the_daemons_death_cuts_short_is_uncertain_and_no_reload_sends_it_again() {
    let scene = Scene::new("<form method=post action=/pay><button>Pay</button></form>");
    let _held = scene.site.hold("/pay");
    scene.ok("click", json!({"selector": "button"})).says("still loading");
    let waiting = scene.start("wait_for", json!({"url": "/pay"}));
    process_of(&scene.berth, "egress").kill();
    let said = waiting.wait().text + &scene.err("navigate", json!({"history": "reload"})).text;
    assert_contains(&said, "no answer to POST");
    assert_lacks(&said, "reload what failed");
    assert_eq!(scene.site.requests_to("/pay").len(), 1);
}
