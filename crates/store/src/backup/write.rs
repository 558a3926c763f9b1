//! Makes a backup of a store that is in use.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use sled::IVec;

use super::frames::Writer;
use super::{Contents, Entry};
use crate::bundle::Manifest;
use crate::record::decode;
use crate::store::Shared;
use crate::{Error, Record, SessionRecord, Store, Timestamp};
use berth_files::{FileError, Folder};

/// Its records tie sessions to the contexts of a running Chrome, which a restored store must not take.
const LEFT_OUT: &str = "contexts";
const CHUNK_BYTES: u64 = 256 << 10;

struct Backup<'a, W> {
    frames: Writer<'a, W>,
    state: &'a Path,
    contents: Contents,
}

impl Store {
    /// Writes the records and bundles as they are at one moment, while others go on changing them.
    /// It takes as long as `to` does.
    pub async fn back_up(&self, to: impl Write + Send + 'static) -> Result<Contents, Error> {
        let db = self.0.clone();
        let writing = tokio::task::spawn_blocking(move || write(&db, to));
        writing.await.map_err(|cause| Error::unusable(&self.0.path, cause))?
    }
}

fn write(db: &Shared, to: impl Write) -> Result<Contents, Error> {
    let (vault, mut contents) = (db.vault()?, Contents::default());
    let (records, pin) = vault.pin(|| {
        let (records, mut files) = (db.with_db(all_records)?, Vec::new());
        for (_, key, value) in records.iter().filter(|(tree, ..)| tree == Manifest::KIND) {
            contents.logins += u64::from(key.starts_with(b"[\"login\","));
            match decode::<Manifest>(value) {
                Ok(manifest) => files.extend(manifest.files.iter().map(|file| file.id)),
                Err(_) => contents.unreadable += 1,
            }
        }
        Ok((records, files))
    })?;
    let paths = &vault.paths;
    let mut backup = Backup { frames: Writer::new(to, &vault.key)?, state: &paths.state_dir(), contents };
    for (tree, key, value) in records {
        backup.contents.sessions += u64::from(tree == SessionRecord::KIND);
        backup.entry(&Entry::Record { tree, key: key.to_vec() })?;
        backup.frames.write(value.to_vec())?;
    }
    for path in pin.files.iter().map(|id| id.path_in(&paths.checkpoints_dir())) {
        match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => backup.contents.unreadable += 1,
            file => {
                backup.file(&path, file.map_err(|cause| Error::from_io(&path, cause))?, Timestamp::now())?
            }
        }
    }
    drop(pin);
    backup.folders(&paths.artifacts_dir())?;
    backup.folders(&paths.uploads_dir())?;
    let contents = backup.contents;
    backup.entry(&Entry::End(contents))?;
    backup.frames.finish().map(|()| contents)
}

fn all_records(db: &sled::Db) -> sled::Result<Vec<(String, IVec, IVec)>> {
    let mut records = Vec::new();
    for name in db.tree_names().into_iter().filter(|name| *name != LEFT_OUT) {
        for entry in &db.open_tree(&name)? {
            let (key, value) = entry?;
            records.push((String::from_utf8_lossy(&name).into(), key, value));
        }
    }
    Ok(records)
}

impl<W: Write> Backup<'_, W> {
    fn entry(&mut self, entry: &Entry) -> Result<(), Error> {
        self.frames.write(serde_json::to_vec(entry).map_err(|cause| Error::unusable(self.state, cause))?)
    }

    fn file(&mut self, path: &Path, file: File, modified_at: Timestamp) -> Result<(), Error> {
        let within = path.strip_prefix(self.state).map_err(|cause| Error::unusable(path, cause))?;
        self.entry(&Entry::File { path: within.into(), modified_at })?;
        loop {
            let mut chunk = Vec::new();
            let read = (&file).take(CHUNK_BYTES).read_to_end(&mut chunk);
            let is_last = read.map_err(|cause| Error::from_io(path, cause))? == 0;
            self.frames.write(chunk)?;
            if is_last {
                return Ok(());
            }
        }
    }

    /// What the tools would list: no links, and nothing unfinished.
    fn folders(&mut self, root: &Path) -> Result<(), Error> {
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
                self.file(&path.join(stored.name.as_str()), file, stored.modified_at)?;
                self.contents.files += 1;
            }
        }
        Ok(())
    }
}
