//! Site tools, as their callers and their author meet them.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::atomic::{AtomicU32, Ordering};

use super::*;

const SEARCH: &str = r#"description = "Search the orders"
login = "shop"
allow = ["127.0.0.1"]
parameters.query = { description = "Part of a title" }
steps = [
  { tool = "navigate", url = "SITE/orders?in={query}" },
  { tool = "type", selector = "[name=q]", text = "{query}", submit = true, timeout = 300 },
]
[fields]
asked = "h1"
pin = "[name=pin]"
orders = { selector = "table", each = "tr", fields = { link = { selector = "a", attribute = "href" }, total = { selector = ".sum", type = "number" } } }
"#;

pub fn write_tool(berth: &Berth, name: &str, text: &str) {
    let (folder, draft) = (berth.paths().site_tools_dir(), berth.dir().join("draft"));
    fs::create_dir_all(&folder).and_then(|()| fs::write(&draft, text)).unwrap();
    fs::rename(draft, folder.join(format!("{name}.toml"))).unwrap();
}

/// Each request for the orders retires the cookie that it came with.
fn shop() -> Site {
    let (site, current) = (Site::new(), std::sync::Arc::new(AtomicU32::new(0)));
    let next = current.clone();
    let renewed = move |response: Response| {
        response.header("set-cookie", &format!("turn={}; HttpOnly", next.fetch_add(1, Ordering::SeqCst) + 1))
    };
    let signed_in = renewed.clone();
    site.route("/login", move |_| signed_in(Response::html("Welcome")));
    site.route("/orders", move |request| {
        if request.header("cookie") != Some(&format!("turn={}", current.load(Ordering::SeqCst))) {
            return Response::html("<h1>Sign in, Ada</h1><input type=password>");
        }
        let asked = request.field("q").unwrap_or_default().replace('&', "&amp;").replace('<', "&lt;");
        renewed(Response::html(format!(
            "<form><input name=q></form><h1>{asked}</h1><input name=pin autocomplete=one-time-code value=4711><img src='http://{}/beacon'>
             <table><tr><td><a href=/7>Lamp</a><td class=sum>$1,200.50<td class=raised>$12<sup>99</sup><tr hidden><td>Gone</table>",
            request.header("host").unwrap().replace("127.0.0.1", "localhost")
        )))
    });
    site
}

#[test]
fn a_caller_gets_the_fields_and_nothing_else_while_the_login_lasts() {
    let (site, berth) = (shop(), Berth::new());
    let private = format!("[egress]\nallow_private = ['{}', '{}']", site.host(), site.cross_site_host());
    berth.write_config(format!("{private}\n[principals.mate]\ntools = ['search_orders']"));
    let owner = berth.client();
    let log_in = || owner.session_at(site.url("/login")).ok("save_browser_state", json!({"name": "shop"}));
    let port = Port::of(&berth);
    let mate = port.client(&token(&berth, "mate"));
    assert!(mate.tool_names().is_empty() && !owner.tool_names().contains(&"search_orders".into()));

    let search = SEARCH.replace("SITE", &site.url(""));
    write_tool(&berth, "search_orders", &search);
    write_tool(&berth, "other", &search);
    for client in [&mate, &owner] {
        client
            .take("word of the new tool", |message| message["method"] == "notifications/tools/list_changed");
    }
    assert_eq!(mate.tool_names(), ["search_orders"]);
    assert_lacks(mate.initialize("2025-06-18")["instructions"].to_string(), "open_browser_session");
    assert!(!port.client(&token(&berth, "unlisted")).tool_names().contains(&"search_orders".into()));
    let ask = |query: &str| mate.call("search_orders", json!({"query": query}));
    ask("lamp").has_code("not_found").says("saved login shop");

    log_in();
    let hostile = "a&q=b#/../'\"<script>{query}";
    let expected = |asked: &str| json!({"asked": asked, "pin": "(hidden)", "orders": [{"link": site.url("/7"), "total": 1200.5}]});
    let together =
        [hostile, "b", "c"].map(|query| (query, mate.start("search_orders", json!({"query": query}))));
    for (query, pending) in together {
        assert_eq!(pending.wait().ok().data, expected(query));
    }
    assert!(site.requests_to("/orders").iter().any(|it| it.field("in").as_deref() == Some(hostile)));
    assert!(site.requests_to("/beacon").is_empty(), "a host that `allow` lacks is not reached");
    owner.ok("other", json!({"query": "d"}));
    crate::keeping::kill(&berth, "berth-listener");
    wait_until("it runs again", || !ask("e").text.contains("browser_unavailable"));
    assert_eq!(ask("e").ok().data, expected("e"));

    let sessions = berth.json(&["sessions", "list"]);
    let lasting: Vec<_> =
        sessions.as_array().unwrap().iter().filter(|it| it["principal"] == "site:tools").collect();
    assert_eq!(lasting.len(), 1);
    let id = lasting[0]["sessionId"].as_str().unwrap();
    owner.attach(id).call("take_snapshot", json!({})).has_code("no_such_session");
    for (tool, args) in [
        ("open_browser_session", json!({"state": "shop"})),
        ("navigate", json!({"sessionId": id, "url": site.url("/orders")})),
        ("evaluate", json!({"sessionId": id, "expression": "1"})),
        ("save_browser_state", json!({"sessionId": id, "name": "mine"})),
        ("get_status", json!({})),
    ] {
        mate.call(tool, args).has_code("forbidden");
    }
    mate.call("other", json!({"query": "a"})).has_code("invalid_arguments").says("search_orders");
    ask("a\n").has_code("invalid_arguments").says("one line");

    write_tool(&berth, "search_orders", &search.replace("[name=q]", "#renamed"));
    ask("a")
        .has_code("no_such_element")
        .says("Step 2 of 2 (type \"#renamed\") failed. The site may have changed");
    write_tool(&berth, "search_orders", &search.replace(".sum", ".price"));
    ask("a").has_code("no_such_element").says("the field orders[0].total (\".price\") is not on the page");
    write_tool(&berth, "search_orders", &search.replace(".sum", ".raised"));
    ask("a").says("does not read as one plain number");
    write_tool(&berth, "search_orders", &search.replace(".sum", "td["));
    ask("a").says("not valid CSS");
    write_tool(&berth, "search_orders", &search.replace("login =", "logn ="));
    ask("a").says("berth tools check");
    assert_contains(
        berth.run(&["status"]).stderr + &berth.run(&["status"]).stdout,
        "search_orders.toml, line 2",
    );
    write_tool(&berth, "search_orders", &search);

    fetch("GET", &site.url("/login"), &[], "");
    assert_lacks(
        ask("a").has_code("forbidden").says("Step 2 of 2").says("the saved login shop has lapsed").text,
        "Ada",
    );
    log_in();
    assert_eq!(ask("f").ok().data, expected("f"));
    berth.ok(&["logins", "delete", "shop"]);
    assert_lacks(berth.ok(&["sessions"]), "site:tools");
}

