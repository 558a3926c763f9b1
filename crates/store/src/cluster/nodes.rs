//! What the database knows of the nodes, and the housekeeping that one of them does for all.

use std::time::Duration;

use tokio_postgres::Row;

use super::{Cluster, Load};
use crate::{Error, Timestamp};

/// A node that has a lease.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Peer {
    pub id: String,
    pub address: String,
}

pub struct Node {
    pub peer: Peer,
    pub version: String,
    /// What is left of its lease.
    pub lease: Duration,
    pub load: Load,
}

impl Peer {
    /// Reads the columns `node` and `address`, of which the last is null unless the node has a lease.
    pub(super) fn of(row: &Row) -> Option<Self> {
        Some(Self { address: row.get::<_, Option<_>>("address")?, id: row.get("node") })
    }
}

impl Cluster {
    /// Lists the nodes, the oldest first. One that has lost its lease is listed for some minutes more.
    pub async fn nodes(&self) -> Result<Vec<Node>, Error> {
        let statement = "SELECT id AS node, *, greatest(0, extract(epoch FROM lease_until - clock_timestamp()))::float8 AS lease \
                         FROM berth.nodes WHERE address IS NOT NULL ORDER BY joined_at, id";
        let node = |row: &Row| {
            let [awake, room] = ["awake", "room"].map(|name| row.get::<_, i32>(name) as u32);
            Some(Node {
                peer: Peer::of(row)?,
                version: row.get("version"),
                lease: Duration::try_from_secs_f64(row.get("lease")).ok()?,
                load: Load { awake, room, is_draining: row.get("is_draining"), rules: row.get("rules") },
            })
        };
        Ok(self.0.database.query(statement, &[]).await?.iter().filter_map(node).collect())
    }

    pub async fn live_nodes(&self) -> Result<Vec<Node>, Error> {
        Ok(self.nodes().await?.into_iter().filter(|node| !node.lease.is_zero()).collect())
    }

    /// Removes what is no longer needed. The files of sessions that no node holds go when all are older than `files_age`.
    pub async fn clean_up(&self, files_age: Duration, journal_bytes: u64) -> Result<(), Error> {
        self.check_lease()?;
        for statement in [
            "DELETE FROM berth.nodes WHERE lease_until < now() - interval '10 minutes'",
            "DELETE FROM berth.facts WHERE name LIKE 'backup %' AND substr(name, 8) NOT IN (SELECT id FROM berth.nodes)",
            "DELETE FROM berth.marks WHERE made_at < now() - interval '1 day'",
            "DELETE FROM berth.calls WHERE made_at < now() - interval '2 days'",
        ] {
            self.0.database.query(statement, &[]).await?;
        }
        let before = Timestamp::now().0.saturating_sub(files_age.as_millis() as u64) as i64;
        for statement in [
            "DELETE FROM berth.sessions WHERE id IN (SELECT id FROM berth.sessions WHERE ended_at < $1 AND node IS NULL \
             LIMIT 1000 FOR UPDATE SKIP LOCKED)",
            "DELETE FROM berth.records WHERE kind = 'files' AND session IN (SELECT id FROM berth.sessions \
             JOIN berth.records ON session = id AND kind = 'files' WHERE ended_at IS NULL AND last_used_at < $1 AND node IS NULL \
             LIMIT 1000 FOR UPDATE OF sessions SKIP LOCKED)",
        ] {
            self.0.database.query(statement, &[&before]).await?;
        }
        self.trim_journal(journal_bytes).await?;
        self.sweep_blobs().await
    }
}
