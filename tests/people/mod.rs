//! Takeover links, the live view and the operator's console.

mod approving;
mod asking_first;
mod blindness;
mod browsing;
pub mod console;
mod finishing;
mod firefox;
pub mod human;
mod input;
mod lines;
mod links;
mod logging_in;
pub mod passkeys;
mod phones;
mod reloading;
pub mod secrets;
mod story;
mod waiting;
mod wire;

use std::io::{Read, Write};
use std::net::TcpStream;

use self::human::Human;
use crate::support::*;

/// Each `p` is a row 50 px high, which its control fills.
pub const ROWS: &str =
    "<meta name=viewport content='width=device-width'><style>body { margin: 0 } p { margin: 0; height: 50px }
    p > * { box-sizing: border-box; width: 300px; height: 50px; border: 0 }</style>";

const ASK_ME: &str = "Ask me before payments and deletions";

/// Gives a page `say`, whose words [`hears`] waits for.
const SAY: &str = "<script>const say = (words) => fetch('/said', {method: 'POST', body: words})</script>";

#[track_caller]
fn hears(scene: &Scene, words: &str) {
    let said = || scene.site.requests_to("/said").into_iter().map(|it| it.body).collect::<Vec<_>>();
    poll(|| said().iter().any(|it| it == words).then_some(()))
        .unwrap_or_else(|| panic!("no {words:?} among {:?}", said()));
}

pub struct Link {
    pub url: String,
    token: String,
}

impl Link {
    #[track_caller]
    pub fn to(session: &Session) -> Self {
        let link = session
            .ok(
                "request_human_takeover",
                json!({"reason": "Please sign in, so that I can fetch your invoices."}),
            )
            .data;
        Self { url: link["url"].as_str().unwrap().into(), token: link["token"].as_str().unwrap().into() }
    }

    #[track_caller]
    pub fn wait(&self, client: &Client, timeout: u32) -> Reply {
        client.ok("await_human_takeover", json!({"token": self.token, "timeout": timeout}))
    }

    /// Claims it with no browser, and gives the cookie.
    #[track_caller]
    pub fn claim(&self) -> String {
        let reply = self.post("claim", "");
        reply
            .lines()
            .find_map(|line| line.strip_prefix("set-cookie: ")?.split(';').next())
            .expect(&reply)
            .into()
    }

    pub fn post(&self, what: &str, cookie: &str) -> String {
        self.post_json(what, cookie, &json!({}))
    }

    pub fn post_json(&self, what: &str, cookie: &str, body: &Value) -> String {
        let origin = url::Url::parse(&self.url).unwrap().origin().ascii_serialization();
        http(
            "POST",
            &format!("{}/{what}", self.url),
            &[("Origin", &origin), ("Cookie", cookie)],
            &body.to_string(),
        )
    }
}

impl Human {
    /// Takes a session over, and leaves its agent free of approvals.
    #[track_caller]
    fn take_over(&self, session: &Session) -> Link {
        let link = Link::to(session);
        self.claim(&link.url);
        link
    }

    #[track_caller]
    fn claim(&self, url: &str) {
        self.open(url);
        self.press(ASK_ME);
        self.press("Take control");
        self.place_of(0, 0);
    }

    #[track_caller]
    fn lacks(&self, text: &str) {
        self.wait(&format!("!document.body.innerText.includes({})", json!(text)));
    }

    /// Clicks or taps one of [`ROWS`].
    #[track_caller]
    pub fn press_row(&self, row: u32) {
        self.press_at(150, row * 50 + 25);
    }

    /// Waits until the session's active tab has loaded a page of that title.
    #[track_caller]
    pub fn is_at(&self, title: &str) {
        self.wait(&format!("document.querySelector('[aria-current]').innerText === {} && !document.querySelector('.loading')", json!(title)));
    }

    #[track_caller]
    pub fn finish(&self) {
        self.press("Done");
        self.sees("Handed back");
    }
}

/// The head of the response, and the start of its body.
pub fn http(method: &str, url: &str, headers: &[(&str, &str)], body: &str) -> String {
    let url = url::Url::parse(url).unwrap();
    let mut stream = TcpStream::connect(url.authority()).unwrap();
    stream.set_read_timeout(Some(DEADLINE)).unwrap();
    let usual = [("Host", url.authority()), ("Connection", "close")];
    let usual = usual.iter().filter(|(name, _)| !headers.iter().any(|(given, _)| given == name));
    let lines: String =
        headers.iter().chain(usual).map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    write!(stream, "{method} {} HTTP/1.1\r\n{lines}Content-Length: {}\r\n\r\n{body}", url.path(), body.len())
        .unwrap();
    let mut response = vec![0; 1 << 16];
    let mut length = 0;
    while let more @ 1.. = stream.read(&mut response[length..]).unwrap() {
        length += more;
        if headers.iter().any(|(name, _)| *name == "Upgrade") {
            break;
        }
    }
    String::from_utf8_lossy(&response[..length]).into()
}

#[track_caller]
fn assert_status(response: String, status: u16) {
    assert!(response.starts_with(&format!("HTTP/1.1 {status}")), "expected {status} in:\n{response}");
}
