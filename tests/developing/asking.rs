//! What Berth asks of a client on standard input: its roots, and its person's word on a private address.

use super::*;
use crate::mcp::clients::{node, stdout};

pub fn shake_hands(client: &Client, capabilities: Value) {
    let info = json!({"name": "berth-tests", "version": "1"});
    client
        .request(
            "initialize",
            json!({"protocolVersion": "2025-11-25", "capabilities": capabilities, "clientInfo": info}),
        )
        .result();
    client.notify("notifications/initialized", json!({}));
}

/// Waits for a request of the server's, answers it, and gives its parameters.
#[track_caller]
pub fn answer(client: &Client, method: &str, result: Value) -> Value {
    let mut request = client.take(method, |it| it["method"] == method);
    client.send_line(json!({"jsonrpc": "2.0", "id": request["id"], "result": result}).to_string());
    request["params"].take()
}

#[test]
fn a_yes_opens_the_address_for_good_and_a_no_is_not_asked_again() {
    let (berth, [allowed, declined, api]) = (Berth::new(), [(); 3].map(|()| Site::new()));
    allowed.page(
        "/",
        format!("<h1>Dev server</h1><button onclick=\"fetch('{}')\">Load</button>", api.url("/data")),
    );
    berth
        .client()
        .session()
        .call("navigate", json!({"url": allowed.url("/")}))
        .has_code("forbidden")
        .says("`berth allow localhost`");

    let client = Client::spawn(&berth);
    shake_hands(&client, json!({"elicitation": {}}));
    let session = client.session();
    let opening = session.start("new_page", json!({"url": allowed.url("/")}));
    let asked =
        answer(&client, "elicitation/create", json!({"action": "accept", "content": {"allow": true}}));
    assert_contains(asked["message"].as_str().unwrap(), allowed.host());
    opening.wait().ok().says("Dev server");
    assert_eq!(session.ok("list_pages", json!({})).data["pages"].as_array().unwrap().len(), 2);

    let clicking = session.start("click", json!({"selector": "button"}));
    answer(&client, "elicitation/create", json!({"action": "accept", "content": {"allow": true}}));
    clicking.wait().says(format!("has now allowed {}", api.host()));

    let going = session.start("navigate", json!({"url": declined.url("/")}));
    answer(&client, "elicitation/create", json!({"action": "decline"}));
    going.wait().has_code("forbidden").says("did not allow");
    session.call("navigate", json!({"url": declined.url("/")})).has_code("forbidden");
    assert_eq!(declined.connections(), 0);

    berth.ok(&["restart"]);
    berth.client().session().goto(allowed.url("/")).says("Dev server");
}

#[test]
fn the_project_follows_the_clients_roots() {
    let berth = Berth::new();
    let [started_in, first, second] = ["cwd", "first", "second"].map(|name| berth.dir().join(name));
    [&started_in, &first, &second].into_iter().for_each(|it| fs::create_dir(it).unwrap());
    let client = client_in(&berth, &started_in);
    shake_hands(&client, json!({"roots": {"listChanged": true}}));
    let session = client.session();
    let write = |root: &PathBuf, path: &PathBuf| {
        let writing = session.start("evaluate", json!({"expression": "7", "path": path}));
        answer(&client, "roots/list", json!({"roots": [{"uri": format!("file://{}", root.display())}]}));
        writing.wait()
    };
    write(&first, &"a.json".into()).ok();
    assert_eq!(fs::read_to_string(first.join("a.json")).unwrap(), "7");
    write(&first, &started_in.join("a.json")).has_code("forbidden");
    write(&second, &first.join("b.json")).has_code("forbidden");
}

#[test]
fn the_typescript_sdk_answers_both_questions_in_either_version_of_the_protocol() {
    for version in ["legacy", "2026-07-28"] {
        let (berth, site) = (Berth::new(), Site::new());
        let root = berth.dir().join("app");
        fs::create_dir(&root).unwrap();
        let url = site.page("/", "<h1>Dev server</h1>");
        let asked =
            stdout(node(&berth, "asking.mjs").arg(binary("berth-mcp")).args([version, &url]).arg(&root));
        assert_eq!(asked.trim(), "elicitation/create roots/list");
        assert_contains(fs::read_to_string(root.join("page.txt")).unwrap(), "Dev server");
    }
}
