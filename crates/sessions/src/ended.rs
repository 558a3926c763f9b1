//! The artifacts of sessions that were closed or have expired. They stay their principal's until the
//! reaper prunes them.

use std::collections::HashMap;
use std::sync::Arc;

use berth_files::{FileName, Files, Folder, Size, Stored, on_disk};
use berth_policy::Principal;
use berth_reply::Failure;
use berth_store::cluster::{Cluster, Which};
use berth_store::{Error, Record, SessionId, Store, Timestamp};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::session::Session;

/// The record that says whose the artifacts of a session are once its own record is gone.
#[derive(Clone, Deserialize, Serialize)]
struct EndedRecord {
    id: SessionId,
    principal: Principal,
    ended_at: Timestamp,
}

impl Record for EndedRecord {
    const KIND: &'static str = "ended";
    const VERSION: u32 = 1;
    const IS_KEYED_BY_SESSION: bool = true;
}

/// The ended sessions that still have artifacts.
#[derive(Clone)]
pub struct EndedSessions {
    store: Store,
    sessions: Arc<Mutex<HashMap<SessionId, (EndedRecord, Folder)>>>,
}

impl EndedSessions {
    /// Loads the ended sessions, and counts the damaged records. A session that `is_open` was not ended after all.
    pub(crate) async fn load(
        store: &Store,
        files: &Files,
        is_open: impl Fn(&SessionId) -> bool,
    ) -> Result<(Self, usize), Error> {
        let loaded = store.load::<EndedRecord>().await?;
        let entry = |record: EndedRecord| {
            let folder = files.of_session(&record.id, &record.principal).artifacts;
            (record.id.clone(), (record, folder))
        };
        let sessions = loaded.records.into_iter().filter(|record| !is_open(&record.id)).map(entry).collect();
        Ok((Self { store: store.clone(), sessions: Arc::new(Mutex::new(sessions)) }, loaded.damaged.len()))
    }

    /// Starts with none, for a node of a cluster.
    pub(crate) fn none(store: &Store) -> Self {
        Self { store: store.clone(), sessions: Arc::default() }
    }

    /// Adds an ended session that this node has come to hold, if it has artifacts.
    pub(crate) async fn take_up(
        &self,
        cluster: &Cluster,
        id: &SessionId,
        files: &Files,
    ) -> Result<(), Error> {
        if let Some(record) = cluster.get::<EndedRecord>(id.as_str()).await? {
            let folder = files.of_session(id, &record.principal).artifacts;
            self.sessions.lock().insert(id.clone(), (record, folder));
        }
        Ok(())
    }

    pub(crate) fn let_go(&self, id: &SessionId) {
        self.sessions.lock().remove(id);
    }

    /// Takes over the artifacts of a session that is ending, if it has any. This must succeed before the
    /// session's own record goes, since the next start removes a folder that no record names.
    pub(crate) async fn adopt(&self, session: &Session) -> Result<(), Error> {
        let folder = session.folders.artifacts.clone();
        if self.has(session.id.as_str()) || is_empty(&folder).await {
            return Ok(());
        }
        let (id, principal) = (session.id.clone(), session.record().principal);
        let record = EndedRecord { id: id.clone(), principal, ended_at: Timestamp::now() };
        self.sessions.lock().insert(id.clone(), (record, folder));
        self.store_record(id.as_str()).await
    }

    /// Stores the record of an adopted session, which a full disk may have refused before.
    pub(crate) async fn store_record(&self, id: &str) -> Result<(), Error> {
        let Some((record, _)) = self.sessions.lock().get(id).cloned() else { return Ok(()) };
        self.store.put(id, &record).await
    }

    /// Deals with the folder of a session whose context has closed: a download may have ended meanwhile.
    pub(crate) async fn finish(&self, session: &Session) -> Result<(), Error> {
        let adopted = self.adopt(session).await;
        let (folder, is_kept) = (session.folders.artifacts.clone(), self.has(session.id.as_str()));
        if let Err(error) =
            on_disk(move || if is_kept { folder.clear_unfinished() } else { folder.remove() }).await
        {
            tracing::warn!("a session's unfinished files stay until the next start: {error}");
        }
        adopted
    }

    pub fn has(&self, id: &str) -> bool {
        self.sessions.lock().contains_key(id)
    }

    /// Returns the artifacts of one of `principal`'s ended sessions.
    pub fn folder(&self, principal: &Principal, id: &str) -> Option<Folder> {
        let (record, folder) = self.sessions.lock().get(id).cloned()?;
        (record.principal == *principal).then_some(folder)
    }

    /// Lists at most `limit` artifacts of `principal`'s ended sessions, the newest of the one that ended last first.
    pub async fn files_of(
        &self,
        principal: &Principal,
        limit: usize,
    ) -> Result<Vec<(SessionId, Stored)>, Failure> {
        if let Some(cluster) = self.store.cluster() {
            return Ok(Box::pin(stored_files_of(cluster, principal, limit)).await?);
        }
        let sessions = self.of(principal);
        let listing = on_disk(move || {
            let files = sessions.iter().flat_map(|(id, folder)| {
                folder.list().unwrap_or_default().into_iter().rev().map(|file| (id.clone(), file))
            });
            Ok(files.take(limit).collect())
        });
        Ok(listing.await?)
    }

    /// Returns `principal`'s ended sessions, the one that ended last first.
    fn of(&self, principal: &Principal) -> Vec<(SessionId, Folder)> {
        let sessions = self.sessions.lock();
        let mut own: Vec<_> =
            sessions.values().filter(|(record, _)| record.principal == *principal).collect();
        own.sort_by_key(|(record, _)| std::cmp::Reverse(record.ended_at));
        own.into_iter().map(|(record, folder)| (record.id.clone(), folder.clone())).collect()
    }

    /// Returns every principal's folders.
    pub fn folders(&self) -> Vec<Folder> {
        self.sessions.lock().values().map(|(_, folder)| folder.clone()).collect()
    }

    /// Forgets the sessions whose last artifact has gone.
    pub async fn forget_empty(&self) -> Result<(), Error> {
        let (sessions, mut forgotten) = (self.sessions.lock().clone(), Vec::new());
        for (id, (_, folder)) in sessions {
            if is_empty(&folder).await && on_disk(move || folder.remove()).await.is_ok() {
                self.sessions.lock().remove(&id);
                forgotten.push(id.to_string());
            }
        }
        if forgotten.is_empty() { Ok(()) } else { self.store.remove::<EndedRecord>(forgotten).await }
    }
}

async fn stored_files_of(
    cluster: &Cluster,
    principal: &Principal,
    limit: usize,
) -> Result<Vec<(SessionId, Stored)>, Error> {
    let mut all = Vec::new();
    for row in cluster.sessions::<()>(Which::EndedWithFiles(principal), limit).await? {
        let mut files = cluster.stored_artifacts(&row.record.id).await?;
        files.sort_by_key(|(.., modified_at)| std::cmp::Reverse(*modified_at));
        let files = files.into_iter().filter_map(|(name, bytes, modified_at)| {
            Some((
                row.record.id.clone(),
                Stored { name: FileName::parse(&name).ok()?, size: Size(bytes), modified_at },
            ))
        });
        all.extend(files.take(limit - all.len()));
    }
    Ok(all)
}

/// Whether a folder is known to be empty. A folder that cannot be listed may hold something.
async fn is_empty(folder: &Folder) -> bool {
    let folder = folder.clone();
    on_disk(move || Ok(folder.is_removed() || folder.list()?.is_empty())).await.unwrap_or(false)
}
