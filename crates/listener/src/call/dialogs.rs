//! Lets `handle_dialog` past a call that holds the session's queue while a dialog is open.
//!
//! A call on the dialog's own page ends at once. One on another tab, a `fetch` or a wait for a
//! download does not, and may be waiting for the very thing that the dialog holds up.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use berth_browser::Context;
use berth_sessions::Session;
use parking_lot::Mutex;
use tokio::sync::{Mutex as Line, OwnedMutexGuard};

/// The call that opened the dialog has ended by then, so an answer sent together with it keeps its place.
const PATIENCE: Duration = Duration::from_millis(500);

/// The locks that keep each session's answers to dialogs in order, also out of turn.
#[derive(Default)]
pub(crate) struct Dialogs(Mutex<HashMap<String, Weak<Line<()>>>>);

/// The right to answer out of turn.
pub(crate) struct Bypass {
    pub(crate) context: Context,
    _line: OwnedMutexGuard<()>,
}

impl Dialogs {
    /// Resolves once a dialog has stayed open with no other answer under way. Race it with the queue.
    pub(crate) async fn held_up(&self, session: &Session, tool: &str) -> Bypass {
        let line = self.line(session.id.as_str()).lock_owned().await;
        let waiting = || {
            let awake = session.awake().filter(|_| session.queue.running().as_deref() != Some(tool))?;
            Some((awake.context.dialog()?, awake.context.clone()))
        };
        loop {
            let before = waiting().map(|(dialog, _)| dialog);
            tokio::time::sleep(PATIENCE).await;
            if let Some((_, context)) = waiting().filter(|(dialog, _)| Some(dialog) == before.as_ref()) {
                return Bypass { context, _line: line };
            }
        }
    }

    fn line(&self, session_id: &str) -> Arc<Line<()>> {
        let mut lines = self.0.lock();
        lines.retain(|_, line| line.strong_count() > 0);
        let line = lines.get(session_id).and_then(Weak::upgrade).unwrap_or_default();
        lines.insert(session_id.to_owned(), Arc::downgrade(&line));
        line
    }
}
