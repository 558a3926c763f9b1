//! One session: its record, its queue, and its context while it is awake.

use std::sync::Arc;
use std::time::Duration;

use berth_config::Settings;
use berth_files::{Files, Folders, Quota, Size};
use berth_page::Device;
use berth_policy::Opening;
use berth_record::{Logs, WeakRecorder};
use berth_store::{Owner, SessionId, SessionRecord, Store, Timestamp};
use parking_lot::Mutex;
use tokio::sync::{Notify, OnceCell};
use tokio_util::sync::CancellationToken;

use super::awake::Awake;
use super::control::Seat;
use super::queue::Queue;
use crate::chrome::ANSWER_TIMEOUT;
use crate::keeping::{Glance, Pen};
use crate::notes::Notes;

/// Refs are reserved in the store this many at a time, so that few calls wait for the disk.
pub(super) const REF_BLOCK: u64 = 1000;
/// How far the stored time of last use may lag.
const LAST_USE_LAG: Duration = Duration::from_secs(60);

pub(crate) struct Session {
    pub(crate) id: SessionId,
    pub(crate) queue: Queue,
    pub(crate) folders: Folders,
    pub(crate) logs: Logs,
    /// Those that no result has carried yet.
    pub(crate) notes: Arc<Mutex<Notes>>,
    /// Cancelled when it is closed or expires.
    pub(crate) ended: CancellationToken,
    pub(crate) seat: Seat,
    pub(super) control_changed: Notify,
    pub(super) state: Mutex<State>,
    pen: Arc<tokio::sync::Mutex<()>>,
    stored: OnceCell<()>,
}

pub(super) struct State {
    /// As stored.
    pub(super) record: SessionRecord,
    last_used_at: Timestamp,
    /// Those of the client that used it last.
    pub(super) openings: Vec<Opening>,
    /// Whether a client has been given its id.
    told: bool,
    pub(super) body: Body,
    /// Whether its pages held unsent typing when it last came to rest. A call clears it.
    pub(super) has_unsent_typing: bool,
    pub(super) recorder: WeakRecorder,
}

#[derive(Clone)]
pub(super) enum Body {
    /// Not yet opened.
    New,
    /// Or frozen.
    Awake(Arc<Awake>),
    Hibernated {
        cause: &'static str,
        glance: Glance,
        next_ref: u64,
    },
}

impl Session {
    pub(super) fn new(record: SessionRecord, files: &Files) -> Self {
        Self::with(Body::New, record, files)
    }

    pub(super) fn restored(record: SessionRecord, glance: Glance, files: &Files) -> Self {
        let body = Body::Hibernated { cause: "Berth restarted", glance, next_ref: record.refs_below };
        Self::with(body, record, files)
    }

    fn with(body: Body, record: SessionRecord, files: &Files) -> Self {
        let is_restored = !matches!(body, Body::New);
        Self {
            id: record.id.clone(),
            queue: Queue::new(),
            folders: files.of_session(&record.id, &record.principal),
            logs: Logs::at(files.logs_of(&record.id)),
            notes: Arc::default(),
            seat: Seat::default(),
            control_changed: Notify::new(),
            pen: Arc::default(),
            ended: CancellationToken::new(),
            stored: OnceCell::new_with(is_restored.then_some(())),
            state: Mutex::new(State {
                last_used_at: record.last_used_at,
                record,
                openings: Vec::new(),
                told: is_restored,
                body,
                has_unsent_typing: false,
                recorder: WeakRecorder::default(),
            }),
        }
    }

    /// With the true time of last use.
    pub(crate) fn record(&self) -> SessionRecord {
        let state = self.state.lock();
        SessionRecord { last_used_at: state.last_used_at, ..state.record.clone() }
    }

    pub(crate) fn device(&self) -> Device {
        let SessionRecord { viewport, mobile, emulation, .. } = self.record();
        Device { viewport, mobile, emulation, magnified: false }
    }

    pub(crate) async fn store_device(&self, store: &Store, device: Device) -> Result<(), berth_store::Error> {
        let change = move |record: &mut SessionRecord| {
            (record.viewport, record.emulation) = (device.viewport, device.emulation.clone());
        };
        store.update(vec![self.id.to_string()], change.clone()).await?;
        change(&mut self.state.lock().record);
        Ok(())
    }

    pub(super) fn belongs_to(&self, principal: &str) -> bool {
        self.state.lock().record.principal == principal
    }

    pub(super) fn is_named(&self, name: &str) -> bool {
        self.state.lock().record.name.as_deref() == Some(name)
    }

    pub(crate) fn is_new(&self) -> bool {
        matches!(self.state.lock().body, Body::New)
    }

    pub(crate) fn is_told(&self) -> bool {
        self.state.lock().told
    }

    pub(crate) fn set_told(&self) {
        self.state.lock().told = true;
    }

    pub(super) fn touch(&self) {
        self.state.lock().last_used_at = Timestamp::now();
    }

    /// The time of last use, if it is later than the stored one.
    pub(super) fn unsaved_use(&self) -> Option<Timestamp> {
        let state = self.state.lock();
        Some(state.last_used_at).filter(|used| *used > state.record.last_used_at)
    }

    /// Its context, unless it is hibernated. A session whose Chrome is gone becomes so here.
    pub(crate) fn awake(&self) -> Option<Arc<Awake>> {
        let Body::Awake(awake) = self.state.lock().body.clone() else { return None };
        if awake.is_lost() {
            self.hibernate(&awake, "Chrome stopped");
            return None;
        }
        Some(awake)
    }

    /// Lets go of `awake`, if that is still what it has.
    pub(super) fn hibernate(&self, awake: &Arc<Awake>, cause: &'static str) -> bool {
        let glance = Glance::of(&awake.checkpointer.last_tabs());
        let mut state = self.state.lock();
        let is_current = matches!(&state.body, Body::Awake(current) if Arc::ptr_eq(current, awake));
        if is_current {
            state.body = Body::Hibernated { cause, glance, next_ref: awake.context.next_ref() };
        }
        is_current
    }

    /// Waits until its last checkpointer has finished.
    pub(super) async fn pen(&self) -> Pen {
        self.pen.clone().lock_owned().await
    }

    pub(crate) fn openings(&self) -> Vec<Opening> {
        self.state.lock().openings.clone()
    }

    /// Writes the record of a new session.
    pub(crate) async fn store_once(&self, store: &Store) -> Result<(), berth_store::Error> {
        self.stored.get_or_try_init(async || store.put(self.id.as_str(), &self.record()).await).await.copied()
    }

    /// Stores what a call has changed. Until this succeeds, no ref below `next_ref` may be shown.
    pub(crate) async fn save(&self, store: &Store, next_ref: u64) -> Result<(), berth_store::Error> {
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
        let (store, keys) = (store.clone(), vec![self.id.to_string()]);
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

    /// Ends its calls, closes its context and removes its checkpoint and records. Its artifacts stay.
    pub(super) async fn end(&self, store: &Store) {
        self.ended.cancel();
        if let Some(awake) = self.awake() {
            awake.close().await;
        }
        // Bounded, for a wake that Chrome holds up. That one writes nothing.
        let _pen = tokio::time::timeout(ANSWER_TIMEOUT, self.pen()).await;
        if let Err(error) = store.remove_bundle(&Owner::Session(self.id.clone())).await {
            tracing::warn!("a session's checkpoint stays until the next start: {error}");
        }
        self.remove_records().await;
    }
}

/// Of each folder of artifacts or uploads.
pub(crate) fn quota(Settings { limits, .. }: &Settings) -> Quota {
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
