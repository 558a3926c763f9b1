//! The one interface to what is stored, whether on this machine or in a cluster.

mod bundles;

use std::io::Write;
use std::path::Path;

use berth_config::Paths;
use futures_util::future::BoxFuture;

use crate::backup::Contents;
use crate::cluster::{Cluster, Lock};
use crate::local::Local;
use crate::record::encode;
use crate::{Error, Loaded, Record};

#[derive(Clone)]
pub struct Store(pub(crate) Backend);

#[derive(Clone)]
pub(crate) enum Backend {
    Local(Local),
    Cluster(Cluster),
}

impl From<Cluster> for Store {
    fn from(cluster: Cluster) -> Self {
        Self(Backend::Cluster(cluster))
    }
}

// A cluster's futures are boxed, so that they add nothing to the size of a single machine's.
impl Store {
    /// Opens or creates this machine's records, and takes their lock. Bundles need [`Self::open_sealed`].
    pub async fn open(path: &Path) -> Result<Self, Error> {
        Ok(Self(Backend::Local(Local::open(path).await?)))
    }

    /// Opens or creates this machine's store, and makes the key if there is neither one nor anything sealed.
    pub async fn open_sealed(paths: &Paths) -> Result<Self, Error> {
        Ok(Self(Backend::Local(Local::open_sealed(paths).await?)))
    }

    pub fn cluster(&self) -> Option<&Cluster> {
        if let Backend::Cluster(cluster) = &self.0 { Some(cluster) } else { None }
    }

    pub async fn load<R: Record>(&self) -> Result<Loaded<R>, Error> {
        match &self.0 {
            Backend::Local(local) => local.load().await,
            Backend::Cluster(cluster) => Box::pin(cluster.load()).await,
        }
    }

    pub async fn put<R: Record>(&self, key: &str, record: &R) -> Result<(), Error> {
        match &self.0 {
            Backend::Local(local) => local.put(key, record).await,
            Backend::Cluster(cluster) => {
                let bytes = encode(record).map_err(|cause| Error::unusable(Path::new(R::KIND), cause))?;
                Box::pin(cluster.put::<R>(key, bytes)).await
            }
        }
    }

    /// Changes those of `keys` that exist, so a late update never brings a removed record back.
    pub async fn update<R: Record>(
        &self,
        keys: Vec<String>,
        change: impl Fn(&mut R) + Send + 'static,
    ) -> Result<(), Error> {
        match &self.0 {
            Backend::Local(local) => local.update(keys, change).await,
            Backend::Cluster(cluster) => Box::pin(cluster.update(keys, change)).await,
        }
    }

    pub async fn remove<R: Record>(&self, keys: Vec<String>) -> Result<(), Error> {
        match &self.0 {
            Backend::Local(local) => local.remove::<R>(keys).await,
            Backend::Cluster(cluster) => Box::pin(cluster.remove::<R>(keys)).await,
        }
    }

    /// Fails if a write would be refused for want of space, or of a lease.
    pub fn check_room(&self) -> Result<(), Error> {
        match &self.0 {
            Backend::Local(local) => local.0.check_room(),
            Backend::Cluster(cluster) => cluster.check_lease(),
        }
    }

    /// What the operator should know about the key's file.
    pub fn key_warning(&self) -> Option<String> {
        match &self.0 {
            Backend::Local(local) => local.key_warning(),
            Backend::Cluster(cluster) => cluster.key_warning(),
        }
    }

    /// Writes the records and bundles as they are at one moment, while others go on changing them.
    /// It takes as long as `to` does.
    pub async fn back_up(&self, to: impl Write + Send + 'static) -> Result<Contents, Error> {
        match &self.0 {
            Backend::Local(local) => local.back_up(to).await,
            Backend::Cluster(cluster) => Box::pin(cluster.back_up(to)).await,
        }
    }

    /// Takes [a cluster's lock](Cluster::lock). A single machine needs none.
    pub async fn lock(&self, name: &str) -> Result<Option<Lock>, Error> {
        let Some(cluster) = self.cluster() else { return Ok(None) };
        Box::pin(cluster.lock(name)).await.map(Some)
    }

    /// Returns once every node of a cluster has every change so far in its memory.
    pub async fn spread(&self) -> Result<(), Error> {
        let Some(cluster) = self.cluster() else { return Ok(()) };
        Box::pin(cluster.spread()).await
    }

    /// Returns once this node has every change so far in its memory.
    pub async fn catch_up(&self) -> Result<(), Error> {
        let Some(cluster) = self.cluster() else { return Ok(()) };
        Box::pin(cluster.catch_up()).await
    }

    /// Gives `apply` all records of a mirrored kind whenever a node of a cluster has changed one.
    pub fn follow<R: Record>(&self, apply: impl Fn(Vec<R>) + Clone + Send + Sync + 'static) {
        let Some(cluster) = self.cluster().cloned() else { return };
        cluster.clone().follow(R::KIND, move || -> BoxFuture<'static, _> {
            let (cluster, apply) = (cluster.clone(), apply.clone());
            Box::pin(async move { cluster.load().await.map(|loaded| apply(loaded.records)) })
        });
    }
}
