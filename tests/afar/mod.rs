//! Calling from afar: HTTP, tokens, OAuth, the bridge, and site tools.

mod api;
mod batches;
mod bridge;
mod calls;
pub mod oauth;
mod port;
mod repeats;
mod restoring;
pub mod site_tools;
mod tls;
mod webdriver;

use std::fs;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, Command};
use std::sync::LazyLock;

use reqwest::header::HeaderMap;

use crate::support::*;

pub static RUNTIME: LazyLock<tokio::runtime::Runtime> =
    LazyLock::new(|| tokio::runtime::Runtime::new().unwrap());

/// The token of the principal `default`, which runs scripts and needs no approvals.
pub const DEFAULT_TOKEN: &str = "the-token-of-the-default-principal";

/// A process that is killed when this is dropped.
pub struct Running(Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// On an address of loopback that no other test has, so that the port stays free.
fn free_address() -> String {
    let host = Ipv4Addr::new(127, fastrand::u8(1..255), fastrand::u8(..), fastrand::u8(1..255));
    TcpListener::bind((host, 0)).unwrap().local_addr().unwrap().to_string()
}

/// A `berth-mcp` that serves HTTP.
pub struct Port {
    process: Running,
    pub berth: Berth,
    address: String,
}

impl Port {
    pub fn of(berth: &Berth) -> Self {
        Self::at(berth, &free_address())
    }

    /// Starts one that takes [`DEFAULT_TOKEN`].
    pub fn with_default_token(berth: &Berth) -> Self {
        Self::of(&berth.env("MCP_HTTP_TOKEN", DEFAULT_TOKEN))
    }

    fn at(berth: &Berth, address: &str) -> Self {
        let log = fs::File::create(berth.dir().join(address)).unwrap();
        let process =
            Running::start(berth.command(binary("berth-mcp")).env("MCP_HTTP_BIND", address).stderr(log));
        let port = Self { process, berth: berth.clone(), address: address.into() };
        wait_until("the port is served", || port.log().contains("serving") || port.log().contains("error: "));
        assert_contains(port.log(), "serving");
        port
    }

    /// Kills it, and starts it again.
    fn restarted(self) -> Self {
        drop(self.process);
        Self::at(&self.berth, &self.address)
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    fn log(&self) -> String {
        fs::read_to_string(self.berth.dir().join(&self.address)).unwrap()
    }

    /// A stdio client of it, through the bridge.
    pub fn client(&self, token: &str) -> Client {
        self.berth.env("BERTH_CONNECT", self.url("/mcp")).env("BERTH_TOKEN", token).client()
    }

    /// Sends a request with [`DEFAULT_TOKEN`].
    pub fn as_default(&self, method: &str, path: &str, body: impl Into<reqwest::Body>) -> Answer {
        let headers = [
            ("authorization", &*format!("Bearer {DEFAULT_TOKEN}")),
            ("content-type", "application/json"),
            ("accept", "application/json, text/event-stream"),
        ];
        fetch(method, &self.url(path), &headers, body)
    }

    /// Returns once the response has begun.
    fn begin(&self, token: &str, headers: &[(&str, &str)], message: &Value) -> reqwest::Response {
        let bearer = format!("Bearer {token}");
        let usual = [
            ("authorization", &*bearer),
            ("content-type", "application/json"),
            ("accept", "application/json, text/event-stream"),
        ];
        begin("POST", &self.url("/mcp"), &[&usual, headers].concat(), message.to_string())
    }

    fn post(&self, token: &str, headers: &[(&str, &str)], message: &Value) -> Answer {
        Answer::of(self.begin(token, headers, message))
    }

    /// Whether the token is let in.
    pub fn admits(&self, token: &str) -> bool {
        let answer = self.post(token, &[], &request(1, "ping", json!({})));
        assert!([200, 401].contains(&answer.status), "{}", answer.body);
        answer.status == 200
    }
}

pub fn token(berth: &Berth, name: &str) -> String {
    berth.ok(&["token", "add", name]).trim_end().into()
}

fn request(id: u32, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

fn calling(id: u32, tool: &str, arguments: Value) -> Value {
    request(id, "tools/call", json!({"name": tool, "arguments": arguments}))
}

fn begin(
    method: &str,
    url: &str,
    headers: &[(&str, &str)],
    body: impl Into<reqwest::Body>,
) -> reqwest::Response {
    let client = reqwest::Client::builder()
        .no_proxy()
        .tls_built_in_root_certs(false)
        .redirect(reqwest::redirect::Policy::none());
    let headers =
        headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
    let request = client
        .timeout(DEADLINE)
        .build()
        .unwrap()
        .request(method.parse().unwrap(), url)
        .headers(headers)
        .body(body);
    RUNTIME.block_on(async { request.send().await.unwrap() })
}

pub fn fetch(method: &str, url: &str, headers: &[(&str, &str)], body: impl Into<reqwest::Body>) -> Answer {
    Answer::of(begin(method, url, headers, body))
}

pub struct Answer {
    pub status: u16,
    headers: HeaderMap,
    pub body: String,
}

impl Answer {
    fn of(response: reqwest::Response) -> Self {
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Self { status, headers, body: RUNTIME.block_on(response.text()).unwrap() }
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |it| it.to_str().unwrap())
    }

    #[track_caller]
    pub fn is(self, status: u16, words: &str) -> Self {
        assert_eq!(self.status, status, "{}", self.body);
        assert_contains(&self.body, words);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).expect(&self.body)
    }
}

/// All that the listener has stored, once it has stopped.
fn database(berth: &Berth) -> String {
    berth.ok(&["down"]);
    String::from_utf8_lossy(&fs::read(berth.paths().db().join("db")).unwrap()).into_owned()
}
