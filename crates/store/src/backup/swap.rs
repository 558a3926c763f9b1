//! Puts restored directories in the place of the current ones, so that a kill leaves all or none.
//!
//! They are unpacked in `restoring/partial/`. Renaming that to `whole/` commits the restore: from
//! then on, whoever opens the store finishes moving them.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use berth_config::Paths;
use berth_sys::file::make_lasting_dir;

use super::BackupError;
use crate::{Error, Timestamp, disk};

const PARTIAL: &str = "partial";
const WHOLE: &str = "whole";

/// Dropped before its commit, it leaves nothing.
pub(super) struct Staging<'a> {
    paths: &'a Paths,
    root: PathBuf,
    _lock: File,
}

/// Completes or discards a restore that was killed.
pub(crate) fn finish_restore(paths: &Paths) -> Result<(), Error> {
    if paths.restoring_dir().is_dir() {
        Staging::lock(paths)?.settle(true)?;
    }
    Ok(())
}

impl<'a> Staging<'a> {
    pub(super) fn begin(paths: &'a Paths) -> Result<Self, Error> {
        finish_restore(paths)?;
        let failed = |cause| Error::from_io(&paths.state_dir(), cause);
        let device = fs::metadata(paths.state_dir()).map_err(failed)?.dev();
        let is_elsewhere = |path: &PathBuf| {
            path.symlink_metadata().is_ok_and(|it| it.is_symlink() || (it.is_dir() && it.dev() != device))
        };
        if let Some(directory) = paths.data_dirs().into_iter().find(is_elsewhere) {
            return Err(BackupError::Elsewhere(directory).into());
        }
        make_lasting_dir(&paths.restoring_dir()).map_err(failed)?;
        let staging = Self::lock(paths)?;
        // Each is there even when empty, so that its absence from `whole/` means that it was moved.
        for directory in paths.data_dirs() {
            make_lasting_dir(&namesake(&directory, &staging.directory())).map_err(failed)?;
        }
        Ok(staging)
    }

    fn lock(paths: &'a Paths) -> Result<Self, Error> {
        let root = paths.restoring_dir();
        let lock = File::open(&root).map_err(|cause| Error::from_io(&root, cause))?;
        lock.try_lock().map_err(|_| BackupError::UnderWay(paths.state_dir()))?;
        Ok(Self { paths, root, _lock: lock })
    }

    pub(super) fn directory(&self) -> PathBuf {
        self.root.join(PARTIAL)
    }

    /// Returns where the earlier directories went, if they are to be kept.
    pub(super) fn commit(self, keep_earlier: bool) -> Result<Option<PathBuf>, Error> {
        rename(&self.directory(), &self.root.join(WHOLE))
            .map_err(|cause| Error::from_io(&self.root, cause))?;
        self.settle(keep_earlier)
    }

    fn settle(self, keep_earlier: bool) -> Result<Option<PathBuf>, Error> {
        let whole = self.root.join(WHOLE);
        let settle = || {
            for current in self.paths.data_dirs() {
                let restored = namesake(&current, &whole);
                if restored.exists() {
                    // A starting listener makes an empty `db/` where the earlier one was.
                    if fs::remove_dir(&current).is_err() && current.exists() {
                        rename(&current, &namesake(&current, &self.root))?;
                    }
                    rename(&restored, &current)?;
                }
            }
            let _ = fs::remove_dir(&whole);
            let earlier = self.paths.data_dirs().map(|directory| namesake(&directory, &self.root));
            if keep_earlier && earlier.iter().any(|directory| directory.exists()) {
                let aside = self.paths.replaced_dir(Timestamp::now().0);
                return rename(&self.root, &aside).map(|()| Some(aside));
            }
            earlier.iter().filter(|it| it.exists()).try_for_each(fs::remove_dir_all).map(|()| None)
        };
        settle().map_err(|cause| Error::from_io(&self.paths.state_dir(), cause))
    }
}

impl Drop for Staging<'_> {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(self.directory());
        let _ = fs::remove_dir(&self.root);
    }
}

fn namesake(path: &Path, directory: &Path) -> PathBuf {
    directory.join(path.file_name().unwrap_or_default())
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)?;
    [from, to].iter().filter_map(|path| path.parent()).try_for_each(disk::sync_dir)
}
