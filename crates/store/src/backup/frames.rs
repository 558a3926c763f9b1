//! A backup's outer form: a header, then sealed frames that open only in their own order.

use std::io::{ErrorKind, Read, Write};

use berth_config::Paths;
use berth_seal::{Key, KeyId};

use super::BackupError;
use crate::{Error, KeyError, Sealed, key};

pub const MAGIC: &[u8; 12] = b"berth-backup";
const VERSION: u8 = 1;
/// Random, so that no frame of one backup fits into another.
const SALT_BYTES: usize = 16;
const MAX_FRAME_BYTES: u32 = 16 << 20;

pub(super) struct Writer<'a, W> {
    to: W,
    key: &'a Key,
    header: Vec<u8>,
    count: u64,
}

pub(super) struct Reader<R> {
    from: R,
    key: Key,
    header: Vec<u8>,
    count: u64,
}

impl<'a, W: Write> Writer<'a, W> {
    pub(super) fn new(mut to: W, key: &'a Key) -> Result<Self, Error> {
        let mut salt = [0; SALT_BYTES];
        getrandom::fill(&mut salt).map_err(Error::NoRandomness)?;
        let header = [&MAGIC[..], &[VERSION], &key.id(), &salt].concat();
        to.write_all(&header).map_err(BackupError::Unwritable)?;
        Ok(Self { to, key, header, count: 0 })
    }

    pub(super) fn write(&mut self, frame: Vec<u8>) -> Result<(), Error> {
        let sealed = self.key.seal(&[&self.header, &self.count.to_be_bytes()], frame);
        let sealed = sealed.map_err(Error::NoRandomness)?;
        self.count += 1;
        let length = (sealed.len() as u32).to_be_bytes();
        self.to
            .write_all(&length)
            .and_then(|()| self.to.write_all(&sealed))
            .map_err(BackupError::Unwritable)?;
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<(), Error> {
        Ok(self.to.flush().map_err(BackupError::Unwritable)?)
    }
}

impl<R: Read> Reader<R> {
    pub(super) fn new(mut from: R, paths: &Paths) -> Result<Self, Error> {
        match next(&mut from) {
            Ok(magic) if magic == *MAGIC => {}
            Ok(_) | Err(BackupError::Truncated) => return Err(BackupError::Foreign.into()),
            Err(error) => return Err(error.into()),
        }
        if next(&mut from)? != [VERSION] {
            return Err(BackupError::Newer.into());
        }
        let (id, salt): (KeyId, [u8; SALT_BYTES]) = (next(&mut from)?, next(&mut from)?);
        let key = key::load(paths)?.ok_or_else(|| KeyError::Missing(paths.key_file(), Sealed::Backup))?;
        if key.id() != id {
            return Err(KeyError::Wrong(paths.key_file(), Sealed::Backup).into());
        }
        Ok(Self { from, key, header: [&MAGIC[..], &[VERSION], &id, &salt].concat(), count: 0 })
    }

    pub(super) fn read(&mut self) -> Result<Vec<u8>, BackupError> {
        let length = u32::from_be_bytes(next(&mut self.from)?);
        if length > MAX_FRAME_BYTES {
            return Err(BackupError::Damaged);
        }
        let mut sealed = vec![0; length as usize];
        fill(&mut self.from, &mut sealed)?;
        let frame = self.key.open(&[&self.header, &self.count.to_be_bytes()], sealed);
        self.count += 1;
        frame.ok_or(BackupError::Damaged)
    }

    /// Fails if anything follows, such as a later backup that was appended.
    pub(super) fn finish(mut self) -> Result<(), BackupError> {
        match next::<1>(&mut self.from) {
            Ok(_) => Err(BackupError::Damaged),
            Err(BackupError::Truncated) => Ok(()),
            Err(error) => Err(error),
        }
    }
}

fn next<const N: usize>(from: &mut impl Read) -> Result<[u8; N], BackupError> {
    let mut bytes = [0; N];
    fill(from, &mut bytes).map(|()| bytes)
}

fn fill(from: &mut impl Read, bytes: &mut [u8]) -> Result<(), BackupError> {
    from.read_exact(bytes).map_err(|error| match error.kind() {
        ErrorKind::UnexpectedEof => BackupError::Truncated,
        _ => BackupError::Unreadable(error),
    })
}
