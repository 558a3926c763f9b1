//! Writes a file so that it appears whole and outlasts a power cut, and replaces only what it may.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Write};

use berth_sys::file::{attribute, give_name, set_attribute, unnamed_in};
use rustix::fs::{AtFlags, Mode, OFlags, RenameFlags, openat, renameat, renameat_with, unlinkat};
use rustix::io::Errno;
use sha2::{Digest, Sha256};

use crate::walk::sync_folder;
use crate::{Error, Place, Problem};

const MARK: &str = "user.berth.sha256";

/// A file that is being written. Dropped, it leaves nothing.
///
/// Where the system allows, it has no name until it is whole, so a process that is killed leaves nothing either.
pub struct Draft {
    folder: File,
    /// The hidden name that it has from the start, or gets just before it takes its place.
    name: String,
    is_unnamed: bool,
    file: File,
    hash: Sha256,
}

impl Place<'_> {
    /// Fails if a file written here now would be refused.
    pub fn check(&self, overwrite: bool) -> Result<(), Error> {
        match self.folder(false).and_then(|(folder, name)| self.replaced(&folder, name, overwrite)) {
            Ok(_) | Err(Problem::Missing) => Ok(()),
            Err(problem) => Err(self.fail(problem)),
        }
    }

    /// Returns the file that a write would replace, and fails if it may not.
    fn replaced(&self, folder: &File, name: &OsStr, overwrite: bool) -> Result<Option<File>, Problem> {
        let mut file = match self.file_in(folder, name) {
            Err(Problem::Missing) => return Ok(None),
            file => file?,
        };
        let (mut mark, mut hash) = ([0; 32], Sha256::new());
        let mut is_ours =
            || attribute(&file, MARK, &mut mark).is_ok() && io::copy(&mut file, &mut hash).is_ok();
        if overwrite || (is_ours() && hash.finalize()[..] == mark) {
            Ok(Some(file))
        } else {
            Err(Problem::Taken)
        }
    }

    pub fn draft(&self) -> Result<Draft, Error> {
        let making = || {
            let (folder, _) = self.folder(true)?;
            let name =
                format!(".berth-{:016x}", getrandom::u64().map_err(|it| io::Error::other(it.to_string()))?);
            let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
            let (file, is_unnamed) = match unnamed_in(&folder) {
                Ok(file) => (file, true),
                Err(_) => (openat(&folder, &name, flags, Mode::from_raw_mode(0o666))?.into(), false),
            };
            Ok(Draft { folder, name, is_unnamed, file, hash: Sha256::new() })
        };
        making().map_err(|problem: Problem| self.fail(problem))
    }

    /// Gives a draft of this place its name.
    pub fn keep(&self, draft: Draft, overwrite: bool) -> Result<(), Error> {
        let keeping = || {
            let (Draft { folder, name: hidden, is_unnamed, file, hash }, name) =
                (&draft, self.parts.last().ok_or(Problem::NotAFile)?);
            // Where the file system keeps no attributes, every later write needs `overwrite`.
            let _ = set_attribute(file, MARK, &hash.clone().finalize());
            file.sync_all()?;
            let old = self.replaced(folder, name, overwrite)?;
            if *is_unnamed {
                give_name(file, folder, hidden)?;
            }
            if let Some(old) = old {
                file.set_permissions(old.metadata()?.permissions())?;
                renameat(folder, hidden, folder, name)?;
            } else {
                match renameat_with(folder, hidden, folder, name, RenameFlags::NOREPLACE) {
                    // Some network file systems lack the flag.
                    Err(Errno::INVAL) => renameat(folder, hidden, folder, name)?,
                    renamed => renamed?,
                }
            }
            // Btrfs stores nothing of a file that is synced while it has no name.
            file.sync_all()?;
            sync_folder(folder)
        };
        keeping().map_err(|problem: Problem| self.fail(problem))
    }
}

impl Draft {
    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.hash.update(bytes);
        self.file.write_all(bytes)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = unlinkat(&self.folder, &self.name, AtFlags::empty());
    }
}
