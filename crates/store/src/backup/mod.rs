//! One sealed file that holds every record, checkpoint, saved login, artifact and upload.

mod access;
mod entries;
mod frames;
mod restore;
mod swap;
#[cfg(test)]
mod tests;
mod write;

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use self::access::{Access, AccessReport};
pub(crate) use self::entries::Backup;
pub use self::frames::MAGIC;
pub use self::restore::{Existing, Restored, restore, verify};
pub(crate) use self::swap::finish_restore;
pub(crate) use self::write::{RawRecord, all_records};
use crate::Timestamp;
pub use crate::error::BackupError;

/// A frame of JSON that says what the next frames hold.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Entry {
    /// A stored record. One frame follows, with its value.
    Record {
        tree: String,
        #[serde(with = "hex")]
        key: Vec<u8>,
    },
    /// A file, whose bytes follow up to an empty frame. The path starts in the state directory.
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
    /// The number of artifacts and uploads.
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
