//! Writes every call and decision to the journal.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use berth_config::LiveSettings;
use berth_policy::Principal;
use berth_proto::v1::Outcome;
use berth_record::Scrubber;
use berth_reply::{Failure, shorten};
use berth_store::SessionId;
use berth_store::audit::{self, Entry, Event, Journal};
use berth_store::cluster::Cluster;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::task::spawn_blocking;
use tracing::Span;

/// What a power cut can lose of calls. A person's decision is on disk before it takes effect.
const SYNC_DELAY: Duration = Duration::from_secs(2);
const SYNC_TIMEOUT: Duration = Duration::from_secs(60);
/// The most entries that wait for a cluster's database. Older ones are then only in this node's files.
const MOST_UNSENT: usize = 50_000;
const SENT_AT_ONCE: usize = 1000;
const FIELD_CHARS: usize = 300;

/// The writer of the audit journal.
pub struct Audit {
    directory: PathBuf,
    settings: Arc<LiveSettings>,
    /// The journal is `None` until it could be opened.
    journal: Mutex<Option<Journal>>,
    problem: Mutex<Option<String>>,
    written: Notify,
    cluster: Option<Cluster>,
    /// The entries that the cluster does not have yet, oldest first.
    unsent: Mutex<VecDeque<Entry>>,
}

/// The entry of a call that is under way. It is written when it is dropped, so also if the call is cancelled.
pub struct JournalEntry<'a> {
    audit: &'a Audit,
    scrubber: Scrubber,
    event: Mutex<Event>,
    began: Instant,
    span: Span,
    has_traced_session: Once,
}

impl Audit {
    pub fn new(directory: PathBuf, settings: Arc<LiveSettings>, cluster: Option<Cluster>) -> Self {
        Self {
            directory,
            settings,
            journal: Mutex::default(),
            problem: Mutex::default(),
            written: Notify::new(),
            cluster,
            unsent: Mutex::default(),
        }
    }

    /// Finds the newest `limit` entries that are `wanted`, oldest first. In a cluster they are those of all nodes.
    pub async fn newest(
        &self,
        limit: usize,
        wanted: impl Fn(&Entry) -> bool + Send + Sync + 'static,
    ) -> Result<Vec<Entry>, Failure> {
        if let Some(cluster) = &self.cluster {
            self.send(cluster).await?;
            return Ok(cluster.journal(limit, wanted).await?);
        }
        let directory = self.directory.clone();
        let reading = spawn_blocking(move || audit::newest(&directory, limit, wanted));
        reading.await.map_err(Failure::unavailable)?.map_err(Failure::unavailable)
    }

    /// Writes the line that marks a start of the listener.
    pub fn add_start(&self) {
        self.add(Event {
            principal: "berth".into(),
            tool: "(start)".into(),
            outcome: "ok".into(),
            ..Event::default()
        });
    }

    /// Writes an event, which is in the file on return. A journal that cannot be written stops no call, and is
    /// warned of.
    pub fn add(&self, mut event: Event) {
        [&mut event.origin, &mut event.detail]
            .into_iter()
            .for_each(|text| *text = shorten(text, FIELD_CHARS));
        let most_bytes = u64::from(self.settings.current().limits.audit_mb) * 1_000_000;
        let mut slot = self.journal.lock();
        let written = match &mut *slot {
            Some(journal) => journal.append(event, most_bytes),
            None => Journal::open(&self.directory)
                .and_then(|journal| slot.insert(journal).append(event, most_bytes)),
        };
        if let (Ok(entry), Some(_)) = (&written, &self.cluster) {
            let mut unsent = self.unsent.lock();
            unsent.push_back(entry.clone());
            let excess = unsent.len().saturating_sub(MOST_UNSENT);
            unsent.drain(..excess);
        }
        *self.problem.lock() = written.err().map(|error| self.explain(error));
        self.written.notify_one();
    }

    /// Writes a line for something that a person did. `who` is the operator, or a principal's person.
    pub fn add_action(&self, who: &str, action: &str, session: &str, detail: String) {
        let (principal, tool, session) = (who.into(), format!("({action})"), session.into());
        self.add(Event { principal, session, tool, outcome: "ok".into(), detail, ..Event::default() });
    }

