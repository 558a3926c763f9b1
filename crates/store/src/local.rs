//! The store of a single machine: the one sled handle.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use sled::{Db, Tree};

use crate::bundle::Vault;
use crate::database::Database;
use crate::record::{Unreadable, decode, encode};
use crate::{Error, Loaded, Record};

/// sled reuses a segment of its log two segments after it was replaced, synced or not. So a change to many records
/// commits after each so many, which fill less than one.
const KEYS_PER_COMMIT: usize = 128;
/// A write that fails leaves sled unusable until it is reopened, so none starts with less room
/// than a few of its 512 KiB segments.
const MIN_FREE_BYTES: u64 = 2 << 20;
const DISK_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub(crate) struct Local(pub(crate) Arc<Shared>);

/// What the clones of a [`Local`] share. Its methods wait for the disk.
pub(crate) struct Shared {
    pub(crate) path: PathBuf,
    pub(crate) vault: OnceLock<Vault>,
    /// `None` until first used, and again after a failure.
    db: Mutex<Option<Database>>,
}

impl Local {
    /// Opens or creates the store, and takes its lock. Bundles need [`Self::open_sealed`].
    pub(crate) async fn open(path: &Path) -> Result<Self, Error> {
        let store = Self::at(path);
        store.blocking(|shared| shared.with_db(|_| Ok(()))).await?;
        Ok(store)
    }

    pub(crate) fn at(path: &Path) -> Self {
        Self(Arc::new(Shared { path: path.to_owned(), vault: OnceLock::new(), db: Mutex::new(None) }))
    }

    pub(crate) async fn load<R: Record>(&self) -> Result<Loaded<R>, Error> {
        self.blocking(Shared::load).await
    }

    pub(crate) async fn put<R: Record>(&self, key: &str, record: &R) -> Result<(), Error> {
        let key = key.to_owned();
        let bytes = encode(record).map_err(|cause| Error::unusable(&self.0.path, cause))?;
        self.write::<R>(move |tree| tree.insert(key, bytes).map(drop)).await
    }

    pub(crate) async fn update<R: Record>(
        &self,
        keys: Vec<String>,
        change: impl Fn(&mut R) + Send + 'static,
    ) -> Result<(), Error> {
        self.write_each::<R>(keys, move |tree, key| {
            let Some(bytes) = tree.get(key)? else { return Ok(()) };
            let mut record = match decode(&bytes) {
                Ok(record) => record,
                Err(Unreadable::Damaged(cause)) => return Err(sled::Error::Io(cause.into())),
                Err(Unreadable::Newer(found)) => {
                    return Err(sled::Error::Unsupported(format!("a record of version {found}")));
                }
            };
            change(&mut record);
            tree.insert(key, encode(&record).map_err(std::io::Error::from)?).map(drop)
        })
        .await
    }

    pub(crate) async fn remove<R: Record>(&self, keys: Vec<String>) -> Result<(), Error> {
        self.write_each::<R>(keys, |tree, key| tree.remove(key).map(drop)).await
    }

    async fn write<R: Record>(
        &self,
        change: impl FnOnce(&Tree) -> sled::Result<()> + Send + 'static,
    ) -> Result<(), Error> {
        self.blocking(|shared| shared.write::<R>(change)).await
    }

    async fn write_each<R: Record>(
        &self,
        keys: Vec<String>,
        change: impl Fn(&Tree, &str) -> sled::Result<()> + Send + 'static,
    ) -> Result<(), Error> {
        self.blocking(move |shared| {
            keys.chunks(KEYS_PER_COMMIT).try_for_each(|keys| {
                shared.write::<R>(|tree| keys.iter().try_for_each(|key| change(tree, key)))
            })
        })
        .await
    }

