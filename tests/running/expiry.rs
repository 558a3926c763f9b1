//! Idle sessions expire.

use crate::support::*;

fn session_ids(berth: &Berth) -> Vec<String> {
    let sessions = berth.json(&["sessions"]);
    sessions.as_array().unwrap().iter().map(|row| row["sessionId"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_idle_session_expires_but_not_a_named_or_busy_one() {
    let site = Site::new();
    let url = site.page("/slow", "<h1>At last</h1>");
    let berth = Berth::new().allowing(&site);
    berth.write_config("[reaper]\ninterval = \"250ms\"\n");
    let client = berth.client();
    let (named, busy) = (client.session_with(json!({"name": "kept"})), client.session());
    let hold = site.hold("/slow");
    let loading = busy.start("navigate", json!({"url": url, "timeout": 120_000}));
    site.wait_for("/slow");
    let idle = client.session();

    berth.write_config("[reaper]\nmax_idle = \"500ms\"\n");
    wait_until("the idle session is gone", || !session_ids(&berth).contains(&idle.id));
    assert_eq!(session_ids(&berth), [named.id.as_str(), &busy.id]);
    idle.err("list_pages", json!({})).has_code("session_expired");

    hold.release();
    loading.wait().ok().says("At last");
    wait_until("only the named session is left", || session_ids(&berth) == [named.id.as_str()]);
}

#[test]
fn one_pass_expires_by_its_own_limit() {
    let berth = Berth::new();
    let session = berth.client().session();

    berth.ok(&["reaper", "--once"]);
    assert_eq!(session_ids(&berth), [session.id.as_str()]);
    berth.env("MAX_IDLE_HOURS", "0.0000003").ok(&["reaper", "--once"]);
    session.err("list_pages", json!({})).has_code("session_expired");
}
