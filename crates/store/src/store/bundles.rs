//! Reads and writes bundles, on this machine or in a cluster.

use std::collections::BTreeMap;

use berth_types::Principal;
use serde_json::{Value, json};

use super::{Backend, Store};
use crate::bundle::{Base, Manifest};
use crate::record::decode;
use crate::{Blobs, Bundle, Error, Login, Owner, Record, Timestamp};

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
