//! One more CDP session on a target, for what must be able to end by itself.

use std::sync::Arc;

use berth_cdp::protocol::target;
use berth_cdp::{Session, with};
use serde::Deserialize;

use super::setup::Setup;
use crate::error::Result;
use crate::targets::within_deadline;

/// Detaches when dropped.
pub struct SecondSession {
    root: Session,
    pub session: Session,
    is_kept: bool,
}

impl SecondSession {
    pub async fn open(setup: &Arc<Setup>, target_id: &str) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Attached {
            session_id: String,
        }
        let (setup, target_id) = (setup.clone(), target_id.to_owned());
        setup.second_sessions.lock().push(target_id.clone());
        let attached = setup
            .root
            .send_repeatable(with!(target::AttachToTargetParams::new(target_id.to_owned()), flatten = true));
        // In a task of its own: a caller that gave up halfway would leave a session that nothing ends.
        let opened = tokio::spawn(async move {
            let attached = within_deadline(attached).await;
            setup.second_sessions.lock().extract_if(.., |it| *it == target_id).next();
            let Attached { session_id } = attached?;
            Ok(Self { root: setup.root.clone(), session: setup.root.attached(&session_id), is_kept: false })
        });
        opened.await.unwrap_or_else(|_| Err(berth_cdp::Error::Closed.into()))
    }

    /// Gives the session to a caller that will end it.
    pub(crate) fn keep(mut self) -> Session {
        self.is_kept = true;
        self.session.clone()
    }
}

impl Drop for SecondSession {
    fn drop(&mut self) {
        if self.is_kept {
            return;
        }
        self.root.post_repeatable(with!(
            target::DetachFromTargetParams::default(),
            session_id = self.session.id().to_owned()
        ));
        self.session.forget();
    }
}
