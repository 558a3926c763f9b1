//! Opens a place by descriptors alone, from its root down.

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::fs::MetadataExt;

use rustix::fs::{Mode, OFlags, fsync, mkdirat, openat};
use rustix::io::Errno;

use crate::{Error, Place, Problem};

/// Without `NONBLOCK`, a named pipe would hold the thread for ever.
const READING: OFlags = OFlags::RDONLY.union(OFlags::NOFOLLOW).union(OFlags::CLOEXEC).union(OFlags::NONBLOCK);

/// Puts a folder's names on disk, unless its file system cannot be asked to.
pub(crate) fn sync_folder(folder: &File) -> Result<(), Problem> {
    match fsync(folder) {
        Ok(()) | Err(Errno::INVAL | Errno::NOTSUP) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

impl Place<'_> {
    /// Opens the file for reading.
    pub fn open(&self) -> Result<File, Error> {
        let opening = || {
            let (folder, name) = self.folder(false)?;
            self.file_in(&folder, name)
        };
        opening().map_err(|problem| self.fail(problem))
    }

    /// Opens the folder that the place is in, and gives that with the last part. It `makes` the folders that are missing.
    pub(crate) fn folder(&self, makes: bool) -> Result<(File, &OsStr), Problem> {
        let (name, folders) = self.parts.split_last().ok_or(Problem::NotAFile)?;
        let mut folder = self.root.folder.try_clone()?;
        for part in folders {
            match makes.then(|| mkdirat(&folder, part, Mode::from_raw_mode(0o777))) {
                None | Some(Err(Errno::EXIST)) => {}
                Some(Ok(())) => sync_folder(&folder)?,
                Some(Err(error)) => return Err(error.into()),
            }
            folder =
                self.unless_own(openat(&folder, part, READING | OFlags::DIRECTORY, Mode::empty())?.into())?;
        }
        Ok((folder, name))
    }

    /// A file with a second name may be a hidden one, or one outside.
    pub(crate) fn file_in(&self, folder: &File, name: &OsStr) -> Result<File, Problem> {
        let file = self.unless_own(openat(folder, name, READING, Mode::empty())?.into())?;
        match file.metadata()? {
            it if it.is_dir() => Err(Problem::NotAFile),
            it if it.is_file() && it.nlink() <= 1 => Ok(file),
            _ => Err(Problem::NotPlain),
        }
    }

    /// Knows Berth's own files also under another path, as through a mount or in another letter case.
    fn unless_own(&self, file: File) -> Result<File, Problem> {
        let opened = file.metadata()?;
        let mut own = self.project.own.iter().filter_map(|it| it.metadata().ok());
        if own.any(|it| (it.dev(), it.ino()) == (opened.dev(), opened.ino())) {
            Err(Problem::BerthsOwn)
        } else {
            Ok(file)
        }
    }
}
