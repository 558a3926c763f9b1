//! One flat, private directory of plain files, within a quota.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use berth_sys::file::make_private_dir;
use berth_types::Timestamp;
use nix::libc;
use parking_lot::{Mutex, MutexGuard};
use tempfile::NamedTempFile;

use crate::{FileError, FileName, Quota, Size, Usage};

/// The subdirectory for files that are not finished. No [`FileName`] can name it.
const INCOMING: &str = ".incoming";
pub(crate) const STAGED: &str = ".staged";

/// Its methods wait for the disk unless they say otherwise; see [`super::on_disk`].
#[derive(Clone)]
pub struct Folder(Arc<Shared>);

struct Shared {
    path: PathBuf,
    /// Whether it was removed for good. Held while the directory is changed.
    removed: Mutex<bool>,
    /// The folder's quota and what is used of it. This lock is never held while the disk works.
    account: Mutex<(Quota, Usage)>,
}

#[derive(Clone, Debug)]
pub struct Stored {
    pub name: FileName,
    pub size: Size,
    pub modified_at: Timestamp,
}

#[derive(Clone, Copy, PartialEq)]
pub enum IfTaken {
    Number,
    Replace,
}

/// A file that is being written. Dropped, it leaves nothing.
pub struct Draft {
    folder: Folder,
    file: NamedTempFile,
    size: Size,
}

impl Folder {
    pub fn at(path: PathBuf) -> Self {
        Self(Arc::new(Shared { path, removed: Mutex::default(), account: Mutex::default() }))
    }

    /// Sets the folder's quota, without waiting for the disk.
    pub fn set_quota(&self, quota: Quota) {
        self.0.account.lock().0 = quota;
    }

    /// Returns the folder's quota, without waiting for the disk.
    pub fn quota(&self) -> Quota {
        self.0.account.lock().0
    }

    /// Whether a file fits, beside others that are on their way. Does not wait.
    pub fn admit(&self, size: Size, coming: Usage) -> Result<(), FileError> {
        let (quota, used) = *self.0.account.lock();
        quota.admit(size, used.and(coming))
    }

    /// Where Chrome writes downloads. Does not wait.
    pub fn incoming(&self) -> PathBuf {
        self.0.path.join(INCOMING)
    }

    /// Makes it ready for a new browser context, without what the last one left unfinished. Returns the
    /// names of the downloads that were cut off.
    pub fn prepare(&self) -> Result<Vec<FileName>, FileError> {
        clear_scratch(&self.0.path);
        self.make(INCOMING)?;
        self.list()?;
        Ok(self.take_pending())
    }

    /// Leaves only its finished files, for a session that has ended.
    pub fn clear_unfinished(&self) -> Result<(), FileError> {
        let _changing = self.changing()?;
        clear_scratch(&self.0.path);
        self.take_pending();
        Ok(())
    }

    pub fn is_removed(&self) -> bool {
        *self.0.removed.lock()
    }

    /// Lists the folder's files, the oldest first.
    pub fn list(&self) -> Result<Vec<Stored>, FileError> {
        let _changing = self.changing()?;
        self.count()
    }

    /// Follows no link, and opens nothing that has a name elsewhere too.
    pub fn open(&self, name: &FileName) -> Result<(File, Stored), FileError> {
        drop(self.changing()?);
        // Without O_NONBLOCK, a named pipe would hold this thread for ever.
        let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
        let opened = File::options().read(true).custom_flags(flags).open(self.path_of(name));
        let file = opened.map_err(|error| about(name, error))?;
        let stored = Stored::of(name.clone(), &file.metadata()?);
        Ok((file, stored.ok_or_else(|| FileError::NotPlain(name.clone()))?))
    }

    pub fn delete(&self, name: &FileName) -> Result<(), FileError> {
        let _changing = self.changing()?;
        fs::remove_file(self.path_of(name)).map_err(|error| about(name, error))?;
        self.count()?;
        Ok(File::open(&self.0.path)?.sync_all()?)
    }

    pub fn draft(&self) -> Result<Draft, FileError> {
        Ok(Draft { folder: self.clone(), file: NamedTempFile::new_in(self.make(INCOMING)?)?, size: Size(0) })
    }

    pub fn save(&self, name: &FileName, bytes: &[u8]) -> Result<Stored, FileError> {
        let mut draft = self.draft()?;
        draft.append(bytes)?;
        draft.keep(name, IfTaken::Number)
    }

