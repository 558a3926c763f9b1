//! What keeps calls within their rates, and actions from running twice, whichever node takes them.

use std::time::Duration;

use berth_types::Principal;

use super::{Cluster, Peer};
use crate::Error;
use crate::requests::Mark;

/// The mark of an earlier run of a request, whose answer has not reached its client.
pub struct EarlierMark {
    pub name: String,
    /// The node that ran it, if that still has its lease.
    pub node: Option<Peer>,
}

impl Cluster {
    /// Marks an action durably, unless its request has a mark already.
    pub async fn add_mark(&self, mark: &Mark) -> Result<Option<EarlierMark>, Error> {
        self.check_lease()?;
        let statement = "WITH made AS (INSERT INTO berth.marks SELECT $1, $2, $3 FROM berth.check_writer($3, NULL, NULL) \
                         ON CONFLICT (request) DO UPDATE SET request = $1 RETURNING mark, node) \
                         SELECT made.*, address FROM made LEFT JOIN berth.live_nodes ON id = node WHERE mark <> $2";
        let earlier =
            self.0.database.first(statement, &[&mark.request.name(), &mark.name(), &self.0.id]).await?;
        Ok(earlier.map(|row| EarlierMark { name: row.get("mark"), node: Peer::of(&row) }))
    }

    /// Removes a mark, and gives the live node that made it.
    pub async fn remove_mark(&self, mark: &Mark) -> Result<Option<Peer>, Error> {
        let statement = "WITH gone AS (DELETE FROM berth.marks USING set_config('synchronous_commit', 'off', true) \
                         WHERE request = $1 AND mark = $2 RETURNING node) \
                         SELECT node, address FROM gone LEFT JOIN berth.live_nodes ON id = node";
        Ok(self
            .0
            .database
            .first(statement, &[&mark.request.name(), &mark.name()])
            .await?
            .as_ref()
            .and_then(Peer::of))
    }

    /// Counts a call towards `most` in a `period`, or says how long it must wait.
    pub async fn count_call(
        &self,
        whose: &Principal,
        most: u32,
        period: Duration,
    ) -> Result<Result<(), Duration>, Error> {
        let parameters: super::postgres::Parameters =
            &[&whose.to_string(), &i64::from(most), &period.as_secs_f64()];
        let row = self.0.database.first("SELECT wait FROM berth.count_call($1, $2, $3)", parameters).await?;
        let wait = row.and_then(|row| row.get::<_, Option<f64>>(0));
        Ok(wait.map_or(Ok(()), |seconds| Err(Duration::try_from_secs_f64(seconds).unwrap_or_default())))
    }

    pub async fn calls_made(&self, whose: &Principal, period: Duration) -> Result<u32, Error> {
        let statement = "SELECT count(*) FROM berth.calls WHERE principal = $1 AND made_at > now() - make_interval(secs => $2)";
        let row = self.0.database.first(statement, &[&whose.to_string(), &period.as_secs_f64()]).await?;
        Ok(row.map_or(0, |row| row.get::<_, i64>(0) as u32))
    }
}
