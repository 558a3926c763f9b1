//! What keeps a session from being frozen, hibernated or expired. So does `Listener::awaits_person`.

use super::Session;

impl Session {
    /// Why it must stay as it is, in words that follow "it is".
    pub(crate) fn held(&self) -> Option<&'static str> {
        if self.queue.is_idle() { self.held_beyond_calls() } else { Some("in a call") }
    }

    /// For whoever has the queue's turn.
    pub(super) fn held_beyond_calls(&self) -> Option<&'static str> {
        let context = &self.awake()?.context;
        let profiled = || context.profiled_tab().map(|_| "being profiled");
        context.is_downloading().then_some("downloading").or_else(profiled)
    }
}
