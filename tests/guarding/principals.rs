//! What each principal may call, how much, and what it can tell of the others.

use super::*;
use crate::logins::principals::as_another;

#[test]
fn a_principal_sees_and_calls_only_its_tools() {
    let scene = ruled("tools = ['read']", CHECKOUT);
    let listed = scene.client.tool_names();
    let has = |name: &str| listed.iter().any(|it| it == name);
    assert!(["navigate", "scroll", "take_snapshot", "await_approval"].map(has) == [true; 4], "{listed:?}");
    assert!(["click", "evaluate", "fetch", "request_human_takeover"].map(has) == [false; 4], "{listed:?}");
    scene.call("click", at("#pay")).has_code("forbidden").says("`tools` under [principals.owner]");
    scene.call("run_steps", json!({"steps": [{"tool": "click", "args": at("#pay")}]})).has_code("forbidden");

    set_rules(&scene.berth, "tools = ['core']\nscripts = false");
    scene.call("evaluate", json!({"expression": "1"})).has_code("forbidden").says("`scripts`");
    scene
        .client
        .take("word that the list has changed", |it| it["method"] == "notifications/tools/list_changed");
    scene.call("list_visits", json!({})).has_code("forbidden");
    assert_eq!(scene.site.requests_to("/paid").len(), 0);
    scene.ok("click", at("#pay"));
    set_rules(&scene.berth, "tools = ['clik']");
    assert_contains(scene.berth.run(&["status"]).stderr, "\"clik\" in `tools`");
}

#[test]
fn each_ceiling_names_the_key_to_raise() {
    let scene = ruled("sessions = 1\ntabs = 1\nactions = 2", "<button>Go</button>");
    let reached = |reply: Reply, key: &str| {
        reply.has_code("limit_reached").says(format!("`{key}` under [principals.owner]"))
    };
    reached(scene.client.call("open_browser_session", json!({})), "sessions");
    reached(scene.call("new_page", json!({})), "tabs");
    let click = json!({"tool": "click", "args": at("button")});
    reached(scene.call("run_steps", json!({"steps": [click, click, click]})), "actions").says("Step 3");
    scene.ok("get_status", json!({})).says("actions: 2 of 2");

    set_rules(&scene.berth, "tabs = 2\nrate = '3/h'");
    scene.ok("new_page", json!({}));
    let look = json!({"tool": "list_pages"});
    reached(scene.call("run_steps", json!({"steps": [look, look, look]})), "rate").says("Step 3");
    scene.close();
}

#[test]
fn another_principal_cannot_tell_what_exists_and_uses_only_what_it_is_lent() {
    let scene = ruled("", "");
    let base = format!(
        "[egress]\nallow_private = ['{}']\n[principals.owner]\napprovals = 'critical'\n",
        scene.site.host()
    );
    scene.berth.write_config(&base);
    scene.show(CHECKOUT);
    for name in ["wiki", "bank"] {
        scene.ok("save_browser_state", json!({"name": name}));
        scene.berth.piping(
            &["credential", "add", name, "--origin", &scene.site.url(""), "--password-stdin"],
            "HUSH HUSH",
        );
    }
    let held = hold(&scene, "click", at("#pay"));

    let other = Client::spawn_command(&scene.berth, as_another(&scene.berth, "berth-mcp"));
    other.initialize("2025-11-25");
    let unknown = "s_00000000000000000000";
    for tool in [
        "take_snapshot",
        "artifacts",
        "list_network_requests",
        "get_status",
        "close_browser_session",
        "request_human_takeover",
    ] {
        let said = |id: &str| {
            other.attach(id).call(tool, json!({})).has_code("no_such_session").text.replace(id, "ID")
        };
        assert_eq!(said(&scene.id), said(unknown));
    }
    other.call("await_approval", json!({"approvalId": held.id})).has_code("not_found");
    let seen = || {
        ["list_browser_sessions", "list_browser_states", "list_credentials"]
            .map(|tool| other.ok(tool, json!({})).text)
            .join("\n")
    };
    assert!(![&scene.id, "wiki", "bank"].iter().any(|name| seen().contains(name)), "{}", seen());

    let status = other.ok("get_status", json!({})).says("Approvals: critical").data;
    scene.berth.write_config(format!("{base}[principals.{}]\nlogins = ['wiki']", status["principal"]));
    assert_eq!((seen().matches("wiki").count(), seen().contains("bank")), (2, false));
    assert_eq!(other.ok("delete_browser_state", json!({"name": "wiki"})).data["removed"], false);
    let session =
        other.session_with(json!({"state": "wiki", "url": scene.site.page("/in", "<input type=password>")}));
    session.ok("type", json!({"selector": "input", "credential": "wiki.password"}));
    session.call("type", json!({"selector": "input", "credential": "bank.password"})).has_code("not_found");
    session.call("load_browser_state", json!({"name": "bank"})).has_code("not_found");
}

#[test]
fn a_debugging_port_beyond_loopback_is_refused() {
    crate::network::world::World::run(|_| {
        let berth = Berth::new().env("BROWSER_URL", "http://127.0.0.1:9222");
        let open = || berth.client().call("open_browser_session", json!({})).has_code("browser_unavailable");
        let port = std::net::TcpListener::bind("[::]:9222").unwrap();
        open().says("beyond loopback").says("allow_remote");
        port.set_nonblocking(true).unwrap();
        assert!(port.accept().is_err(), "Berth connected before it refused");
    });
}

#[test]
fn a_debugging_port_of_another_account_is_refused() {
    let berth = Berth::new();
    let mut server = as_another(&berth, "berth-takeover");
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut server = server
        .env("RUST_LOG", "warn")
        .env("STATE_DIR", berth.dir().join("other"))
        .env("TAKEOVER_BIND", address.to_string())
        .spawn()
        .unwrap();
    eventually("the other account listens", || std::net::TcpStream::connect(address).ok());
    let berth = berth.env("BROWSER_URL", format!("http://{address}"));
    let open = || berth.client().call("open_browser_session", json!({})).has_code("browser_unavailable");
    open().says("another account").says("allow_other_account");
    berth.write_config("[chrome]\nallow_other_account = true");
    open().says("Cannot attach");
    server.kill().unwrap();
    server.wait().unwrap();
}
