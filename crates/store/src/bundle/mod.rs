//! Bundles: the named, sealed blobs of a session's checkpoint or of a saved login.
//!
//! A write puts new files on disk, then points the bundle's record to them, then removes the files
//! that it replaced. So a kill at any moment leaves the old bundle or the new one, and perhaps some
//! files for the next start to sweep.

#[cfg(test)]
mod kill_test;
mod manifest;
mod pins;
#[cfg(test)]
pub(crate) mod tests;
mod vault;

use std::collections::BTreeMap;

use berth_types::Principal;
use serde_json::{Value, json};

use crate::record::decode;
use crate::store::Backend;
use crate::{Error, Record, SessionId, Store, Timestamp};

pub(crate) use self::manifest::{Index, Manifest};
pub(crate) use self::vault::{Base, Vault, check_bounds};

pub type Blobs = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Owner {
    Session(SessionId),
    /// The bundle of a session's headers, logins, init script and mocks.
    Kit(SessionId),
    /// The bundle of what was done in a session.
    Steps(SessionId),
    Login {
        principal: Principal,
        name: String,
    },
    /// The bundle that holds the credentials of every principal.
    Credentials,
}

#[derive(Clone, Debug)]
pub struct Bundle {
    /// The names of the bundle's blobs, sorted.
    pub names: Vec<String>,
    /// A description of the login. It is not sealed, so it holds nothing secret.
    pub summary: Value,
    pub bytes: u64,
    pub written_at: Timestamp,
}

/// One whose record is damaged has a null summary, and is listed so that it can be deleted.
#[derive(Clone, Debug)]
pub struct Login {
    pub principal: Principal,
    pub name: String,
    pub summary: Value,
    pub bytes: u64,
    pub written_at: Timestamp,
}

impl Owner {
    /// Returns the key of the bundle's record.
    pub(crate) fn key(&self) -> String {
        match self {
            Self::Session(id) => json!(["session", id]),
            Self::Kit(id) => json!(["kit", id]),
            Self::Steps(id) => json!(["steps", id]),
            Self::Login { principal, name } => json!(["login", principal, name]),
            Self::Credentials => json!(["credentials"]),
        }
        .to_string()
    }

    pub(crate) fn session(&self) -> Option<&SessionId> {
        match self {
            Self::Session(id) | Self::Kit(id) | Self::Steps(id) => Some(id),
            Self::Login { .. } | Self::Credentials => None,
        }
    }

    pub(crate) fn damaged(&self) -> Error {
        Error::Damaged(match self {
            Self::Session(id) => format!("The checkpoint of session {id}"),
            Self::Kit(id) => format!("The kit of session {id}"),
            Self::Steps(id) => format!("The steps of session {id}"),
            Self::Login { name, .. } => format!("The saved login {name:?}"),
            Self::Credentials => "The list of credentials".into(),
        })
    }
}

impl Store {
    pub async fn bundle(&self, owner: &Owner) -> Result<Option<Bundle>, Error> {
        Ok(self.read_blobs(owner, |_| false).await?.map(|(bundle, _)| bundle))
    }

    pub async fn read_blob(&self, owner: &Owner, name: &str) -> Result<Vec<u8>, Error> {
        let wanted = name.to_owned();
        let read = self.read_blobs(owner, move |name| name == wanted).await?;
        read.and_then(|(_, mut blobs)| blobs.remove(name)).ok_or(Error::NoBlob)
    }

    /// The `wanted` blobs as they all were at one moment.
    pub async fn read_blobs(
        &self,
        owner: &Owner,
        wanted: impl Fn(&str) -> bool + Send + 'static,
    ) -> Result<Option<(Bundle, Blobs)>, Error> {
        let owner = owner.clone();
        match &self.0 {
            Backend::Local(local) => local.blocking(move |db| db.vault()?.read(db, &owner, wanted)).await,
            Backend::Cluster(cluster) => Box::pin(cluster.read_bundle(&owner, wanted)).await,
        }
    }

    /// Makes all of the changes or none. `None` removes a blob.
    pub async fn write_blobs(
        &self,
        owner: &Owner,
        changes: Vec<(String, Option<Vec<u8>>)>,
        summary: Value,
    ) -> Result<(), Error> {
        self.write_bundle(owner, Base::Stored, changes.into_iter().collect(), summary).await
    }

    /// Makes `blobs` the whole bundle, even in place of a damaged one.
    pub async fn replace_blobs(&self, owner: &Owner, blobs: Blobs, summary: Value) -> Result<(), Error> {
        let changes = blobs.into_iter().map(|(name, it)| (name, Some(it))).collect();
        self.write_bundle(owner, Base::Empty, changes, summary).await
    }

    /// Returns whether there was one.
    pub async fn remove_bundle(&self, owner: &Owner) -> Result<bool, Error> {
        let owner = owner.clone();
        match &self.0 {
            Backend::Local(local) => local.blocking(move |db| db.vault()?.remove(db, &owner)).await,
            Backend::Cluster(cluster) => Box::pin(cluster.remove_bundle(&owner)).await,
        }
    }

    /// Lists a principal's saved logins, sorted by name.
    pub async fn logins(&self, principal: &Principal) -> Result<Vec<Login>, Error> {
        self.logins_under(format!("[\"login\",{},", json!(principal))).await
    }

    /// Lists the saved logins of all principals, sorted by name and then by principal.
    pub async fn all_logins(&self) -> Result<Vec<Login>, Error> {
        self.logins_under("[\"login\",".into()).await
    }

    async fn logins_under(&self, prefix: String) -> Result<Vec<Login>, Error> {
        let entries = match &self.0 {
            Backend::Local(local) => {
                let owned = |(key, value): (sled::IVec, sled::IVec)| (key.to_vec(), value.to_vec());
                let scan = move |db: &sled::Db| {
                    db.open_tree(Manifest::KIND)?.scan_prefix(prefix).map(|it| it.map(owned)).collect()
                };
                local.blocking(move |db| db.with_db(scan)).await?
            }
            Backend::Cluster(cluster) => Box::pin(cluster.bundles_under(&prefix)).await?,
        };
        let login = |(key, value): (Vec<u8>, Vec<u8>)| {
            let [_, principal, name]: [String; 3] = serde_json::from_slice(&key).ok()?;
            let (bytes, written_at, summary) = decode::<Manifest>(&value)
                .map_or((0, Timestamp(0), Value::Null), |it| (it.bytes(), it.written_at, it.summary));
            Some(Login { principal: principal.into(), name, summary, bytes, written_at })
        };
        let mut logins: Vec<_> = entries.into_iter().filter_map(login).collect();
        logins.sort_by(|a, b| (&a.name, a.principal.to_string()).cmp(&(&b.name, b.principal.to_string())));
        Ok(logins)
    }

    async fn write_bundle(
        &self,
        owner: &Owner,
        base: Base,
        changes: BTreeMap<String, Option<Vec<u8>>>,
        summary: Value,
    ) -> Result<(), Error> {
        let owner = owner.clone();
        match &self.0 {
            Backend::Local(local) => {
                local.blocking(move |db| db.vault()?.write(db, &owner, base, changes, summary)).await
            }
            Backend::Cluster(cluster) => Box::pin(cluster.write_bundle(&owner, base, changes, summary)).await,
        }
    }
}
