//! Each kind of traffic gets through whole.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::thread;

use super::*;

#[test]
fn large_bodies_and_websockets_arrive_whole() {
    let scene = Scene::shared("Start");
    let text: String = (0..1_000_000).map(|number| format!("{number},")).collect();
    scene.site.serve("/down", Response::text(&text));

    scene.eval("fetch('/down').then(r => r.text()).then(body => fetch('/up', {method: 'POST', body})).then(r => r.status)");
    assert!(scene.site.wait_for("/up").body == text);
    assert_eq!(echo_over_websocket(&scene, &scene.site.ws_url("/ws")), "echo");
}

#[test]
fn tls_runs_between_chrome_and_the_site() {
    let berth = Berth::new();
    let pem = berth.dir().join("site.pem");
    let mut certify = Command::new("openssl");
    certify.args("req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout".split(' '));
    assert_eq!(Output::of(certify.arg(&pem).arg("-out").arg(&pem)).code, Some(0));
    // Its arguments name the installation's directory, so it is stopped with the installation.
    let mut serve = Command::new("openssl");
    serve.args("s_server -www -accept 127.0.0.1:0 -cert".split(' ')).arg(&pem);
    let mut server = serve.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let host = lines.find_map(|line| Some(line.ok()?.strip_prefix("ACCEPT ")?.to_owned())).unwrap();

    let session = berth.client().session();
    fails(&session, format!("https://{host}/"), "forbidden");
    berth.ok(&["allow", &host]);
    // Chrome can say this only of a certificate that it has received.
    session.goto(format!("https://{host}/")).says("ERR_CERT_AUTHORITY_INVALID");
    server.kill().and_then(|()| server.wait()).unwrap();
}

/// Answers every request with the start of a body that only the connection's end delimits.
fn serve_undelimited(listener: TcpListener, then_reset: bool) {
    thread::spawn(move || {
        for mut caller in listener.incoming().flatten() {
            thread::spawn(move || {
                // A socket that is closed with bytes unread is reset.
                let _ = caller.read(&mut vec![0; if then_reset { 1 } else { 8192 }]);
                let head = "HTTP/1.0 200 OK\r\nContent-Type: text/html\r\nAccess-Control-Allow-Origin: *";
                let _ = caller.write_all(format!("{head}\r\n\r\n<title>Welcome</title>").as_bytes());
            });
        }
    });
}

#[test]
fn a_sites_failures_reach_the_page_as_they_are() {
    let session = Berth::new().env("BERTH_ALLOW_PRIVATE", "localhost").client().session();
    let [on_ipv6, resetting] = [("[::1]:0", false), ("127.0.0.1:0", true)].map(|(address, then_reset)| {
        let listener = TcpListener::bind(address).unwrap();
        let url = format!("http://localhost:{}/", listener.local_addr().unwrap().port());
        serve_undelimited(listener, then_reset);
        url
    });
    is_welcomed(&session, on_ipv6);
    assert_eq!(session.eval(&format!("fetch('{resetting}').then(r => r.text()).catch(() => 'cut')")), "cut");

    // Bound, so that no other test gets the port, but not listening.
    let nobody = tokio::net::TcpSocket::new_v4().unwrap();
    nobody.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let host = nobody.local_addr().unwrap();
    fails(&session, format!("http://{host}/"), "navigation_failed")
        .says(format!("{host}: connection refused"));
}
