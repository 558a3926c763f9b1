//! The journal of calls and decisions: lines of JSON, each of which ends in a hash of itself and of the
//! line before. Everything here waits for the disk.

mod journal;
mod reading;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub use self::journal::Journal;
pub use self::reading::{Broken, Verified, newest, verify};
use crate::Timestamp;

const VERSION: u32 = 1;
const HEAD: &str = "head.json";
const HASH_KEY: &str = ",\"hash\":\"";

/// None of it is text that was typed or that a page showed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub principal: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub session: String,
    /// A tool, or what a person did.
    pub tool: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub origin: String,
    pub outcome: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub version: u32,
    pub seq: u64,
    pub t: Timestamp,
    #[serde(flatten)]
    pub event: Event,
    /// The hash of the entry before.
    pub prev: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub hash: String,
}

/// Where the journal begins and how far it is known to go, by which a cut at either end shows.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Head {
    version: u32,
    first: u64,
    last: u64,
    hash: String,
}

impl Entry {
    /// None unless the line is an entry and matches its hash, which is that of all the text before its key.
    pub(crate) fn read(line: &[u8]) -> Option<Self> {
        let line = str::from_utf8(line).ok()?;
        let (entry, (hashed, rest)) = (serde_json::from_str::<Self>(line).ok()?, line.rsplit_once(HASH_KEY)?);
        (rest.strip_suffix("\"}") == Some(&digest(hashed))).then_some(entry)
    }

    /// Sets the entry's hash, and returns its line.
    fn write(&mut self) -> io::Result<String> {
        let json = serde_json::to_string(self)?;
        let hashed = json.strip_suffix('}').unwrap_or(&json);
        self.hash = digest(hashed);
        Ok(format!("{hashed}{HASH_KEY}{}\"}}\n", self.hash))
    }
}

impl Head {
    fn read(directory: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(directory.join(HEAD)).ok()?).ok()
    }
}

fn digest(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

/// Each file with the number of its first entry, oldest first.
fn segments(directory: &Path) -> io::Result<Vec<(u64, PathBuf)>> {
    let entries = match fs::read_dir(directory) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let numbered =
        |it: fs::DirEntry| Some((it.file_name().to_str()?.strip_suffix(".jsonl")?.parse().ok()?, it.path()));
    let mut segments: Vec<_> = entries.flatten().filter_map(numbered).collect();
    segments.sort();
    Ok(segments)
}

/// Without a last line that is still being written, or that a crash has torn.
fn whole_lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| *byte == b'\n').filter_map(|line| line.strip_suffix(b"\n"))
}
