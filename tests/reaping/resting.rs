use super::{reap_once, statuses};
use crate::support::*;

#[test]
fn an_idle_session_is_frozen_then_hibernated_and_chrome_stops() {
    let site = Site::new();
    let berth = Berth::new().allowing(&site);
    berth.write_config("[reaper]\ninterval = \"250ms\"\nfreeze_after = \"300ms\"\n");
    let session = berth.client().session_at(site.page("/", "<h1>Home</h1>"));
    session.eval("window.draft = 'unsent'; document.cookie = 'user=ada'");
    wait_until("it is frozen", || statuses(&berth) == "f");
    assert_eq!(session.eval("window.draft"), "unsent");

    berth.write_config("[reaper]\nhibernate_after = \"300ms\"\n");
    wait_until("it is hibernated and Chrome is gone", || {
        statuses(&berth) == "h" && berth.processes().iter().all(|it| it.program.starts_with("berth"))
    });
    assert_eq!(session.eval("[document.cookie, typeof draft]"), json!(["user=ada", "undefined"]));
}

#[test]
fn above_the_cap_the_least_recently_used_go_without_waiting_for_the_interval() {
    let site = Site::new();
    let url = site.page("/slow", "<h1>At last</h1>");
    let berth = Berth::new().allowing(&site);
    berth.write_config("[reaper]\ninterval = \"1h\"\nmax_awake = 3\n");
    let client = berth.client();
    let [busy, used_again, _] = [(); 3].map(|()| client.session());
    let hold = site.hold("/slow");
    let loading = busy.start("navigate", json!({"url": url, "timeout": 120_000}));
    site.wait_for("/slow");
    used_again.eval("1");

    client.session();
    wait_until("the least recently used is hibernated", || statuses(&berth) == "aaha");
    for _ in 0..4 {
        client.session();
    }
    wait_until("the one in a call and the two newest are awake", || statuses(&berth) == "ahhhhhaa");
    hold.release();
    loading.wait().ok().says("At last");
}

#[test]
fn low_memory_takes_all_but_the_latest() {
    let berth = Berth::new();
    berth.write_config("[reaper]\nmin_free_mb = 0\n");
    let client = berth.client();
    let sessions = [(); 3].map(|()| client.session());
    sessions[1].eval("1");

    reap_once(&berth, "min_free_mb = 1");
    assert_eq!(statuses(&berth), "aaa");
    // More than any machine has.
    reap_once(&berth, "min_free_mb = 4000000000");
    assert_eq!(statuses(&berth), "hah");
}

#[test]
fn a_named_session_rests_but_does_not_expire() {
    let berth = Berth::new();
    let client = berth.client();
    let (named, plain) = (client.session_with(json!({"name": "mail"})), client.session());

    reap_once(&berth, "freeze_after = \"1ms\"");
    assert_eq!(statuses(&berth), "ff");
    reap_once(&berth, "hibernate_after = \"1ms\"\nmax_idle = \"1ms\"");
    assert_eq!(statuses(&berth), "h");
    plain.err("list_pages", json!({})).has_code("session_expired");
    assert_eq!(client.session_with(json!({"name": "mail"})).id, named.id);
}
