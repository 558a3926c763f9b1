//! Writes a file so that it appears whole, and replaces only what it may.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Write};

use berth_sys::file::{attribute, set_attribute};
use rustix::fs::{AtFlags, Mode, OFlags, RenameFlags, openat, renameat, renameat_with, unlinkat};
use rustix::io::Errno;
use sha2::{Digest, Sha256};

use crate::{Error, Place, Problem};

const MARK: &str = "user.berth.sha256";

/// A file that is being written under a hidden name. Dropped, it leaves nothing.
pub struct Draft {
    folder: File,
    name: String,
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
            let file = openat(&folder, &name, flags, Mode::from_raw_mode(0o666))?.into();
            Ok(Draft { folder, name, file, hash: Sha256::new() })
        };
        making().map_err(|problem: Problem| self.fail(problem))
    }

    /// Gives a draft of this place its name.
    pub fn keep(&self, draft: Draft, overwrite: bool) -> Result<(), Error> {
        let keeping = || {
            let (Draft { folder, name: hidden, file, hash }, name) =
                (&draft, self.parts.last().ok_or(Problem::NotAFile)?);
            // Where the file system keeps no attributes, every later write needs `overwrite`.
            let _ = set_attribute(file, MARK, &hash.clone().finalize());
            file.sync_all()?;
            if let Some(old) = self.replaced(folder, name, overwrite)? {
                file.set_permissions(old.metadata()?.permissions())?;
                return Ok(renameat(folder, hidden, folder, name)?);
            }
            match renameat_with(folder, hidden, folder, name, RenameFlags::NOREPLACE) {
                // Some network file systems lack the flag.
                Err(Errno::INVAL) => Ok(renameat(folder, hidden, folder, name)?),
                renamed => Ok(renamed?),
            }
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
