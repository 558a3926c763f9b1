//! Makes a backup of a cluster, in the form that a single machine's has.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio_postgres::Row;

use super::Cluster;
use super::files::{self, Listing};
use crate::backup::{Backup, Contents};
use crate::bundle::Manifest;
use crate::record::decode;
use crate::{Error, Record, Timestamp};

const SNAPSHOT_DEADLINE: Duration = Duration::from_secs(600);

impl Cluster {
    /// Writes all that is stored at one moment. No blob is swept meanwhile.
    pub(crate) async fn back_up(&self, to: impl Write + Send + 'static) -> Result<Contents, Error> {
        let (database, fact) = (&self.0.database, format!("backup {}", self.id()));
        database.first_fact(&fact, "").await?;
        let writing = async {
            let rows = database.within(SNAPSHOT_DEADLINE, self.snapshot()).await?;
            self.blocking(move |cluster| cluster.write_backup(&rows, to)).await
        };
        let written = writing.await;
        let _ = database.query("DELETE FROM berth.facts WHERE name = $1", &[&fact]).await;
        written
    }

    /// Reads every record in one statement, and so as of one moment.
    async fn snapshot(&self) -> Result<Vec<Row>, Error> {
        let statement = "SELECT kind, key, value FROM berth.records WHERE kind <> 'sealed' AND NOT EXISTS \
                         (SELECT FROM berth.sessions WHERE id = session AND (must_close OR NOT is_stored)) UNION ALL \
                         SELECT 'sessions', id, record FROM berth.sessions WHERE ended_at IS NULL AND is_stored AND NOT must_close";
        let mut connection = self.0.database.connect().await?;
        connection.client()?.query(statement, &[]).await.map_err(|it| self.0.database.explain(it))
    }

    fn write_backup(&self, rows: &[Row], to: impl Write) -> Result<Contents, Error> {
        let (runtime, mut backup) = (Handle::current(), Backup::begin(to, &self.0.key)?);
        for row in rows {
            let (kind, key, value): (&str, &str, &[u8]) = (row.get(0), row.get(1), row.get(2));
            if kind == files::KIND {
                let listing =
                    self.open_record::<Listing>(key, value).inspect_err(|_| backup.contents.unreadable += 1);
                for (path, copy) in
                    listing.unwrap_or_default().into_iter().filter(|(path, _)| !path.starts_with("logs"))
                {
                    let mut is_whole = true;
                    let chunks = copy.chunks.iter().map_while(|id| {
                        let chunk = runtime.block_on(self.read_chunk(id)).transpose();
                        is_whole &= chunk.is_some();
                        chunk
                    });
                    backup.file(&path, copy.modified_at, chunks)?;
                    backup.contents.files += 1;
                    backup.contents.unreadable += u64::from(!is_whole);
                }
                continue;
            }
            backup.record(kind, key.as_bytes(), value)?;
            for file in decode::<Manifest>(value)
                .into_iter()
                .filter(|_| kind == Manifest::KIND)
                .flat_map(|it| it.files)
            {
                match runtime.block_on(self.0.blobs.get(&file.id.name(), file.bytes))? {
                    Some(bytes) => backup.file(
                        &file.id.path_in(Path::new("checkpoints")),
                        Timestamp::now(),
                        [Ok(bytes)],
                    )?,
                    None => backup.contents.unreadable += 1,
                }
            }
        }
        backup.finish()
    }
}
