//! Queues a session's entries, and writes them a moment later, off the thread that reads from Chrome.

use std::io;
use std::sync::{Arc, Weak};
use std::time::Duration;

use berth_facts::PageNote;
use berth_types::Timestamp;
use berth_types::text::clipped;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use tokio::task::spawn_blocking;

use crate::entries::RAW_CHARS;
use crate::logs::Batch;
use crate::network::Traffic;
use crate::troubles::Troubles;
use crate::{CallMade, Dropped, Logs, Message, Redactor, Scrubber, Visit};

/// What a killed listener can lose.
const WRITE_DELAY: Duration = Duration::from_millis(250);
/// The most entries of each kind that wait for a disk that has stalled.
const MAX_QUEUED: usize = 10_000;
/// All that Chrome knows when its proxy says no.
const PROXY_SAID_NO: &str = "ERR_SOCKS_CONNECTION_FAILED";

/// Given addresses that the session's proxy did not connect to, tells why for each.
pub type Explainer = Arc<dyn Fn(Vec<String>) -> BoxFuture<'static, Vec<Option<String>>> + Send + Sync>;

#[derive(Clone)]
pub struct Recorder(Arc<Shared>);

/// Finds a recorder for as long as it has a page to hear or an entry to write.
#[derive(Default)]
pub struct WeakRecorder(Weak<Shared>);

struct Shared {
    logs: Logs,
    state: Mutex<State>,
    /// Held from taking a batch until it is written. True once the session has ended.
    writing: Arc<tokio::sync::Mutex<bool>>,
}

#[derive(Default)]
pub(crate) struct State {
    pub(crate) batch: Batch,
    pub(crate) traffic: Traffic,
    pub(crate) troubles: Troubles,
    /// The latest visit to each of a few origins, newest last.
    pub(crate) origins: Vec<(String, u64)>,
    /// Recording is paused while a person has the session.
    pub(crate) is_paused: bool,
    redactor: Redactor,
    explainer: Option<Explainer>,
    max_bytes: u64,
    is_due: bool,
}

impl WeakRecorder {
    pub fn upgrade(&self) -> Option<Recorder> {
        self.0.upgrade().map(Recorder)
    }
}

impl Recorder {
    /// Goes on where `logs` end.
    pub async fn open(logs: Logs, max_bytes: u64) -> io::Result<Self> {
        let reading = logs.clone();
        let upto = spawn_blocking(move || reading.counters()).await??;
        let state = State { batch: Batch { upto, ..Batch::default() }, max_bytes, ..State::default() };
        Ok(Self(Arc::new(Shared { logs, state: Mutex::new(state), writing: Arc::default() })))
    }

    pub fn downgrade(&self) -> WeakRecorder {
        WeakRecorder(Arc::downgrade(&self.0))
    }

    pub fn set_max_bytes(&self, max_bytes: u64) {
        self.0.state.lock().max_bytes = max_bytes;
    }

    /// Pauses or resumes recording. While it is paused, nothing that is heard is kept or counted.
    pub fn set_paused(&self, is_paused: bool) {
        self.0.state.lock().is_paused = is_paused;
    }

    /// Adds a step that has just ended to the story, and gives it its number and its time.
    pub fn add_call(&self, call: CallMade) {
        self.change(|state| {
            if !state.is_paused && state.batch.calls.len() < MAX_QUEUED {
                let t = Timestamp::now().0.saturating_sub(call.ms.unwrap_or_default() as u64);
                let [url, title, text] =
                    [&call.url, &call.title, &call.text].map(|it| clipped(it, RAW_CHARS));
                let call = CallMade { n: state.next_number(), t, url, title, text, ..call };
                state.batch.calls.push(call);
            }
        });
    }

    pub fn set_explainer(&self, explainer: Explainer) {
        self.0.state.lock().explainer = Some(explainer);
    }

    /// Keeps `secret` out of all that is written from now on, under whatever name a page sends it.
    pub fn conceal(&self, secret: &str) {
        self.0.state.lock().redactor.conceal(secret);
    }

    pub fn set_scrubber(&self, scrubber: Scrubber) {
        self.0.state.lock().redactor.scrubber = scrubber;
    }

    pub fn scrubber(&self) -> Scrubber {
        self.0.state.lock().redactor.scrubber.clone()
    }

    pub fn redactor(&self) -> Redactor {
        self.0.state.lock().redactor.clone()
    }

    /// Starts to gather what goes wrong, for [`Self::take_troubles`].
    pub fn watch_for_troubles(&self) {
        let mut state = self.0.state.lock();
        state.troubles = Troubles::after(state.batch.upto.entries);
    }

    /// A sentence on the errors thrown since then, and one on the requests that were sent and failed.
    pub fn take_troubles(&self) -> Vec<PageNote> {
        let troubles = std::mem::take(&mut self.0.state.lock().troubles);
        troubles.notes(&self.redactor())
    }

