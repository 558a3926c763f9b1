//! Makes a backup of a single machine's store while it is in use.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use berth_files::{FileError, Folder};
use sled::IVec;

use super::Contents;
use super::entries::{Backup, CHUNK_BYTES};
use crate::bundle::Manifest;
use crate::local::{Local, Shared};
use crate::record::decode;
use crate::{Error, Record, Timestamp};

/// Its records tie sessions to the contexts of a running Chrome, which a restored store must not take.
const LEFT_OUT: &str = "contexts";

/// A record's tree, key and value.
pub(crate) type RawRecord = (String, IVec, IVec);

impl Local {
    pub(crate) async fn back_up(&self, to: impl Write + Send + 'static) -> Result<Contents, Error> {
        let db = self.0.clone();
        let writing = tokio::task::spawn_blocking(move || write(&db, to));
        writing.await.map_err(|cause| Error::unusable(&self.0.path, cause))?
    }
}

fn write(db: &Shared, to: impl Write) -> Result<Contents, Error> {
    let vault = db.vault()?;
    let (records, pin) = vault.pin(|| {
        let records = db.with_db(all_records)?;
        let manifests = records.iter().filter(|(tree, ..)| tree == Manifest::KIND);
        let manifests = manifests.filter_map(|(.., value)| decode::<Manifest>(value).ok());
        let files = manifests.flat_map(|it| it.files).map(|file| file.id).collect();
        Ok((records, files))
    })?;
    let (paths, mut backup) = (&vault.paths, Backup::begin(to, &vault.key)?);
    let state = &paths.state_dir();
    for (tree, key, value) in records {
        backup.record(&tree, &key, &value)?;
    }
    for path in pin.files.iter().map(|id| id.path_in(&paths.checkpoints_dir())) {
        match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => backup.contents.unreadable += 1,
            file => {
                let file = file.map_err(|cause| Error::from_io(&path, cause))?;
                add_file(&mut backup, state, &path, file, Timestamp::now())?;
            }
        }
    }
    drop(pin);
    add_folders(&mut backup, state, &paths.artifacts_dir())?;
    add_folders(&mut backup, state, &paths.uploads_dir())?;
    backup.finish()
}

pub(crate) fn all_records(db: &sled::Db) -> sled::Result<Vec<RawRecord>> {
    let mut records = Vec::new();
    for name in db.tree_names().into_iter().filter(|name| *name != LEFT_OUT) {
        for entry in &db.open_tree(&name)? {
            let (key, value) = entry?;
            records.push((String::from_utf8_lossy(&name).into(), key, value));
        }
    }
    Ok(records)
}

fn add_file(
    backup: &mut Backup<impl Write>,
    state: &Path,
    path: &Path,
    file: File,
    modified_at: Timestamp,
) -> Result<(), Error> {
    let chunks = std::iter::from_fn(|| {
        let mut chunk = Vec::new();
        let read = (&file).take(CHUNK_BYTES as u64).read_to_end(&mut chunk);
        read.map(|length| (length > 0).then_some(chunk))
            .map_err(|cause| Error::from_io(path, cause))
            .transpose()
    });
    backup.file(path.strip_prefix(state).map_err(|cause| Error::unusable(path, cause))?, modified_at, chunks)
}

/// Adds what the tools would list: no links, and nothing unfinished.
fn add_folders(backup: &mut Backup<impl Write>, state: &Path, root: &Path) -> Result<(), Error> {
    let entries = match fs::read_dir(root) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        entries => entries.map_err(|cause| Error::from_io(root, cause))?,
    };
    let is_folder = |it: &fs::DirEntry| {
        it.file_type().is_ok_and(|kind| kind.is_dir()) && it.file_name().to_str().is_some()
    };
    for path in entries.flatten().filter(is_folder).map(|entry| entry.path()) {
        let folder = Folder::at(path.clone());
        for listed in folder.list().map_err(|cause| Error::unusable(&path, cause))? {
            let (file, stored) = match folder.open(&listed.name) {
                Err(FileError::Missing(_) | FileError::NotPlain(_)) => continue,
                opened => opened.map_err(|cause| Error::unusable(&path, cause))?,
            };
            add_file(backup, state, &path.join(stored.name.as_str()), file, stored.modified_at)?;
            backup.contents.files += 1;
        }
    }
    Ok(())
}
