//! Puts records and files into a backup.

use std::io::Write;
use std::path::Path;

use berth_seal::Key;

use super::frames::Writer;
use super::{BackupError, Contents, Entry};
use crate::bundle::Manifest;
use crate::record::decode;
use crate::{Error, Record, SessionRecord, Timestamp};

pub(super) const CHUNK_BYTES: usize = 256 << 10;

/// A backup that is being written.
pub(crate) struct Backup<'a, W> {
    frames: Writer<'a, W>,
    pub(crate) contents: Contents,
}

impl<'a, W: Write> Backup<'a, W> {
    pub(crate) fn begin(to: W, key: &'a Key) -> Result<Self, Error> {
        Ok(Self { frames: Writer::new(to, key)?, contents: Contents::default() })
    }

    pub(crate) fn record(&mut self, tree: &str, key: &[u8], value: &[u8]) -> Result<(), Error> {
        self.contents.sessions += u64::from(tree == SessionRecord::KIND);
        if tree == Manifest::KIND {
            self.contents.logins += u64::from(key.starts_with(b"[\"login\","));
            self.contents.unreadable += u64::from(decode::<Manifest>(value).is_err());
        }
        self.entry(&Entry::Record { tree: tree.into(), key: key.to_vec() })?;
        self.frames.write(value.to_vec())
    }

    /// Adds a file, whose path starts in the state directory.
    pub(crate) fn file(
        &mut self,
        path: &Path,
        modified_at: Timestamp,
        pieces: impl IntoIterator<Item = Result<Vec<u8>, Error>>,
    ) -> Result<(), Error> {
        self.entry(&Entry::File { path: path.into(), modified_at })?;
        for piece in pieces {
            piece?.chunks(CHUNK_BYTES).try_for_each(|chunk| self.frames.write(chunk.to_vec()))?;
        }
        self.frames.write(Vec::new())
    }

    pub(crate) fn finish(mut self) -> Result<Contents, Error> {
        self.entry(&Entry::End(self.contents))?;
        self.frames.finish().map(|()| self.contents)
    }

    fn entry(&mut self, entry: &Entry) -> Result<(), Error> {
        self.frames.write(serde_json::to_vec(entry).map_err(|cause| BackupError::Unwritable(cause.into()))?)
    }
}
