//! Certificates that are not valid. An upstream proxy of the test's stands in for the network behind a name.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::os::fd::OwnedFd;

use super::*;
use crate::afar::Running;

/// Serves `site` over TLS, under a certificate for `nas.example` from an authority in `ca.pem`. Gives the port.
fn secure(berth: &Berth, site: &Site) -> (u16, Running) {
    let new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30";
    let leaf = "-subj /CN=nas -CA ca.pem -CAkey ca.key -out tls.pem -keyout tls.pem.key -addext subjectAltName=DNS:nas.example -addext basicConstraints=CA:FALSE";
    for rest in ["-subj /CN=Home -out ca.pem -keyout ca.key", leaf] {
        let made = Output::of(
            berth.command("openssl").args(new.split(' ').chain(rest.split(' '))).current_dir(berth.dir()),
        );
        assert_eq!(made.code, Some(0), "{made:?}");
    }
    let config = format!(
        "global\n maxconn 100\ndefaults\n mode http\n timeout connect 90s\n timeout client 90s\n timeout server 90s\nlisten tls\n bind fd@0 ssl crt tls.pem\n server it {}\n",
        site.host()
    );
    fs::write(berth.dir().join("haproxy.cfg"), config).unwrap();
    let socket = TcpListener::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    let port = socket.local_addr().unwrap().port();
    (
        port,
        Running::start(
            berth
                .command("haproxy")
                .args(["-db", "-f", "haproxy.cfg"])
                .current_dir(berth.dir())
                .stdin(OwnedFd::from(socket)),
        ),
    )
}

/// Starts a proxy that takes every tunnel to `port` on loopback, and gives its own port.
fn proxy_to(port: u16) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let own = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            BufReader::new(&client).lines().map_while(Result::ok).find(String::is_empty);
            let Ok(server) = TcpStream::connect(("127.0.0.1", port)) else { return };
            let _ = client.write_all(b"HTTP/1.1 200 OK\r\n\r\n");
            for (mut from, mut to) in
                [(client.try_clone().unwrap(), server.try_clone().unwrap()), (server, client)]
            {
                std::thread::spawn(move || {
                    (
                        std::io::copy(&mut from, &mut to).is_ok(),
                        to.shutdown(std::net::Shutdown::Write).is_ok(),
                    )
                });
            }
        }
    });
    own
}

#[test]
fn loopback_opens_with_a_note_and_another_host_only_once_it_is_trusted() {
    let (berth, site) = (Berth::new(), Site::new());
    site.page("/", "<h1>Secure</h1><script src=/app.js></script>");
    site.serve("/app.js", Response::new("text/javascript", "document.body.append('with its script')"));
    let (port, _tls) = secure(&berth, &site);
    let rules = format!(
        "[egress]\nallow_private = ['localhost:{port}']\nupstream = 'http://127.0.0.1:{}'\nupstream_resolves = true\n",
        proxy_to(port)
    );
    berth.write_config(&rules);
    let session = berth.client().session();
    session.goto(format!("https://localhost:{port}/")).says("with its script").says("It was accepted");
    session.ok("fetch", json!({"url": "/app.js"})).says("HTTP 200");

    let seen = site.requests().len();
    session
        .call("navigate", json!({"url": "https://printer.example/"}))
        .has_code("navigation_failed")
        .says("berth trust 'printer.example:443'");
    session.err("fetch", json!({"url": "https://printer.example/"})).says("berth trust");
    assert!(site.requests()[seen..].iter().all(|it| it.header("host") != Some("printer.example")));
    berth.ok(&["trust", "printer.example"]);
    session.goto("https://printer.example/").says("with its script");
    session.err("navigate", json!({"url": "https://nas.example/"})).says("berth trust");

    assert_contains(
        berth.run(&["trust", "--ca", berth.dir().join("ca.key").to_str().unwrap()]).stderr,
        "has no certificate",
    );
    berth.ok(&["trust", "--ca", berth.dir().join("ca.pem").to_str().unwrap()]);
    berth.ok(&["restart"]);
    assert_lacks(session.goto("https://nas.example/").says("with its script").text, "not valid");
    session.goto("https://printer.example/").says("with its script");
    session.err("navigate", json!({"url": "https://other.example/"})).says("ERR_CERT_COMMON_NAME_INVALID");
}