    /// sled's own `flush_async` can deadlock.
    pub(crate) async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Shared) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let shared = self.0.clone();
        let done =
            tokio::time::timeout(DISK_TIMEOUT, tokio::task::spawn_blocking(move || work(&shared))).await;
        let done = done.map_err(|_| Error::unusable(&self.0.path, "the disk does not answer"))?;
        done.map_err(|cause| Error::unusable(&self.0.path, cause))?
    }
}

impl Shared {
    pub(crate) fn vault(&self) -> Result<&Vault, Error> {
        self.vault.get().ok_or_else(|| Error::unusable(&self.path, "it was opened without its key"))
    }

    pub(crate) fn load<R: Record>(&self) -> Result<Loaded<R>, Error> {
        let entries = self.with_db(|db| db.open_tree(R::KIND)?.iter().collect::<Result<Vec<_>, _>>())?;
        let mut loaded = Loaded { records: Vec::new(), damaged: Vec::new() };
        for (key, value) in entries {
            match decode(&value) {
                Ok(record) => loaded.records.push(record),
                Err(Unreadable::Damaged(_)) => loaded.damaged.push(String::from_utf8_lossy(&key).into()),
                Err(Unreadable::Newer(found)) => {
                    return Err(Error::Newer {
                        path: self.path.clone(),
                        kind: R::KIND,
                        found,
                        known: R::VERSION,
                    });
                }
            }
        }
        Ok(loaded)
    }

    /// Makes a change that outlasts a power cut once this returns.
    pub(crate) fn write<R: Record>(
        &self,
        change: impl FnOnce(&Tree) -> sled::Result<()>,
    ) -> Result<(), Error> {
        self.check_room()?;
        let mut slot = self.db.lock();
        let batch = self.with_database(&mut slot, |database| {
            change(&database.db.open_tree(R::KIND)?).map(|()| database.batch())
        })?;
        // Writers that are waiting go first, so that one sync serves them all.
        MutexGuard::bump(&mut slot);
        if batch.is_committed() {
            Ok(())
        } else if slot.as_ref().is_some_and(|database| database.is_collecting(&batch)) {
            self.with_database(&mut slot, Database::commit)
        } else {
            Err(self.check_room().err().unwrap_or_else(|| Error::unusable(&self.path, "a write failed")))
        }
    }

    /// Makes what [`Self::with_db`] has changed outlast a power cut.
    pub(crate) fn commit(&self) -> Result<(), Error> {
        self.with_database(&mut self.db.lock(), Database::commit)
    }

    pub(crate) fn with_db<T>(&self, work: impl FnOnce(&Db) -> sled::Result<T>) -> Result<T, Error> {
        self.with_database(&mut self.db.lock(), |database| work(&database.db))
    }

    fn with_database<T>(
        &self,
        slot: &mut Option<Database>,
        work: impl FnOnce(&mut Database) -> sled::Result<T>,
    ) -> Result<T, Error> {
        let mut database = match slot.take() {
            Some(database) => database,
            None => self.open_db()?,
        };
        let value = work(&mut database).map_err(|error| self.explain(error))?;
        *slot = Some(database);
        Ok(value)
    }

    fn open_db(&self) -> Result<Database, Error> {
        // Opening writes too.
        self.check_room()?;
        self.discard_unfinished_snapshots();
        // The first commit starts sled's threads, if reading the log has not.
        berth_sys::with_lazy_timers(|| Database::open(&self.path)).map_err(|error| self.explain(error))
    }

