//! HTTP, WebDriver and OAuth behind a balancer that sends each request to another node, and the port between nodes.

use std::cell::Cell;

use berth_proto::v1::ProbeRequest;
use berth_proto::v1::peer_client::PeerClient;

use super::*;
use crate::afar::oauth::{App, public_as, tokens};
use crate::afar::{Answer, Port, RUNTIME, fetch, token};

struct Balancer {
    ports: [Port; 2],
    bearer: String,
    sent: Cell<usize>,
}

impl Balancer {
    fn of(pair: &Pair) -> Self {
        let bearer = format!("Bearer {}", token(&pair.a, "suite"));
        Self { ports: [Port::of(&pair.a), Port::of(&pair.b)], bearer, sent: Cell::new(0) }
    }

    fn send(&self, method: &str, path: &str, key: &str, body: Value) -> Answer {
        let port = &self.ports[self.sent.replace(self.sent.get() + 1) % 2];
        let headers = [
            ("authorization", &*self.bearer),
            ("idempotency-key", key),
            ("content-type", "application/json"),
        ];
        fetch(
            method,
            &port.url(path),
            &headers,
            if body.is_null() { String::new() } else { body.to_string() },
        )
    }
}

#[test]
fn a_request_that_is_sent_again_acts_once_also_after_its_session_has_moved() {
    let pair = Pair::new("", "<button onclick=\"fetch('/counted', {method: 'POST'})\">Count</button>");
    let balancer = Balancer::of(&pair);
    let post = |tool: &str, body: Value| balancer.send("POST", &format!("/v1/tools/{tool}"), tool, body);
    let open = || {
        post("open_browser_session", json!({"url": pair.site.url("/")})).is(200, "Opened").json()["data"]["sessionId"].clone()
    };
    let id = open();
    assert_eq!(open(), id);
    let click = || post("click", json!({"sessionId": id, "selector": "button"})).is(200, "Count");
    assert_eq!(click().body, click().body);
    pair.a.ok(&["cluster", "drain"]);
    assert_eq!(click().header("idempotent-replayed"), "true");
    assert_eq!(
        (pair.site.requests_to("/counted").len(), pair.b.json(&["sessions"]).as_array().unwrap().len()),
        (1, 1)
    );
}

#[test]
fn a_webdriver_session_goes_on_through_any_node_and_after_a_move() {
    let pair = Pair::new("", "<title>Shop</title><a href=/next>Next</a>");
    pair.site.page("/next", "<title>Next</title>");
    let balancer = Balancer::of(&pair);
    let send = |method, path: &str, body| {
        balancer.send(method, &format!("/wd/hub/session{path}"), "", body).is(200, "").json()["value"].clone()
    };
    let made = send("POST", "", json!({"capabilities": {}}));
    let command = |method, path: &str, body| {
        send(method, &format!("/{}{path}", made["sessionId"].as_str().unwrap()), body)
    };
    command("POST", "/timeouts", json!({"implicit": 1234}));
    command("POST", "/url", json!({"url": pair.site.url("/")}));
    let link = command("POST", "/element", json!({"using": "link text", "value": "Next"}));
    let link = link.as_object().unwrap().values().next().unwrap().as_str().unwrap();
    command("POST", &format!("/element/{link}/click"), json!({}));

    assert_contains(pair.a.ok(&["cluster", "drain"]), "Moved 1 session.");
    assert_eq!(command("GET", "/title", Value::Null), "Next");
    assert_eq!(command("GET", "/timeouts", Value::Null)["implicit"], 1234);
    command("DELETE", "", Value::Null);
    assert_eq!(pair.a.json(&["sessions"]), json!([]));
}

#[test]
fn a_sign_in_with_oauth_may_end_on_another_node_and_only_nodes_reach_a_nodes_port() {
    let pair = Pair::new("", "");
    let first = crate::afar::oauth::public(&pair.b);
    let second = public_as(&pair.a, &first);
    let app = App::register(&first);
    let [access, refresh] = tokens(app.through(&second).exchange(&app.code(), &[]));
    assert!(first.admits(&access) && second.admits(&tokens(app.refresh(&refresh))[0]));

    let address = pair.a.json(&["cluster"])[0]["address"].as_str().unwrap().to_owned();
    let probing = async {
        PeerClient::connect(format!("http://{address}")).await.ok()?.probe(ProbeRequest {}).await.ok()
    };
    assert!(RUNTIME.block_on(probing).is_none());
    let url = format!("https://{address}/berth.v1.Peer/Probe");
    let uncertified = Output::of(std::process::Command::new("curl").args([
        "--disable",
        "--noproxy",
        "*",
        "--insecure",
        "--http2",
        "-d",
        "",
        &url,
    ]));
    assert_ne!(uncertified.code, Some(0), "{uncertified:?}");
}
