//! Records as rows. Those of sessions have a table of their own.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Cluster, malformed};
use crate::error::ClusterError;
use crate::record::{Unreadable, decode, encode};
use crate::{Error, Loaded, Record, SessionRecord};

/// How often a change is worked out again because another came first.
pub(super) const TRIES: usize = 50;

/// One change to a record.
#[derive(Default)]
pub(super) struct Write<'a> {
    pub(super) kind: &'a str,
    pub(super) key: &'a str,
    /// The session that this node must hold.
    pub(super) session: Option<&'a str>,
    /// What the record must be, if that matters.
    pub(super) expected: Option<Option<&'a [u8]>>,
    /// `None` removes the record.
    pub(super) value: Option<&'a [u8]>,
    pub(super) blobs: &'a [String],
    pub(super) topic: Option<&'a str>,
}

/// The stored form of a value that only a cluster keeps.
#[derive(Deserialize, Serialize)]
struct SealedRecord {
    #[serde(with = "hex")]
    sealed: Vec<u8>,
}

impl Record for SealedRecord {
    const KIND: &'static str = "sealed";
    const VERSION: u32 = 1;
}

impl Cluster {
    pub(super) async fn read(&self, kind: &str, key: &str) -> Result<Option<Vec<u8>>, Error> {
        if key.contains('\0') {
            return Ok(None);
        }
        let statement = match kind {
            SessionRecord::KIND => {
                "SELECT record FROM berth.sessions WHERE id = $2 AND ended_at IS NULL AND is_stored AND $1 <> ''"
            }
            _ => "SELECT value FROM berth.records WHERE kind = $1 AND key = $2",
        };
        Ok(self.0.database.first(statement, &[&kind, &key]).await?.map(|row| row.get(0)))
    }

    pub(super) async fn scan(&self, kind: &str, prefix: &str) -> Result<Vec<(String, Vec<u8>)>, Error> {
        let statement = match kind {
            SessionRecord::KIND => {
                "SELECT id, record FROM berth.sessions WHERE ended_at IS NULL AND is_stored AND $1::text <> $2"
            }
            _ => {
                "SELECT key, value FROM berth.records WHERE kind = $1 AND key >= $2 AND key < $2 || chr(127) ORDER BY key"
            }
        };
        let rows = self.0.database.query(statement, &[&kind, &prefix]).await?;
        Ok(rows.iter().map(|row| (row.get(0), row.get(1))).collect())
    }

    /// Returns false if the record is not as expected.
    pub(super) async fn write(&self, write: Write<'_>) -> Result<bool, Error> {
        let Write { kind, key, session, expected, value, blobs, topic } = write;
        self.check_lease()?;
        let epoch = session.map(|id| self.epoch_of(id)).transpose()?;
        let statement = "SELECT berth.write_record($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)";
        let (compares, expected) = (expected.is_some(), expected.flatten());
        let parameters: super::postgres::Parameters =
            &[&self.0.id, &session, &epoch, &kind, &key, &compares, &expected, &value, &blobs, &topic];
        Ok(self.0.database.first(statement, parameters).await?.is_some_and(|row| row.get(0)))
    }

    pub async fn get<R: Record>(&self, key: &str) -> Result<Option<R>, Error> {
        self.read(R::KIND, key).await?.map(|bytes| readable(&bytes)).transpose()
    }

    pub(crate) async fn load<R: Record>(&self) -> Result<Loaded<R>, Error> {
        let mut loaded = Loaded { records: Vec::new(), damaged: Vec::new() };
        for (key, value) in self.scan(R::KIND, "").await? {
            match decode::<R>(&value) {
                Ok(record) => loaded.records.push(record),
                Err(Unreadable::Damaged(_)) => loaded.damaged.push(key),
                Err(Unreadable::Newer(found)) => return Err(newer::<R>(found)),
            }
        }
        Ok(loaded)
    }

