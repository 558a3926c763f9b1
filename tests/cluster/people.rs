//! A person whose browser reaches another node than the session's.

use super::*;
use crate::guarding::CHECKOUT;
use crate::people::human::Human;
use crate::people::{Link, ROWS, console};

#[test]
fn a_link_a_live_view_and_an_approval_work_through_any_node() {
    let form = format!(
        "{ROWS}<form method=post action=/in><p><input name=word type=password><p><button>Sign in</button></form>"
    );
    let pair = Pair::new("[principals.owner]\napprovals = 'critical'\ntakeover_password = false", &form);
    pair.site.page("/in", CHECKOUT);
    let (session, human) = (pair.forwarded(), Human::at_a_desk());
    let (own, other) = (console::address(&pair.a), console::address(&pair.b));
    let link = Link::to(&session);
    human.open(&link.url.replace(&own, &other));
    human.press("Take control");
    human.place_of(0, 0);
    session.call("take_snapshot", json!({})).has_code("human_in_control");
    human.press_row(0);
    human.write("typed-by-Ada");
    human.press_row(1);
    assert_eq!(pair.site.wait_for("/in").field("word").unwrap(), "typed-by-Ada");
    human.is_at("Checkout");
    human.finish();
    link.wait(&session.client, 60_000).says("Total");
    assert_lacks(
        session.client.session_at(pair.site.page("/echo", "Is it typed-by-Ada?")).snapshot(),
        "typed-by-Ada",
    );

    session.call("click", json!({"selector": "#pay"})).has_code("approval_required");
    let id = pair.b.json(&["approvals"])[0]["id"].clone();
    console::enter(&human, &pair.a, &other);
    human.sees("Checkout");
    human.look("cluster-console");
    human.press("Approve");
    session.client.ok("await_approval", json!({"approvalId": id}));
    assert_eq!(pair.site.requests_to("/paid").len(), 1);

    let watching = pair.b.run(&["watch", &session.id]).stdout;
    human.open(
        watching.split_whitespace().find(|it| it.starts_with("http")).unwrap().replace(&own, &other).as_str(),
    );
    human.wait("document.querySelector('canvas').getContext('2d').getImageData(200, 200, 1, 1).data[3] > 0");
    wait_until("the journal has it", || pair.b.ok(&["audit"]).contains("(decision)"));
    assert_contains(pair.b.ok(&["sessions", "log", &session.id]), "Continue");
}

#[test]
fn the_sessions_of_a_node_that_does_not_answer_are_listed_as_awake() {
    let pair = Pair::new("", "<title>Start</title>");
    let (nowhere, berth) = ("127.0.0.1:1", pair.a.clone());
    berth.ok(&["down"]);
    let silent = berth.env("BERTH_CLUSTER_ADVERTISE", nowhere);
    silent.ok(&["up", "--detach"]);
    let _session = silent.client().session_with(json!({"name": "unheard", "url": pair.site.url("/")}));

    assert_contains(pair.b.ok(&["sessions"]), "awake");
    let human = Human::at_a_desk();
    console::enter(&human, &pair.b, &console::address(&pair.b));
    human.sees("on a node that does not answer");
    assert_lacks(human.text().to_lowercase().replace("0 hibernated", ""), "hibernated");
}
