//! Reads a backup: once to check all of it, and again to unpack it beside the store.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use berth_config::Paths;
use berth_sys::file::make_lasting_dir;

use super::access::{AccessFilter, AccessRecords, AccessReport, access_records};
use super::frames::Reader;
use super::swap::Staging;
use super::{BackupError, Contents, Entry};
use crate::bundle::Manifest;
use crate::local::{Local, Shared};
use crate::record::is_newer;
use crate::{Error, ExpiredRecord, SessionRecord, Timestamp, disk};

/// What to do about a state directory that is not empty.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Refuse,
    MoveAside,
}

pub struct Restored {
    pub contents: Contents,
    pub access: AccessReport,
    /// Where the earlier data is now.
    pub moved_to: Option<PathBuf>,
}

/// Checks that the whole backup opens with the key. It writes nothing.
pub fn verify(from: impl Read, paths: &Paths) -> Result<Contents, Error> {
    unpack(from, paths, None)
}

/// Brings back all of the backup or none of it. The state directory must exist.
pub fn restore(from: impl Read, paths: &Paths, existing: Existing) -> Result<Restored, Error> {
    let staging = Staging::begin(paths)?;
    let Present { is_occupied, access } = look_at(paths)?;
    // A store that a cluster has taken the place of knows nothing of what was changed there.
    let mut filter = AccessFilter::new(paths, access.filter(|_| !paths.moved_file().exists()));
    if is_occupied && existing == Existing::Refuse {
        return Err(BackupError::Occupied(paths.state_dir()).into());
    }
    let root = staging.directory();
    let db_path = root.join(paths.db().file_name().unwrap_or_default());
    make_lasting_dir(&db_path).map_err(|cause| Error::from_io(&root, cause))?;
    let store = Local::at(&db_path);
    let contents = unpack(from, paths, Some((&root, &store.0, &mut filter)))?;
    store.0.commit()?;
    drop(store);
    disk::sync_dir(&db_path).map_err(|cause| Error::from_io(&root, cause))?;
    Ok(Restored { contents, access: filter.into_report(), moved_to: staging.commit(is_occupied)? })
}

/// What the state directory holds before a restore.
struct Present {
    is_occupied: bool,
    /// `None` unless it has a store that holds records and can be read.
    access: Option<AccessRecords>,
}

/// A store that cannot be read counts as occupied, as it may yet be repaired.
fn look_at(paths: &Paths) -> Result<Present, Error> {
    let has_entries = |path: &Path| fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_some());
    let read = |db: &sled::Db| {
        let has_records = |found, name| sled::Result::Ok(found || !db.open_tree(name)?.is_empty());
        db.tree_names().into_iter().try_fold(false, has_records)?.then(|| access_records(db)).transpose()
    };
    if has_entries(&paths.db()) {
        match Local::at(&paths.db()).0.with_db(read) {
            Ok(None) => {}
            Err(error @ (Error::Locked(_) | Error::Full(_))) => return Err(error),
            read => return Ok(Present { is_occupied: true, access: read.ok().flatten() }),
        }
    }
    let has_files = |directory: &PathBuf| *directory != paths.db() && has_entries(directory);
    Ok(Present { is_occupied: paths.data_dirs().iter().any(has_files), access: None })
}

/// Reads a backup and unpacks it. With nowhere to unpack `to`, it only reads.
fn unpack(
    from: impl Read,
    paths: &Paths,
    mut to: Option<(&Path, &Shared, &mut AccessFilter)>,
) -> Result<Contents, Error> {
    let mut frames = Reader::new(from, paths)?;
    loop {
        // Whoever sealed the frame had the key, so what is not understood is from a later version.
        match serde_json::from_slice(&frames.read()?).map_err(|_| BackupError::Newer)? {
            Entry::Record { tree, key } => {
                let value = frames.read()?;
                let checks = [is_newer::<SessionRecord>, is_newer::<ExpiredRecord>, is_newer::<Manifest>];
                if checks.iter().any(|is_newer| is_newer(&tree, &value)) {
                    return Err(BackupError::Newer.into());
                } else if let Some((_, db, filter)) = &mut to
                    && let Some(value) = filter.restored(&tree, &key, value)
                {
                    db.with_db(|db| db.open_tree(tree)?.insert(key, value))?;
                }
            }
            Entry::File { path, .. } if !is_data_file(paths, &path) => return Err(BackupError::Newer.into()),
            Entry::File { path, modified_at } => match &to {
                Some((root, ..)) => unpack_file(&mut frames, &root.join(path), modified_at)?,
                None => while !frames.read()?.is_empty() {},
            },
            Entry::End(contents) => return Ok(frames.finish().map(|()| contents)?),
        }
    }
}

fn is_data_file(paths: &Paths, path: &Path) -> bool {
    let whole = paths.state_dir().join(path);
    let holds_it = |directory: &PathBuf| *directory != paths.db() && whole.starts_with(directory);
    path.components().all(|part| matches!(part, Component::Normal(_)))
        && paths.data_dirs().iter().any(holds_it)
}

fn unpack_file(frames: &mut Reader<impl Read>, path: &Path, modified_at: Timestamp) -> Result<(), Error> {
    let directory = path.parent().unwrap_or(path);
    let failed = |cause: io::Error| Error::from_io(directory, cause);
    let mut file = make_lasting_dir(directory).and_then(|()| disk::new_file(path)).map_err(failed)?;
    while let chunk = frames.read()?
        && !chunk.is_empty()
    {
        file.write_all(&chunk).map_err(failed)?;
    }
    // Files are listed and pruned by their age.
    let modified = SystemTime::UNIX_EPOCH + Duration::from_millis(modified_at.0);
    file.set_modified(modified)
        .and_then(|()| file.sync_all())
        .and_then(|()| disk::sync_dir(directory))
        .map_err(failed)
}