    /// Counts the requests that have failed since [`Self::watch_for_troubles`].
    pub fn failure_count(&self) -> usize {
        self.look(|state| state.troubles.failure_count())
    }

    /// Marks a request as answered by a `mock` or by the `project`, and not by its site.
    pub fn stand_in(&self, request_id: &str, url: &str, by: &'static str) {
        self.0.state.lock().traffic.stand_in(request_id, url, by);
    }

    pub(crate) fn look<T>(&self, look: impl FnOnce(&State) -> T) -> T {
        look(&self.0.state.lock())
    }

    /// Makes a change that is to be written.
    pub(crate) fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.0.state.lock();
        if !std::mem::replace(&mut state.is_due, true) {
            let recorder = self.clone();
            tokio::spawn(async move {
                tokio::time::sleep(WRITE_DELAY).await;
                recorder.flush().await;
            });
        }
        change(&mut state)
    }

    /// Returns once all that has been heard can be read from the logs.
    pub async fn flush(&self) {
        // In a task of its own, so that a cancelled call loses no batch.
        let _ = tokio::spawn(self.clone().write()).await;
    }

    async fn write(self) {
        let has_ended = self.0.writing.clone().lock_owned().await;
        let (mut batch, redactor, explainer, max_bytes) = {
            let mut state = self.0.state.lock();
            if !std::mem::take(&mut state.is_due) {
                return;
            }
            let next = Batch { upto: state.batch.upto, ..Batch::default() };
            let batch =
                Batch { requests: state.traffic.take_changed(), ..std::mem::replace(&mut state.batch, next) };
            (batch, state.redactor.clone(), state.explainer.clone(), state.max_bytes)
        };
        if *has_ended {
            return;
        }
        if let Some(explainer) = explainer {
            explain(&mut batch, explainer).await;
        }
        let _ = spawn_blocking(move || {
            batch.visits.iter_mut().for_each(|it| it.redact(&redactor));
            batch.messages.iter_mut().for_each(|it| it.redact(&redactor));
            batch.requests.iter_mut().for_each(|it| it.redact(&redactor));
            batch.calls.iter_mut().for_each(|it| it.redact(&redactor));
            if let Err(error) = self.0.logs.append(&batch, max_bytes) {
                tracing::debug!("records were not written: {error}");
                let (messages, requests) = (batch.messages.len() as u64, batch.requests.len() as u64);
                let dropped = &mut self.0.state.lock().batch.dropped;
                *dropped = *dropped + batch.dropped + Dropped { messages, requests, pauses: 0 };
            }
            drop(has_ended);
        })
        .await;
    }

    /// Counts the entries that could not be written, and so are not counted in the logs.
    pub fn unwritten(&self) -> Dropped {
        self.look(|state| state.batch.dropped)
    }

    /// Ends recording. From its return on, nothing more is written.
    pub async fn end(&self) {
        *self.0.writing.lock().await = true;
    }
}

async fn explain(batch: &mut Batch, explainer: Explainer) {
    let is_unexplained = |failure: &String| failure.contains(PROXY_SAID_NO);
    let failed: Vec<_> =
        batch.requests.iter_mut().filter(|it| it.failure.as_ref().is_some_and(is_unexplained)).collect();
    if !failed.is_empty() {
        let reasons = explainer(failed.iter().map(|request| request.url.clone()).collect()).await;
        for (request, reason) in failed.into_iter().zip(reasons) {
            request.failure = reason.or(request.failure.take());
        }
    }
}

impl State {
    pub(crate) fn next_number(&mut self) -> u64 {
        self.batch.upto.entries += 1;
        self.batch.upto.entries
    }

    /// `tab` is none for its first.
    pub(crate) fn open_visit(&mut self, tab: Option<u64>, url: String) -> Visit {
        self.batch.upto.visits += 1;
        let seq = self.batch.upto.visits;
        let visit = Visit { seq, tab: tab.unwrap_or(seq), url, t: Timestamp::now().0 };
        self.add_visit(visit.clone());
        visit
    }

    /// Adds a visit, which may replace an earlier entry.
    pub(crate) fn add_visit(&mut self, visit: Visit) {
        self.batch.visits.pop_if(|last| last.seq == visit.seq);
        if self.batch.visits.len() < MAX_QUEUED {
            self.batch.visits.push(visit);
        }
    }

    pub(crate) fn add_message(&mut self, message: Message) {
        if self.batch.messages.len() >= MAX_QUEUED {
            self.batch.dropped.messages += 1;
            return;
        }
        let message = Message { n: self.next_number(), ..message };
        self.troubles.hear_message(&message);
        self.batch.messages.push(message);
    }
}
