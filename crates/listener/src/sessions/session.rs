//! One session: its record, its queue, and its context while it is awake.

use std::sync::Arc;
use std::time::Duration;

use berth_config::Settings;
use berth_policy::Opening;
use berth_proto::v1::{SessionStatus, SessionSummary};
use berth_store::files::{Files, Folders, Quota, Size, on_disk};
use berth_store::{SessionId, SessionRecord, Store, Timestamp};
use parking_lot::Mutex;
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;

use super::awake::{Awake, Shape};
use super::queue::{Queue, Turn};
use crate::egress_link::Rules;
use crate::failure::Failure;
use crate::listener::Listener;
use crate::notes::Notes;

/// Refs are reserved in the store this many at a time, so that few calls wait for the disk.
pub(super) const REF_BLOCK: u64 = 1000;
/// How far the stored time of last use may lag.
const LAST_USE_LAG: Duration = Duration::from_secs(60);
const BLANK: &str = "about:blank";

pub(crate) struct Session {
    pub(crate) id: SessionId,
    pub(crate) queue: Queue,
    pub(crate) folders: Folders,
    /// Those that no result has carried yet.
    pub(crate) notes: Mutex<Notes>,
    /// Cancelled when it is closed or expires.
    pub(crate) ended: CancellationToken,
    state: Mutex<State>,
    stored: OnceCell<()>,
}

struct State {
    /// As stored.
    record: SessionRecord,
    last_used_at: Timestamp,
    /// Those of the client that used it last.
    openings: Vec<Opening>,
    /// Whether a client has been given its id.
    told: bool,
    body: Body,
}

enum Body {
    /// Not yet opened.
    New,
    Awake(Arc<Awake>),
    Hibernated {
        cause: &'static str,
        last_url: Option<String>,
        next_ref: u64,
    },
}

impl Session {
    pub(super) fn new(record: SessionRecord, files: &Files) -> Self {
        Self::with(Body::New, record, files)
    }

    pub(super) fn restored(record: SessionRecord, files: &Files) -> Self {
        let body = Body::Hibernated { cause: "Berth restarted", last_url: None, next_ref: record.refs_below };
        Self::with(body, record, files)
    }

    fn with(body: Body, record: SessionRecord, files: &Files) -> Self {
        let is_restored = !matches!(body, Body::New);
        Self {
            id: record.id.clone(),
            queue: Queue::new(),
            folders: files.of_session(&record.id, &record.principal),
            notes: Mutex::default(),
            ended: CancellationToken::new(),
            stored: OnceCell::new_with(is_restored.then_some(())),
            state: Mutex::new(State {
                last_used_at: record.last_used_at,
                record,
                openings: Vec::new(),
                told: is_restored,
                body,
            }),
        }
    }

    /// With the true time of last use.
    pub(crate) fn record(&self) -> SessionRecord {
        let state = self.state.lock();
        SessionRecord { last_used_at: state.last_used_at, ..state.record.clone() }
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
        let mut state = self.state.lock();
        let Body::Awake(awake) = &state.body else { return None };
        if !awake.is_lost() {
            return Some(awake.clone());
        }
        let last_url = awake.active_url().filter(|url| url != BLANK);
        state.body =
            Body::Hibernated { cause: "Chrome stopped", last_url, next_ref: awake.context.next_ref() };
        None
    }

    /// Makes it ready for a call from a client with these `openings`.
    pub(crate) async fn wake(
        &self,
        _turn: &Turn<'_>,
        listener: &Listener,
        openings: Vec<Opening>,
    ) -> Result<Arc<Awake>, Failure> {
        let settings = listener.settings.current();
        let rules = Rules::new(&settings, &openings);
        self.state.lock().openings = openings;
        self.folders.artifacts.set_quota(quota(&settings));
        if let Some(awake) = self.awake() {
            awake.port.set_rules(rules).await;
            return Ok(awake);
        }

        let SessionRecord { viewport, mobile, .. } = self.record();
        let first_ref = match self.state.lock().body {
            Body::Hibernated { next_ref, .. } => next_ref,
            _ => 1,
        };
        let (folders, artifacts) = (self.folders.clone(), self.folders.artifacts.clone());
        if let Err(error) = on_disk(move || artifacts.prepare()).await {
            self.notes.lock().add(&format!("Downloads may fail. {error}"));
        }
        let shape = Shape { viewport, mobile, max_tabs: settings.limits.tabs as usize, first_ref, folders };
        let awake =
            Arc::new(Awake::build(listener.chrome.clone(), listener.egress.clone(), rules, shape).await?);

        let before = std::mem::replace(&mut self.state.lock().body, Body::Awake(awake.clone()));
        if let Body::Hibernated { cause, last_url, .. } = before {
            let was_at = last_url.map(|url| format!(" It was at {url}")).unwrap_or_default();
            self.notes.lock().add(&format!(
                "{cause}, so this session was rebuilt with one blank tab. Its pages, cookies and storage are \
                 gone, and its old refs are stale.{was_at}"
            ));
        }
        Ok(awake)
    }

    /// Puts the listener's present settings in force for its pages.
    pub(crate) async fn renew_rules(&self, listener: &Listener) {
        let rules = Rules::new(&listener.settings.current(), &self.state.lock().openings);
        if let Some(awake) = self.awake() {
            awake.port.set_rules(rules).await;
        }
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
            (needs_refs, if needs_refs { (next_ref + 1).next_multiple_of(REF_BLOCK) } else { 0 })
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

    /// Ends its calls, closes its context and removes its artifacts.
    pub(super) async fn end(&self) {
        self.ended.cancel();
        if let Some(awake) = self.awake() {
            awake.close().await;
        }
        let artifacts = self.folders.artifacts.clone();
        if let Err(error) = on_disk(move || artifacts.remove()).await {
            tracing::warn!("a session's artifacts stay until the next start: {error}");
        }
    }

    /// Of a hibernated session, what its next call will find.
    pub(crate) fn summary(&self) -> SessionSummary {
        let awake = self.awake();
        SessionSummary {
            session_id: self.id.to_string(),
            page_count: awake.as_ref().map_or(1, |awake| awake.context.tabs().len() as u32),
            active_url: awake.as_ref().and_then(|awake| awake.active_url()).unwrap_or_else(|| BLANK.into()),
            name: self.state.lock().record.name.clone(),
            status: if awake.is_some() { SessionStatus::Awake } else { SessionStatus::Hibernated }.into(),
        }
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
