//! The handshake, the tool list and the framing.

use crate::support::*;

/// An installation whose daemons cannot start, since a file lies where their state would.
fn without_daemons() -> Berth {
    let berth = Berth::new();
    std::fs::write(berth.state_dir(), "").unwrap();
    berth
}

#[test]
fn every_protocol_version_is_answered_without_the_daemons() {
    let berth = without_daemons();
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let client = Client::spawn(&berth);
        let server = client.initialize(version);
        assert_eq!(
            (&server["protocolVersion"], &server["serverInfo"]["name"]),
            (&json!(version), &json!("berth"))
        );
        assert!(server["capabilities"]["tools"].is_object());
        assert!((100..2048).contains(&server["instructions"].as_str().unwrap().len()));
        assert!(client.tool_names().contains(&"navigate".to_owned()));
    }
    assert_eq!(Client::spawn(&berth).initialize("2031-01-01")["protocolVersion"], "2025-11-25");
}

#[test]
fn a_client_that_discovers_needs_no_handshake() {
    let client = Client::spawn(&Berth::new());
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "berth-tests", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let server = client.request("server/discover", json!({"_meta": meta})).result();
    assert!(server["supportedVersions"].as_array().unwrap().contains(&json!("2026-07-28")));
    assert_contains(server["instructions"].as_str().unwrap(), "open_browser_session");

    let listed = client.request("tools/list", json!({"_meta": meta})).result();
    assert_eq!(listed["tools"][0]["name"], "open_browser_session");
    let reply = client.request("tools/call", json!({"name": "list_browser_sessions", "_meta": meta})).wait();
    assert_eq!(reply.ok().data, json!({"sessions": []}));
}

#[test]
fn schemas_and_annotations_are_what_strict_clients_take() {
    let tools = without_daemons().client().tools();
    for tool in &tools {
        assert!(tool["description"].as_str().unwrap().len() < 2048);
        for schema in ["inputSchema", "outputSchema"].iter().filter_map(|key| tool.get(key)) {
            assert_eq!(schema["type"], "object");
            for keyword in [r#""oneOf""#, r#""anyOf""#, r#""allOf""#, r#""$ref""#, r#""format":""#] {
                assert_lacks(schema.to_string(), keyword);
            }
        }
    }
    let tool = |name| tools.iter().find(|tool| tool["name"] == name).unwrap();
    assert_eq!(
        tool("click")["annotations"],
        json!({"readOnlyHint": false, "destructiveHint": true, "idempotentHint": false, "openWorldHint": true})
    );
    assert_eq!(tool("take_snapshot")["annotations"]["readOnlyHint"], true);
    assert_eq!(tool("take_snapshot").get("outputSchema"), None);
    assert_eq!(tool("navigate")["outputSchema"]["required"], json!(["url", "title"]));
}

#[test]
fn berth_tools_selects_by_group_and_by_name() {
    let berth = Berth::new();
    let people = berth.env("BERTH_TOOLS", " PEOPLE,").client().tool_names();
    assert!(people.iter().any(|name| name == "save_browser_state"), "{people:?}");
    assert!(people.iter().all(|name| name != "navigate"), "{people:?}");
    assert_eq!(berth.env("BERTH_TOOLS", "all").client().tool_names(), berth.client().tool_names());

    let client = berth.env("BERTH_TOOLS", "navigate, list_browser_sessions,clik").client();
    assert_eq!(client.tool_names(), ["list_browser_sessions", "navigate"]);
    client.ok("list_browser_sessions", json!({})).says(r#"note: BERTH_TOOLS names no tool with "clik""#);
    let refusal = client.err("open_browser_session", json!({})).has_code("forbidden").says("BERTH_TOOLS");
    assert_eq!(refusal.notes(), [""; 0], "a warning is given once");

    let output = Output::of(&mut berth.env("BERTH_TOOLS", "cor").command(binary("berth-mcp")));
    assert_eq!((output.code, output.stdout.as_str()), (Some(1), ""));
    assert_contains(output.stderr, "groups (core");
}

#[test]
fn no_line_ends_the_server_and_every_request_is_answered() {
    let client = Client::spawn(&without_daemons());
    client.send_line(r#"{"jsonrpc":"2.0","id":90,"result":{}}"#);
    client.send_line("Hello?");
    client.take("a parse error", |message| message["error"]["code"] == -32700);
    client.initialize("2025-11-25");

    for junk in [&b""[..], b"\xff\xfe\0", b"[]", b"null", b"{}", br#"{"jsonrpc":"2.0","id":"#] {
        client.send_line(junk);
    }
    let call = |id: u32, text: &str| {
        let params = format!(r#"{{"name":"type","arguments":{{"text":{text}}}}}"#);
        format!(r#"{{"jsonrpc":"2.0","method":"tools/call","params":{params},"id":{id}}}"#)
    };
    for (id, text, problem) in [
        (101, r#""\ud83d""#.to_owned(), "well-formed"),
        (102, format!("{}{}", "[".repeat(5000), "]".repeat(5000)), "recursion"),
        (103, format!("\"{}\"", "a".repeat(17 << 20)), "16 MiB"),
    ] {
        client.send_line(call(id, &text));
        let response = client.take(problem, |message| message["id"] == id);
        assert_contains(response["error"]["message"].as_str().unwrap(), problem);
    }

    client.send_line("\u{feff}{\"jsonrpc\":\"2.0\",\"id\":\"bom\",\"method\":\"ping\",\"params\":null}\r");
    assert_eq!(client.take("a pong", |message| message["id"] == "bom")["result"], json!({}));
    assert_eq!(client.request("no/such", json!({})).response()["error"]["code"], -32601);
    assert_eq!(client.request("tools/call", json!({"name": 5})).response()["error"]["code"], -32602);
    assert!(!client.tools().is_empty());
}

#[test]
fn the_server_exits_when_its_input_ends() {
    assert_eq!(Client::spawn(&without_daemons()).close(), Some(0));

    let scene = Scene::new("<p>Still here");
    let _hold = scene.site.hold("/never");
    scene.start("evaluate", json!({"expression": "fetch('/never')", "timeout": 600_000}));
    scene.site.wait_for("/never");
    assert_eq!(scene.client.close(), Some(0));
    assert_eq!(scene.berth.client().attach(&scene.id).eval("document.body.innerText"), "Still here");
}
