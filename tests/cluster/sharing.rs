//! What one node is told holds on the other: tokens, limits, repeats, logins, secrets and files.

use super::*;
use crate::afar::site_tools::write_tool;
use crate::afar::{Port, token};
use crate::guarding::credentials::{PASSWORD, SIGN_IN, fill};
use crate::storage::upload;

#[test]
fn tokens_rates_and_ceilings_span_the_nodes() {
    let pair = Pair::new("[principals.bot]\nsessions = 1\n[principals.slow]\nrate = '2/h'", "");
    let ports = [Port::of(&pair.a), Port::of(&pair.b)];
    let [bot, slow] = ["bot", "slow"]
        .map(|name| token(&pair.a, name))
        .map(|it| ports.each_ref().map(|port| port.client(&it)));

    // Both ask for the same name at once.
    let opening = bot
        .each_ref()
        .map(|it| it.start("open_browser_session", json!({"name": "one", "url": pair.site.url("/")})));
    let [id, same] = opening.map(|it| it.wait().ok().data["sessionId"].as_str().unwrap().to_owned());
    assert_eq!(id, same);
    for client in &bot {
        client.call("open_browser_session", json!({})).has_code("limit_reached");
        client
            .ok("list_browser_sessions", json!({}))
            .says(format!("{id} \"one\" · awake · 1 tab · {}", pair.site.url("/")));
    }
    for client in &slow {
        client.attach(&id).call("take_snapshot", json!({})).has_code("no_such_session");
    }
    slow[0].attach(&id).call("take_snapshot", json!({})).has_code("limit_reached");

    let _unanswered = pair.site.hold("/slow");
    let (holder, other) = if holds(&pair.a, &id) { (0, &pair.b) } else { (1, &pair.a) };
    let waiting = bot[holder].attach(&id).start("navigate", json!({"url": pair.site.url("/slow")}));
    pair.site.wait_for("/slow");
    other.ok(&["token", "revoke", "bot"]);
    waiting.wait().err().says("revoked");
    assert!(
        bot.iter().all(|it| it.try_call("list_browser_sessions", json!({})).is_none_or(|it| it.is_error))
    );
}

#[test]
fn logins_credentials_and_site_tools_span_the_nodes() {
    let pair = Pair::new("", SIGN_IN);
    let (site, session) = (&pair.site, pair.forwarded());
    site.route("/in", |it| {
        Response::html(format!("You said {}", it.field("x").unwrap().replace('&', "&amp;")))
            .header("set-cookie", "user=ada")
    });
    site.route("/me", |it| Response::html(format!("<h1>{}</h1>", it.header("cookie").unwrap_or_default())));
    let add = ["credential", "add", "shop.eu", "--origin", &site.url("/"), "--password-stdin"];
    assert_eq!(pair.b.piping(&add, PASSWORD).code, Some(0));
    session.ok("type", fill("#word", "password"));
    assert_lacks(session.ok("click", json!({"selector": "button"})).says("You said").text, "HUSH");
    session.ok("save_browser_state", json!({"name": "shop"}));

    let second = session.client.session_with(json!({"state": "shop", "url": site.url("/me")}));
    assert_contains(second.snapshot(), "user=ada");
    assert_lacks(
        second.goto(site.url("/in?x=HUSH+%22p%26%C3%9F%2F%2B%5C%3F%3E%3E~")).says("You said").text,
        "HUSH",
    );
    let steps = format!("steps = [{{ tool = 'navigate', url = '{}' }}]", site.url("/me"));
    for node in [&pair.a, &pair.b] {
        write_tool(
            node,
            "who",
            &format!(
                "description = 'Who'\nlogin = 'shop'\nallow = ['127.0.0.1']\n{steps}\nfields.who = 'h1'"
            ),
        );
        node.client().ok("who", json!({})).says("user=ada");
    }
    assert_eq!(pair.b.json(&["sessions"]).as_array().unwrap().len(), 3);
    pair.b.ok(&["logins", "delete", "shop"]);
    wait_until("the tool's session is closed", || pair.a.json(&["sessions"]).as_array().unwrap().len() == 2);
}

#[test]
fn files_and_the_project_reach_a_session_on_another_node() {
    let pair = Pair::new("", "<input type=file>");
    let (b, id) = (&pair.b, pair.forwarded().id);
    let mut command = b.command(binary("berth-mcp"));
    let root = b.dir().join("app");
    std::fs::create_dir(&root)
        .and_then(|()| std::fs::write(root.join("page.html"), "<h1>Local</h1>"))
        .unwrap();
    command.current_dir(&root);
    let client = Client::spawn_command(b, command);
    client.initialize("2025-11-25");
    let session = client.attach(&id);
    let uploaded = |session: &Session, name: &str| {
        session.ok("upload_file", json!({"selector": "input", "files": [name]}));
        session.eval("document.querySelector('input').files[0].text()")
    };
    for text in ["alpha", "beta"] {
        upload(b, "a.txt", text.as_bytes());
        assert_eq!(uploaded(&session, "a.txt"), text);
    }
    assert_eq!(uploaded(&session, "./page.html"), "<h1>Local</h1>");
    session.ok("evaluate", json!({"expression": "'x'.repeat(3e6)", "path": "long.txt"}));
    assert_eq!(std::fs::read(root.join("long.txt")).unwrap().len(), 3_000_000);
    session.goto("./page.html").says("Local");

    let file = Response::text("gamma").header("content-disposition", "attachment; filename=c.txt");
    session.goto(pair.site.serve("/file", file));
    session.ok("wait_for", json!({"download": true}));
    assert_eq!(b.ok(&["files", "get", &id, "c.txt"]), "gamma");
    session.close();
    let (later, name) = (client.session_at(pair.site.url("/")), format!("{id}/c.txt"));
    later.ok("artifacts", json!({})).says(&name).says("a.txt");
    assert_eq!(uploaded(&later, &name), "gamma");
    later.ok("artifacts", json!({"action": "delete", "name": name}));
    assert_eq!(pair.a.json(&["files", "list", "--ended"]), json!([]));
}
