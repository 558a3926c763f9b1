//! Keeps what each node holds in memory up to date with the others' changes.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep};

use super::{Cluster, LEASE};
use crate::Error;
use crate::error::ClusterError;

const LOOK_EVERY: Duration = Duration::from_millis(50);

type Reload = Arc<dyn Fn() -> BoxFuture<'static, Result<(), Error>> + Send + Sync>;

#[derive(Default)]
pub(super) struct State {
    followers: Mutex<Vec<Follower>>,
    /// This lock is held while anything is read again, so that an older reading never replaces a newer one.
    reading: tokio::sync::Mutex<()>,
    /// The sum of the revisions that have been read.
    seen: AtomicI64,
    is_behind: Notify,
}

#[derive(Clone)]
struct Follower {
    topic: &'static str,
    reload: Reload,
    revision: i64,
}

impl State {
    pub(super) fn seen(&self) -> i64 {
        self.seen.load(Ordering::Acquire)
    }

    pub(super) fn hear_of(&self, revisions: i64) {
        if revisions != self.seen() {
            self.is_behind.notify_one();
        }
    }
}

impl Cluster {
    /// Has `reload` run after each change to the topic, by this node or another. It must take no [`super::Lock`].
    pub fn follow(
        &self,
        topic: &'static str,
        reload: impl Fn() -> BoxFuture<'static, Result<(), Error>> + Send + Sync + 'static,
    ) {
        self.0.topics.followers.lock().push(Follower { topic, reload: Arc::new(reload), revision: 0 });
    }

    /// Returns once this node's memory has every change so far.
    pub async fn catch_up(&self) -> Result<(), Error> {
        let (state, mut result) = (&self.0.topics, Ok(()));
        let _reading = state.reading.lock().await;
        let rows = self.0.database.query("SELECT name, revision FROM berth.topics", &[]).await?;
        let revisions: HashMap<String, i64> = rows.iter().map(|row| (row.get(0), row.get(1))).collect();
        let followers = state.followers.lock().clone();
        for (index, Follower { topic, reload, revision }) in followers.into_iter().enumerate() {
            let Some(newest) = revisions.get(topic).copied().filter(|it| *it != revision) else { continue };
            match reload().await {
                Ok(()) => {
                    state.followers.lock().get_mut(index).into_iter().for_each(|it| it.revision = newest)
                }
                failed => result = failed,
            }
        }
        let sum = revisions.values().sum();
        if result.is_ok() && state.seen.swap(sum, Ordering::AcqRel) != sum {
            self.report_load();
        }
        result
    }

    /// Returns once every node that has a lease has every change so far in its memory.
    pub async fn spread(&self) -> Result<(), Error> {
        self.catch_up().await?;
        let (seen, deadline) = (self.0.topics.seen(), Instant::now() + LEASE + LEASE / 2);
        let behind =
            "SELECT address FROM berth.live_nodes WHERE seen < $1 AND id <> $2 AND address IS NOT NULL";
        while let Some(row) = self.0.database.first(behind, &[&seen, &self.0.id]).await? {
            if Instant::now() > deadline {
                return Err(ClusterError::Unconfirmed(row.get(0)).into());
            }
            sleep(LOOK_EVERY).await;
        }
        Ok(())
    }

    /// Has every node's followers of the topic run, though no record has changed.
    pub async fn announce(&self, topic: &str) -> Result<(), Error> {
        self.0.database.query("SELECT berth.announce($1)", &[&topic]).await.map(drop)
    }

    pub(super) async fn follow_topics(&self) {
        loop {
            self.0.topics.is_behind.notified().await;
            if let Err(error) = self.catch_up().await {
                tracing::debug!("another node's change is not read yet: {error}");
            }
        }
    }
}
