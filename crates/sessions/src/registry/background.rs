//! The tasks that look after sessions between their calls.

use std::sync::Arc;
use std::time::Duration;

use berth_reply::Failure;
use berth_store::Record;
use futures_util::future::join_all;
use tokio::task::JoinHandle;

use super::Sessions;
use crate::attached::{ContextRecord, dispose};
use crate::spare;

const LOOK_AT_SETTINGS_EVERY: Duration = Duration::from_secs(1);

impl Sessions {
    /// Starts the background tasks, which run until they are aborted.
    pub fn start_background_tasks(self: &Arc<Self>) -> [JoinHandle<()>; 3] {
        self.follow_other_nodes();
        [
            tokio::spawn(self.clone().take_back()),
            tokio::spawn(self.clone().follow_settings()),
            tokio::spawn(spare::keep_ready(self.resources.clone())),
        ]
    }

    /// Has this node's sessions follow what is decided on other nodes of a cluster.
    fn follow_other_nodes(self: &Arc<Self>) {
        let (Some(cluster), closing, renewing) = (self.cluster(), self.clone(), self.clone()) else { return };
        cluster.follow_closings(move |ids| {
            ids.iter()
                .filter_map(|id| closing.get(id.as_str()))
                .for_each(|session| drop(closing.close(session)));
        });
        cluster.follow(berth_access::SiteGrant::KIND, move || {
            let sessions = renewing.clone();
            Box::pin(async move {
                sessions.renew_rules().await;
                Ok(())
            })
        });
    }

    /// Puts the present rules in force for every session's pages and connections.
    pub async fn renew_rules(&self) {
        join_all(self.all().iter().map(|session| session.renew_rules())).await;
    }

    /// Runs for ever, so that an edit also reaches the pages of sessions that get no call.
    async fn follow_settings(self: Arc<Self>) {
        let (mut known, mut wakes) = (self.resources.settings.current(), self.resources.wakes.subscribe());
        while wakes.changed().await.is_ok() {
            while self.resources.chrome.running().is_some() || self.resources.own_browser.attached().is_some()
            {
                let now = self.resources.settings.current();
                if !Arc::ptr_eq(&std::mem::replace(&mut known, now), &known) {
                    self.renew_rules().await;
                }
                tokio::time::sleep(LOOK_AT_SETTINGS_EVERY).await;
            }
        }
    }

    /// Runs for ever: at the start and whenever Chrome is attached to anew, it wakes the sessions whose
    /// pages are still running, and disposes of contexts whose sessions are gone.
    async fn take_back(self: Arc<Self>) {
        loop {
            if self.resources.settings.current().chrome.browser_url.is_some()
                && let Err(failure) = self.sweep().await
            {
                tracing::warn!("no context was taken back: {}", failure.message());
            }
            self.resources.chrome.connected().await;
        }
    }

    async fn sweep(&self) -> Result<(), Failure> {
        let records = self.resources.store.load::<ContextRecord>().await?.records;
        if records.is_empty() {
            return Ok(());
        }
        let lease = self.resources.chrome.lease().await?;
        let present = lease.running.browser.context_ids().await?;
        let settle = async |record: &ContextRecord| {
            let session = record.session.as_ref().and_then(|id| self.get(id.as_str()));
            let Some(session) = session.filter(|_| present.contains(&record.id)) else {
                return dispose(&self.resources.store, &lease, &record.id).await;
            };
            // A session that is in a call has been taken back by that call.
            if !session.is_new()
                && session.awake().is_none()
                && let Some(turn) = session.queue.try_turn("waking")
                && let Some(Err(failure)) =
                    session.ended.run_until_cancelled(session.wake(&turn, session.openings())).await
            {
                tracing::warn!("a context was not taken back: {}", failure.message());
            }
        };
        join_all(records.iter().map(settle)).await;
        Ok(())
    }
}
