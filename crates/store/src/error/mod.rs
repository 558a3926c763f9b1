//! What can go wrong with the store, each with its next step.

mod backup;
mod cluster;
mod key;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub use self::backup::BackupError;
pub use self::cluster::ClusterError;
pub use self::key::{KeyError, Sealed};
use crate::{MAX_BLOBS, MAX_BUNDLE_BYTES};
use berth_files::Size;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The disk that holds {} is full. Free some space, then try again.", .0.display())]
    Full(PathBuf),

    #[error(
        "{} was written by a newer Berth ({kind} version {found}; this one reads up to {known}). Nothing \
         was changed. Upgrade Berth, or set STATE_DIR to another directory.",
        path.display()
    )]
    Newer { path: PathBuf, kind: &'static str, found: u32, known: u32 },

    #[error("{} is in use by another listener. Stop that one with `berth down`.", .0.display())]
    Locked(PathBuf),

    #[error(
        "Cannot use the store in {}: {cause}. Check the disk and the directory's permissions, or move the \
         directory away to start afresh.",
        path.display()
    )]
    Unusable { path: PathBuf, cause: String },

    #[error("The system gives no random numbers ({0}). Check what restricts this process.")]
    NoRandomness(getrandom::Error),

    #[error(
        "The site data is over the {} or {MAX_BLOBS} parts that one session or login may keep, so what was \
         kept before stays. Use a session for fewer sites.",
        Size(MAX_BUNDLE_BYTES)
    )]
    TooLarge,

    #[error(
        "{0} is damaged on disk, and was left as it is. Log in again, or restore a backup with `berth restore`."
    )]
    Damaged(String),

    #[error("The site data is no longer stored. Try again.")]
    NoBlob,

    #[error(transparent)]
    Key(#[from] KeyError),

    #[error(transparent)]
    Backup(#[from] BackupError),

    #[error(transparent)]
    Cluster(#[from] ClusterError),
}

impl Error {
    /// Whether the database or the blob store did not do as asked, which says nothing about what is stored.
    pub fn is_outage(&self) -> bool {
        matches!(self, Self::Cluster(ClusterError::Database { .. } | ClusterError::Blobs { .. }))
    }

    /// Says what went wrong, without the advice of a database's error.
    pub(crate) fn cause(&self) -> String {
        if let Self::Cluster(ClusterError::Database { cause, .. }) = self {
            cause.clone()
        } else {
            self.to_string()
        }
    }

    pub(crate) fn from_sled(path: &Path, error: sled::Error) -> Self {
        match error {
            // sled gives this no kind of its own.
            sled::Error::Io(io) if io.to_string().starts_with("could not acquire lock") => {
                Self::Locked(path.to_owned())
            }
            sled::Error::Io(io) => Self::from_io(path, io),
            other => Self::unusable(path, other),
        }
    }

    pub(crate) fn from_io(path: &Path, error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Self::Full(path.to_owned()),
            _ => Self::unusable(path, error),
        }
    }

    pub(crate) fn unusable(path: &Path, cause: impl ToString) -> Self {
        Self::Unusable { path: path.to_owned(), cause: cause.to_string() }
    }
}
