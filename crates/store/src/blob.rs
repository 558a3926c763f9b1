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
    pub(crate) directory: &'a Path,
    pub(crate) owner: &'a str,
    pub(crate) name: &'a str,
}

impl FileId {
    pub(crate) fn path_in(self, directory: &Path) -> PathBuf {
        directory.join(hex::encode(self.0))
    }
}

impl BlobSlot<'_> {
    /// The directory is still to be synced.
    pub(crate) fn write(&self, key: &Key, blob: Vec<u8>) -> Result<BlobFile, Error> {
        let mut file = BlobFile { id: FileId([0; 16]), bytes: blob.len() as u64 };
        getrandom::fill(&mut file.id.0).map_err(Error::NoRandomness)?;
        let (path, header) = (file.id.path_in(self.directory), [&MAGIC[..], &key.id()].concat());
        let sealed = key.seal(&self.context(&header, &file.id), blob).map_err(Error::NoRandomness)?;
        let mut new = disk::new_file(&path).map_err(|cause| Error::from_io(self.directory, cause))?;
        let written =
            new.write_all(&header).and_then(|()| new.write_all(&sealed)).and_then(|()| new.sync_all());
        written.map(|()| file).map_err(|cause| {
            let _ = fs::remove_file(&path);
            Error::from_io(self.directory, cause)
        })
    }

    /// `None` if the file is gone or was altered.
    pub(crate) fn read(&self, key: &Key, file: BlobFile) -> Result<Option<Vec<u8>>, Error> {
        let read = || {
            let (mut opened, mut header, mut sealed) =
                (File::open(file.id.path_in(self.directory))?, [0; HEADER_BYTES], Vec::new());
            if opened.metadata()?.len() != file.bytes.saturating_add((HEADER_BYTES + OVERHEAD) as u64) {
                return Ok(None);
            }
            opened.read_exact(&mut header)?;
            opened.read_to_end(&mut sealed)?;
            io::Result::Ok(key.open(&self.context(&header, &file.id), sealed))
        };
        match read() {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            result => result.map_err(|cause| Error::from_io(self.directory, cause)),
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
