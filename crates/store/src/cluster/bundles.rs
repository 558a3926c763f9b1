//! Bundles in a cluster: upload the new blobs, then change the record that points to them.

use std::collections::BTreeMap;

use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::Value;

use super::blobs::AT_ONCE;
use super::records::{TRIES, Write, readable};
use super::{Cluster, malformed};
use crate::blob::{BlobFile, BlobSlot};
use crate::bundle::{Base, Index, Manifest, check_bounds};
use crate::error::ClusterError;
use crate::record::encode;
use crate::{Blobs, Bundle, Error, Owner, Record};

impl Cluster {
    /// The topic of the bundle that holds credentials, passkeys and the secrets that are redacted.
    pub const CREDENTIALS: &str = "credentials";

    pub(crate) async fn read_bundle(
        &self,
        owner: &Owner,
        wanted: impl Fn(&str) -> bool + Send,
    ) -> Result<Option<(Bundle, Blobs)>, Error> {
        let Some(stored) = self.read(Manifest::KIND, &owner.key()).await? else { return Ok(None) };
        let manifest = manifest(&stored, owner)?;
        let index = manifest.index(&self.0.key, owner)?;
        let wanted = index.iter().filter(|(name, _)| wanted(name));
        let reading: Vec<_> =
            wanted.map(|(name, file)| self.read_blob(owner.clone(), name.clone(), *file)).collect();
        let blobs = stream::iter(reading).buffered(AT_ONCE).try_collect().await?;
        Ok(Some((manifest.into_bundle(index), blobs)))
    }

    async fn read_blob(
        &self,
        owner: Owner,
        name: String,
        file: BlobFile,
    ) -> Result<(String, Vec<u8>), Error> {
        let stored = self.0.blobs.get(&file.id.name(), file.bytes).await?;
        self.blocking(move |cluster| {
            let slot = BlobSlot { owner: &owner.key(), name: &name };
            let blob = stored.and_then(|stored| slot.open(&cluster.0.key, file, stored));
            Ok((name, blob.ok_or_else(|| owner.damaged())?))
        })
        .await
    }

    pub(crate) async fn write_bundle(
        &self,
        owner: &Owner,
        base: Base,
        changes: BTreeMap<String, Option<Vec<u8>>>,
        summary: Value,
    ) -> Result<(), Error> {
        check_bounds(changes.values().flatten().map(|blob| blob.len() as u64))?;
        let (key, changed) = (owner.key(), changes.keys().cloned().collect::<Vec<_>>());
        let added = self.upload(key.clone(), changes).await?;
        for _ in 0..TRIES {
            let stored =
                if base == Base::Stored { Some(self.read(Manifest::KIND, &key).await?) } else { None };
            let mut index = match &stored {
                Some(Some(stored)) => manifest(stored, owner)?.index(&self.0.key, owner)?,
                _ => Index::new(),
            };
            index.retain(|name, _| changed.binary_search(name).is_err());
            index.extend(added.clone());
            check_bounds(index.values().map(|file| file.bytes))?;
            let manifest = Manifest::new(&self.0.key, owner, index, summary.clone())?;
            let (value, blobs) =
                (encode(&manifest).map_err(|_| malformed("A bundle"))?, manifest.blob_names());
            let expected = stored.as_ref().map(Option::as_deref);
            if self
                .write(Write { expected, value: Some(&value), blobs: &blobs, ..write_of(owner, &key) })
                .await?
            {
                return Ok(());
            }
        }
        Err(ClusterError::Busy.into())
    }

    async fn upload(
        &self,
        owner: String,
        changes: BTreeMap<String, Option<Vec<u8>>>,
    ) -> Result<Index, Error> {
        let sealing = self.blocking(move |cluster| {
            let seal = |(name, blob): (String, Vec<u8>)| {
                let sealed = BlobSlot { owner: &owner, name: &name }.seal(&cluster.0.key, blob)?;
                Ok((name, sealed))
            };
            changes
                .into_iter()
                .filter_map(|(name, blob)| Some((name, blob?)))
                .map(seal)
                .collect::<Result<Vec<_>, _>>()
        });
        let sealed = sealing.await?;
        let added: Index = sealed.iter().map(|(name, (file, _))| (name.clone(), *file)).collect();
        self.expect_blobs(&added.values().map(|file| file.id.name()).collect::<Vec<_>>()).await?;
        let put = |(_, (file, bytes)): (String, (BlobFile, Vec<u8>))| async move {
            self.0.blobs.put(&file.id.name(), bytes).await
        };
        let putting: Vec<_> = sealed.into_iter().map(put).collect();
        stream::iter(putting).buffer_unordered(AT_ONCE).try_collect::<()>().await.map(|()| added)
    }

    pub(crate) async fn remove_bundle(&self, owner: &Owner) -> Result<bool, Error> {
        let key = owner.key();
        if self.read(Manifest::KIND, &key).await?.is_none() {
            return Ok(false);
        }
        self.write(write_of(owner, &key)).await
    }

    pub(crate) async fn bundles_under(&self, prefix: &str) -> Result<Vec<(Vec<u8>, Vec<u8>)>, Error> {
        Ok(self
            .scan(Manifest::KIND, prefix)
            .await?
            .into_iter()
            .map(|(key, value)| (key.into(), value))
            .collect())
    }
}

fn write_of<'a>(owner: &'a Owner, key: &'a str) -> Write<'a> {
    let topic = (*owner == Owner::Credentials).then_some(Cluster::CREDENTIALS);
    Write {
        kind: Manifest::KIND,
        key,
        session: owner.session().map(|id| id.as_str()),
        topic,
        ..Write::default()
    }
}

fn manifest(stored: &[u8], owner: &Owner) -> Result<Manifest, Error> {
    readable(stored).map_err(|error| match error {
        Error::Cluster(ClusterError::Newer(_)) => error,
        _ => owner.damaged(),
    })
}
