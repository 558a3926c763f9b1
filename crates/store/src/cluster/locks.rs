//! Locks for what several nodes read, change and write back. A lock ends with its node's lease.

use std::sync::Arc;
use std::time::Duration;

use berth_turns::{Turn, Turns};
use tokio::sync::{OwnedRwLockReadGuard, RwLock};
use tokio::time::{Instant, sleep};

use super::Cluster;
use crate::Error;
use crate::error::ClusterError;

const TRY_EVERY: Duration = Duration::from_millis(20);
const RELEASE_AGAIN_AFTER: Duration = Duration::from_millis(500);
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct State {
    /// Each lock is a reader of this. A node revives as its writer, so nobody goes on under a lock that was lost.
    pub(super) all: Arc<RwLock<()>>,
    turns: Turns,
}

/// The lock is released when this is dropped.
pub struct Lock(Option<Held>);

struct Held {
    cluster: Cluster,
    name: String,
    _turn: Turn,
    _no_revival: OwnedRwLockReadGuard<()>,
}

impl Cluster {
    /// Takes the lock of this name. By then this node's memory has all that earlier holders changed.
    pub async fn lock(&self, name: &str) -> Result<Lock, Error> {
        let _turn = self.0.locks.turns.wait(name).await;
        self.check_lease()?;
        let _no_revival = self.0.locks.all.clone().read_owned().await;
        let lock = Lock(Some(Held { cluster: self.clone(), name: name.into(), _turn, _no_revival }));
        let statement = "INSERT INTO berth.locks VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET node = $2 \
                         WHERE locks.node = $2 OR (SELECT lease_until <= clock_timestamp() FROM berth.nodes WHERE id = locks.node) \
                         RETURNING true";
        let deadline = Instant::now() + PATIENCE;
        while self.0.database.first(statement, &[&name, &self.0.id]).await?.is_none() {
            self.check_lease()?;
            if Instant::now() > deadline {
                return Err(ClusterError::Busy.into());
            }
            sleep(TRY_EVERY).await;
        }
        self.catch_up().await.map(|()| lock)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let (Some(held), Ok(runtime)) = (self.0.take(), tokio::runtime::Handle::try_current()) else {
            return;
        };
        runtime.spawn(async move {
            let Held { cluster, name, .. } = &held;
            let statement = "DELETE FROM berth.locks WHERE name = $1 AND node = $2";
            while cluster.check_lease().is_ok()
                && cluster.0.database.query(statement, &[name, &cluster.0.id]).await.is_err()
            {
                sleep(RELEASE_AGAIN_AFTER).await;
            }
            drop(held);
        });
    }
}
