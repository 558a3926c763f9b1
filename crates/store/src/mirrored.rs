//! A value that a single machine keeps only in memory, and that the nodes of a cluster share.

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Store};

pub struct Mirrored<T> {
    store: Store,
    name: &'static str,
    value: Arc<Mutex<T>>,
}

impl<T: Clone + Default + DeserializeOwned + Send + Serialize + Sync + 'static> Mirrored<T> {
    /// A change to the shape of `T` needs another `name`, since nodes of two versions may run together.
    pub fn new(store: &Store, name: &'static str) -> Self {
        let value = Arc::<Mutex<T>>::default();
        if let Some(cluster) = store.cluster() {
            let (source, value) = (cluster.clone(), value.clone());
            cluster.follow(name, move || {
                let (source, value) = (source.clone(), value.clone());
                Box::pin(async move {
                    source.get_sealed(name).await.map(|it| *value.lock() = it.unwrap_or_default())
                })
            });
        }
        Self { store: store.clone(), name, value }
    }

    /// Returns the value, which may lack another node's changes of the last second.
    pub fn read(&self) -> MutexGuard<'_, T> {
        self.value.lock()
    }

    /// Changes the newest value. [`Store::spread`] waits until the other nodes have the change.
    pub async fn change<R>(&self, change: impl FnOnce(&mut T) -> R) -> Result<R, Error> {
        let Some(cluster) = self.store.cluster() else { return Ok(change(&mut self.value.lock())) };
        Box::pin(async {
            let _lock = cluster.lock(self.name).await?;
            let mut value = self.value.lock().clone();
            let result = change(&mut value);
            cluster.put_sealed(self.name, None, &value).await?;
            cluster.catch_up().await.map(|()| result)
        })
        .await
    }
}
