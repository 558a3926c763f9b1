//! Waits for the replies to what an action sent on WebSockets.

use berth_browser::{Call, Result, State};
use berth_facts::Step;

use super::{BUDGET, Watch};
use crate::script;

/// A reply may set off another message. One that goes on for longer is a conversation of the page's own.
const MAX_EXCHANGES: u8 = 4;

/// How far one action's wait has come.
pub(crate) struct Replies {
    /// The tab's count of replies when the page last had time to draw them.
    drawn: u64,
    exchanges_left: u8,
}

impl Replies {
    pub(crate) fn since(drawn: u64) -> Self {
        Self { drawn, exchanges_left: MAX_EXCHANGES }
    }

    /// Whether a reply is still to come, or has come and may not be drawn yet.
    pub(crate) fn are_due(&self, state: &State) -> bool {
        let sockets = &state.requests.sockets;
        self.exchanges_left > 0 && (sockets.patience().is_some() || sockets.replies() != self.drawn)
    }

    /// Waits for the replies, and says so if a message stays unanswered.
    pub(crate) async fn wait(&mut self, watch: &Watch<'_>, budget: &Call) -> Result<Option<Step>> {
        let tab = &watch.actor.tab;
        let progress = |state: &State| (state.requests.sockets.patience(), state.requests.sockets.replies());
        let mut unanswered = false;
        self.exchanges_left -= 1;
        loop {
            let (Some(patience), replies) = progress(&tab.state()) else { break };
            let moved = |state: &State| {
                let (owed, now) = progress(state);
                (owed.is_none() || now != replies || watch.before.is_past(state)).then_some(())
            };
            let in_time = tab.until(&budget.limited(patience.min(BUDGET)), moved).await.is_some();
            if watch.before.is_past(&tab.state()) {
                return Ok(None);
            }
            if !in_time || budget.is_over() {
                unanswered = tab.give_up_on_replies();
                self.exchanges_left = 0;
                break;
            }
        }
        let replies = tab.state().requests.sockets.replies();
        if std::mem::replace(&mut self.drawn, replies) != replies {
            watch.ask(script::still_frames(2)).await?;
        }
        Ok(unanswered.then_some(Step::SocketUnanswered(())))
    }
}
