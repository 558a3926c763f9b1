//! What can go wrong with the store, each with its next step.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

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
}

impl Error {
    pub(crate) fn from_sled(path: &Path, error: sled::Error) -> Self {
        match error {
            sled::Error::Io(io) if matches!(io.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded) => {
                Self::Full(path.to_owned())
            }
            // sled gives this no kind of its own.
            sled::Error::Io(io) if io.to_string().starts_with("could not acquire lock") => {
                Self::Locked(path.to_owned())
            }
            other => Self::unusable(path, other),
        }
    }

    pub(crate) fn unusable(path: &Path, cause: impl ToString) -> Self {
        Self::Unusable { path: path.to_owned(), cause: cause.to_string() }
    }
}