    /// A full disk or a kill while sled opens leaves one, which it would then take for a corrupt store.
    fn discard_unfinished_snapshots(&self) {
        // Under sled's own lock, since another process may be writing one now.
        let Ok(log) = File::open(self.path.join("db")) else { return };
        if log.try_lock().is_err() {
            return;
        }
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            if entry
                .file_name()
                .to_str()
                .is_some_and(|name| name.starts_with("snap.") && name.ends_with(".generating"))
            {
                let _ = fs::remove_file(entry.path());
            }
        }
        let _ = log.unlock();
    }

    /// sled loses the kind of an I/O error that it passes between threads, so the disk is asked again.
    fn explain(&self, error: sled::Error) -> Error {
        self.check_room().err().unwrap_or_else(|| Error::from_sled(&self.path, error))
    }

    pub(crate) fn check_room(&self) -> Result<(), Error> {
        self.check_room_for(0)
    }

    #[allow(clippy::useless_conversion, reason = "the widths differ between systems")]
    pub(crate) fn check_room_for(&self, bytes: u64) -> Result<(), Error> {
        let Ok(disk) = nix::sys::statvfs::statvfs(&self.path) else { return Ok(()) };
        let blocks =
            if nix::unistd::geteuid().is_root() { disk.blocks_free() } else { disk.blocks_available() };
        let free = u64::from(blocks).saturating_mul(u64::from(disk.fragment_size()));
        // Some file systems report no size at all.
        if disk.blocks() > 0 && free < MIN_FREE_BYTES + bytes {
            Err(Error::Full(self.path.clone()))
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use serde::{Deserialize, Serialize};

    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Count<const V: u32> {
        n: u32,
    }

    impl<const V: u32> Record for Count<V> {
        const KIND: &'static str = "counts";
        const VERSION: u32 = V;
    }

    async fn store() -> (tempfile::TempDir, Local) {
        let directory = tempfile::tempdir().unwrap();
        let store = Local::open(directory.path()).await.unwrap();
        (directory, store)
    }

    #[tokio::test]
    async fn a_write_survives_a_kill_at_once_and_another_while_reopening() {
        let (directory, store) = store().await;
        store.put("a", &Count::<1> { n: 1 }).await.unwrap();
        let copy = tempfile::tempdir().unwrap();
        for name in ["conf", "db"] {
            fs::copy(directory.path().join(name), copy.path().join(name)).unwrap();
        }
        fs::write(copy.path().join("snap.00000000000000FF.generating"), "").unwrap();
        let loaded = Local::open(copy.path()).await.unwrap().load::<Count<1>>().await.unwrap();
        assert_eq!(loaded.records, [Count { n: 1 }]);
    }

    #[tokio::test]
    async fn a_newer_record_is_an_error_and_stays() {
        let (_directory, store) = store().await;
        store.put("a", &Count::<2> { n: 7 }).await.unwrap();
        let error = store.load::<Count<1>>().await.err().unwrap().to_string();
        assert!(error.contains("newer Berth") && error.contains("version 2"), "{error}");
        assert_eq!(store.load::<Count<2>>().await.unwrap().records, [Count { n: 7 }]);
    }

    #[tokio::test]
    async fn a_damaged_record_costs_only_itself() {
        let (_directory, store) = store().await;
        store.put("a", &Count::<1> { n: 1 }).await.unwrap();
        store.write::<Count<1>>(|tree| tree.insert("b", "{").map(drop)).await.unwrap();
        let loaded = store.load::<Count<1>>().await.unwrap();
        assert_eq!((loaded.records, loaded.damaged), (vec![Count { n: 1 }], vec!["b".to_owned()]));
    }

    #[tokio::test]
    async fn an_update_does_not_bring_a_record_back() {
        let (_directory, store) = store().await;
        store.put("a", &Count::<1> { n: 1 }).await.unwrap();
        store.put("b", &Count::<1> { n: 5 }).await.unwrap();
        store.remove::<Count<1>>(vec!["a".into()]).await.unwrap();
        store.update(vec!["a".into(), "b".into()], |count: &mut Count<1>| count.n += 1).await.unwrap();
        assert_eq!(store.load::<Count<1>>().await.unwrap().records, [Count { n: 6 }]);
    }

    #[tokio::test]
    async fn a_second_opening_is_refused() {
        let (directory, _store) = store().await;
        assert!(matches!(Local::open(directory.path()).await, Err(Error::Locked(_))));
    }
}
