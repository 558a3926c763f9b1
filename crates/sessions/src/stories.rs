//! The stories of sessions that have ended: their steps and pictures, without their console and network records.

use std::fs;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use berth_record::Logs;
use berth_store::{SessionId, SessionRecord, Timestamp};
use berth_types::Principal;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
const ABOUT: &str = "about.json";
/// Past this many, the oldest story goes.
pub(crate) const MOST_KEPT: usize = 500;

/// What is known of the session whose story it is.
#[derive(Clone, Deserialize, Serialize)]
pub struct Ended {
    version: u32,
    pub id: SessionId,
    pub principal: Principal,
    pub name: Option<String>,
    /// The title of its last page.
    pub title: String,
    pub ended_at: Timestamp,
}

/// The kept stories, each in a directory named after its session. All but the lookups wait for the disk.
#[derive(Clone)]
pub struct Stories {
    directory: PathBuf,
    /// Oldest first.
    kept: Arc<Mutex<Vec<Ended>>>,
}

impl Ended {
    pub(crate) fn new(
        SessionRecord { id, principal, name, .. }: SessionRecord,
        title: String,
        ended_at: Timestamp,
    ) -> Self {
        Self { version: VERSION, id, principal, name, title, ended_at }
    }
}

impl Stories {
    /// Finds the stories, and removes those that a crash left unfinished.
    pub(crate) fn load(directory: PathBuf) -> Self {
        let read = |entry: fs::DirEntry| match fs::read(entry.path().join(ABOUT)) {
            Ok(bytes) => serde_json::from_slice::<Ended>(&bytes).ok().filter(|it| it.version <= VERSION),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                fs::remove_dir_all(entry.path()).ok().and(None)
            }
            Err(_) => None,
        };
        let mut kept: Vec<_> =
            fs::read_dir(&directory).into_iter().flatten().flatten().filter_map(read).collect();
        kept.sort_by_key(|it| it.ended_at);
        Self { directory, kept: Arc::new(Mutex::new(kept)) }
    }

    /// Adds the story of a session that this node of a cluster has come to hold, if there is one.
    pub(crate) fn take_up(&self, id: &SessionId) {
        let about = fs::read(self.directory.join(id.as_str()).join(ABOUT)).ok();
        self.kept.lock().extend(about.and_then(|bytes| serde_json::from_slice::<Ended>(&bytes).ok()));
    }

    pub(crate) fn let_go(&self, id: &SessionId) {
        self.kept.lock().retain(|it| it.id != *id);
    }

    pub(crate) fn title_of(&self, id: &SessionId) -> Option<String> {
        self.kept.lock().iter().find(|it| it.id == *id).map(|it| it.title.clone())
    }

    /// Lists the sessions, the one that ended last first.
    pub fn all(&self) -> Vec<Ended> {
        self.kept.lock().iter().rev().cloned().collect()
    }

    /// Finds the story of the session with this id, or else of the last that had this name.
    pub fn find(&self, id_or_name: &str) -> Option<Logs> {
        let is_it = |it: &&Ended| it.id.as_str() == id_or_name || it.name.as_deref() == Some(id_or_name);
        self.kept.lock().iter().rfind(is_it).map(|it| self.logs_of(&it.id))
    }

    fn logs_of(&self, id: &SessionId) -> Logs {
        Logs::at(self.directory.join(id.as_str()))
    }

    /// Takes the story out of a session's `logs`.
    pub(crate) fn keep(&self, about: Ended, logs: &Logs) -> io::Result<()> {
        if !logs.move_story_to(&self.logs_of(&about.id))? {
            return Ok(());
        }
        fs::write(self.directory.join(about.id.as_str()).join(ABOUT), serde_json::to_vec(&about)?)?;
        let mut kept = self.kept.lock();
        kept.push(about);
        let oldest = (kept.len() > MOST_KEPT).then(|| kept.remove(0));
        drop(kept);
        oldest.map_or(Ok(()), |it| self.logs_of(&it.id).remove())
    }

    /// Removes the stories that are too old, and the oldest of those that do not fit. Returns the size of each.
    pub fn prune(&self, max_age: Duration, max_bytes: u64) -> Vec<u64> {
        let (mut total, mut pruned) = (0, Vec::new());
        for Ended { id, ended_at, .. } in self.all() {
            let logs = self.logs_of(&id);
            let size: u64 = logs.files().iter().filter_map(|it| it.metadata().ok()).map(|it| it.len()).sum();
            total += size;
            if (total > max_bytes || Timestamp::now().since(ended_at) >= max_age) && logs.remove().is_ok() {
                self.kept.lock().retain(|it| it.id != id);
                pruned.push(size);
            }
        }
        pruned
    }
}