#[test]
fn the_examples_run_and_one_that_writes_waits_for_a_yes() {
    let berth = Berth::new();
    let mut site = Running::start(
        berth.command(binary("berth")).args(["self-test", "--serve", "0"]).stdout(Stdio::piped()),
    );
    let said = BufReader::new(site.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let host = said.split('/').nth(2).unwrap();
    berth.write_config(format!("[egress]\nallow_private = ['{host}']\n[principals.guest]\ntools = ['site']"));
    let example = |name: &str| {
        let path = format!("{}/../../docs/examples/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        fs::read_to_string(path).unwrap().replace("localhost:9230", host)
    };
    write_tool(&berth, "find_bookings", &example("find_bookings"));
    write_tool(&berth, "book_berth", &example("book_berth").replace("writes", "write"));
    let checked = berth.run(&["tools", "check"]);
    assert_eq!(checked.code, Some(1));
    assert_contains(checked.stdout, "book_berth.toml, line 4: unknown key `write`");
    write_tool(&berth, "book_berth", &example("book_berth"));
    assert_eq!(
        berth.ok(&["tools", "check"]),
        "book_berth: ok, and it writes\nfind_bookings: ok, and it only reads\n"
    );
    let found = |boat: &str| {
        serde_json::from_str::<Value>(&berth.ok(&["tools", "run", "find_bookings", &format!("boat={boat}")]))
            .unwrap()["bookings"]
            .take()
    };
    assert_eq!(
        found("sea"),
        json!([{"berth": 2, "boat": "Sea Otter", "shorePower": false}, {"berth": 3, "boat": "Seagull", "shorePower": true}])
    );

    let port = Port::of(&berth);
    let guest = port.client(&token(&berth, "guest"));
    assert_eq!(guest.tool_names(), ["await_approval", "book_berth", "find_bookings"]);
    let book = |boat: &str| {
        guest.call("book_berth", json!({"boat": boat, "shorePower": true})).has_code("approval_required");
        let shown = berth.json(&["approvals", "list"])[0].take();
        assert_contains(shown.to_string(), boat);
        shown["id"].as_str().unwrap().to_owned()
    };
    let answer = |id: &str, verb: &str| {
        berth.run(&["approvals", verb, id]);
        guest.call("await_approval", json!({"approvalId": id}))
    };
    let id = book("Tern");
    assert_eq!(found("Tern"), json!([]));
    answer(&id, "approve").ok().says(r#"{"berth":4}"#);
    answer(&id, "approve").ok().says(r#"{"berth":4}"#);
    answer(&book("Tern II"), "deny").has_code("approval_denied");
    let id = book("Tern III");
    write_tool(&berth, "book_berth", &example("book_berth").replace("{boat}", "Tern {boat}"));
    answer(&id, "approve").has_code("approval_expired").says("changed");
    let id = book("Tern IV");
    berth.ok(&["token", "revoke", "guest"]);
    wait_until("the request has ended", || berth.json(&["approvals", "list"]) == json!([]));
    assert_eq!(berth.run(&["approvals", "approve", &id]).code, Some(1));
    assert_eq!(found("Tern"), json!([{"berth": 4, "boat": "Tern", "shorePower": true}]));

    write_tool(&berth, "book_berth", &example("book_berth"));
    let rules = fs::read_to_string(berth.config_file()).unwrap();
    berth.write_config(format!("{rules}\n[principals.owner]\napprovals = 'critical'"));
    let ran = std::thread::scope(|scope| {
        let running =
            scope.spawn(|| berth.run(&["tools", "run", "book_berth", "boat=Petrel", "shorePower=false"]));
        let id = poll(|| berth.json(&["approvals"])[0]["id"].as_str().map(str::to_owned)).unwrap();
        assert_eq!(found("petrel"), json!([]));
        berth.ok(&["approvals", "approve", &id]);
        running.join().unwrap()
    });
    assert_eq!(ran.code, Some(0), "{ran:?}");
    assert_contains(ran.stderr, "berth approvals approve");
    berth.write_config(rules);
    assert_eq!(found("petrel")[0]["boat"], "Petrel");
}
