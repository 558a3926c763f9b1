//! JSON-RPC batches over HTTP and through the bridge.

use super::calls::afar;
use super::*;
use crate::mcp::batches::{check_batches, check_mixed, mixed_batch};
use crate::mcp::repeats::paying;

#[test]
fn batches_are_taken_under_the_version_that_has_them() {
    let site = Site::new();
    let (port, laptop, session) = afar(&site);
    let bridge = port.berth.env("BERTH_CONNECT", port.url("/mcp")).env("BERTH_TOKEN", &laptop);
    check_batches(&site, &session, || Client::spawn(&bridge));

    let (batch, version) = (mixed_batch(&session), |version| [("mcp-protocol-version", version)]);
    port.post(&laptop, &version("2025-06-18"), &batch).is(400, "Only MCP 2025-03-26 has batches");
    // On a busy machine even this batch may become a stream.
    let answers = |answer: Answer| {
        let events = answer.body.lines().filter_map(|line| line.strip_prefix("data: "));
        serde_json::from_str(&answer.body)
            .unwrap_or_else(|_| events.map(|it| serde_json::from_str::<Value>(it).unwrap()).collect())
    };
    check_mixed(&answers(port.post(&laptop, &[], &batch)), 4);
    check_mixed(&answers(port.post(&laptop, &version("2025-03-26"), &batch)), 5);
    port.post(&laptop, &[], &json!([batch[2], batch[2]])).is(202, "");

    let hold = site.hold("/slow");
    let slow =
        port.begin(&laptop, &[], &json!([batch[3], calling(1, "evaluate", paying(&session, "/slow"))]));
    assert_eq!(slow.headers()["content-type"], "text/event-stream");
    hold.release();
    let answers: Value = answers(Answer::of(slow));
    assert_eq!(
        json!([answers[0]["id"], answers[1]["result"]["structuredContent"]["result"]]),
        json!(["ping", 7])
    );
}
