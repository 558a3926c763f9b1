//! The record that points to a bundle's files.

use std::collections::BTreeMap;

use berth_seal::{Key, KeyId};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Bundle, Owner};
use crate::blob::BlobFile;
use crate::{Error, Record, Timestamp};

/// A bundle's files, by the name of their blob.
pub(crate) type Index = BTreeMap<String, BlobFile>;

#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    #[serde(with = "hex")]
    pub(crate) key: KeyId,
    pub(crate) written_at: Timestamp,
    pub(crate) summary: Value,
    pub(crate) files: Vec<BlobFile>,
    /// A sealed JSON array in the order of `files`. The names tell which sites were visited.
    #[serde(with = "hex")]
    names: Vec<u8>,
}

impl Record for Manifest {
    const KIND: &'static str = "bundles";
    const VERSION: u32 = 1;
}

impl Manifest {
    pub(crate) fn new(key: &Key, owner: &Owner, index: Index, summary: Value) -> Result<Self, Error> {
        let (names, files): (Vec<_>, _) = index.into_iter().unzip();
        let names = key.seal(&[b"names", owner.key().as_bytes()], json!(names).to_string().into());
        let names = names.map_err(Error::NoRandomness)?;
        Ok(Self { key: key.id(), written_at: Timestamp::now(), summary, files, names })
    }

    pub(crate) fn index(&self, key: &Key, owner: &Owner) -> Result<Index, Error> {
        let names = key.open(&[b"names", owner.key().as_bytes()], self.names.clone());
        let names = names.and_then(|json| serde_json::from_slice::<Vec<String>>(&json).ok());
        let names = names.filter(|names| names.len() == self.files.len()).ok_or_else(|| owner.damaged())?;
        Ok(names.into_iter().zip(self.files.iter().copied()).collect())
    }

    pub(crate) fn into_bundle(self, index: Index) -> Bundle {
        Bundle {
            names: index.into_keys().collect(),
            bytes: self.bytes(),
            summary: self.summary,
            written_at: self.written_at,
        }
    }

    pub(crate) fn blob_names(&self) -> Vec<String> {
        self.files.iter().map(|file| file.id.name()).collect()
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes).fold(0, u64::saturating_add)
    }
}
