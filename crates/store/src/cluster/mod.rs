//! The store of a cluster: records in PostgreSQL, and sealed blobs in S3 or a shared folder.
//!
//! A [`Cluster`] is one process's membership. It holds a lease by the database's clock, and without that it can write
//! nothing. A session is held by at most one member, at an epoch that each write to the session is checked against.
//!
//! What every call needs, such as tokens, each node keeps in memory. A change to such records raises the revision of
//! their topic, which the other nodes see when they next renew their lease.

mod backup;
mod blobs;
mod bundles;
mod calls;
mod files;
mod import;
mod journal;
mod lease;
mod locks;
mod nodes;
mod postgres;
mod records;
mod sessions;
mod topics;

use std::collections::HashMap;
use std::sync::Arc;

use berth_config::{ClusterSettings, Paths};
use berth_seal::Key;
use parking_lot::Mutex;

use self::blobs::Blobs;
pub use self::calls::EarlierMark;
pub use self::files::FileSet;
pub use self::import::Imported;
pub use self::lease::{LEASE, Load};
pub use self::locks::Lock;
pub use self::nodes::{Node, Peer};
use self::postgres::Postgres;
pub use self::sessions::{Location, NotCreated, SessionRow, Wanted, Which};
use crate::error::ClusterError;
use crate::{Error, KeyError, Sealed, key};

#[derive(Clone)]
pub struct Cluster(Arc<Member>);

struct Member {
    /// The id of this run in `berth.nodes`.
    id: String,
    key: Key,
    paths: Paths,
    database: Postgres,
    blobs: Blobs,
    lease: lease::State,
    topics: topics::State,
    locks: locks::State,
    files: files::State,
    /// The sessions that this member holds, each with its epoch.
    epochs: Mutex<HashMap<String, i64>>,
}

/// What a process is to the others.
pub enum Role {
    /// It takes sessions, and is reached at this address.
    Node { address: String },
    /// It is a command that only uses the store.
    Command,
}

impl Cluster {
    /// Brings the schema up to date, checks the key and takes a lease, which is renewed until [`Self::leave`].
    pub async fn join(settings: &ClusterSettings, paths: &Paths, role: Role) -> Result<Self, Error> {
        let key = key::load(paths)?.ok_or_else(|| KeyError::Missing(paths.key_file(), Sealed::Cluster))?;
        let (database, blobs) = (Postgres::new(&settings.database)?, Blobs::open(&settings.blobs)?);
        database.migrate().await?;
        if database.first_fact("key", &hex::encode(key.id())).await? != hex::encode(key.id()) {
            return Err(KeyError::Wrong(paths.key_file(), Sealed::Cluster).into());
        }
        let cluster = Self(Arc::new(Member {
            id: random_id()?,
            key,
            paths: paths.clone(),
            lease: lease::State::new(&settings.database, role)?,
            database,
            blobs,
            topics: Default::default(),
            locks: Default::default(),
            files: Default::default(),
            epochs: Mutex::default(),
        }));
        cluster.check_blobs().await?;
        cluster.take_lease().await?;
        Ok(cluster)
    }

    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// Returns a secret that every holder of the cluster's key derives alike, and nobody else can.
    pub fn shared_secret(&self) -> secrecy::SecretBox<[u8; 32]> {
        self.0.key.derive(b"berth node identity v1\0\0")
    }

    pub(crate) fn key_warning(&self) -> Option<String> {
        key::warning(&self.0.paths, &self.0.key)
    }

    fn seal(&self, context: &[&str], bytes: Vec<u8>) -> Result<Vec<u8>, Error> {
        let context: Vec<_> = context.iter().map(|it| it.as_bytes()).collect();
        self.0.key.seal(&context, bytes).map_err(Error::NoRandomness)
    }

    fn unseal(&self, context: &[&str], sealed: Vec<u8>) -> Option<Vec<u8>> {
        let context: Vec<_> = context.iter().map(|it| it.as_bytes()).collect();
        self.0.key.open(&context, sealed)
    }

    /// Runs work on the disk or with the cipher away from the threads that serve calls.
    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let cluster = self.clone();
        let done = tokio::task::spawn_blocking(move || work(&cluster)).await;
        done.map_err(|cause| Error::unusable(&self.0.paths.state_dir(), cause))?
    }
}

fn random_id() -> Result<String, Error> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(Error::NoRandomness)?;
    Ok(hex::encode(bytes))
}

/// Makes the error for a stored value that cannot be read or written.
fn malformed(what: &str) -> Error {
    ClusterError::Malformed(what.into()).into()
}
