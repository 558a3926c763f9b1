//! The sealed blobs, in S3 or a shared folder. None ever changes, and each goes an hour after its last record let go of it.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey};
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::{ObjectStore, ObjectStoreExt, RetryConfig};
use url::Url;

use super::Cluster;
use crate::Error;
use crate::error::ClusterError;

/// A request gets this long, and a second more for each megabyte.
const DEADLINE: Duration = Duration::from_secs(8);
pub(super) const AT_ONCE: usize = 8;
const SWEPT_AT_ONCE: i64 = 1000;
/// The object by which a node knows that it has the cluster's own blobs before it.
const MARKER: &str = "cluster";

pub(super) struct Blobs {
    objects: Arc<dyn ObjectStore>,
    prefix: Path,
    /// The shared folder, if that is where they are.
    folder: Option<PathBuf>,
    place: String,
}

impl Blobs {
    pub(super) fn open(url: &Url) -> Result<Self, Error> {
        let place = url.to_string();
        let failed = |error: object_store::Error| explain(&place, &error);
        if let Ok(folder) = url.to_file_path()
            && url.scheme() == "file"
        {
            let objects = Arc::new(LocalFileSystem::new_with_prefix(&folder).map_err(failed)?);
            return Ok(Self { objects, prefix: Path::default(), folder: Some(folder), place });
        }
        let retry = RetryConfig { max_retries: 3, retry_timeout: DEADLINE, ..RetryConfig::default() };
        let builder = AmazonS3Builder::from_env().with_bucket_name(url.host_str().unwrap_or_default());
        // Blobs are sealed and requests signed, so an endpoint that the operator has named may do without TLS.
        let has_endpoint = [AmazonS3ConfigKey::Endpoint, AmazonS3ConfigKey::S3Endpoint]
            .iter()
            .any(|key| builder.get_config_value(key).is_some());
        let builder = builder.with_retry(retry).with_allow_http(has_endpoint);
        let builder =
            builder.with_config(AmazonS3ConfigKey::Client(object_store::ClientConfigKey::Timeout), "10m");
        let prefix = Path::from_url_path(url.path()).map_err(|it| failed(it.into()))?;
        Ok(Self { objects: Arc::new(builder.build().map_err(failed)?), prefix, folder: None, place })
    }

    /// Stores a blob, which is durable on return.
    pub(super) async fn put(&self, id: &str, bytes: Vec<u8>) -> Result<(), Error> {
        let (length, path) = (bytes.len() as u64, self.path(id));
        self.within(length, self.objects.put(&path, bytes.into())).await?;
        let Some(folder) = self.folder.clone() else { return Ok(()) };
        let file = folder.join(id);
        let syncing = tokio::task::spawn_blocking(move || {
            [file, folder].iter().try_for_each(|it| File::open(it)?.sync_all())
        });
        let synced = self.within(length, async { Ok(syncing.await?) }).await?;
        synced.map_err(|error| explain(&self.place, &error))
    }

    /// Reads a blob of about `length` bytes, or gives `None` if there is none.
    pub(super) async fn get(&self, id: &str, length: u64) -> Result<Option<Vec<u8>>, Error> {
        let getting = async {
            match self.objects.get(&self.path(id)).await {
                Err(object_store::Error::NotFound { .. }) => Ok(None),
                found => Ok(Some(found?.bytes().await?.into())),
            }
        };
        self.within(length, Box::pin(getting)).await
    }

    async fn delete(&self, ids: &[String]) -> Result<(), Error> {
        let paths: Vec<_> = ids.iter().map(|id| Ok(self.path(id))).collect();
        let deleting = self.objects.delete_stream(stream::iter(paths).boxed()).map(|deleted| match deleted {
            Err(object_store::Error::NotFound { .. }) => Ok(()),
            deleted => deleted.map(drop),
        });
        self.within(ids.len() as u64 * 100_000, deleting.try_collect::<()>()).await
    }

    fn path(&self, id: &str) -> Path {
        self.prefix.clone().join(id)
    }

    async fn within<T>(
        &self,
        bytes: u64,
        work: impl Future<Output = object_store::Result<T>>,
    ) -> Result<T, Error> {
        let deadline = DEADLINE + Duration::from_secs(bytes / 1_000_000);
        let cause = format!("no answer within {} s", deadline.as_secs());
        let late = |_| ClusterError::Blobs { place: self.place.clone(), cause };
        tokio::time::timeout(deadline, work)
            .await
            .map_err(late)?
            .map_err(|error| explain(&self.place, &error))
    }
}

fn explain(place: &str, error: &(dyn std::error::Error + 'static)) -> Error {
    let root = std::iter::successors(Some(error), |it| it.source()).last().unwrap_or(error).to_string();
    // S3 answers in XML, of which the code says all that is needed.
    let code = root.split_once("<Code>").and_then(|(_, rest)| rest.split_once("</Code>"));
    let cause = code.map_or(format!("{root:.200}"), |(code, _)| format!("it answers {code:.100}"));
    ClusterError::Blobs { place: place.into(), cause }.into()
}

impl Cluster {
    /// Fails if this member's blobs are elsewhere than the others'. It would take every checkpoint for damaged.
    pub async fn check_blobs(&self) -> Result<(), Error> {
        let (database, blobs) = (&self.0.database, &self.0.blobs);
        let id = database.first_fact("id", self.id()).await?;
        let is_marked = database.first("SELECT FROM berth.facts WHERE name = 'marked'", &[]).await?.is_some();
        let marker = format!("{MARKER}-{id}");
        if !is_marked {
            blobs.put(&marker, id.into()).await?;
            database.first_fact("marked", "").await?;
        } else if blobs.get(&marker, 0).await?.is_none() {
            return Err(ClusterError::OtherBlobs(blobs.place.clone()).into());
        }
        Ok(())
    }

    /// Notes blobs that are about to be uploaded, so that they are swept if no record comes to point to them.
    pub(super) async fn expect_blobs(&self, ids: &[String]) -> Result<(), Error> {
        if ids.is_empty() {
            return Ok(());
        }
        self.check_lease()?;
        let statement = "INSERT INTO berth.garbage SELECT unnest($1::text[]) FROM set_config('synchronous_commit', 'off', true)";
        self.0.database.query(statement, &[&ids]).await.map(drop)
    }

    /// Deletes the blobs whose grace period is over. No record can come to point to one of those.
    pub(super) async fn sweep_blobs(&self) -> Result<(), Error> {
        let due = "SELECT blob FROM berth.garbage WHERE due < now() AND NOT EXISTS \
                   (SELECT FROM berth.facts JOIN berth.live_nodes ON name = 'backup ' || id) ORDER BY due LIMIT $1";
        loop {
            let rows = self.0.database.query(due, &[&SWEPT_AT_ONCE]).await?;
            let ids: Vec<String> = rows.iter().map(|row| row.get(0)).collect();
            if ids.is_empty() {
                return Ok(());
            }
            self.0.blobs.delete(&ids).await?;
            self.0.database.query("DELETE FROM berth.garbage WHERE blob = ANY ($1)", &[&ids]).await?;
        }
    }
}
