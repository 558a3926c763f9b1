//! Notices a console that says more than Berth can read. On a busy machine that is far less than a flood's rate.

use std::time::Duration;

use berth_cdp::protocol::performance;
use berth_cdp::{Ignored, Reply, Session};
use futures_util::FutureExt;
use tokio::time::Instant;

const PING_EVERY: u32 = 100;
const LATE: Duration = Duration::from_secs(1);
/// More than a page may say at once.
const MOST_LATE_IN_A_ROW: u32 = 4000;

/// A ping's answer queues behind the messages. Their own times would not do, as a stealthy console tells none.
#[derive(Default)]
pub(super) struct Backlog {
    ping: Option<(Instant, Reply<Ignored>)>,
    heard_since_ping: u32,
    /// Whether messages came ahead of this ping's answer for longer than `LATE`.
    is_ping_late: bool,
    was_last_ping_late: bool,
    late_in_a_row: u32,
}

impl Backlog {
    /// Counts a message of `session`, and tells whether reading has fallen behind for good.
    pub(super) fn grows_too_long(&mut self, session: &Session) -> bool {
        self.heard_since_ping += 1;
        if let Some((sent, answer)) = &mut self.ping {
            if answer.now_or_never().is_some() {
                (self.was_last_ping_late, self.is_ping_late, self.ping) = (self.is_ping_late, false, None);
            } else {
                self.is_ping_late = sent.elapsed() > LATE;
            }
        } else if self.heard_since_ping >= PING_EVERY {
            self.ping = Some((Instant::now(), ping(session)));
            self.heard_since_ping = 0;
        }
        let is_late = self.is_ping_late || self.was_last_ping_late;
        self.late_in_a_row = if is_late { self.late_in_a_row + 1 } else { 0 };
        self.late_in_a_row >= MOST_LATE_IN_A_ROW
    }
}

/// Chrome interrupts a script for this command.
pub(super) fn ping(session: &Session) -> Reply<Ignored> {
    session.send(performance::GetMetricsParams::default())
}
