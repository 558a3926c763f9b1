//! What pages can reach, and what they cannot.
//!
//! A test that names anything but its own loopback servers runs in a [`world::World`].

mod addresses;
mod allowing;
mod carrying;
mod daemon;
mod dns;
pub mod proxies;
mod resending;
mod upstream;
pub mod world;

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::running::{process_of, status_of};
use crate::support::*;

#[track_caller]
fn fails(session: &Session, url: impl AsRef<str>, code: &str) -> Reply {
    session.err("navigate", json!({"url": url.as_ref()})).has_code(code)
}

/// A site whose `/` says `Welcome`.
fn welcoming_site() -> Site {
    let site = Site::new();
    site.page("/", "<title>Welcome</title>Welcome");
    site
}

#[track_caller]
fn is_welcomed(session: &Session, url: impl AsRef<str>) {
    assert_eq!(session.goto(url).data["title"], "Welcome");
}

fn proxy_port(berth: &Berth, session: &Session) -> u16 {
    let sessions = berth.json(&["sessions"]);
    let listed = sessions.as_array().unwrap().iter().find(|listed| listed["sessionId"] == *session.id);
    listed.unwrap()["proxyPort"].as_u64().unwrap().try_into().unwrap()
}

const NOT_ALLOWED: u8 = 2;

/// Asks a session's port directly, for what Chrome would tidy up first. The error is SOCKS5's code.
fn socks(proxy_port: u16, host: &str, port: u16) -> Result<TcpStream, u8> {
    let mut stream = TcpStream::connect(("127.0.0.1", proxy_port)).unwrap();
    stream.set_read_timeout(Some(DEADLINE)).unwrap();
    let request = [&[5, 1, 0, 5, 1, 0, 3, host.len() as u8], host.as_bytes(), &port.to_be_bytes()].concat();
    stream.write_all(&request).unwrap();
    let mut replies = [0; 12];
    stream.read_exact(&mut replies).unwrap();
    if replies[3] == 0 { Ok(stream) } else { Err(replies[3]) }
}

/// Opens a WebSocket as `window.socket` and gives what it echoes. `window.ended` settles when it closes.
fn echo_over_websocket(session: &Session, url: &str) -> Value {
    session.eval(&format!(
        "new Promise(resolve => {{
            window.socket = new WebSocket('{url}');
            window.ended = new Promise(end => socket.onclose = () => end('ended'));
            socket.onopen = () => socket.send('echo');
            socket.onmessage = message => resolve(message.data);
            socket.onerror = () => resolve('failed');
        }})"
    ))
}
