//! Where sessions go: when they open, when their node drains or dies, and when nobody holds them.

use std::sync::atomic::{AtomicBool, Ordering};

use berth_proto::v1::SessionStatus;
use nix::sys::signal::Signal;

use super::*;
use crate::guarding::CHECKOUT;
use crate::keeping::rest;
use crate::people::{console, http};
use crate::running::fails;

const COUNTER: &str = "<p id=shown></p><button onclick='show(++localStorage.count)'>More</button>
<script>const show = (count) => shown.textContent = `Count: ${count}`; show(localStorage.count ??= 0)</script>";

#[test]
fn sessions_go_where_there_is_room_and_otherwise_wait() {
    let pair = Pair::new("[reaper]\nmax_awake = 1", "");
    let (a, client) = (&pair.a, pair.a.client());
    let (first, second) = (client.session_at(pair.site.url("/")), client.session());
    first.eval("localStorage.kept = 'yes'");
    assert!(holds(a, &first.id) && holds(&pair.b, &second.id));
    client.call("open_browser_session", json!({})).has_code("limit_reached").says("Wait a minute");

    rest(a, &first, SessionStatus::Hibernated);
    let third = client.session();
    first.call("take_snapshot", json!({})).has_code("limit_reached");
    first.ok("get_status", json!({})).says("hibernated").says("sessions: 3 of");
    second.close();
    assert_eq!(first.eval("localStorage.kept"), "yes");
    assert!(holds(&pair.b, &first.id) && holds(a, &third.id));

    let status = a.run(&["cluster", "status"]);
    assert_contains(status.stdout, "The cluster has 2 sessions.");
    assert_eq!(status.stderr, "");
    set_rules(&pair.b, "[principals.owner]\nscripts = false");
    wait_until("the rules differ", || a.run(&["cluster", "status"]).stderr.contains("The rules of"));
    pair.stores.query(
        "UPDATE berth.nodes SET version = '0.0.1' WHERE joined_at = (SELECT min(joined_at) FROM berth.nodes)",
    );
    assert_contains(a.run(&["cluster", "status"]).stderr, "different versions: 0.0.1, ");
}

#[test]
fn a_node_that_is_not_where_it_says_is_warned_of_on_both_sides() {
    let pair = Pair::new("", "");
    let id = pair.forwarded().id;
    assert_contains(pair.a.run(&["doctor"]).stdout, "the blob store and 2 nodes answer");
    let others = "SELECT address FROM berth.nodes ORDER BY joined_at DESC LIMIT 1";
    pair.stores.query(&format!("UPDATE berth.nodes SET address = ({others})"));
    assert_contains(pair.a.run(&["status"]).stderr, "not at the address that it advertises");
    assert_contains(pair.b.run(&["doctor"]).stdout, "another node answers there");
    pair.b.client().ok("list_browser_sessions", json!({})).says(format!("{id} · awake"));
}

#[test]
fn a_drain_fails_no_call_and_waits_for_a_person() {
    let pair = Pair::new("[principals.owner]\napprovals = 'critical'", CHECKOUT);
    pair.site.page("/paid", "Thanks");
    let (a, held) = (&pair.a, pair.forwarded());
    let busy = a.client().session_at(pair.site.page("/count", COUNTER));
    held.call("click", json!({"selector": "#pay"})).has_code("approval_required");
    let id = a.json(&["approvals"])[0]["id"].as_str().unwrap().to_owned();

    let has_moved = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            fails(a, &["cluster", "drain", "--timeout", "5s"], &[&format!("{}: an action waits", held.id)]);
            has_moved.store(true, Ordering::SeqCst);
        });
        let started = std::time::Instant::now();
        for count in (1..).take_while(|_| !has_moved.load(Ordering::SeqCst) && started.elapsed() < DEADLINE) {
            busy.ok("click", json!({"ref": "e1"})).says(format!("Count: {count}"));
        }
    });
    busy.snapshot();
    assert!(holds(&pair.b, &busy.id) && holds(&pair.b, &a.client().session().id));
    assert_contains(http("GET", &format!("{}readyz", console::address(a)), &[], ""), "draining");
    assert_contains(http("GET", &format!("{}readyz", console::address(&pair.b)), &[], ""), "200 OK");

    pair.b.ok(&["approvals", "approve", &id]);
    held.client.ok("await_approval", json!({"approvalId": id}));
    assert_contains(a.ok(&["cluster", "drain"]), "Moved 1 session.");
    drop(busy);
    a.ok(&["down"]);
    held.ok("list_network_requests", json!({})).says("/paid");
    assert_eq!(
        (pair.site.requests_to("/paid").len(), pair.b.json(&["cluster"]).as_array().unwrap().len()),
        (1, 1)
    );
}

