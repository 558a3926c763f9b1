//! Lists and counts that span a cluster. On a single machine they come from the registry.
//!
//! A session that this node does not hold is given as it is stored. That is good for reading, and for nothing else.

use std::collections::HashSet;
use std::sync::Arc;

use berth_facts::Rest;
use berth_reply::Failure;
use berth_store::cluster::{Cluster, Wanted, Which};
use berth_store::{Owner, SessionId};
use berth_types::Principal;
use futures_util::{StreamExt, stream};

use super::Sessions;
use crate::checkpoints::TabOverview;
use crate::session::{Overview, Session};
use crate::stories::{Ended, MOST_KEPT};

/// The most sessions in an operator's list, and in an agent's. No more fit in a result.
const MOST_LISTED: usize = 2000;
const MOST_OF_A_PRINCIPAL: usize = 200;
const READ_AT_ONCE: usize = 16;

impl Sessions {
    /// Returns everyone's sessions, oldest first. In a cluster they are the 2,000 that were used last.
    pub async fn everywhere(&self) -> Result<Vec<Arc<Session>>, Failure> {
        let Some(cluster) = self.cluster() else { return Ok(self.all()) };
        Box::pin(self.stored(cluster, Which::Open, MOST_LISTED)).await
    }

    /// Returns a principal's sessions, oldest first. In a cluster they are the newest 200.
    pub async fn everywhere_of(&self, principal: &Principal) -> Result<Vec<Arc<Session>>, Failure> {
        let Some(cluster) = self.cluster() else { return Ok(self.of(principal)) };
        Box::pin(self.stored(cluster, Which::Of(principal), MOST_OF_A_PRINCIPAL)).await
    }

    /// Returns the sessions to which a person may have allowed a site or scripts.
    pub async fn with_permissions(&self) -> Result<Vec<Arc<Session>>, Failure> {
        let Some(cluster) = self.cluster() else { return Ok(self.all()) };
        Box::pin(self.stored(cluster, Which::WithPermissions, MOST_LISTED)).await
    }

    /// Counts the open sessions of one principal, or of all.
    pub async fn count_everywhere(&self, principal: Option<&Principal>) -> Result<u64, Failure> {
        Ok(match self.cluster() {
            Some(cluster) => Box::pin(cluster.count_sessions(principal)).await?,
            None => principal.map_or(self.count().into(), |it| self.of(it).len() as u64),
        })
    }

    /// Lists the principals that have a session.
    pub async fn principals(&self) -> Result<Vec<String>, Failure> {
        let Some(cluster) = self.cluster() else {
            return Ok(self.all().iter().map(|it| it.principal().into()).collect());
        };
        Ok(cluster.principals().await?)
    }

    /// Says whose a session is, if it is open.
    pub async fn principal_of(&self, id: &SessionId) -> Result<Option<Principal>, Failure> {
        let (None, Some(cluster)) = (self.get(id.as_str()), self.cluster()) else {
            return Ok(self.get(id.as_str()).map(|it| it.principal()));
        };
        Ok(cluster.locate(Wanted::Id(id.as_str())).await?.filter(|it| it.is_open).map(|it| it.principal))
    }

    /// Picks the sessions that are open, or have ended and still have artifacts.
    pub async fn with_data(&self, ids: Vec<SessionId>) -> Result<HashSet<SessionId>, Failure> {
        let Some(cluster) = self.cluster() else {
            return Ok(ids
                .into_iter()
                .filter(|id| self.get(id.as_str()).is_some() || self.ended.has(id.as_str()))
                .collect());
        };
        Ok(cluster
            .with_data(&ids.iter().map(SessionId::to_string).collect::<Vec<_>>())
            .await?
            .into_iter()
            .collect())
    }

    /// Lists the ended sessions that have a story, the one that ended last first.
    pub async fn with_stories(&self) -> Result<Vec<Ended>, Failure> {
        let Some(cluster) = self.cluster() else { return Ok(self.stories.all()) };
        let rows = cluster.sessions::<Overview>(Which::Ended, MOST_KEPT).await?.into_iter();
        let ended = rows.filter_map(|row| {
            let title =
                row.overview.and_then(|it| it.story).or_else(|| self.stories.title_of(&row.record.id))?;
            Some(Ended::new(row.record, title, row.ended_at?))
        });
        Ok(ended.collect())
    }

    async fn stored(
        &self,
        cluster: &Cluster,
        which: Which<'_>,
        limit: usize,
    ) -> Result<Vec<Arc<Session>>, Failure> {
        let (mut unread, mut making) = (MOST_OF_A_PRINCIPAL, Vec::new());
        for row in cluster.sessions::<Overview>(which, limit).await?.into_iter().filter(|it| !it.must_close) {
            let (held, tabs) = (self.get(row.record.id.as_str()), row.overview.and_then(|it| it.tabs));
            // Its last holder has stopped without leaving a summary.
            let reads = tabs.is_none()
                && row.holder.is_none()
                && unread.checked_sub(1).map(|it| unread = it).is_some();
            making.push(async move {
                let tabs = match (held, tabs) {
                    (Some(held), _) => return held,
                    (_, Some(tabs)) => tabs,
                    _ if reads => {
                        TabOverview::read(&self.resources.store, &Owner::Session(row.record.id.clone())).await
                    }
                    _ => TabOverview::of(&Default::default()),
                };
                Arc::new(Session::restored(
                    row.record,
                    (Rest::Hibernated, tabs),
                    &self.files,
                    self.resources.clone(),
                ))
            });
        }
        let mut all: Vec<_> = stream::iter(making).buffer_unordered(READ_AT_ONCE).collect().await;
        all.sort_by_cached_key(|session| (session.record().created_at, session.id.clone()));
        Ok(all)
    }
}
