//! The copy of every node's journal, which outlasts their disks.

use super::Cluster;
use crate::Error;
use crate::audit::Entry;

/// About what an entry takes in the table and its indexes.
const ENTRY_BYTES: u64 = 500;
const PAGE: i64 = 2000;

impl Cluster {
    /// Adds entries durably. One that is there already is left out, so a failed try can be repeated.
    pub async fn add_to_journal(&self, entries: &[Entry]) -> Result<(), Error> {
        let hashes: Vec<_> = entries.iter().map(|entry| &entry.hash).collect();
        let lines: Vec<_> = entries.iter().filter_map(|entry| serde_json::to_string(entry).ok()).collect();
        let statement = "INSERT INTO berth.journal (hash, line) SELECT * FROM unnest($1::text[], $2::text[]) ON CONFLICT DO NOTHING";
        self.0.database.query(statement, &[&hashes, &lines]).await.map(drop)
    }

    /// Finds the newest `limit` entries that are `wanted`, oldest first. They are numbered across the cluster.
    pub async fn journal(&self, limit: usize, wanted: impl Fn(&Entry) -> bool) -> Result<Vec<Entry>, Error> {
        let (mut found, mut before) = (Vec::new(), i64::MAX);
        let statement =
            "SELECT number, line FROM berth.journal WHERE number < $1 ORDER BY number DESC LIMIT $2";
        while found.len() < limit {
            let rows = self.0.database.query(statement, &[&before, &PAGE]).await?;
            let Some(last) = rows.last() else { break };
            before = last.get(0);
            let entry = |row: &tokio_postgres::Row| {
                Some(Entry {
                    seq: row.get::<_, i64>(0) as u64,
                    ..Entry::read(row.get::<_, &str>(1).as_bytes())?
                })
            };
            found.extend(rows.iter().filter_map(entry).filter(&wanted).take(limit - found.len()));
        }
        found.sort_by_key(|entry| (entry.t, entry.seq));
        Ok(found)
    }

    pub(super) async fn trim_journal(&self, most_bytes: u64) -> Result<(), Error> {
        let statement = "DELETE FROM berth.journal WHERE number IN (SELECT number FROM berth.journal \
                         WHERE number <= (SELECT max(number) FROM berth.journal) - $1 ORDER BY number LIMIT 200000)";
        self.0.database.query(statement, &[&((most_bytes / ENTRY_BYTES) as i64)]).await.map(drop)
    }
}
