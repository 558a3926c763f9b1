//! What the HTTP port lets in, without a browser.

use std::io::{Read, Write};

use super::*;
use crate::mcp::clients::{node, stdout};

const DEFAULT: &str = "a token of the environment";

fn whoami() -> Value {
    request(1, "tools/call", json!({"name": "get_status"}))
}

#[test]
fn a_token_is_its_principal_until_it_is_revoked_or_expires() {
    let berth = Berth::new().env("MCP_HTTP_TOKEN", DEFAULT);
    let (laptop, port) = (token(&berth, " Laptop"), Port::of(&berth));
    assert_eq!(berth.json(&["token", "list"])[0]["lastUsedAtMs"], Value::Null);
    port.post(&laptop, &[], &whoami())
        .is(200, "principal: laptop")
        .is(200, "Approvals: critical · scripts: not allowed");
    port.post(DEFAULT, &[], &whoami())
        .is(200, "principal: default")
        .is(200, "Approvals: off · scripts: allowed");
    for (name, words) in [
        ("laptop", "has a token"),
        ("owner", "can call as"),
        ("user:root", "can call as"),
        ("default", "can call as"),
        ("a/b", "A name needs"),
    ] {
        let refused = berth.run(&["token", "add", name]);
        assert_eq!((refused.code, &*refused.stdout), (Some(1), ""));
        assert_contains(refused.stderr, words);
    }

    let brief = berth.ok(&["token", "add", "brief", "--expires", "1ms"]);
    port.post(brief.trim(), &[], &whoami()).is(401, "has expired");
    assert!(port.admits(&token(&berth, "brief")));

    assert_lacks(
        database(&berth) + &berth.log() + &port.log() + &berth.ok(&["audit", "list"]),
        laptop.trim_start_matches("berth_"),
    );
    let listed = berth.json(&["token", "list"]);
    assert!(listed[1]["name"] == "laptop" && listed[1]["lastUsedAtMs"].is_number());
    assert!(port.admits(&laptop));
    berth.ok(&["token", "revoke", "LAPTOP"]);
    assert!(!port.admits(&laptop));
    berth.ok(&["restart"]);
    assert!(!port.admits(&laptop));
    assert_eq!(berth.run(&["token", "revoke", "laptop"]).code, Some(1));
}

#[test]
fn a_revoked_token_takes_its_takeover_links_with_it() {
    let berth = Berth::new();
    berth.write_config("[principals.laptop]\ntakeover_password = false");
    let (laptop, port) = (token(&berth, "laptop"), Port::of(&berth));
    let client = port.client(&laptop);
    let [claimed, open] = [(); 2].map(|()| crate::people::Link::to(&client.session()));
    let claim = claimed.claim();
    berth.ok(&["token", "revoke", "laptop"]);
    assert_contains(claimed.post("done", &claim), "EXPIRED");
    assert_lacks(open.post("claim", ""), "set-cookie");
}

#[test]
fn a_revocation_that_a_full_disk_refused_is_stored_once_there_is_room() {
    let berth = Berth::new();
    let disk = crate::running::state_dir::SmallDisk::under(berth.clone(), "rw");
    disk.client.ok("get_status", json!({}));
    // The small disk is mounted only for the client and the daemons.
    let state = format!("/proc/{}/root{}/disk/state", disk.client.pid(), berth.dir().display());
    let run = |args: &[&str]| {
        let mut command = berth.command("nsenter");
        command.args(["--target", &disk.client.pid().to_string(), "--mount"]);
        if !nix::unistd::geteuid().is_root() {
            command.args(["--user", "--preserve-credentials"]);
        }
        Output::of(command.env("STATE_DIR", berth.dir().join("disk/state")).arg(binary("berth")).args(args))
    };
    assert_eq!(run(&["token", "add", "laptop"]).code, Some(0));
    disk.fill();
    assert_contains(run(&["token", "revoke", "laptop"]).stderr, "Berth keeps trying");
    let log = || fs::read(format!("{state}/db/db")).unwrap();
    let before = log();
    disk.free();
    wait_until("the store is written", || log() != before);
    assert_eq!(run(&["restart"]).code, Some(0));
    assert_eq!(run(&["token", "list", "--json"]).stdout.trim(), "[]");
}

