//! Request ids over HTTP and through the bridge: one that was answered may be used again, and a true repeat does not act.

use std::io::Write;

use super::calls::afar;
use super::*;
use crate::keeping::kill;
use crate::mcp::repeats::{NOT_AGAIN, check_one_id_for_all, paying};
use crate::network::world::{OWN, World};

/// A client that sends `id: 1` every time.
struct Caller {
    token: String,
    version: &'static str,
    session: Option<String>,
}

impl Caller {
    fn initialized(port: &Port, token: &str, version: &'static str) -> Self {
        let hello = json!({"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}});
        let answer = port.post(token, &[], &request(1, "initialize", hello)).is(200, version);
        Self { token: token.into(), version, session: Some(answer.header("mcp-session-id").into()) }
    }

    fn without_session(token: &str, version: &'static str) -> Self {
        Self { token: token.into(), version, session: None }
    }

    fn request<'a>(&'a self, tool: &'a str, arguments: Value) -> (Vec<(&'a str, &'a str)>, Value) {
        let (mut headers, mut message) =
            (vec![("mcp-protocol-version", self.version)], calling(1, tool, arguments));
        headers.extend(self.session.as_deref().map(|id| ("mcp-session-id", id)));
        if self.version == "2026-07-28" {
            headers.extend([("mcp-method", "tools/call"), ("mcp-name", tool)]);
            message["params"]["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": self.version,
                "io.modelcontextprotocol/clientInfo": {"name": "berth-tests", "version": "1"},
                "io.modelcontextprotocol/clientCapabilities": {},
            });
        }
        (headers, message)
    }

    fn begin(&self, port: &Port, tool: &str, arguments: Value) -> reqwest::Response {
        let (headers, message) = self.request(tool, arguments);
        port.begin(&self.token, &headers, &message)
    }

    fn call(&self, port: &Port, tool: &str, arguments: Value) -> Answer {
        Answer::of(self.begin(port, tool, arguments))
    }

    /// Sends a call, whose answer is lost when the connection is dropped.
    fn send_on(&self, mut stream: TcpStream, tool: &str, arguments: Value) -> TcpStream {
        let (headers, message) = self.request(tool, arguments);
        let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let (token, length) = (&self.token, message.to_string().len());
        let request = format!(
            "POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n{headers}\
             Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n\
             Content-Length: {length}\r\n\r\n{message}"
        );
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    /// Makes the page post to `path`, and drops the connection while the site holds that up.
    fn lose(&self, port: &Port, site: &Site, session: &Session, path: &str) -> Hold {
        let hold = site.hold(path);
        let _lost =
            self.send_on(TcpStream::connect(&port.address).unwrap(), "evaluate", paying(session, path));
        site.wait_for(path);
        hold
    }
}

#[test]
fn an_answered_id_may_be_used_again_under_every_version() {
    let site = Site::new();
    let (port, laptop, session) = afar(&site);
    let with_sessions = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]
        .map(|it| Caller::initialized(&port, &laptop, it));
    let without = ["2025-11-25", "2026-07-28"].map(|it| Caller::without_session(&laptop, it));
    for caller in with_sessions.iter().chain(&without) {
        check_one_id_for_all(&site, &session, |tool, args| caller.call(&port, tool, args).body);
    }
    let bridge = port.client(&laptop);
    check_one_id_for_all(&site, &session, |tool, args| bridge.start_as(json!("one"), tool, args).wait().text);

    for caller in [&with_sessions[3], &without[1]] {
        let open = || caller.call(&port, "open_browser_session", json!({})).is(200, "Opened").body;
        assert_ne!(open(), open());
    }
}

