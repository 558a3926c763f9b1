//! Calls over HTTP: whose a session is, long waits, and revoking.

use super::*;

const PAGE: &str =
    "<button onclick='fetch(`/pressed`); this.textContent = ++n'>Press</button><script>n = 0</script>";

/// A port, a token with no approvals, and a session of its principal's.
pub(super) fn afar(site: &Site) -> (Port, String, Session) {
    let berth = Berth::new();
    berth.write_config(format!(
        "[egress]\nallow_private = ['{}']\n[principals.laptop]\napprovals = 'off'\nscripts = true",
        site.host()
    ));
    let (laptop, port) = (token(&berth, "laptop"), Port::of(&berth));
    let session = port.client(&laptop).session_at(site.page("/", PAGE));
    (port, laptop, session)
}

#[test]
fn a_session_is_its_principals() {
    let site = Site::new();
    let (port, _, session) = afar(&site);
    for stranger in [port.client(&token(&port.berth, "other")), port.berth.client()] {
        stranger.attach(&session.id).call("take_snapshot", json!({})).has_code("no_such_session");
    }
}

#[test]
fn a_long_wait_tells_its_progress_and_ends_when_it_is_cancelled_or_its_token_is_revoked() {
    let site = Site::new();
    let (port, laptop, session) = afar(&site);
    let wait = || {
        let arguments = json!({"sessionId": session.id, "text": "never", "timeout": 600_000});
        let pending = session.client.request(
            "tools/call",
            json!({"name": "wait_for", "arguments": arguments, "_meta": {"progressToken": "p"}}),
        );
        wait_until("it waits", || session.ok("get_status", json!({})).text.contains("Busy with: wait_for"));
        pending
    };
    let waiting = wait();
    session.client.take("progress", |message| message["params"]["progressToken"] == "p");
    waiting.cancel();
    session.ok("click", json!({"selector": "button"}));

    let bearer = format!("Bearer {laptop}");
    let stream =
        begin("GET", &port.url("/mcp"), &[("authorization", &bearer), ("mcp-session-id", "any")], "");
    let waiting = wait();
    port.berth.ok(&["token", "revoke", "laptop"]);
    waiting.wait().has_code("forbidden").says("revoked");
    Answer::of(stream).is(200, "");
    session.call("click", json!({"selector": "button"})).has_code("forbidden").says("no such token");
    assert_eq!(site.requests_to("/pressed").len(), 1);

    port.client(&token(&port.berth, "laptop"))
        .attach(&session.id)
        .ok("take_snapshot", json!({}))
        .says("button \"1\"");
}
