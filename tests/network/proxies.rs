//! Stand-ins for an operator's upstream proxy. Each leads to one site, whatever it is asked for.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use base64::prelude::{BASE64_STANDARD, Engine};
use parking_lot::Mutex;

use crate::support::*;

pub const USER: &str = "ada";
pub const PASSWORD: &str = "hunter2@:/";
pub const PASSWORD_IN_URL: &str = "hunter2%40%3A%2F";

pub struct Proxy {
    pub port: u16,
    asked: Arc<Mutex<Vec<String>>>,
}

/// Gives the `host:port` asked for and the bytes that grant it, or turns the caller away.
type Handshake = fn(&mut TcpStream) -> io::Result<(String, &'static [u8])>;

impl Proxy {
    pub fn start(scheme: &str, site: &Site) -> Self {
        let handshake: Handshake = if scheme == "http" { http } else { socks5 };
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy = Self { port: listener.local_addr().unwrap().port(), asked: Arc::default() };
        let (asked, site) = (proxy.asked.clone(), site.host());
        thread::spawn(move || {
            for mut caller in listener.incoming().flatten() {
                let Ok((target, granted)) = handshake(&mut caller) else { continue };
                asked.lock().push(target);
                let _ = caller.write_all(granted);
                splice(caller, TcpStream::connect(&site).unwrap());
            }
        });
        proxy
    }

    pub fn was_asked_for(&self, target: &str) -> bool {
        self.asked.lock().iter().any(|asked| asked == target)
    }
}

fn http(caller: &mut TcpStream) -> io::Result<(String, &'static [u8])> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        head.push(take(caller, 1)?[0].into());
    }
    let secret = BASE64_STANDARD.encode(format!("{USER}:{PASSWORD}"));
    if !head.contains(&format!("Proxy-Authorization: Basic {secret}\r\n")) {
        caller.write_all(b"HTTP/1.1 407 hunter2 is wrong\r\n\r\n")?;
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let target = head.strip_prefix("CONNECT ").unwrap().split(' ').next().unwrap();
    Ok((target.to_owned(), b"HTTP/1.0 200 Connection established\r\nVia: test\r\n\r\n"))
}

fn socks5(caller: &mut TcpStream) -> io::Result<(String, &'static [u8])> {
    take(caller, 1)?;
    counted(caller)?;
    caller.write_all(&[5, 2])?;
    take(caller, 1)?;
    let is_right = [counted(caller)?, counted(caller)?] == [USER, PASSWORD];
    caller.write_all(&[1, u8::from(!is_right)])?;
    if !is_right {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let host = match take(caller, 4)?[3] {
        1 => Ipv4Addr::from(<[u8; 4]>::try_from(take(caller, 4)?).unwrap()).to_string(),
        _ => counted(caller)?,
    };
    let port = u16::from_be_bytes(take(caller, 2)?.try_into().unwrap());
    Ok((format!("{host}:{port}"), &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]))
}

fn take(caller: &mut TcpStream, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; count];
    caller.read_exact(&mut bytes).map(|()| bytes)
}

fn counted(caller: &mut TcpStream) -> io::Result<String> {
    let count = take(caller, 1)?[0];
    Ok(String::from_utf8_lossy(&take(caller, count.into())?).into_owned())
}

/// Copies both ways in the background.
pub fn splice(a: TcpStream, b: TcpStream) {
    for (mut from, mut to) in [(a.try_clone().unwrap(), b.try_clone().unwrap()), (b, a)] {
        thread::spawn(move || {
            let _ = io::copy(&mut from, &mut to);
            let _ = to.shutdown(Shutdown::Write);
        });
    }
}
