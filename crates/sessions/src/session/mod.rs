//! One session: its record, its queue, and its context while it is awake.

mod control;
mod equipment;
mod holds;
mod listing;
mod moving;
mod overview;
mod recording;
mod reports;
mod resting;
mod terms;

use std::sync::Arc;
use std::time::Duration;

use berth_browser::{Device, Slots};
use berth_config::Settings;
use berth_facts::Rest;
use berth_files::{Files, Folders, Quota, Size};
use berth_policy::Opening;
use berth_record::{Logs, WeakRecorder};
use berth_reply::Notes;
use berth_store::{Owner, SessionId, SessionRecord, Timestamp};
use berth_types::Principal;
use parking_lot::Mutex;
use tokio::sync::{Notify, OnceCell};
use tokio_util::sync::CancellationToken;

use crate::awake::Awake;
use crate::checkpoints::{TabOverview, WriteLock};
use crate::chrome::ANSWER_TIMEOUT;
use crate::queue::Queue;
use crate::resources::Resources;

pub use self::control::ViewerSeat;
pub use self::listing::status_word;
pub use self::moving::PageLeft;
pub(crate) use self::overview::Overview;
pub use self::resting::RestReason;

/// Refs are reserved in the store this many at a time, so that few calls wait for the disk.
pub(crate) const REF_BLOCK: u64 = 1000;
/// How far the stored time of last use may lag.
const LAST_USE_LAG: Duration = Duration::from_secs(60);

/// One browser session: its stored record, its queue of calls, and its context while it is awake.
pub struct Session {
    pub id: SessionId,
    pub queue: Queue,
    pub folders: Folders,
    pub logs: Logs,
    /// The notes that no result has carried yet.
    pub notes: Arc<Mutex<Notes>>,
    /// This token is cancelled when the session is closed or expires.
    pub ended: CancellationToken,
    pub seat: ViewerSeat,
    /// Holds what other crates know of the session. It outlasts hibernation, but not the listener.
    pub data: Slots,
    pub(crate) resources: Arc<Resources>,
    pub(crate) control_changed: Notify,
    pub(crate) state: Mutex<State>,
    write_lock: Arc<tokio::sync::Mutex<()>>,
    stored: OnceCell<()>,
}

pub(crate) struct State {
    /// The record as it is stored.
    pub(crate) record: SessionRecord,
    last_used_at: Timestamp,
    /// The private addresses opened by the client that used the session last.
    pub(crate) openings: Vec<Opening>,
    /// Whether a client has been given its id.
    is_announced: bool,
    pub(crate) phase: Phase,
    /// Whether its pages held unsent typing when it last came to rest. A call clears it.
    pub(crate) has_unsent_typing: bool,
    pub(crate) recorder: WeakRecorder,
    work: std::sync::Weak<crate::Work>,
    carried: moving::Carried,
}

#[derive(Clone)]
pub(crate) enum Phase {
    /// The session has not been opened yet.
    New,
    /// Chrome holds the session's context, whether running or frozen.
    Awake(Arc<Awake>),
    Hibernated {
        cause: Rest,
        tabs: TabOverview,
        next_ref: u64,
    },
}

impl Session {
    pub(crate) fn new(record: SessionRecord, files: &Files, resources: Arc<Resources>) -> Self {
        Self::with(Phase::New, record, files, resources)
    }

    pub(crate) fn restored(
        record: SessionRecord,
        (cause, tabs): (Rest, TabOverview),
        files: &Files,
        resources: Arc<Resources>,
    ) -> Self {
        let phase = Phase::Hibernated { cause, tabs, next_ref: record.refs_below };
        Self::with(phase, record, files, resources)
    }

    fn with(phase: Phase, record: SessionRecord, files: &Files, resources: Arc<Resources>) -> Self {
        let is_restored = !matches!(phase, Phase::New);
        if record.terms.has_local_pages {
            resources.projects.expect_pages_of(&record.principal);
        }
        Self {
            id: record.id.clone(),
            resources,
            queue: Queue::new(),
            folders: files.of_session(&record.id, &record.principal),
            logs: Logs::at(files.logs_of(&record.id)),
            notes: Arc::default(),
            seat: ViewerSeat::default(),
            data: Slots::default(),
            control_changed: Notify::new(),
            write_lock: Arc::default(),
            ended: CancellationToken::new(),
            stored: OnceCell::new_with(is_restored.then_some(())),
            state: Mutex::new(State {
                last_used_at: record.last_used_at,
                record,
                openings: Vec::new(),
                is_announced: is_restored,
                phase,
                has_unsent_typing: false,
                recorder: WeakRecorder::default(),
                work: Default::default(),
                carried: Default::default(),
            }),
        }
    }

    /// Returns the session's record, with the true time of last use.
    pub fn record(&self) -> SessionRecord {
        let state = self.state.lock();
        SessionRecord { last_used_at: state.last_used_at, ..state.record.clone() }
    }

    pub fn device(&self) -> Device {
        let SessionRecord { viewport, mobile, emulation, .. } = self.record();
        Device { viewport, mobile, emulation, magnified: false }
    }

    pub async fn store_device(&self, device: Device) -> Result<(), berth_store::Error> {
        let change = move |record: &mut SessionRecord| {
            (record.viewport, record.emulation) = (device.viewport, device.emulation.clone());
        };
        self.resources.store.update(vec![self.id.to_string()], change.clone()).await?;
        change(&mut self.state.lock().record);
        Ok(())
    }

