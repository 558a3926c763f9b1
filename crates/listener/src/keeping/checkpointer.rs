//! Keeps an awake session's checkpoint up to date, beside its calls and never in their way.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use berth_cdp::Connection;
use berth_page::Context;
use berth_page::keep::{Cookie, Exported, Part, Piece, SavedTabs};
use berth_store::{Owner, Store};
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::sleep;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::blobs::{self, COOKIES, TABS};
use super::writer::{Pen, Writer, json_blob};
use super::{Checkpoint, jar};
use crate::failure::Failure;
use crate::notes::Notes;

/// Chrome has no event for a cookie, so it is asked this often.
const PERIOD: Duration = Duration::from_secs(1);
/// A lane that keeps failing slows down to this.
const LONGEST_RETRY: Duration = Duration::from_secs(30);
/// A tab that closes can fail one export, which is not worth a warning.
const FAILURES_TO_WARN: u32 = 2;
/// Each may need a renderer.
const EXPORTS_AT_ONCE: usize = 3;

/// Stops when dropped.
pub(crate) struct Checkpointer {
    shared: Arc<Shared>,
    _stop: DropGuard,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    /// What is known to have changed, and what is cheap to check.
    Quick,
    /// Also every database, since Chrome tells of a change a little after it.
    Thorough,
}

struct Shared {
    context: Context,
    writer: Writer,
    /// Each has its own pace, so that a slow export holds up no other kind.
    lanes: [Lane; 3],
    /// As last written.
    saved: Mutex<(Vec<Cookie>, SavedTabs)>,
    frozen: watch::Sender<bool>,
    notes: Arc<Mutex<Notes>>,
    stop: CancellationToken,
}

struct Lane {
    /// `None` for cookies and tabs.
    part: Option<Part>,
    /// Held from export to write, so that an older export never lands on a newer one.
    turn: tokio::sync::Mutex<()>,
    /// How many rounds in a row have failed.
    failures: AtomicU32,
}

impl Checkpointer {
    /// `from` is what the store holds, and what `context` was given.
    pub(crate) fn start(
        (context, connection): (Context, Connection),
        (store, owner, pen): (Store, Owner, Pen),
        from: Checkpoint,
        notes: Arc<Mutex<Notes>>,
    ) -> Self {
        let lane = |part| Lane { part, turn: Default::default(), failures: AtomicU32::new(0) };
        let shared = Arc::new(Shared {
            context,
            writer: Writer::new(store, owner, pen, &from),
            lanes: [None, Some(Part::Local), Some(Part::Databases)].map(lane),
            saved: Mutex::new((from.cookies, from.tabs)),
            frozen: watch::Sender::new(false),
            notes,
            stop: CancellationToken::new(),
        });
        tokio::spawn(shared.clone().run(connection));
        Self { _stop: shared.stop.clone().drop_guard(), shared }
    }

    /// Returns once all that the pages have stored so far is on disk.
    pub(crate) async fn save(&self, depth: Depth) -> Result<(), Failure> {
        let shared = &self.shared;
        // A frozen page has stored nothing since it was saved.
        if !self.is_frozen() {
            shared.context.catch_up_on_storage(depth == Depth::Thorough).await;
        }
        join_all(shared.lanes.iter().map(|lane| shared.round(lane))).await.into_iter().collect()
    }

    pub(crate) fn is_frozen(&self) -> bool {
        *self.shared.frozen.borrow()
    }

    /// While frozen it sets no timer, unless something is still to be saved.
    pub(crate) fn set_frozen(&self, frozen: bool) {
        self.shared.frozen.send_replace(frozen);
    }

    /// What the session holds that no checkpoint can.
    pub(crate) fn missing(&self) -> Option<String> {
        self.shared.writer.missing()
    }

    pub(crate) fn is_behind(&self) -> bool {
        self.shared.lanes.iter().any(|lane| lane.failures.load(SeqCst) >= FAILURES_TO_WARN)
    }

    /// The tabs with which the session would wake if Chrome stopped now.
    pub(crate) fn last_tabs(&self) -> SavedTabs {
        self.shared.last_tabs()
    }

    pub(crate) fn stop(&self) {
        self.shared.stop.cancel();
    }
}

impl Shared {
    async fn run(self: Arc<Self>, connection: Connection) {
        tokio::select! {
            biased;
            () = connection.closed() => {
                // Tabs are known without Chrome, so even the last moment's are kept.
                if let Ok(tabs) = json_blob(TABS, &self.last_tabs()) {
                    let _ = self.writer.write(vec![tabs], None).await;
                }
            }
            () = self.stop.cancelled() => {}
            _ = join_all(self.lanes.iter().map(|lane| self.keep_up(lane))) => {}
        }
        self.writer.close().await;
    }

    fn last_tabs(&self) -> SavedTabs {
        let (now, saved) = (self.context.saved_tabs(), self.saved.lock());
        // A Chrome that is told to quit closes its tabs first.
        if now.open.len() < saved.1.open.len() { saved.1.clone() } else { now }
    }

    async fn keep_up(&self, lane: &Lane) {
        let mut frozen = self.frozen.subscribe();
        loop {
            let failures = lane.failures.load(SeqCst);
            if failures == 0 {
                let _ = frozen.wait_for(|frozen| !frozen).await;
            }
            sleep((PERIOD * failures.max(1)).min(LONGEST_RETRY)).await;
            let _ = self.round(lane).await;
        }
    }

    async fn round(&self, lane: &Lane) -> Result<(), Failure> {
        let _turn = lane.turn.lock().await;
        let result = match lane.part {
            None => self.save_cookies_and_tabs().await,
            Some(part) => {
                let pieces = stream::iter(self.context.changed_pieces(part).await);
                let saving = pieces.map(|piece| self.save_piece(piece)).buffer_unordered(EXPORTS_AT_ONCE);
                saving.collect::<Vec<_>>().await.into_iter().collect()
            }
        };
        let failures = if result.is_ok() { 0 } else { lane.failures.load(SeqCst).saturating_add(1) };
        lane.failures.store(failures, SeqCst);
        if let (Err(Failure { message, .. }), FAILURES_TO_WARN) = (&result, failures) {
            tracing::warn!("a session's checkpoint is behind: {message}");
            self.notes.lock().add(&format!(
                "The session's latest changes are not saved, so a crash would lose them. Berth keeps trying. {message}"
            ));
        }
        result
    }

    async fn save_cookies_and_tabs(&self) -> Result<(), Failure> {
        // Before the cookies, whose coming shows that Chrome was not closing tabs on its way out.
        let tabs = self.context.saved_tabs();
        let saved_cookies = self.saved.lock().0.clone();
        let now = (jar::read(&self.context, &saved_cookies).await?, tabs);
        if now != *self.saved.lock() {
            let blobs = vec![json_blob(COOKIES, &now.0)?, json_blob(TABS, &now.1)?];
            self.writer.write(blobs, Some(now.0.len())).await?;
            *self.saved.lock() = now;
        }
        Ok(())
    }

    async fn save_piece(&self, piece: Piece) -> Result<(), Failure> {
        let name = blobs::name_of(&piece);
        let store = async |Exported { json, missing }| {
            for phrase in self.writer.set_missing(&name, missing) {
                self.notes.lock().add(&format!(
                    "Berth cannot save {phrase}. A crash would lose it, so this session is frozen rather than hibernated when idle."
                ));
            }
            self.writer.write(vec![(name.clone(), (json != "[]").then(|| json.into_bytes()))], None).await
        };
        self.context.export(&piece, store).await
    }
}
