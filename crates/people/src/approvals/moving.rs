//! Requests in a cluster. A pending one lives with its page, on its session's node. Only its record goes elsewhere.

use std::time::Duration;

use berth_reply::Failure;
use berth_store::{SessionId, Timestamp};

use super::{Approvals, Request, State, Stored};

/// How long after its expiry a cluster can say what became of a request.
const KEPT_FOR: Duration = Duration::from_secs(24 * 3600);

impl Approvals {
    /// Finds the session of a request, whichever node made it.
    pub async fn session_of(&self, id: &str) -> Result<Option<SessionId>, Failure> {
        Ok(self.stored(id).await?.map(|it| it.session))
    }

    /// Brings in a request that an earlier holder of its session made. One that was pending there has ended.
    pub async fn recall(&self, id: &str) -> Result<(), Failure> {
        let is_known = || self.requests.borrow().iter().any(|it| it.stored.id == id.trim());
        if !is_known()
            && let Some(stored) = self.stored(id).await?
            && !is_known()
        {
            let state = if stored.state == State::Pending { State::Expired } else { stored.state };
            self.add(Request::settled(Stored { state, ..stored }));
        }
        Ok(())
    }

    /// Whether moving the session would lose a request, or a result that the agent is yet to fetch.
    pub fn would_be_lost(&self, session: &SessionId) -> bool {
        let is_live = |it: &Request| {
            it.held.is_some() || it.is_running || (it.is_awaited && Timestamp::now() < it.stored.expires_at)
        };
        self.requests.borrow().iter().any(|it| it.stored.session == *session && is_live(it))
    }

    /// Removes old records, which the node that made them may not live to do.
    pub async fn prune(&self) -> Result<(), Failure> {
        let stored = self.store.load::<Stored>().await?.records;
        let old = stored.into_iter().filter(|it| Timestamp::now().since(it.expires_at) > KEPT_FOR);
        Ok(self.store.remove::<Stored>(old.map(|it| it.id).collect()).await?)
    }

    async fn stored(&self, id: &str) -> Result<Option<Stored>, Failure> {
        let Some(cluster) = self.store.cluster() else { return Ok(None) };
        Ok(cluster.get(id.trim()).await?)
    }
}
