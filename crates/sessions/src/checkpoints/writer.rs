//! Writes to one session's checkpoint, and only what differs from it.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hasher};
use std::sync::Arc;

use berth_facts::SessionRefusal;
use berth_reply::Failure;
use berth_store::{Owner, Store};
use berth_wording as wording;
use serde::Serialize;
use serde_json::json;
use tokio::sync::{Mutex, OwnedMutexGuard};

use super::blobs;
use super::blobs::{MISSING, Missing};

/// The sole right to a session's checkpoint. Whoever gets it knows that no earlier write is under way.
pub(crate) type WriteLock = OwnedMutexGuard<()>;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Digest(u64);

pub(super) fn digest(bytes: &[u8]) -> Digest {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    Digest(hasher.finish())
}

/// A blob as it should be. `None` is for one that should not exist.
pub(super) type Blob = (String, Option<Vec<u8>>);

pub(super) fn json_blob(name: &str, value: &impl Serialize) -> Result<Blob, Failure> {
    Ok((name.into(), Some(serde_json::to_vec(value).map_err(Failure::unavailable)?)))
}

#[derive(Clone)]
pub(super) struct Writer(Arc<Shared>);

struct Shared {
    store: Store,
    owner: Owner,
    written: Mutex<Written>,
    missing: parking_lot::Mutex<Missing>,
    /// Why the store refused the latest write of a blob, by its name.
    refusals: parking_lot::Mutex<HashMap<String, Refusal>>,
}

struct Refusal {
    why: String,
    is_outage: bool,
}

struct Written {
    /// The lock is held until the writer is closed.
    write_lock: Option<WriteLock>,
    /// Every blob that exists, with its digest if that is known.
    digests: HashMap<String, Option<Digest>>,
    cookies: usize,
}

impl Writer {
    pub(super) fn new(store: Store, owner: Owner, write_lock: WriteLock, from: &super::Checkpoint) -> Self {
        let written = Written {
            write_lock: Some(write_lock),
            digests: from.digests.clone(),
            cookies: from.cookies.len(),
        };
        let (missing, refusals) = (from.missing.clone().into(), Default::default());
        Self(Arc::new(Shared { store, owner, written: written.into(), missing, refusals }))
    }

    /// Describes what is missing from the blobs that are `wanted`.
    pub(super) fn missing(&self, wanted: impl Fn(&str) -> bool) -> Option<String> {
        let mut missing = self.0.missing.lock().clone();
        missing.retain(|name, _| wanted(name));
        Some(wording::first_few(&blobs::phrases(&missing))).filter(|it| !it.is_empty())
    }

    /// Returns the size of the whole checkpoint.
    pub(super) async fn bytes(&self) -> Result<u64, Failure> {
        Ok(self.0.store.bundle(&self.0.owner).await?.map_or(0, |bundle| bundle.bytes))
    }

    /// Returns why the store refused a change that is still unwritten, if it did.
    pub(super) fn refusal(&self) -> Option<String> {
        self.0.refusals.lock().values().next().map(|it| it.why.clone())
    }

    /// Returns such a refusal, if it came from a cluster's store being away.
    pub(super) fn outage(&self) -> Option<String> {
        self.0.refusals.lock().values().find(|it| it.is_outage).map(|it| it.why.clone())
    }

    /// Records what a blob lacks, to be stored with the next write. Gives the phrases that are new.
    pub(super) fn set_missing(&self, name: &str, mut phrases: Vec<String>) -> Vec<String> {
        let mut missing = self.0.missing.lock();
        let before = missing.remove(name).unwrap_or_default();
        if !phrases.is_empty() {
            missing.insert(name.into(), phrases.clone());
        }
        phrases.retain(|phrase| !before.contains(phrase));
        phrases
    }

    /// Writes blobs, which are durable on return. `cookies` is their number, if they are among `blobs`.
    pub(super) async fn write(&self, blobs: Vec<Blob>, cookies: Option<usize>) -> Result<(), Failure> {
        // In a task of its own: cancelled halfway, it would no longer know what the store holds.
        let shared = self.0.clone();
        tokio::spawn(async move { shared.write(blobs, cookies).await }).await.map_err(Failure::unavailable)?
    }

    /// Waits for a write that is under way, refuses all later ones and gives up the write lock.
    pub(super) async fn close(&self) {
        self.0.written.lock().await.write_lock = None;
    }
}

impl Shared {
    async fn write(&self, mut blobs: Vec<Blob>, cookies: Option<usize>) -> Result<(), Failure> {
        let mut written = self.written.lock().await;
        if written.write_lock.is_none() {
            return Err(Failure::new(SessionRefusal::NoLongerAwake(())));
        }
        let name = blobs.first().map(|(name, _)| name.clone()).unwrap_or_default();
        let missing = self.missing.lock().clone();
        blobs.push(if missing.is_empty() { (MISSING.into(), None) } else { json_blob(MISSING, &missing)? });

        let mut digests = written.digests.clone();
        blobs.retain(|(name, bytes)| match bytes.as_deref().map(digest) {
            None => digests.remove(name).is_some(),
            now => digests.insert(name.clone(), now) != Some(now),
        });
        if blobs.is_empty() {
            self.refusals.lock().remove(&name);
            return Ok(());
        }
        let origins: BTreeSet<_> =
            digests.keys().filter_map(|name| Some(blobs::piece_of(name)?.key.origin)).collect();
        let cookies = cookies.unwrap_or(written.cookies);
        let summary = json!({ "cookies": cookies, "origins": origins.len() });
        if let Err(error) = self.store.write_blobs(&self.owner, blobs, summary).await {
            self.refusals
                .lock()
                .insert(name, Refusal { why: error.to_string(), is_outage: error.is_outage() });
            return Err(error.into());
        }
        self.refusals.lock().remove(&name);
        (written.digests, written.cookies) = (digests, cookies);
        Ok(())
    }
}