#[test]
fn a_request_whose_answer_was_lost_gets_that_answer_and_does_not_act_again() {
    let site = Site::new();
    let (port, laptop, session) = afar(&site);
    let [caller, other] = [(); 2].map(|()| Caller::initialized(&port, &laptop, "2025-11-25"));
    let pay = |caller: &Caller, port: &Port, path| caller.call(port, "evaluate", paying(&session, path));
    let paid = |path| site.requests_to(path).len();

    let hold = caller.lose(&port, &site, &session, "/running");
    let again = caller.begin(&port, "evaluate", paying(&session, "/running"));
    assert_eq!(again.headers()["content-type"], "text/event-stream", "it begins before the answer is there");
    hold.release();
    Answer::of(again).is(200, r#""result":7"#).is(200, NOT_AGAIN);
    assert_eq!(paid("/running"), 1);
    assert_lacks(pay(&caller, &port, "/running").body, NOT_AGAIN);
    assert_eq!(paid("/running"), 2);

    caller.lose(&port, &site, &session, "/ended").release();
    assert_lacks(pay(&other, &port, "/ended").body, NOT_AGAIN);
    let port = port.restarted();
    pay(&caller, &port, "/ended").is(200, r#""result":7"#).is(200, NOT_AGAIN);
    assert_eq!(paid("/ended"), 2);

    // Headers are a map, whose order is no part of the request.
    let fetching = |headers| json!({"sessionId": session.id, "url": site.url("/map"), "method": "POST", "headers": headers});
    let hold = site.hold("/map");
    let lost = caller.send_on(
        TcpStream::connect(&port.address).unwrap(),
        "fetch",
        fetching(json!({"x-a": "1", "x-b": "2"})),
    );
    site.wait_for("/map");
    drop((lost, hold));
    session.eval("1");
    caller.call(&port, "fetch", fetching(json!({"x-b": "2", "x-a": "1"}))).is(200, NOT_AGAIN);
    assert_eq!(paid("/map"), 1);
}

#[test]
fn a_request_whose_answer_was_lost_does_not_act_again_after_both_daemons_restarted() {
    let site = Site::new();
    let (port, laptop, session) = afar(&site);
    let (old, new) =
        (Caller::initialized(&port, &laptop, "2025-03-26"), Caller::without_session(&laptop, "2026-07-28"));
    let paid = |path| site.requests_to(path).len();
    old.call(&port, "evaluate", paying(&session, "/answered")).is(200, r#""result":7"#);
    old.lose(&port, &site, &session, "/ended").release();
    let _cancelled = new.lose(&port, &site, &session, "/cancelled");
    let (hold, bridge) = (site.hold("/bridged"), port.client(&laptop));
    bridge.start_as(json!("one"), "evaluate", paying(&session, "/bridged"));
    site.wait_for("/bridged");
    bridge.kill();
    kill(&port.berth, "berth-listener");
    let port = port.restarted();
    drop((hold, _cancelled));

    let bridge = port.client(&laptop);
    let send_all = || {
        [
            old.call(&port, "evaluate", paying(&session, "/ended")).body,
            new.call(&port, "evaluate", paying(&session, "/cancelled")).body,
            bridge.start_as(json!("one"), "evaluate", paying(&session, "/bridged")).wait().text,
        ]
    };
    send_all().iter().for_each(|answer| assert_contains(answer, "error[result_uncertain]"));
    assert_eq!(["/ended", "/cancelled", "/bridged"].map(paid), [1; 3]);

    bridge.attach(&session.id).goto(site.url("/"));
    send_all();
    old.call(&port, "evaluate", paying(&session, "/answered"));
    assert_eq!(["/ended", "/cancelled", "/bridged", "/answered"].map(paid), [2; 4]);
}

#[test]
fn an_answer_that_the_network_swallows_is_not_delivered() {
    World::run(|world| {
        let site = Site::new();
        let (local, laptop, session) = afar(&site);
        let (port, caller) = (
            Port::at(&local.berth, &format!("{}:9224", OWN[0])),
            Caller::initialized(&local, &laptop, "2025-11-25"),
        );
        let connect = || world.afar(|| TcpStream::connect((OWN[0], 9224)).unwrap());
        let pay = |path| caller.call(&port, "evaluate", paying(&session, path)).is(200, r#""result":7"#).body;

        let mut heard = caller.send_on(connect(), "evaluate", paying(&session, "/heard"));
        let mut received = Vec::new();
        while !String::from_utf8_lossy(&received).contains(r#""result":7"#) {
            let mut piece = [0; 4096];
            let length = std::io::Read::read(&mut heard, &mut piece).unwrap();
            assert_ne!(length, 0);
            received.extend(&piece[..length]);
        }
        assert_lacks(pay("/heard"), NOT_AGAIN);

        let hold = site.hold("/swallowed");
        let _open = caller.send_on(connect(), "evaluate", paying(&session, "/swallowed"));
        site.wait_for("/swallowed");
        let unplugged = world.afar(|| Command::new("ip").args(["address", "flush", "dev", "far"]).status());
        assert!(unplugged.unwrap().success());
        hold.release();
        session.eval("1");
        assert_contains(pay("/swallowed"), NOT_AGAIN);
        assert_eq!(["/heard", "/swallowed"].map(|path| site.requests_to(path).len()), [2, 1]);
    });
}