    pub(crate) async fn put<R: Record>(&self, key: &str, record: Vec<u8>) -> Result<(), Error> {
        if R::KIND == SessionRecord::KIND {
            return self.write_session(key, None, &record).await.map(drop);
        }
        self.write(Write { value: Some(&record), ..Write::of::<R>(key) }).await.map(drop)
    }

    /// Other nodes are not told of such a change.
    pub(crate) async fn update<R: Record>(
        &self,
        keys: Vec<String>,
        change: impl Fn(&mut R) + Send,
    ) -> Result<(), Error> {
        'keys: for key in &keys {
            for _ in 0..TRIES {
                let Some(stored) = self.read(R::KIND, key).await? else { continue 'keys };
                let changed = {
                    let mut record = readable(&stored)?;
                    change(&mut record);
                    encode(&record).map_err(|_| malformed("A record"))?
                };
                let write = Write {
                    expected: Some(Some(&stored)),
                    value: Some(&changed),
                    topic: None,
                    ..Write::of::<R>(key)
                };
                let is_written = match R::KIND {
                    SessionRecord::KIND => self.write_session(key, Some(&stored), &changed).await?,
                    _ => self.write(write).await?,
                };
                if is_written {
                    continue 'keys;
                }
            }
            return Err(ClusterError::Busy.into());
        }
        Ok(())
    }

    pub(crate) async fn remove<R: Record>(&self, keys: Vec<String>) -> Result<(), Error> {
        for key in &keys {
            match R::KIND {
                SessionRecord::KIND => self.end_session(key).await?,
                _ => drop(self.write(Write { session: None, ..Write::of::<R>(key) }).await?),
            }
        }
        Ok(())
    }

    /// Reads what [`Self::put_sealed`] stored.
    pub async fn get_sealed<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Error> {
        self.read(SealedRecord::KIND, key).await?.map(|stored| self.open_record(key, &stored)).transpose()
    }

    /// Stores a value that a single machine keeps in memory. It is a session's, or else `key` is its topic.
    pub async fn put_sealed(
        &self,
        key: &str,
        session: Option<&str>,
        value: &impl Serialize,
    ) -> Result<(), Error> {
        let (value, topic) = (self.seal_record(key, value)?, session.is_none().then_some(key));
        self.write(Write { session, value: Some(&value), topic, ..Write::of::<SealedRecord>(key) })
            .await
            .map(drop)
    }

    pub(super) fn seal_record(&self, key: &str, value: &impl Serialize) -> Result<Vec<u8>, Error> {
        let json = serde_json::to_vec(value).map_err(|_| malformed(key))?;
        encode(&SealedRecord { sealed: self.seal(&["record", key], json)? }).map_err(|_| malformed(key))
    }

    pub(super) fn open_record<T: DeserializeOwned>(&self, key: &str, stored: &[u8]) -> Result<T, Error> {
        let json = self.unseal(&["record", key], readable::<SealedRecord>(stored)?.sealed);
        json.and_then(|json| serde_json::from_slice(&json).ok())
            .ok_or_else(|| malformed(&format!("The record {key:?}")))
    }
}

impl<'a> Write<'a> {
    fn of<R: Record>(key: &'a str) -> Self {
        let (session, topic) = (R::IS_KEYED_BY_SESSION.then_some(key), R::IS_MIRRORED.then_some(R::KIND));
        Self { kind: R::KIND, key, session, topic, ..Self::default() }
    }
}

pub(super) fn readable<R: Record>(bytes: &[u8]) -> Result<R, Error> {
    decode(bytes).map_err(|unreadable| match unreadable {
        Unreadable::Newer(found) => newer::<R>(found),
        Unreadable::Damaged(_) => malformed(&format!("A record of the kind {:?}", R::KIND)),
    })
}

fn newer<R: Record>(found: u32) -> Error {
    ClusterError::Newer(format!("A record of the kind {:?} has version {found}", R::KIND)).into()
}