#[test]
fn after_a_drain_the_refs_hold_on_a_page_that_comes_back_the_same_and_on_no_other() {
    let rows = "<script>setTimeout(() => document.body.innerHTML += ['tea', 'jam'].map(it => \
                `<p>${it} <button onclick=\"fetch('/add/${it}', {method: 'POST'})\">Add</button>`).join(''), 200)</script>";
    let token =
        "<body><script>document.write(`<input type=hidden name=csrf value=${Math.random()}>`)</script>";
    let pair = Pair::new("", &format!("{token}{rows}"));
    let (site, client) = (&pair.site, pair.a.client());
    let open = |url: String| {
        let session = client.session_at(url);
        session.ok("wait_for", json!({"text": "jam"}));
        let jam = session.snapshot().rsplit_once("[e").unwrap().1.split_once(']').unwrap().0.to_owned();
        (session, json!({"ref": format!("e{jam}")}))
    };
    let (same, keys) = (open(site.url("/")), open(site.url("/")));
    let changing = [
        "<body><script>document.write(Math.random())</script>",
        "<body><script>document.write(`<img src=/${Math.random()}.png>`)</script>",
        "<body><script>document.write(`<input type=hidden name=ticket value=${Math.random()}>`)</script>",
    ];
    let others =
        changing.map(|html| open(site.page(&format!("/page{}", html.len()), format!("{html}{rows}"))));
    let filled = open(site.page("/form", format!("<input onchange='kept = value; value = ``'>{rows}")));
    filled.0.ok("type", json!({"selector": "input", "text": "2", "submit": true}));
    assert_contains(pair.a.ok(&["cluster", "drain"]), "Moved 6 sessions.");

    for (session, jam) in others.into_iter().chain([filled]) {
        session.call("click", jam).has_code("page_reloaded");
    }
    keys.0.call("press_key", json!({"key": "Enter"})).has_code("page_reloaded");
    same.0.ok("click", same.1).says("its refs still hold");
    same.0.ok("press_key", json!({"key": "Enter"}));
    assert_eq!([site.requests_to("/add/tea").len(), site.requests_to("/add/jam").len()], [0, 2]);
}

#[test]
fn a_node_that_stops_first_passes_on_the_answers_that_it_waits_for() {
    let pair = Pair::new("", "<form method=post action=/paid><button>Go</button></form>");
    pair.site.page("/paid", "Thanks");
    let (session, unanswered) = (pair.forwarded(), pair.site.hold("/paid"));
    let paying = session.start("click", json!({"selector": "button"}));
    pair.site.wait_for("/paid");
    let started = std::time::Instant::now();
    pair.b.ok(&["cluster", "drain", "--timeout", "1s"]);
    assert!(started.elapsed().as_secs() >= 1, "the drain waits for the call");
    let socket = pair.b.state_dir().join("run/operator.sock");
    assert!(socket.exists());
    std::thread::scope(|scope| {
        scope.spawn(|| pair.b.ok(&["down"]));
        wait_until("it is stopping", || !socket.exists());
        drop(unanswered);
    });
    paying.wait().ok().says("Thanks");
}

#[test]
fn a_call_on_a_node_that_dies_is_uncertain_and_its_session_wakes_signed_in() {
    let pair = Pair::new("", "<form method=post action=/paid><button>Go</button></form>");
    let session = pair.forwarded();
    session.eval("document.cookie = 'user=ada'; localStorage.user = 'ada'");
    let _unanswered = pair.site.hold("/paid");
    let paying = session.start("click", json!({"selector": "button"}));
    pair.site.wait_for("/paid");
    // The listener goes first, or it would see its supervisor go and stop in good order.
    pair.a.processes_named("berth-listener").iter().for_each(|it| it.signal(Signal::SIGSTOP));
    pair.a.processes().iter().for_each(Process::kill);

    paying.wait().has_code("result_uncertain").says("node");
    session
        .ok("evaluate", json!({"expression": "document.cookie + ' ' + localStorage.user"}))
        .says("user=ada ada")
        .says("its node stopped");
    assert_eq!(pair.site.requests_to("/paid").len(), 1);
}

#[test]
fn a_call_that_times_out_while_its_node_is_paused_says_so() {
    let pair = Pair::new("", "");
    let (session, _unanswered) = (pair.forwarded(), pair.site.hold("/slow"));
    let going = session.start("navigate", json!({"url": pair.site.url("/slow"), "timeout": 3000}));
    pair.site.wait_for("/slow");
    let listener = pair.a.processes_named("berth-listener");
    listener.iter().for_each(|it| it.signal(Signal::SIGSTOP));
    let late = "SELECT count(*) FROM berth.nodes WHERE lease_until < now() + interval '4.5 seconds'";
    wait_until("its renewals are late", || pair.stores.query(late) != "0");
    listener.iter().for_each(|it| it.signal(Signal::SIGCONT));
    // On a busy machine the pause may outlast the lease, and the call is then cut short.
    going.wait().err().says("The session's node");
}

#[test]
fn what_no_node_holds_expires_and_its_blobs_go_after_their_grace() {
    let pair = Pair::new("[reaper]\ninterval = '1s'", "");
    let session = pair.forwarded();
    session.eval("localStorage.kept = 'yes'");
    pair.a.ok(&["cluster", "drain"]);
    assert_ne!(pair.stores.query("SELECT count(*) FROM berth.records WHERE kind = 'bundles'"), "0");
    set_rules(&pair.b, "[reaper]\ninterval = '1s'\nmax_idle = '1s'");
    wait_until("it has expired", || pair.b.json(&["sessions"]) == json!([]));
    session.call("take_snapshot", json!({})).has_code("session_expired");

    assert_ne!(pair.stores.query("UPDATE berth.garbage SET due = now() RETURNING blob"), "");
    let due = "SELECT count(*) FROM berth.garbage WHERE due <= now()";
    wait_until("the blobs are swept", || pair.stores.query(due) == "0");
}
