//! An open sled database, and the syncs that sled leaves out.
//!
//! sled's `flush` only calls `sync_file_range`, which neither records a file's new blocks nor empties the drive's
//! cache. A page of over 128 KiB goes to a file of its own in `blobs/`, which sled never syncs at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use sled::Db;

use crate::disk;

const CACHE_BYTES: u64 = 1 << 20;

pub(crate) struct Database {
    pub(crate) db: Db,
    log: File,
    blobs_dir: PathBuf,
    synced_blobs: HashSet<PathBuf>,
    /// The changes made since the last commit.
    batch: Batch,
}

/// The changes that one commit makes durable together.
#[derive(Clone, Default)]
pub(crate) struct Batch(Arc<AtomicBool>);

impl Batch {
    pub(crate) fn is_committed(&self) -> bool {
        self.0.load(Ordering::Acquire)
    }
}

impl Database {
    /// Opens or creates the database. Its files, and the way to them, are on disk when this returns.
    pub(crate) fn open(path: &Path) -> sled::Result<Self> {
        // Every write commits, so sled needs no timer of its own.
        let db = sled::Config::new().path(path).cache_capacity(CACHE_BYTES).flush_every_ms(None).open()?;
        let mut database = Self {
            db,
            log: File::open(path.join("db"))?,
            blobs_dir: path.join("blobs"),
            synced_blobs: HashSet::new(),
            batch: Batch::default(),
        };
        File::open(path.join("conf"))?.sync_all()?;
        database.commit()?;
        disk::sync_dir(path)?;
        if !database.db.was_recovered() {
            // Any of them may be new too. One that this account cannot open is not.
            for ancestor in path.ancestors().skip(1) {
                let _ = disk::sync_dir(ancestor);
            }
        }
        Ok(database)
    }

    /// The batch that the next commit completes.
    pub(crate) fn batch(&self) -> Batch {
        self.batch.clone()
    }

    /// Whether the next commit completes `batch`. It does not if the database was reopened since.
    pub(crate) fn is_collecting(&self, batch: &Batch) -> bool {
        Arc::ptr_eq(&self.batch.0, &batch.0)
    }

    /// Makes every change so far outlast a power cut.
    pub(crate) fn commit(&mut self) -> sled::Result<()> {
        // Blobs come first, so that the log on disk never points to one that is not there.
        self.sync_new_blobs()?;
        self.db.flush()?;
        self.log.sync_data()?;
        std::mem::take(&mut self.batch).0.store(true, Ordering::Release);
        Ok(())
    }

    /// sled writes a blob once, during the change that needs it, and never uses its name again.
    fn sync_new_blobs(&mut self) -> io::Result<()> {
        let blobs: HashSet<_> =
            fs::read_dir(&self.blobs_dir)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
        if !blobs.is_subset(&self.synced_blobs) {
            for blob in blobs.difference(&self.synced_blobs) {
                match File::open(blob) {
                    Err(error) if error.kind() == ErrorKind::NotFound => {}
                    file => file?.sync_all()?,
                }
            }
            disk::sync_dir(&self.blobs_dir)?;
        }
        self.synced_blobs = blobs;
        Ok(())
    }
}
