//! What a node does between requests: it lets go of resting sessions, stores logs, and clears up for all.

use std::sync::Arc;
use std::time::Duration;

use berth_reply::Failure;
use berth_sessions::RestReason;
use berth_store::cluster::{FileSet, Which};
use berth_store::{SessionId, Timestamp};
use futures_util::{StreamExt, stream};
use tokio::time::sleep;

use crate::Node;

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// A session without pages stays this long after a request, since more often follow.
const LINGER: Duration = Duration::from_secs(2);
/// A session that is being opened may wait this long for its saved login.
const OPENING: Duration = Duration::from_secs(60);
const STORE_LOGS_EVERY: Duration = Duration::from_secs(30);
pub(crate) const AT_ONCE: usize = 8;
const EXPIRED_AT_ONCE: usize = 500;

impl Node {
    /// Runs for ever.
    pub async fn do_chores(self: Arc<Self>) {
        let letting_go = async {
            loop {
                sleep(LOOK_EVERY).await;
                self.let_go_of_resting().await;
            }
        };
        let storing = async {
            loop {
                sleep(STORE_LOGS_EVERY).await;
                self.store_files().await;
            }
        };
        let clearing = async {
            loop {
                sleep(self.parts.settings.current().reaper.interval).await;
                if let Err(failure) = self.clear_up().await {
                    tracing::warn!("the cluster was not cleared up: {}", failure.message());
                }
            }
        };
        tokio::join!(letting_go, storing, clearing);
    }

    /// Stores the logs of every session here, and the downloads that ended between calls.
    pub async fn store_files(&self) {
        let store = |(id, _)| async move {
            if let Err(error) = self.cluster.push_files_and_logs(&FileSet::Session(id)).await {
                tracing::debug!("a session's files are not stored yet: {error}");
            }
        };
        stream::iter(self.parts.sessions.held_here()).for_each_concurrent(AT_ONCE, store).await;
    }

    /// Gives a session up as [`berth_sessions::Sessions::let_go`] does, in a task that cannot be cut short.
    pub(crate) async fn let_go(&self, id: &SessionId, rest: Option<RestReason>) -> Result<bool, Failure> {
        let (sessions, id) = (self.parts.sessions.clone(), id.clone());
        tokio::spawn(async move { sessions.let_go(&id, rest).await }).await.map_err(Failure::unavailable)?
    }

    /// Whether a session that has had no request for so long may still be in the making.
    pub(crate) fn is_opening(&self, id: &SessionId, unused: Duration) -> bool {
        unused < OPENING && self.parts.sessions.get(id.as_str()).is_some_and(|it| !it.is_announced())
    }

    async fn let_go_of_resting(&self) {
        let mut resting = self.parts.sessions.held_here();
        resting.retain(|(id, unused)| {
            let is_awake = self.parts.sessions.get(id.as_str()).is_some_and(|it| it.awake().is_some());
            let is_needed = self.is_opening(id, *unused) || self.parts.approvals.would_be_lost(id);
            *unused > LINGER && !is_awake && !is_needed && self.cluster.check_lease().is_ok()
        });
        let let_go = |(id, _)| async move {
            if let Err(failure) = self.let_go(&id, None).await {
                tracing::debug!("a session stays here for now: {}", failure.message());
            }
        };
        stream::iter(resting).for_each_concurrent(AT_ONCE, let_go).await;
    }

    /// The oldest node does for the sessions that nobody holds what each reaper does for its own node's.
    async fn clear_up(&self) -> Result<(), Failure> {
        let (nodes, settings) = (self.cluster.live_nodes().await?, self.parts.settings.current());
        self.peers.keep_only(|address| nodes.iter().any(|it| it.peer.address == address));
        if nodes.iter().find(|it| !it.load.is_draining).is_none_or(|it| it.peer.id != self.cluster.id()) {
            return Ok(());
        }
        let before =
            Timestamp(Timestamp::now().0.saturating_sub(settings.reaper.max_idle.as_millis() as u64));
        for row in self.cluster.sessions::<()>(Which::Due(before), EXPIRED_AT_ONCE).await? {
            let (id, sessions) = (&row.record.id, &self.parts.sessions);
            // Taking it up is enough to close one that must be.
            if (row.must_close || !self.parts.takeovers.has_live_link(id))
                && let Some(_hold) = sessions.take_up(id).await?
            {
                sessions.expire(id.as_str(), row.record.last_used_at).await?;
            }
        }
        self.parts.approvals.prune().await?;
        Ok(self
            .cluster
            .clean_up(settings.reaper.prune_after, u64::from(settings.limits.audit_mb) * 1_000_000)
            .await?)
    }
}
