//! The stored form of a record: a JSON object with a `version`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub struct Loaded<R> {
    pub records: Vec<R>,
    /// The keys of records that could not be read. They stay as they are.
    pub damaged: Vec<String>,
}

pub trait Record: Serialize + DeserializeOwned + Send + 'static {
    /// The name of the sled tree that holds records of this kind.
    const KIND: &'static str;
    /// Raised with every change of shape. Each version that a release has written must stay readable.
    const VERSION: u32;
    /// Whether each node of a cluster keeps all such records in memory, and so must hear of each `put` and `remove`.
    const IS_MIRRORED: bool = false;
    /// Whether the key is a session's id. In a cluster, only the session's holder writes the record, which goes with it.
    const IS_KEYED_BY_SESSION: bool = false;
}

pub(crate) enum Unreadable {
    Newer(u32),
    Damaged(serde_json::Error),
}

#[derive(Serialize)]
struct Versioned<'a, R> {
    version: u32,
    #[serde(flatten)]
    record: &'a R,
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

pub(crate) fn encode<R: Record>(record: &R) -> serde_json::Result<Vec<u8>> {
    serde_json::to_vec(&Versioned { version: R::VERSION, record })
}

pub(crate) fn decode<R: Record>(bytes: &[u8]) -> Result<R, Unreadable> {
    let Header { version } = serde_json::from_slice(bytes).map_err(Unreadable::Damaged)?;
    if version > R::VERSION {
        return Err(Unreadable::Newer(version));
    }
    serde_json::from_slice(bytes).map_err(Unreadable::Damaged)
}

/// Whether `bytes`, from the tree of that name, is an `R` that only a later version can read.
pub(crate) fn is_newer<R: Record>(tree: &str, bytes: &[u8]) -> bool {
    tree == R::KIND && matches!(decode::<R>(bytes), Err(Unreadable::Newer(_)))
}
