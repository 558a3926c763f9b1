//! How much a client may send through each face: standard input, the HTTP port, OAuth and WebDriver.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::{Edge, MEMORY_CAP, edge, peak_memory};
use crate::afar::{Answer, DEFAULT_TOKEN, Port, fetch, oauth};
use crate::support::*;

/// Gives the body, as a tool would say it.
fn said(answer: Answer) -> String {
    if answer.status < 300 { answer.body } else { format!("error: {} {}", answer.status, answer.body) }
}

/// Writes `json` in exactly `size` bytes.
fn padded(json: Value, size: usize) -> String {
    let text = json.to_string();
    text.clone() + &" ".repeat(size - text.len())
}

/// Runs `work` with a port, whose memory is measured before it ends.
fn at_port(scene: &Scene, work: impl FnOnce(&Port) -> String) -> String {
    let port = Port::with_default_token(&scene.berth);
    let said = work(&port);
    assert!(peak_memory(&scene.berth).0 <= MEMORY_CAP, "{:?}", peak_memory(&scene.berth));
    said
}

fn new_driver(port: &Port, options: Value) -> Value {
    let asked = json!({"capabilities": {"alwaysMatch": {"berth:options": options}}});
    port.as_default("POST", "/wd/hub/session", asked.to_string()).is(200, "sessionId").json()["value"].take()
}

fn path_of(driver: &Value) -> String {
    format!("/wd/hub/session/{}", driver["sessionId"].as_str().unwrap())
}

/// Sends one command in a new WebDriver session.
fn drive(scene: &Scene, command: &str, body: String) -> String {
    at_port(scene, |port| {
        let path = path_of(&new_driver(port, Value::Null));
        let answer = port.as_default("POST", &format!("{path}/{command}"), body);
        port.as_default("DELETE", &path, "").is(200, "");
        said(answer)
    })
}

/// Returns once the port has let a request in and waits for its body.
fn begin_request(port: &Port) -> TcpStream {
    let mut stream = TcpStream::connect(port.url("").trim_start_matches("http://")).unwrap();
    let head = format!(
        "POST /v1/tools/get_status HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {DEFAULT_TOKEN}\r\n\
         expect: 100-continue\r\ncontent-length: 2\r\n\r\n"
    );
    stream.write_all(head.as_bytes()).unwrap();
    assert_contains(BufReader::new(&stream).lines().next().unwrap().unwrap(), "100 Continue");
    stream
}

fn register(scene: &Scene, addresses: usize, size: usize) -> String {
    let addresses: Vec<_> = (0..addresses).map(|n| format!("https://app.example/{n}")).collect();
    let (port, body) = (oauth::public(&scene.berth), padded(json!({"redirect_uris": addresses}), size));
    said(fetch("POST", &port.url("/oauth/register"), &[], body))
}

fn ping(id: usize) -> Value {
    json!({"jsonrpc": "2.0", "id": format!("ping-{id}"), "method": "ping"})
}

pub fn edges() -> Vec<Edge> {
    [stdio(), http(), webdriver()].into_iter().flatten().collect()
}

fn stdio() -> Vec<Edge> {
    vec![
        edge("a message on standard input, with its line break", 16 << 20, "16 MiB", |scene, n| {
            scene.client.send_line(padded(ping(n), n - 1));
            scene.client.take("the answer", |it| it["id"] == ping(n)["id"]).to_string()
        }),
        edge("a batch", 100, "1 to 100 messages", |scene, n| {
            let client = Client::spawn(&scene.berth);
            client.initialize("2025-03-26");
            client.send_line(Value::from_iter((0..n).map(ping)).to_string());
            let is_answer =
                |it: &Value| it.as_array().is_some_and(|all| all.len() == n) || it["error"].is_object();
            client.take("the batch's answer", is_answer).to_string()
        }),
    ]
}

fn http() -> Vec<Edge> {
    vec![
        edge("a body for /mcp", 4 << 20, "4096 KiB", |scene, n| {
            at_port(scene, |port| said(port.as_default("POST", "/mcp", padded(ping(1), n))))
        }),
        edge("a body for /v1", 4 << 20, "4096 KiB", |scene, n| {
            at_port(scene, |port| said(port.as_default("POST", "/v1/tools/get_status", padded(json!({}), n))))
        }),
        edge("a principal's requests under way", 250, "error: 429", |scene, n| {
            at_port(scene, |port| {
                let _under_way: Vec<_> = (1..n).map(|_| begin_request(port)).collect();
                said(port.as_default("GET", "/v1/whoami", ""))
            })
        }),
        edge("a body for OAuth", 32 << 10, "32 KiB", |scene, n| register(scene, 1, n)),
        edge("an OAuth client's addresses", 10, "1 to 10", |scene, n| register(scene, n, 1000)),
        edge("answers kept for retries", 512, "result_uncertain", |scene, n| {
            at_port(scene, |port| {
                let opened = port.as_default("POST", "/v1/tools/open_browser_session", "{}").json();
                let session = &opened["data"]["sessionId"];
                let (url, bearer) = (port.url("/v1/tools/evaluate"), format!("Bearer {DEFAULT_TOKEN}"));
                let act = |number: usize| {
                    let headers =
                        [("authorization", &*bearer), ("idempotency-key", &format!("{n}-{number}"))];
                    let arguments = json!({"sessionId": session, "expression": "self.n = (self.n ?? 0) + 1"});
                    fetch("POST", &url, &headers, arguments.to_string())
                };
                (1..=n).for_each(|number| drop(act(number).is(200, &format!("\"result\":{number}}}"))));
                let retry = act(1);
                assert!(retry.status != 200 || retry.json()["data"]["result"] == 1, "{}", retry.body);
                said(retry)
            })
        })
        .slow(),
    ]
}

fn webdriver() -> Vec<Edge> {
    vec![
        edge("a WebDriver command's body", 4 << 20, "4096 KiB", |scene, n| {
            drive(scene, "timeouts", padded(json!({"implicit": 1}), n))
        }),
        edge("a session's drivers", 16, "invalid session id", |scene, n| {
            at_port(scene, |port| {
                let first = new_driver(port, Value::Null);
                let session = &first["capabilities"]["berth:options"]["session"];
                (1..n).for_each(|_| drop(new_driver(port, json!({"session": session}))));
                said(port.as_default("GET", &format!("{}/title", path_of(&first)), ""))
            })
        }),
        edge("a WebDriver command's actions", 100_000, "100000 actions", |scene, n| {
            let actions = vec![json!({"type": "keyUp", "value": "a"}); n];
            drive(
                scene,
                "actions",
                json!({"actions": [{"type": "key", "id": "k", "actions": actions}]}).to_string(),
            )
        })
        .slow(),
        edge("a WebDriver upload", 24_000_000, "24 MB", |scene, n| {
            let folder = scene.berth.dir();
            fs::write(folder.join("sent"), vec![0; n]).unwrap();
            let zipping = ["-m", "zipfile", "-c", "sent.zip", "sent"];
            assert_eq!(
                Output::of(scene.berth.command("python3").args(zipping).current_dir(folder)).code,
                Some(0)
            );
            let archive = BASE64_STANDARD.encode(fs::read(folder.join("sent.zip")).unwrap());
            drive(scene, "se/file", json!({"file": archive}).to_string())
        })
        .slow(),
    ]
}
