//! Lets `handle_dialog` past a call that holds the session's queue while a dialog is open.
//!
//! A call on the dialog's own page ends at once. One on another tab, a `fetch` or a wait for a
//! download does not, and may be waiting for the very thing that the dialog holds up.

use std::time::Duration;

use berth_browser::Context;
use berth_sessions::Session;
use berth_turns::{Turn, Turns};

/// The call that opened the dialog has ended by then, so an answer sent together with it keeps its place.
const PATIENCE: Duration = Duration::from_millis(500);

/// The locks that keep each session's answers to dialogs in order, also out of turn.
#[derive(Default)]
pub(crate) struct Dialogs(Turns);

/// The right to answer out of turn.
pub(crate) struct Bypass {
    pub(crate) context: Context,
    _turn: Turn,
}

impl Dialogs {
    /// Resolves once a dialog has stayed open with no other answer under way. Race it with the queue.
    pub(crate) async fn held_up(&self, session: &Session, tool: &str) -> Bypass {
        let turn = self.0.wait(session.id.as_str()).await;
        let waiting = || {
            let awake = session.awake().filter(|_| session.queue.running().as_deref() != Some(tool))?;
            Some((awake.context.dialog()?, awake.context.clone()))
        };
        loop {
            let before = waiting().map(|(dialog, _)| dialog);
            tokio::time::sleep(PATIENCE).await;
            if let Some((_, context)) = waiting().filter(|(dialog, _)| Some(dialog) == before.as_ref()) {
                return Bypass { context, _turn: turn };
            }
        }
    }
}
