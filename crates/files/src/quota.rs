//! How much a folder may hold.

use crate::{FileError, Size};

/// The default allows nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quota {
    pub files: u64,
    pub file: Size,
    pub folder: Size,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub files: u64,
    pub bytes: u64,
}

impl Usage {
    pub fn of(sizes: impl IntoIterator<Item = Size>) -> Self {
        sizes.into_iter().fold(Self::default(), |sum, size| sum.and(Self { files: 1, bytes: size.0 }))
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self { files: self.files + other.files, bytes: self.bytes.saturating_add(other.bytes) }
    }
}

impl Quota {
    /// Whether one more file fits beside what is `used`.
    pub(crate) fn admit(self, size: Size, used: Usage) -> Result<(), FileError> {
        if size > self.file {
            Err(FileError::TooLarge(self.file))
        } else if used.files >= self.files {
            Err(FileError::TooMany(self.files))
        } else if used.bytes.saturating_add(size.0) > self.folder.0 {
            Err(FileError::NoRoom(self.folder))
        } else {
            Ok(())
        }
    }
}