    /// Moves a finished file in from [`Self::incoming`]. It is on disk when this returns.
    pub fn adopt(&self, source: &Path, name: &FileName, if_taken: IfTaken) -> Result<Stored, FileError> {
        let opened = File::options().read(true).custom_flags(libc::O_NOFOLLOW).open(source);
        let file = opened.map_err(|error| about(name, error))?;
        file.set_permissions(Permissions::from_mode(0o600))?;
        file.sync_all()?;
        let stored = Stored::of(name.clone(), &file.metadata()?);
        let mut stored = stored.ok_or_else(|| FileError::NotPlain(name.clone()))?;

        let _changing = self.changing()?;
        let others = self.count()?.into_iter().filter(|it| if_taken == IfTaken::Number || it.name != *name);
        self.quota().admit(stored.size, Usage::of(others.map(|it| it.size)))?;
        let mut number = 1;
        while if_taken == IfTaken::Number && self.path_of(&stored.name).symlink_metadata().is_ok() {
            number += 1;
            stored.name = name.numbered(number);
        }
        fs::rename(source, self.path_of(&stored.name))?;
        self.count()?;
        File::open(&self.0.path)?.sync_all()?;
        Ok(stored)
    }

    /// Removes it with all it holds. Whatever is still being written for it fails.
    pub fn remove(&self) -> Result<(), FileError> {
        *self.0.removed.lock() = true;
        match fs::remove_dir_all(&self.0.path) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// Makes one of its scratch directories.
    pub(crate) fn make(&self, scratch: &str) -> Result<PathBuf, FileError> {
        let _changing = self.changing()?;
        let path = self.0.path.join(scratch);
        make_private_dir(&path)?;
        Ok(path)
    }

    fn changing(&self) -> Result<MutexGuard<'_, bool>, FileError> {
        let removed = self.0.removed.lock();
        if *removed {
            Err(io::Error::other("the session was closed").into())
        } else if self.0.path.is_symlink() {
            Err(io::Error::other("their folder is a link, and must be a directory").into())
        } else {
            Ok(removed)
        }
    }

    /// Lists the files, and brings the account up to date.
    fn count(&self) -> Result<Vec<Stored>, FileError> {
        let entries = match fs::read_dir(&self.0.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            entries => Some(entries?),
        };
        let stored = |entry: fs::DirEntry| {
            let name = FileName::parse(entry.file_name().to_str()?).ok();
            Stored::of(name.filter(|name| entry.file_name() == name.as_str())?, &entry.metadata().ok()?)
        };
        let mut files: Vec<_> = entries.into_iter().flatten().flatten().filter_map(stored).collect();
        files.sort_by(|a, b| (a.modified_at, &a.name).cmp(&(b.modified_at, &b.name)));
        self.0.account.lock().1 = Usage::of(files.iter().map(|file| file.size));
        Ok(files)
    }

    fn path_of(&self, name: &FileName) -> PathBuf {
        self.0.path.join(name.as_str())
    }
}

impl Draft {
    pub fn append(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        self.size.0 += bytes.len() as u64;
        self.folder.quota().admit(self.size, Usage::default())?;
        Ok(self.file.as_file_mut().write_all(bytes)?)
    }

    pub fn keep(self, name: &FileName, if_taken: IfTaken) -> Result<Stored, FileError> {
        self.folder.adopt(self.file.path(), name, if_taken)
    }
}

impl Stored {
    /// None unless it is a plain file with this one name.
    fn of(name: FileName, metadata: &Metadata) -> Option<Self> {
        let modified = metadata.modified().ok()?.duration_since(std::time::UNIX_EPOCH).unwrap_or_default();
        let (size, modified_at) = (Size(metadata.len()), Timestamp(modified.as_millis() as u64));
        (metadata.is_file() && metadata.nlink() == 1).then_some(Self { name, size, modified_at })
    }
}

/// A stored file is shown by its name and size, such as `"report.pdf" (1.2 MB)`.
impl std::fmt::Display for Stored {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({})", self.name, self.size)
    }
}

pub(crate) fn clear_scratch(folder: &Path) {
    for scratch in [INCOMING, STAGED].into_iter().filter(|_| !folder.is_symlink()) {
        let _ = fs::remove_dir_all(folder.join(scratch));
    }
}

fn about(name: &FileName, error: io::Error) -> FileError {
    match error.raw_os_error() {
        Some(libc::ENOENT) => FileError::Missing(name.clone()),
        Some(libc::ELOOP | libc::ENXIO | libc::EISDIR) => FileError::NotPlain(name.clone()),
        _ => error.into(),
    }
}
