//! One sealed file that holds every record, checkpoint, saved login, artifact and upload.

mod access;
mod frames;
mod restore;
mod swap;
#[cfg(test)]
mod tests;
mod write;

use std::path::PathBuf;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

pub use self::access::{Access, AccessReport};
pub use self::frames::MAGIC;
pub use self::restore::{Existing, Restored, restore, verify};
pub(crate) use self::swap::finish_restore;
use crate::Timestamp;

/// A frame of JSON that says what the next frames hold.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Entry {
    /// One frame follows, with the value.
    Record {
        tree: String,
        #[serde(with = "hex")]
        key: Vec<u8>,
    },
    /// Its bytes follow, up to an empty frame. The path starts in the state directory.
    File {
        path: PathBuf,
        modified_at: Timestamp,
    },
    End(Contents),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    pub sessions: u64,
    pub logins: u64,
    /// Artifacts and uploads.
    pub files: u64,
    /// Records and blobs that could not be read when the backup was made.
    pub unreadable: u64,
}

impl Contents {
    pub fn warning(&self) -> Option<String> {
        let count = self.unreadable;
        (count > 0).then(|| format!("Parts of the store were already damaged or missing ({count}), and the backup has them no better."))
    }
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let some = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let Self { sessions, logins, files, .. } = *self;
        write!(
            f,
            "{}, {} and {}",
            some(sessions, "session"),
            some(logins, "saved login"),
            some(files, "file")
        )
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error("It is not a Berth backup. Nothing was changed. Name a file that `berth backup` wrote.")]
    Foreign,

    #[error("The backup is cut short. Nothing was changed. Copy it again, or use another.")]
    Truncated,

    #[error("The backup is damaged. Nothing was changed. Copy it again, or use another.")]
    Damaged,

    #[error("The backup was made by a newer Berth. Nothing was changed. Upgrade Berth, then try again.")]
    Newer,

    #[error("The backup cannot be read: {0}. Nothing was changed. Copy it again, or use another.")]
    Unreadable(io::Error),

    #[error("The backup cannot be written: {0}. Check its disk, or name another file.")]
    Unwritable(io::Error),

    #[error(
        "{} already holds sessions, logins or files. Nothing was changed. Add --replace to move them aside, \
         or set STATE_DIR to another directory.",
        .0.display()
    )]
    Occupied(PathBuf),

    #[error("`berth restore` is at work in {}. Try again when it has finished.", .0.display())]
    UnderWay(PathBuf),

    #[error(
        "{} is a link or a mount point, which a restore cannot replace. Nothing was changed. Set STATE_DIR to \
         a new directory, restore there, and move its contents.",
        .0.display()
    )]
    Elsewhere(PathBuf),
}