#[test]
fn strangers_get_nothing_and_hold_nobody_up() {
    let berth = Berth::new().env("MCP_HTTP_ALLOWED_HOSTS", "Home.example");
    let (good, port, ping) = (token(&berth, "good"), Port::of(&berth), request(1, "ping", json!({})));
    for (method, path) in
        [("POST", "/mcp"), ("GET", "/mcp"), ("DELETE", "/mcp"), ("GET", "/files"), ("PUT", "/files/a")]
    {
        let refused =
            fetch(method, &port.url(&format!("{path}?access_token={good}")), &[], "").is(401, "no token");
        assert_eq!(refused.header("www-authenticate"), "Bearer realm=\"Berth\"");
    }
    let bearer = format!("Bearer {good}");
    for path in [
        "/",
        "/healthz",
        "/console/overview",
        "/takeover/0",
        "/oauth/authorize",
        "/.well-known/oauth-authorization-server",
    ] {
        fetch("GET", &port.url(path), &[("authorization", &bearer)], "").is(404, "/mcp");
    }
    port.post(&good, &[("host", "home.example:9224")], &ping).is(200, "result");
    port.post(&good, &[("host", "rebound.example")], &ping).is(403, "MCP_HTTP_ALLOWED_HOSTS");
    port.post(&good, &[("host", "rebound.example"), ("x-forwarded-host", "home.example")], &ping)
        .is(403, "rebound");
    port.post(&good, &[("origin", "http://localhost:3000")], &ping).is(403, "may not call");
    port.post(&good, &[("x-long", &"a".repeat(40_000))], &ping).is(431, "");
    port.post(&good, &[], &json!("{")).is(400, "not a JSON-RPC");

    let raw = |text: &str| {
        let mut stream = TcpStream::connect(&port.address).unwrap();
        stream.set_read_timeout(Some(DEADLINE)).and_then(|()| stream.write_all(text.as_bytes())).unwrap();
        stream
    };
    let head = |length: u32| {
        format!(
            "POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: {bearer}\r\nContent-Length: {length}\r\n\r\n"
        )
    };
    let status = |mut stream: &TcpStream| {
        let mut start = [0; 12];
        stream
            .read_exact(&mut start)
            .map(|()| String::from_utf8_lossy(&start[9..]).into_owned())
            .unwrap_or_default()
    };
    assert_eq!(status(&raw(&head((4 << 20) + 1))), "413");
    // Most clients send all of a body before they read.
    assert_eq!(status(&raw(&(head(30 << 20) + &" ".repeat(30 << 20)))), "413");

    berth::entry::allow_many_files();
    let idle: Vec<_> = (0..1100).map(|_| raw("POST /mcp HTTP/1.1\r\nHost: loc")).collect();
    assert!(port.admits(&good));
    assert_eq!(status(&idle[0]), "", "the oldest idle connection is closed");

    let mut slow = (0..250).map(|_| raw(&head(10))).collect::<Vec<_>>();
    wait_until("the principal has its fill", || {
        // An earlier ping may have had the place of one of them.
        slow.push(raw(&head(10)));
        port.post(&good, &[], &ping).body.contains("250 requests under way")
    });
    assert!(port.admits(&token(&berth, "other")));
    drop(slow);

    let guess = |n: u8| port.post("guess", &[("x-forwarded-for", &format!("192.0.2.{n}"))], &ping);
    let slowed = (0..=60).map(guess).find(|it| it.status != 401).unwrap().is(429, "Try again in");
    assert!(slowed.header("retry-after").parse::<u32>().is_ok());
    wait_until("a good token passes all the same", || port.post(&good, &[], &ping).status == 200);
    assert_lacks(port.log(), "192.0.2.");
}

#[test]
fn the_conformance_suite_and_both_official_clients_pass() {
    let (site, berth) = (Site::new(), Berth::new());
    berth.write_config(format!(
        "[egress]\nallow_private = ['{}']\n[principals.suite]\ntools = ['all', 'site']",
        site.host()
    ));
    // The suite calls tools of these names.
    for (name, path) in
        [("test_simple_text", site.page("/", "<p>Text</p>")), ("test_error_handling", site.url("/gone"))]
    {
        let tool = format!(
            "description = 'For the suite'\nallow = ['127.0.0.1']\nsteps = [{{tool = 'navigate', url = '{path}'}}]\nfields.text = 'p'"
        );
        super::site_tools::write_tool(&berth, name, &tool);
    }
    let (suite, port) = (token(&berth, "suite"), Port::of(&berth));
    assert_contains(stdout(node(&berth, "conformance.mjs").args([port.url("/mcp"), suite])), "passed");
}
