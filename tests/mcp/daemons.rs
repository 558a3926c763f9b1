//! A stdio client never reconnects, so `berth-mcp` must outlive whatever befalls the daemons.

use super::SHOP;
use crate::support::*;

fn kill_listener(berth: &Berth) {
    berth.processes_named("berth-listener").first().expect("a listener runs").kill();
}

#[test]
fn the_daemons_start_unasked_and_again_after_down() {
    let berth = Berth::new();
    let client = berth.client();
    wait_until("a listener runs", || !berth.processes_named("berth-listener").is_empty());
    client.ok("list_browser_sessions", json!({}));

    berth.ok(&["down"]);
    assert_eq!(berth.processes_named("berth-listener"), []);
    assert_eq!(client.session().eval("6 * 7"), 42);
    berth.ok(&["restart"]);
    assert_eq!(client.session().eval("6 * 7"), 42);
}

#[test]
fn an_action_whose_connection_is_lost_is_uncertain_and_not_repeated() {
    let scene = Scene::new(SHOP);
    let _hold = scene.site.hold("/paid");
    let call = scene
        .start("evaluate", json!({"expression": "fetch('/paid', {method: 'POST'})", "timeout": 600_000}));
    scene.site.wait_for("/paid");
    kill_listener(&scene.berth);
    call.wait().has_code("result_uncertain").says("may or may not");

    // The new listener has never seen this request, and would run it.
    call.resend();
    call.wait().has_code("result_uncertain");
    assert_eq!(scene.client.session_at(scene.site.url("/")).eval("6 * 7"), 42);
    assert_eq!(scene.site.requests_to("/paid").len(), 1);
}

#[test]
fn a_read_whose_connection_is_lost_is_sent_again() {
    let scene = Scene::new(SHOP);
    let call = scene.start("wait_for", json!({"text": "Restarted", "timeout": 600_000}));
    wait_until("the call runs", || {
        scene.ok("get_status", json!({})).data["session"]["busyWith"] == "wait_for"
    });
    kill_listener(&scene.berth);
    wait_until("the call runs again", || {
        call.is_answered() || scene.ok("get_status", json!({})).data["session"]["busyWith"] == "wait_for"
    });
    scene.close();
    call.wait().has_code("no_such_session");
}

#[test]
fn other_settings_than_those_running_are_noted_once() {
    let berth = Berth::new();
    assert_eq!(berth.client().ok("list_browser_sessions", json!({})).notes(), [""; 0]);

    let client = berth.env("MAX_IDLE_HOURS", "2").client();
    client.ok("list_browser_sessions", json!({})).says("note: MAX_IDLE_HOURS is 2").says("`berth restart`");
    assert_eq!(client.ok("list_browser_sessions", json!({})).notes(), [""; 0]);
}

#[test]
fn a_server_without_its_sibling_programs_says_so() {
    let berth = Berth::new();
    let alone = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    std::fs::hard_link(binary("berth-mcp"), alone.path().join("berth-mcp")).unwrap();
    let client = Client::spawn_command(&berth, berth.command(alone.path().join("berth-mcp")));
    client.initialize("2025-11-25");
    client.err("open_browser_session", json!({})).has_code("browser_unavailable").says("one directory");

    berth.ok(&["up", "--detach"]);
    client.ok("list_browser_sessions", json!({}));
}
