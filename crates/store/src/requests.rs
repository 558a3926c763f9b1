//! A mark for each action whose answer has not reached its client, so that a restart does not forget it.
//!
//! A mark is an empty file named `VERSION-REQUEST-RUN`. Every action makes and removes one, which as a record would
//! cost it two waits for the disk.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use berth_sys::file::make_lasting_dir;
use sha2::{Digest, Sha256};

use crate::{Timestamp, disk};

const VERSION: u32 = 1;

/// Identifies a request. It is the same for the request and for each resending of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RequestKey([u8; 16]);

/// Names one run of a request. It cannot be guessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub request: RequestKey,
    run: [u8; 12],
}

/// The folder of marks. Its methods wait for the disk.
#[derive(Clone)]
pub struct Marks(PathBuf);

/// What a mark must outlast.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outlasts {
    Restart,
    PowerCut,
}

impl RequestKey {
    pub fn of(parts: &[&[u8]]) -> Self {
        let mut hash = Sha256::new();
        for part in parts {
            hash.update((part.len() as u64).to_be_bytes());
            hash.update(part);
        }
        let digest = hash.finalize();
        Self(std::array::from_fn(|index| digest[index]))
    }

    pub(crate) fn name(&self) -> String {
        hex::encode(self.0)
    }
}

impl Mark {
    pub fn new(request: RequestKey) -> Result<Self, crate::Error> {
        let mut run = [0; 12];
        getrandom::fill(&mut run).map_err(crate::Error::NoRandomness)?;
        Ok(Self { request, run })
    }

    pub fn name(&self) -> String {
        format!("{VERSION}-{}-{}", self.request.name(), hex::encode(self.run))
    }

    /// Reads what [`Self::name`] gave.
    pub fn named(name: &str) -> Option<Self> {
        let (request, run) = name.strip_prefix(&format!("{VERSION}-"))?.split_once('-')?;
        let request = RequestKey(hex::FromHex::from_hex(request).ok()?);
        Some(Self { request, run: hex::FromHex::from_hex(run).ok()? })
    }
}

impl Marks {
    pub fn at(directory: &Path) -> Self {
        Self(directory.to_owned())
    }

    /// Lists every mark with the time at which it was made, oldest first.
    pub fn list(&self) -> Vec<(Mark, Timestamp)> {
        let read = |entry: fs::DirEntry| {
            let made = entry.metadata().ok()?.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()?;
            Some((Mark::named(entry.file_name().to_str()?)?, Timestamp(0).after(made)))
        };
        let mut marks: Vec<_> =
            fs::read_dir(&self.0).into_iter().flatten().flatten().filter_map(read).collect();
        marks.sort_by_key(|(_, made)| *made);
        marks
    }

    pub fn add(&self, mark: &Mark, outlasts: Outlasts) -> io::Result<()> {
        let path = self.0.join(mark.name());
        match disk::new_file(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                make_lasting_dir(&self.0).and_then(|()| disk::new_file(&path))?
            }
            file => file?,
        };
        if outlasts == Outlasts::PowerCut { disk::sync_dir(&self.0) } else { Ok(()) }
    }

    /// A mark that stays, or that a power cut brings back, costs one request that is refused as a repeat.
    pub fn remove(&self, mark: &Mark) {
        let _ = fs::remove_file(self.0.join(mark.name()));
    }
}
