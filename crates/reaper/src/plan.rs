//! Which sessions are due, and when to look again. Pure.

use std::time::Duration;

use berth_proto::v1::ExpireSessionRequest;
use berth_proto::v1::list_sessions_reply::Session;

pub(crate) struct Plan {
    pub(crate) expire: Vec<ExpireSessionRequest>,
    /// No session, not even one opened later, is due before this has passed.
    pub(crate) next_due: Duration,
}

impl Plan {
    /// `now` counts from the Unix epoch.
    pub(crate) fn new(sessions: &[Session], now: Duration, max_idle: Duration) -> Self {
        let mut plan = Self { expire: Vec::new(), next_due: max_idle };
        for session in sessions.iter().filter(|session| !session.in_call) {
            let Some(summary) = session.summary.as_ref().filter(|summary| summary.name.is_none()) else {
                continue;
            };
            let idle = now.saturating_sub(Duration::from_millis(session.last_used_at_ms));
            match max_idle.saturating_sub(idle) {
                Duration::ZERO => plan.expire.push(ExpireSessionRequest {
                    session_id: summary.session_id.clone(),
                    last_used_at_ms: session.last_used_at_ms,
                }),
                left => plan.next_due = plan.next_due.min(left),
            }
        }
        plan
    }
}

#[cfg(test)]
mod tests {
    use berth_proto::v1::SessionSummary;

    use super::*;

    fn used_at(seconds: u64) -> Session {
        let summary = SessionSummary { session_id: format!("s{seconds}"), ..Default::default() };
        Session { summary: Some(summary), last_used_at_ms: seconds * 1000, ..Default::default() }
    }

    /// At second 1000, with a limit of 100 seconds.
    #[track_caller]
    fn check(sessions: &[Session], expired: &[&str], next_due: u64) {
        let plan = Plan::new(sessions, Duration::from_secs(1000), Duration::from_secs(100));
        assert_eq!(plan.expire.iter().map(|request| &request.session_id).collect::<Vec<_>>(), expired);
        assert_eq!(plan.next_due, Duration::from_secs(next_due));
    }

    #[test]
    fn expires_what_is_due_and_wakes_for_the_next() {
        check(&[], &[], 100);
        check(&[used_at(10), used_at(900), used_at(990), used_at(930)], &["s10", "s900"], 30);
    }

    #[test]
    fn spares_named_and_busy_sessions_without_waking_for_them() {
        let mut named = used_at(1);
        named.summary.as_mut().unwrap().name = Some("mail".into());
        check(&[named, Session { in_call: true, ..used_at(2) }], &[], 100);
    }

    #[test]
    fn a_clock_that_was_set_back_expires_nothing() {
        check(&[used_at(5000)], &[], 100);
    }
}
