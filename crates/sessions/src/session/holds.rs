//! What keeps a session from being frozen, hibernated or expired. So does a person who is yet to look at it.

use super::Session;

impl Session {
    /// Says why the session must stay as it is, in words that follow "it is".
    pub fn held(&self) -> Option<&'static str> {
        if self.queue.is_idle() { self.held_beyond_calls() } else { Some("in a call") }
    }

    /// Says what holds the session apart from calls, for whoever has the queue's turn.
    pub(crate) fn held_beyond_calls(&self) -> Option<&'static str> {
        let context = &self.awake()?.context;
        let profiled = || berth_see::profiled_tab(context).map(|_| "being profiled");
        context.is_downloading().then_some("downloading").or_else(profiled)
    }
}
