//! Lets the crate that keeps sites' data follow a tab, though this crate knows nothing of it.

use berth_cdp::{AnyCommand, Event, Session};
use futures_util::future::BoxFuture;
use serde_json::Value;

use super::Tab;
use super::state::Placeholder;
use crate::unsafe_requests::Stopped;

/// Hears what happens in every tab. It runs as Chrome's messages are read, so it must not block.
#[expect(unused_variables, reason = "an observer need not take part in everything")]
pub trait Observer: Send + Sync {
    /// Takes in an event of the tab or of one of its frames, before the tab's own state does.
    fn hear(&self, tab: &Tab, session: &Session, event: &Event<'_>) {}

    /// Learns of the page that a tab had before anyone listened to it, from `Page.getFrameTree`.
    fn caught_up(&self, tab: &Tab, frame_tree: &Value) {}

    /// Prepares a frame or a worker with a session of its own, which has not run anything yet.
    fn child_attached(&self, tab: &Tab, session: &Session) {}

    fn popup_opened(&self, popup: &Tab, opener: &Tab) {}

    /// Learns that a blank tab now stands for a saved one.
    fn stands_for(&self, tab: &Tab, saved: &Placeholder) {}

    fn closed(&self, tab: &Tab) {}

    /// Gives the command that answers or fails a request that the rules allow, if it is not to be sent.
    fn intercept(&self, tab: &Tab, request: &Stopped) -> Option<AnyCommand> {
        None
    }

    /// Learns that a request is about to be sent, and gives what it must wait for, if anything.
    fn before_sending(&self, tab: &Tab, request: &Stopped) -> Option<BoxFuture<'static, ()>> {
        None
    }
}
