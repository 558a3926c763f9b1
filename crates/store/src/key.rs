//! The key's file. No key is made while there is data that another one sealed.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use berth_config::Paths;
use berth_seal::{Key, KeyId};
use berth_sys::file::make_lasting_dir;
use secrecy::{ExposeSecret, SecretSlice};
use tempfile::NamedTempFile;

use crate::{Error, KeyError, Sealed, blob, disk};

const MAX_FILE_BYTES: u64 = 4096;

/// Fails if a listener with these paths could not open the sealed files. It only reads, and takes no lock.
pub fn check_key(paths: &Paths) -> Result<(), Error> {
    existing(paths, &blob::keys_in(&paths.checkpoints_dir())).map(drop)
}

/// Makes the key, unless there is one or there is data that another one sealed.
pub fn make_key(paths: &Paths) -> Result<(), Error> {
    match existing(paths, &blob::keys_in(&paths.checkpoints_dir()))? {
        Some(_) => Ok(()),
        None => create(paths).map(drop),
    }
}

/// The key in the file, which must be one of `needed` unless there are none.
pub(crate) fn existing(paths: &Paths, needed: &[KeyId]) -> Result<Option<Key>, Error> {
    let (path, sealed) = (paths.key_file(), Sealed::State(paths.state_dir()));
    match load(paths)? {
        key if needed.is_empty() => Ok(key),
        Some(key) if needed.contains(&key.id()) => Ok(Some(key)),
        Some(_) => Err(KeyError::Wrong(path, sealed).into()),
        None => Err(KeyError::Missing(path, sealed).into()),
    }
}

pub(crate) fn load(paths: &Paths) -> Result<Option<Key>, KeyError> {
    let path = paths.key_file();
    // From there it would get into backups, or an agent could upload it.
    if paths.data_dirs().iter().any(|directory| paths.key_is_in(directory)) {
        return Err(KeyError::Misplaced(path));
    }
    match read(&path) {
        Ok(bytes) => Key::parse(bytes.expose_secret()).map(Some).ok_or(KeyError::Malformed(path)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(KeyError::Unreadable(path, error)),
    }
}

/// Makes the key. Of several that do so at once, all get the first one's.
pub(crate) fn create(paths: &Paths) -> Result<Key, Error> {
    let (path, text) = (paths.key_file(), Key::generate().map_err(Error::NoRandomness)?);
    let write = || {
        let directory = path.parent().unwrap_or(&path);
        make_lasting_dir(directory)?;
        let mut draft = NamedTempFile::new_in(directory)?;
        draft.write_all(text.expose_secret().as_bytes())?;
        draft.as_file().sync_all()?;
        match draft.persist_noclobber(&path) {
            Err(failed) if failed.error.kind() != ErrorKind::AlreadyExists => Err(failed.error),
            _ => disk::sync_dir(directory),
        }
    };
    write().map_err(|cause| KeyError::Unwritable(path.clone(), cause))?;
    Ok(load(paths)?.ok_or_else(|| KeyError::Unwritable(path, io::Error::other("it is a link to nothing")))?)
}

/// What is amiss with the file of a key that is in use.
pub(crate) fn warning(paths: &Paths, in_use: &Key) -> Option<String> {
    let path = paths.key_file();
    let problem = if !load(paths).is_ok_and(|key| key.is_some_and(|key| key.id() == in_use.id())) {
        "no longer holds the key in use. Put that key back: without it, what is sealed will not open after a restart"
    } else if fs::metadata(&path).is_ok_and(|file| file.mode() & 0o004 != 0) {
        "can be read by every account. Make it private with chmod 600"
    } else if paths.key_is_in(&paths.state_dir()) {
        "is in the state directory, so a copy of that directory holds the key too. Keep it elsewhere"
    } else {
        return None;
    };
    Some(format!("The key file {} {problem}.", path.display()))
}

fn read(path: &Path) -> io::Result<SecretSlice<u8>> {
    // Opening a named pipe would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes.into())
}
