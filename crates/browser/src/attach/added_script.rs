//! A script that runs in a target's new documents until it is removed.

use berth_cdp::protocol::page;
use berth_cdp::{Reply, Session};
use parking_lot::Mutex;

use crate::targets::within_deadline;

/// Holds Chrome's answer to the adding, which has the shape of the command that removes it.
#[derive(Default)]
pub(crate) struct AddedScript(Mutex<Option<Reply<page::RemoveScriptToEvaluateOnNewDocumentParams>>>);

impl AddedScript {
    /// Does nothing if the target has the script already.
    pub(crate) fn add(&self, session: &Session, script: page::AddScriptToEvaluateOnNewDocumentParams) {
        self.0.lock().get_or_insert_with(|| session.send_repeatable(script));
    }

    /// Adds a script, and only then removes the earlier one, so that no document goes without.
    pub(crate) fn replace(&self, session: &Session, script: page::AddScriptToEvaluateOnNewDocumentParams) {
        let (earlier, session) =
            (Self(Mutex::new(self.0.lock().replace(session.send_repeatable(script)))), session.clone());
        tokio::spawn(async move { earlier.remove(&session).await });
    }

    /// Returns whether Chrome has confirmed that it is gone. Documents that are open keep its effect.
    pub(crate) async fn remove(&self, session: &Session) -> bool {
        let Some(added) = self.0.lock().take() else { return true };
        let removing = async { session.send_repeatable::<berth_cdp::Ignored>(added.await?).await };
        within_deadline(removing).await.is_ok() || session.is_closed()
    }
}
