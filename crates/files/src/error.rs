//! What can go wrong with a file, each with its next step.

use std::io::{self, ErrorKind};

use crate::{FileName, Size};

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{0:?} is not a file's name. Give the name alone, as it is listed, with no directory.")]
    BadName(String),

    #[error("There is no file {0}.")]
    Missing(FileName),

    #[error("{0} is a link or not a plain file, so it is not used. Add a copy with `berth files put`.")]
    NotPlain(FileName),

    #[error("A file may have {0}. For a larger one, ask the user to raise `file_mb` under [limits].")]
    TooLarge(Size),

    #[error(
        "The folder may hold {0}. Delete some files, or ask the user to raise `folder_mb` under [limits]."
    )]
    NoRoom(Size),

    #[error("The folder may hold {0} files. Delete some, or ask the user to raise `files` under [limits].")]
    TooMany(u64),

    #[error("The disk that holds Berth's files is full. Free some space, then try again.")]
    DiskFull,

    #[error("Cannot use Berth's files: {0}. Check the disk and the state directory's permissions.")]
    Unusable(io::Error),
}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Self::DiskFull,
            _ => Self::Unusable(error),
        }
    }
}