    fn explain(&self, error: impl std::fmt::Display) -> String {
        format!(
            "The journal in {} cannot be written: {error}. Free some space, or make it writable.",
            self.directory.display()
        )
    }

    pub fn problem(&self) -> Option<String> {
        self.problem.lock().clone()
    }

    /// Returns once the last entry is on disk.
    pub async fn sync(&self) -> Result<(), Failure> {
        let work = self.journal.lock().as_ref().map(Journal::syncing);
        let synced =
            tokio::time::timeout(SYNC_TIMEOUT, spawn_blocking(|| work.map_or(Ok(()), |work| work()))).await;
        let synced = synced.map_err(std::io::Error::from).and_then(|done| done?);
        let problem = synced.err().map(|error| self.explain(error)).or_else(|| self.problem());
        if let Some(cluster) = &self.cluster {
            Box::pin(self.send(cluster)).await.inspect_err(|_| self.written.notify_one())?;
        }
        problem.map_or(Ok(()), |problem| Err(Failure::unavailable(problem)))
    }

    async fn send(&self, cluster: &Cluster) -> Result<(), Failure> {
        let waiting: Vec<_> = self.unsent.lock().iter().cloned().collect();
        for entries in waiting.chunks(SENT_AT_ONCE) {
            cluster.add_to_journal(entries).await?;
            self.unsent.lock().retain(|it| entries.last().is_none_or(|last| it.seq > last.seq));
        }
        Ok(())
    }
}

impl Audit {
    /// Runs for ever.
    pub async fn keep_synced(self: Arc<Self>) {
        loop {
            self.written.notified().await;
            let _ = self.sync().await;
            tokio::time::sleep(SYNC_DELAY).await;
        }
    }
}

impl<'a> JournalEntry<'a> {
    pub fn begin(audit: &'a Audit, scrubber: Scrubber, principal: &Principal, tool: &str) -> Self {
        let event = Event {
            principal: principal.to_string(),
            tool: tool.into(),
            outcome: "cancelled".into(),
            ..Event::default()
        };
        let span = tracing::debug_span!("call", tool, %principal, session = tracing::field::Empty);
        Self {
            audit,
            scrubber,
            event: Mutex::new(event),
            began: Instant::now(),
            span,
            has_traced_session: Once::new(),
        }
    }

    /// Returns the span that names the call in the debug log.
    pub fn span(&self) -> Span {
        self.span.clone()
    }

    /// Names the call's session in the debug log.
    pub fn trace(&self, session: &SessionId) {
        self.has_traced_session
            .call_once(|| _ = self.span.record("session", tracing::field::display(session)));
    }

    pub fn at(&self, session: &SessionId, origin: String) {
        let mut event = self.event.lock();
        self.trace(session);
        (event.session, event.origin) = (session.to_string(), origin);
    }

    /// Returns the call's tool, its outcome so far, and how long it has run.
    pub fn progress(&self) -> (String, String, Duration) {
        let event = self.event.lock();
        (event.tool.clone(), event.outcome.clone(), self.began.elapsed())
    }

    pub fn origin(&self) -> String {
        self.event.lock().origin.clone()
    }

    pub fn add_detail(&self, words: &str) {
        let detail = &mut self.event.lock().detail;
        *detail = format!("{detail} {words}").trim_start().into();
    }

    pub fn end(&self, result: &Result<Outcome, Failure>) {
        self.event.lock().outcome =
            result.as_ref().map_or_else(|failure| failure.code().label(), |_| "ok".into());
    }
}

impl Drop for JournalEntry<'_> {
    fn drop(&mut self) {
        let mut event = std::mem::take(self.event.get_mut());
        self.scrubber.text(&mut event.origin);

        let ms = self.began.elapsed().as_millis();
        tracing::debug!(parent: &self.span, outcome = event.outcome.as_str(), ms, "ended");
        self.audit.add(event);
    }
}
