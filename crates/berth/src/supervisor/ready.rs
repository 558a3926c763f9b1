//! Waits until the daemons answer, or says why they will not.

use std::time::Duration;

use anyhow::{Context, anyhow};
use berth_config::{Paths, own_port};

use super::roster::{self, Entry};
use super::{Daemon, poll};
use crate::operator::Operator;

pub(super) const DEADLINE: Duration = Duration::from_secs(40);

/// `before` is the roster when the wait began: exits in it are old news.
pub(super) async fn wait(paths: &Paths, before: &[Entry]) -> anyhow::Result<()> {
    poll(DEADLINE, async || look(paths, before).await).await.with_context(|| timed_out(paths))?
}

/// `None` means not yet.
pub(super) async fn look(paths: &Paths, before: &[Entry]) -> Option<anyhow::Result<()>> {
    let now = roster::read(paths);
    for entry in now.iter().filter(|entry| entry.daemon.is_essential()) {
        let old_exits = before.iter().find(|old| old.daemon == entry.daemon).map_or(0, |old| old.exits);
        // One exit may be a kill that was not yet noticed, or a lock that was not yet free.
        if entry.exits > old_exits.saturating_add(1) {
            let reason = entry.last_exit.as_deref().unwrap_or_default();
            return Some(Err(anyhow!("{} could not start. {reason}", entry.daemon)));
        }
    }
    let entry = |daemon| now.iter().find(|entry| entry.daemon == daemon);
    let takeover = entry(Daemon::Takeover)?;
    let takeover_has_tried = takeover.process.is_none_or(|process| own_port(paths, process.pid).is_some());
    let listener = entry(Daemon::Listener)?.process?;
    let status = Operator::connect(paths).await.ok()?.status().await.ok()?;
    // The answer may have been long in coming, from a listener that was woken only to be ended.
    let stays = |it: &Entry| it.process == Some(listener) && !it.is_ending;
    (takeover_has_tried
        && roster::read(paths).iter().any(stays)
        && status.pid == listener.pid
        && status.egress_connected)
        .then_some(Ok(()))
}

pub(super) fn timed_out(paths: &Paths) -> String {
    format!(
        "The daemons did not answer within {} s. Look in {} for the cause, then run `berth restart`.",
        DEADLINE.as_secs(),
        paths.log_file().display()
    )
}
