//! What the debug log says of a call.

use crate::support::{Berth, Site, assert_lacks, json, wait_until};

#[test]
fn the_debug_log_names_a_call_and_what_it_waited_for_but_nothing_of_its_page() {
    let site = Site::new();
    let url = site.page("/", "<p>Words of the page</p><input id=field>");
    let berth = Berth::new().allowing(&site).env("RUST_LOG", "debug,h2=info,rmcp=info");
    let session = berth.client().session_at(url);
    let steps = json!([{"tool": "type", "args": {"selector": "#field", "text": "typed by the agent"}}]);
    session.ok("run_steps", json!({"steps": steps}));
    let link = session.ok("request_human_takeover", json!({})).text;
    let token = link.split("token=").nth(1).unwrap().split_whitespace().next().unwrap();
    session.client.ok("await_human_takeover", json!({"token": token, "timeout": 1}));

    let id = session.id.as_str();
    let opening = ["tool=\"open_browser_session\"", "principal=owner", id];
    let lines = [
        [&opening[..], &["waited for its turn"]].concat(),
        [&opening[..], &["waited for the session to wake"]].concat(),
        [&opening[..], &["waited for Chrome to start"]].concat(),
        [&opening[..], &["waited for", "berth-egress"]].concat(),
        vec!["tool=\"run_steps\"", "tool=\"type\"", id, "outcome=\"ok\""],
        vec!["tool=\"await_human_takeover\"", "waited for a person"],
    ];
    for parts in lines {
        let is_it = |line: &str| parts.iter().all(|part| line.contains(part));
        wait_until(&format!("a line has {parts:?}"), || berth.log().lines().any(is_it));
    }
    for private in ["Words of the page", "typed by the agent", token] {
        assert_lacks(berth.log(), private);
    }
}
