//! The file of one blob: a header, then the sealed bytes. It never changes, and its name is random.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use berth_seal::{Key, KeyId, OVERHEAD};
use serde::{Deserialize, Serialize};

use crate::{Error, disk};

/// The last byte is the version.
const MAGIC: &[u8; 11] = b"berth-blob\x01";
const HEADER_BYTES: usize = MAGIC.len() + size_of::<KeyId>();
/// Enough that a few damaged files do not hide which key the rest need.
const SAMPLED_FILES: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct FileId(#[serde(with = "hex")] [u8; 16]);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct BlobFile {
    pub(crate) id: FileId,
    /// The blob's length before sealing.
    pub(crate) bytes: u64,
}

/// Where a blob belongs. Anywhere else, it does not open.
pub(crate) struct BlobSlot<'a> {
    pub(crate) owner: &'a str,
    pub(crate) name: &'a str,
}

impl FileId {
    pub(crate) fn name(self) -> String {
        hex::encode(self.0)
    }

    pub(crate) fn path_in(self, directory: &Path) -> PathBuf {
        directory.join(self.name())
    }
}

impl BlobSlot<'_> {
    /// Gives a blob its file's id and contents.
    pub(crate) fn seal(&self, key: &Key, blob: Vec<u8>) -> Result<(BlobFile, Vec<u8>), Error> {
        let mut file = BlobFile { id: FileId([0; 16]), bytes: blob.len() as u64 };
        getrandom::fill(&mut file.id.0).map_err(Error::NoRandomness)?;
        let header = [&MAGIC[..], &key.id()].concat();
        let mut sealed = key.seal(&self.context(&header, &file.id), blob).map_err(Error::NoRandomness)?;
        sealed.reserve_exact(HEADER_BYTES);
        sealed.splice(..0, header);
        Ok((file, sealed))
    }

    /// Gives the blob in a file's contents, unless those were altered.
    pub(crate) fn open(&self, key: &Key, file: BlobFile, mut contents: Vec<u8>) -> Option<Vec<u8>> {
        let header = contents.get(..HEADER_BYTES)?.to_vec();
        contents.drain(..HEADER_BYTES);
        key.open(&self.context(&header, &file.id), contents)
    }

    /// The directory is still to be synced.
    pub(crate) fn write(&self, directory: &Path, key: &Key, blob: Vec<u8>) -> Result<BlobFile, Error> {
        let (file, contents) = self.seal(key, blob)?;
        let path = file.id.path_in(directory);
        let mut new = disk::new_file(&path).map_err(|cause| Error::from_io(directory, cause))?;
        new.write_all(&contents).and_then(|()| new.sync_all()).map(|()| file).map_err(|cause| {
            let _ = fs::remove_file(&path);
            Error::from_io(directory, cause)
        })
    }

    /// `None` if the file is gone or was altered.
    pub(crate) fn read(&self, directory: &Path, key: &Key, file: BlobFile) -> Result<Option<Vec<u8>>, Error> {
        let read = || {
            let (mut opened, mut contents) = (File::open(file.id.path_in(directory))?, Vec::new());
            if opened.metadata()?.len() != file.bytes.saturating_add((HEADER_BYTES + OVERHEAD) as u64) {
                return Ok(None);
            }
            opened.read_to_end(&mut contents)?;
            io::Result::Ok(self.open(key, file, contents))
        };
        match read() {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            result => result.map_err(|cause| Error::from_io(directory, cause)),
        }
    }

    fn context<'a>(&'a self, header: &'a [u8], id: &'a FileId) -> [&'a [u8]; 4] {
        [header, self.owner.as_bytes(), self.name.as_bytes(), &id.0]
    }
}

/// Whatever else the directory holds is not Berth's.
pub(crate) fn files_in(directory: &Path) -> impl Iterator<Item = FileId> + use<> {
    fs::read_dir(directory).into_iter().flatten().flatten().filter_map(|entry| {
        let id = hex::FromHex::from_hex(entry.file_name().to_str()?).ok()?;
        entry.file_type().ok()?.is_file().then_some(FileId(id))
    })
}

/// The keys that sealed some of the files.
pub(crate) fn keys_in(directory: &Path) -> Vec<KeyId> {
    let key_of = |id: FileId| {
        let mut header = [0; HEADER_BYTES];
        File::open(id.path_in(directory)).ok()?.read_exact(&mut header).ok()?;
        header.strip_prefix(MAGIC)?.try_into().ok()
    };
    files_in(directory).filter_map(key_of).take(SAMPLED_FILES).collect()
}