    pub(crate) fn belongs_to(&self, principal: &Principal) -> bool {
        self.state.lock().record.principal == *principal
    }

    pub(crate) fn is_named(&self, name: &str) -> bool {
        self.state.lock().record.name.as_deref() == Some(name)
    }

    pub fn is_new(&self) -> bool {
        matches!(self.state.lock().phase, Phase::New)
    }

    pub fn is_announced(&self) -> bool {
        self.state.lock().is_announced
    }

    pub fn set_announced(&self) {
        self.state.lock().is_announced = true;
    }

    pub(crate) fn touch(&self) {
        self.state.lock().last_used_at = Timestamp::now();
    }

    /// Returns the time of last use, if it is later than the stored one.
    pub(crate) fn unsaved_use(&self) -> Option<Timestamp> {
        let state = self.state.lock();
        Some(state.last_used_at).filter(|used| *used > state.record.last_used_at)
    }

    /// Returns what the session holds in Chrome, unless it is hibernated. A session whose Chrome is gone is
    /// hibernated here.
    pub fn awake(&self) -> Option<Arc<Awake>> {
        let Phase::Awake(awake) = self.state.lock().phase.clone() else { return None };
        if awake.is_lost() {
            self.hibernate(&awake, Rest::ChromeStopped);
            return None;
        }
        Some(awake)
    }

    /// Lets go of `awake`, if that is still what it has.
    pub(crate) fn hibernate(&self, awake: &Arc<Awake>, cause: Rest) -> bool {
        let tabs = match awake.checkpointer() {
            Some(checkpointer) => TabOverview::of(&checkpointer.last_tabs()),
            // Where the person has gone is not for the agent to know.
            None => TabOverview::unsaved(
                &awake.active_url().filter(|_| !awake.context.is_yielded()).unwrap_or_default(),
            ),
        };
        let mut state = self.state.lock();
        let is_current = matches!(&state.phase, Phase::Awake(current) if Arc::ptr_eq(current, awake));
        if is_current {
            state.phase = Phase::Hibernated { cause, tabs, next_ref: awake.context.next_ref() };
            state.carried.page = None;
        }
        is_current
    }

    /// Waits until its last checkpointer has finished.
    pub(crate) async fn write_lock(&self) -> WriteLock {
        self.write_lock.clone().lock_owned().await
    }

    pub fn openings(&self) -> Vec<Opening> {
        self.state.lock().openings.clone()
    }

    /// Writes the record of a new session.
    pub async fn store_once(&self) -> Result<(), berth_store::Error> {
        self.stored
            .get_or_try_init(async || self.resources.store.put(self.id.as_str(), &self.record()).await)
            .await
            .copied()
    }

    /// Stores what a call has changed. Until this succeeds, no ref below `next_ref` may be shown.
    pub async fn save(&self, next_ref: u64) -> Result<(), berth_store::Error> {
        let now = Timestamp::now();
        let (needs_refs, refs_below) = {
            let mut state = self.state.lock();
            state.last_used_at = now;
            let needs_refs = next_ref > state.record.refs_below;
            if !needs_refs && now.since(state.record.last_used_at) < LAST_USE_LAG {
                return Ok(());
            }
            state.record.last_used_at = now;
            (needs_refs, if needs_refs { refs_to_reserve(next_ref) } else { 0 })
        };
        let change = move |record: &mut SessionRecord| {
            record.last_used_at = record.last_used_at.max(now);
            record.refs_below = record.refs_below.max(refs_below);
        };
        let (store, keys) = (self.resources.store.clone(), vec![self.id.to_string()]);
        let saving = async move { store.update(keys, change).await };
        if needs_refs {
            saving.await?;
            change(&mut self.state.lock().record);
        } else {
            // A time of last use is worth neither a wait nor a failed call.
            tokio::spawn(saving);
        }
        Ok(())
    }

    /// Ends its calls, closes its context and removes its checkpoint and records. Its artifacts and its story stay.
    pub(crate) async fn end(&self, stories: crate::Stories) {
        let title = self.title();
        self.ended.cancel();
        if let Some(work) = self.loaded_work() {
            work.end().await;
        }
        if let Some(awake) = self.awake() {
            awake.close().await;
        }
        // Bounded, for a wake that Chrome holds up. That one writes nothing.
        let _write_lock = tokio::time::timeout(ANSWER_TIMEOUT, self.write_lock()).await;
        for owner in [Owner::Session, Owner::Kit, Owner::Steps] {
            if let Err(error) = self.resources.store.remove_bundle(&owner(self.id.clone())).await {
                tracing::warn!("a session's checkpoint stays until the next start: {error}");
            }
        }
        self.remove_records(stories, title).await;
    }
}

/// Returns the quota of each folder of artifacts or uploads.
pub fn quota(Settings { limits, .. }: &Settings) -> Quota {
    Quota {
        files: limits.files.into(),
        file: Size::megabytes(limits.file_mb),
        folder: Size::megabytes(limits.folder_mb),
    }
}

/// Each reservation waits for the disk, so a session that gives out many refs reserves more at a time.
fn refs_to_reserve(next_ref: u64) -> u64 {
    (next_ref + next_ref.min(50 * REF_BLOCK)).next_multiple_of(REF_BLOCK)
}
