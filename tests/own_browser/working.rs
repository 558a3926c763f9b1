//! What an agent can and cannot do there.

use super::*;
use crate::guarding::CHECKOUT;

#[test]
fn an_agent_sees_and_acts_as_the_person_in_a_tab_behind_theirs() {
    let desk = Desk::new();
    desk.site.page("/paid", "<h1>Thank you</h1>");
    let session = desk.session_at(&desk.site.page("/checkout", CHECKOUT));
    let snapshot = session.snapshot();
    assert_contains(&snapshot, "Total: $25.00");
    assert_lacks(desk.site.without_port(&snapshot), "4242");
    for args in [json!({}), json!({"fullPage": true}), json!({"selector": "form"})] {
        assert!(session.ok("take_screenshot", args).image().bytes.len() > 1000);
    }
    session.ok("type", json!({"selector": "[name=to]", "text": "Grace Hopper", "clear": true}));
    session.ok("scroll", json!({"deltaY": 300}));

    let held = session.call("click", json!({"selector": "#pay"}));
    assert_eq!(desk.site.requests_to("/paid").len(), 0);
    desk.approve(held).ok().says("Thank you");
    let paid = desk.site.wait_for("/paid");
    assert_eq!((paid.field("to").as_deref(), paid.header("cookie")), (Some("Grace Hopper"), Some(COOKIE)));
    assert_contains(desk.berth.ok(&["sessions", "log", &session.id]), "You approved");

    assert_eq!(session.ok("list_pages", json!({})).data["pages"].as_array().unwrap().len(), 1);
    session.err("close_tab", json!({"tabIndex": 1}));
    desk.client.err("open_browser_session", json!({"tab": desk.tab("Diary")})).has_code("not_found");
    for tool in ["list_network_requests", "list_console_messages", "list_visits"] {
        let said = session.ok(tool, json!({})).text;
        assert!(!said.contains("diary") && !said.contains("cookie-of-ada"), "{said}");
    }
    session.ok("save_page", json!({"format": "har"}));
    desk.person.sees("Diary");
    desk.assert_untouched();
    session.close();
    wait_until("only the diary is left", || desk.tabs().len() == 1);
}

#[test]
fn scripts_logins_settings_and_links_are_refused() {
    let desk = Desk::new();
    let session = desk.session_at(&desk.site.page("/", "<h1>Home</h1>"));
    for (tool, args) in [
        ("evaluate", json!({"expression": "document.cookie"})),
        ("fetch", json!({"url": desk.site.url("/")})),
        ("save_browser_state", json!({"name": "stolen"})),
        ("load_browser_state", json!({"name": "stolen"})),
        ("site_data", json!({"action": "list", "kind": "local"})),
        ("mock_requests", json!({"action": "add", "url": "*", "body": "x"})),
        ("configure_session", json!({"viewport": {"width": 400, "height": 400}})),
        ("configure_session", json!({"initScript": "1"})),
        ("set_stealth", json!({"enabled": true})),
        ("measure_page", json!({"trace": true})),
        ("request_human_takeover", json!({})),
    ] {
        session.err(tool, args).has_code("forbidden").says("own browser");
    }
    assert_contains(desk.berth.run(&["sessions", "link", &session.id]).stderr, "needs no link");
    desk.client.err("open_browser_session", json!({"browser": "own", "state": "shop"})).has_code("forbidden");
    session.ok("configure_session", json!({"film": true}));
    session.goto(desk.site.url("/"));
    desk.assert_untouched();
}

#[test]
fn each_origin_is_asked_about_once_and_an_always_holds_only_there() {
    let desk = Desk::new();
    let session = desk.session_at(&desk.site.page("/", "One"));
    session.goto(desk.site.page("/two", "Two"));
    let other = desk.site.cross_site_url("/two");
    session.err("navigate", json!({"url": other})).has_code("approval_required");
    let id = desk.berth.json(&["approvals"])[0]["id"].as_str().unwrap().to_owned();
    desk.berth.ok(&["approvals", "approve", &id, "--for", "always"]);
    let second = desk.client.session_with(json!({"browser": "own", "url": other}));
    second.err("navigate", json!({"url": desk.site.url("/")})).has_code("approval_required");

    desk.berth.write_config("[principals.owner]\nunlisted = 'ask'");
    desk.client.err("open_browser_session", json!({"url": other})).has_code("approval_required");
}

#[test]
fn a_site_tool_runs_in_a_tab_of_its_own() {
    let desk = Desk::new();
    let url = desk.site.page("/orders", "<h1>Three orders</h1>");
    let folder = desk.berth.paths().site_tools_dir();
    let tool = format!(
        "description = 'Orders'\nbrowser = 'own'\nallow = ['{}']\n[[steps]]\ntool = 'navigate'\nurl = '{url}'\n[fields]\ncount = 'h1'",
        desk.site.host()
    );
    desk.berth.ok(&["allow", &desk.site.host()]);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("orders.toml"), &tool).unwrap();
    std::fs::write(folder.join("reorder.toml"), format!("writes = true\n{tool}")).unwrap();
    let client = desk.berth.client();
    client.ok("orders", json!({})).says("Three orders");
    assert_eq!(desk.site.wait_for("/orders").header("cookie"), Some(COOKIE));
    desk.approve(client.call("reorder", json!({}))).ok().says("Three orders");
    wait_until("only the diary is left", || desk.tabs().len() == 1);
}
