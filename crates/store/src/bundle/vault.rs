//! Reads and writes bundles. Everything here waits for the disk.

use std::collections::{BTreeMap, HashSet};

use berth_config::Paths;
use berth_seal::Key;
use berth_sys::file::make_lasting_dir;
use parking_lot::Mutex;
use serde_json::Value;

use super::manifest::{Index, Manifest};
use super::pins::{Pin, Pins};
use super::{Blobs, Bundle, Owner};
use crate::blob::{BlobSlot, FileId};
use crate::local::Shared;
use crate::record::{decode, encode};
use crate::{Error, MAX_BLOBS, MAX_BUNDLE_BYTES, Record, disk};

pub(crate) struct Vault {
    pub(crate) key: Key,
    pub(crate) paths: Paths,
    pins: Pins,
    /// Held from reading a record to changing it or pinning its files; never while a blob is sealed.
    records: Mutex<()>,
}

/// What a write changes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Base {
    Stored,
    Empty,
}

impl Vault {
    pub(crate) fn new(key: Key, paths: Paths) -> Self {
        Self { key, pins: Pins::new(paths.checkpoints_dir()), paths, records: Mutex::default() }
    }

    /// Runs `find` while no bundle changes, and keeps the files that it names until the pin is dropped.
    pub(crate) fn pin<T>(
        &self,
        find: impl FnOnce() -> Result<(T, Vec<FileId>), Error>,
    ) -> Result<(T, Pin<'_>), Error> {
        let _records = self.records.lock();
        find().map(|(found, files)| (found, self.pins.pin(files)))
    }

    pub(crate) fn read(
        &self,
        db: &Shared,
        owner: &Owner,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Option<(Bundle, Blobs)>, Error> {
        let (manifest, _pin) = self.pin(|| {
            let manifest = manifest(db, owner)?;
            let files = files_of(manifest.as_ref());
            Ok((manifest, files))
        })?;
        let Some(manifest) = manifest else { return Ok(None) };
        let (index, directory) = (manifest.index(&self.key, owner)?, self.paths.checkpoints_dir());
        let mut blobs = Blobs::new();
        for (name, file) in index.iter().filter(|(name, _)| wanted(name)) {
            let blob = BlobSlot { owner: &owner.key(), name }.read(&directory, &self.key, *file)?;
            blobs.insert(name.clone(), blob.ok_or_else(|| owner.damaged())?);
        }
        Ok(Some((manifest.into_bundle(index), blobs)))
    }

    pub(crate) fn write(
        &self,
        db: &Shared,
        owner: &Owner,
        base: Base,
        changes: BTreeMap<String, Option<Vec<u8>>>,
        summary: Value,
    ) -> Result<(), Error> {
        let bytes = check_bounds(changes.values().flatten().map(|blob| blob.len() as u64))?;
        db.check_room_for(bytes)?;
        let (changed, mut added): (Vec<_>, _) = (changes.keys().cloned().collect(), Index::new());
        let give_up = |added: &Index| self.pins.discard(added.values().map(|file| file.id));
        self.write_files(owner, changes, &mut added).inspect_err(|_| give_up(&added))?;

        let records = self.records.lock();
        let prepare = || {
            let stored = match base {
                Base::Stored => manifest(db, owner)?,
                Base::Empty => unless_damaged(manifest(db, owner))?,
            };
            let mut index = match &stored {
                Some(stored) if base == Base::Stored => stored.index(&self.key, owner)?,
                _ => Index::new(),
            };
            index.retain(|name, _| changed.binary_search(name).is_err());
            index.extend(added.clone());
            check_bounds(index.values().map(|file| file.bytes))?;
            let mut replaced = files_of(stored.as_ref());
            let kept: HashSet<_> = index.values().map(|file| file.id).collect();
            replaced.retain(|id| !kept.contains(id));
            let record = encode(&Manifest::new(&self.key, owner, index, summary)?);
            db.check_room()?;
            Ok((record.map_err(|cause| Error::unusable(&db.path, cause))?, replaced))
        };
        let (record, replaced) = prepare().inspect_err(|_: &Error| give_up(&added))?;
        // After a failure here the disk may hold either record, so both sets of files stay.
        db.write::<Manifest>(|tree| tree.insert(owner.key(), record).map(drop))?;
        drop(records);
        self.pins.discard(replaced);
        Ok(())
    }

    pub(crate) fn remove(&self, db: &Shared, owner: &Owner) -> Result<bool, Error> {
        let records = self.records.lock();
        let stored = match manifest(db, owner) {
            Ok(None) => return Ok(false),
            stored => unless_damaged(stored)?,
        };
        db.write::<Manifest>(|tree| tree.remove(owner.key()).map(drop))?;
        drop(records);
        self.pins.discard(files_of(stored.as_ref()));
        Ok(true)
    }

    fn write_files(
        &self,
        owner: &Owner,
        changes: BTreeMap<String, Option<Vec<u8>>>,
        added: &mut Index,
    ) -> Result<(), Error> {
        let directory = &self.paths.checkpoints_dir();
        make_lasting_dir(directory).map_err(|cause| Error::from_io(directory, cause))?;
        for (name, blob) in changes.into_iter().filter_map(|(name, blob)| Some((name, blob?))) {
            let file = BlobSlot { owner: &owner.key(), name: &name }.write(directory, &self.key, blob)?;
            added.insert(name, file);
        }
        disk::sync_dir(directory).map_err(|cause| Error::from_io(directory, cause))
    }
}

/// A newer record would have stopped the store from opening, so one that does not read is damaged.
fn manifest(db: &Shared, owner: &Owner) -> Result<Option<Manifest>, Error> {
    let stored = db.with_db(|db| db.open_tree(Manifest::KIND)?.get(owner.key()))?;
    stored.map(|bytes| decode(&bytes).map_err(|_| owner.damaged())).transpose()
}

fn unless_damaged(stored: Result<Option<Manifest>, Error>) -> Result<Option<Manifest>, Error> {
    if let Err(Error::Damaged(_)) = stored { Ok(None) } else { stored }
}

fn files_of(manifest: Option<&Manifest>) -> Vec<FileId> {
    manifest.iter().flat_map(|it| &it.files).map(|file| file.id).collect()
}

/// Gives the sum of the sizes.
pub(crate) fn check_bounds(sizes: impl Iterator<Item = u64>) -> Result<u64, Error> {
    let (count, bytes) = sizes.fold((0, 0), |(count, sum), size| (count + 1, size.saturating_add(sum)));
    if count > MAX_BLOBS || bytes > MAX_BUNDLE_BYTES { Err(Error::TooLarge) } else { Ok(bytes) }
}
