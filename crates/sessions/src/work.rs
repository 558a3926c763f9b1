//! A session's kit and the steps that were taken in it. Both are sealed in the store, and in memory only while it is awake.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use berth_facts as facts;
use berth_facts::DataRefusal;
use berth_reply::Failure;
use berth_store::{Blobs, Bundle, Owner, SessionId, Store};
use berth_types::Kit;
use berth_types::steps::Step;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The name of each bundle's one blob, and the version of its JSON.
const BLOB: &str = "json";
const VERSION: u32 = 1;
/// What a killed listener can lose of the steps. No call waits for them to be written.
const WRITE_DELAY: Duration = Duration::from_millis(500);
/// Past either bound, the oldest steps go.
const MAX_STEPS: usize = 1000;
const MAX_STEP_BYTES: usize = 4 << 20;

pub struct Work {
    store: Store,
    id: SessionId,
    kit: Mutex<Kit>,
    steps: Mutex<Steps>,
    /// This lock is held during a write. It holds true once the session has ended.
    writing: tokio::sync::Mutex<bool>,
}

#[derive(Default)]
struct Steps {
    /// Each step with the length of its JSON, oldest first.
    list: VecDeque<(Step, usize)>,
    is_unsaved: bool,
}

#[derive(Deserialize, Serialize)]
struct Versioned<T> {
    version: u32,
    content: T,
}

impl Work {
    pub(crate) fn new(store: Store, id: SessionId) -> Self {
        Self { store, id, kit: Mutex::default(), steps: Mutex::default(), writing: Default::default() }
    }

    /// A kit that cannot be read is a failure, since its mocks may be all that keeps requests from a real site.
    pub(crate) async fn load(self) -> Result<Self, Failure> {
        let read = async |owner: fn(SessionId) -> Owner| {
            self.store.read_blobs(&owner(self.id.clone()), |_| true).await
        };
        let (kit, steps) = tokio::join!(read(Owner::Kit), read(Owner::Steps));
        *self.kit.lock() = content_of(kit?)?;
        let steps: Vec<Step> = match steps {
            Err(error) if error.is_outage() => return Err(error.into()),
            steps => content_of(steps.unwrap_or_default()).unwrap_or_default(),
        };
        self.steps.lock().list = steps.into_iter().map(sized).collect();
        Ok(self)
    }

    pub fn kit(&self) -> Kit {
        self.kit.lock().clone()
    }

    /// Stores the kit. The caller must have the session's turn, and then gives it to the context.
    pub async fn set_kit(&self, kit: Kit) -> Result<(), Failure> {
        let has_ended = self.writing.lock().await;
        if !*has_ended {
            write(&self.store, Owner::Kit(self.id.clone()), &kit).await?;
        }
        *self.kit.lock() = kit;
        Ok(())
    }

    pub fn steps(&self) -> Vec<Step> {
        self.steps.lock().list.iter().map(|(step, _)| step.clone()).collect()
    }

    /// Numbers a step and adds it.
    pub fn add_step(self: &Arc<Self>, step: Step) {
        let mut steps = self.steps.lock();
        let number = steps.list.back().map_or(1, |(last, _)| last.number + 1);
        steps.list.push_back(sized(Step { number, ..step }));
        while steps.list.len() > MAX_STEPS
            || (steps.list.len() > 1 && steps.list.iter().map(|it| it.1).sum::<usize>() > MAX_STEP_BYTES)
        {
            steps.list.pop_front();
        }
        if !std::mem::replace(&mut steps.is_unsaved, true) {
            let work = self.clone();
            tokio::spawn(async move {
                tokio::time::sleep(WRITE_DELAY).await;
                work.flush().await;
            });
        }
    }

    /// Returns once the steps so far are on disk.
    pub(crate) async fn flush(&self) {
        let has_ended = self.writing.lock().await;
        let is_due = std::mem::take(&mut self.steps.lock().is_unsaved);
        if !*has_ended
            && is_due
            && let Err(failure) = write(&self.store, Owner::Steps(self.id.clone()), &self.steps()).await
        {
            tracing::debug!("a session's steps were not saved: {}", failure.message());
        }
    }

    /// From its return on, nothing more is written.
    pub(crate) async fn end(&self) {
        *self.writing.lock().await = true;
    }
}

fn sized(step: Step) -> (Step, usize) {
    let bytes = serde_json::to_vec(&step).map_or(0, |it| it.len());
    (step, bytes)
}

fn content_of<T: Default + DeserializeOwned>(bundle: Option<(Bundle, Blobs)>) -> Result<T, Failure> {
    let Some((_, blobs)) = bundle else { return Ok(T::default()) };
    let stored = blobs.get(BLOB).and_then(|it| serde_json::from_slice::<Versioned<T>>(it).ok());
    let unreadable =
        || DataRefusal::CheckpointUnreadable(facts::CheckpointUnreadable { problem: None }).into();
    stored.filter(|it| it.version <= VERSION).map(|it| it.content).ok_or_else(unreadable)
}

async fn write(store: &Store, owner: Owner, content: &(impl Serialize + Sync)) -> Result<(), Failure> {
    let json = serde_json::to_vec(&Versioned { version: VERSION, content }).map_err(Failure::unavailable)?;
    Ok(store.replace_blobs(&owner, [(BLOB.to_owned(), json)].into(), serde_json::Value::Null).await?)
}
