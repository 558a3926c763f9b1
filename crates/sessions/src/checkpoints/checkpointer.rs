//! Keeps an awake session's checkpoint up to date, beside its calls and never in their way.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use berth_browser::Context;
use berth_facts::DataNote;
use berth_reply::{Failure, Notes};
use berth_sitedata::{Cookie, Exported, MAX_DATABASE_MIB, Part, Piece, SavedTabs};
use berth_store::{Owner, Store};
use berth_wording as wording;
use futures_util::future::{join, join_all};
use parking_lot::Mutex;
use tokio::sync::{OwnedMutexGuard, Semaphore, watch};
use tokio::time::{Instant, sleep};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::blobs::{COOKIES, TABS};
use super::writer::{WriteLock, Writer, json_blob};
use super::{Checkpoint, blobs, site_data};
use crate::chrome::Running;

/// Chrome has no event for a cookie, so it is asked this often.
const PERIOD: Duration = Duration::from_secs(1);
/// What keeps failing is tried less often, down to this.
const LONGEST_RETRY: Duration = Duration::from_secs(10);
/// A tab that closes can fail one export, which is not worth a warning.
const FAILURES_TO_WARN: u32 = 2;
/// The most exports of each part that run together. Every one may need a renderer.
const EXPORTS_AT_ONCE: usize = 4;

/// A slow export is followed by a pause of twice its time, up to this.
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// Beyond this size a checkpoint takes only small cache entries, so that caches never crowd out a login.
const CROWDED_BYTES: u64 = 128 << 20;
const CROWDED_CACHE_BYTES: usize = 1 << 20;
/// The name under which the context's own limits are listed among what is missing.
const OVERFLOWS: &str = "overflows";

/// The task that keeps an awake session's checkpoint up to date. It stops when this is dropped.
pub struct Checkpointer {
    shared: Arc<Shared>,
    _stop: DropGuard,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    /// What is known to have changed, and what is cheap to check.
    Quick,
    /// Every database is saved too, since Chrome tells of a change a little after it.
    Thorough,
}

struct Shared {
    context: Context,
    chrome: Running,
    writer: Writer,
    /// Each item is saved at its own pace, so that a slow one holds up no other.
    tracks: Mutex<BTreeMap<Item, Track>>,
    local_exports: Semaphore,
    database_exports: Semaphore,
    /// The cookies and tabs as they were last written.
    saved: Mutex<(Vec<Cookie>, SavedTabs)>,
    frozen: watch::Sender<bool>,
    notes: Arc<Mutex<Notes>>,
    stop: CancellationToken,
}

#[derive(Clone, Eq, Ord, PartialEq, PartialOrd)]
enum Item {
    CookiesAndTabs,
    Storage(Piece),
}

#[derive(Default)]
struct Track {
    /// This lock is held from export to write, so that an older export never lands on a newer one.
    turn: Arc<tokio::sync::Mutex<()>>,
    /// How many tries in a row have failed.
    failures: u32,
    retry_at: Option<Instant>,
}

impl Checkpointer {
    /// Starts following a context. `from` is what the store holds, and what `context` was given.
    pub(crate) fn start(
        (context, chrome): (Context, Running),
        (store, owner, write_lock): (Store, Owner, WriteLock),
        from: Checkpoint,
        notes: Arc<Mutex<Notes>>,
    ) -> Self {
        let shared = Arc::new(Shared {
            context,
            chrome,
            writer: Writer::new(store, owner, write_lock, &from),
            tracks: Mutex::new(BTreeMap::from([(Item::CookiesAndTabs, Track::default())])),
            local_exports: Semaphore::new(EXPORTS_AT_ONCE),
            database_exports: Semaphore::new(EXPORTS_AT_ONCE),
            saved: Mutex::new((from.cookies, from.tabs)),
            frozen: watch::Sender::new(false),
            notes,
            stop: CancellationToken::new(),
        });
        tokio::spawn(shared.clone().run());
        Self { _stop: shared.stop.clone().drop_guard(), shared }
    }

    /// Returns once all that the pages have stored so far is on disk.
    pub(crate) async fn save(&self, depth: Depth) -> Result<(), Failure> {
        let shared = &self.shared;
        // A frozen page has stored nothing since it was saved.
        if !self.is_frozen() {
            site_data(&shared.context).catch_up_on_storage(depth == Depth::Thorough).await;
        }
        tokio::join!(shared.look_for(&[Part::Local]), shared.look_for(&Part::IN_BUCKET));
        let turns: Vec<_> =
            shared.tracks.lock().iter().map(|(item, it)| (item.clone(), it.turn.clone())).collect();
        let saving =
            turns.into_iter().map(async |(item, turn)| shared.save(item, turn.lock_owned().await).await);
        join_all(saving).await.into_iter().collect::<Result<(), _>>()?;
        // What Chrome has lost can look unchanged.
        shared.chrome.confirm().await
    }

    /// Returns once the cookies, the tabs and localStorage are stored.
    pub(crate) async fn save_logins(&self) -> Result<(), Failure> {
        let shared = &self.shared;
        site_data(&shared.context).doubt_local_storage();
        let items = shared.look_for(&[Part::Local]).await.into_iter().chain([Item::CookiesAndTabs]);
        let saving = items.map(async |item| {
            let turn = shared.tracks.lock().entry(item.clone()).or_default().turn.clone();
            shared.save(item, turn.lock_owned().await).await
        });
        join_all(saving).await.into_iter().collect()
    }

    /// Returns why a change is unwritten, if that is because a cluster's store is away.
    pub(crate) fn outage(&self) -> Option<String> {
        self.shared.writer.outage()
    }

    pub(crate) fn is_frozen(&self) -> bool {
        *self.shared.frozen.borrow()
    }

    /// Tells the checkpointer whether the pages are frozen. While frozen it sets no timer, unless something is
    /// still to be saved.
    pub(crate) fn set_frozen(&self, frozen: bool) {
        self.shared.frozen.send_replace(frozen);
    }

    /// Describes what the session holds that no checkpoint can, apart from entries of caches.
    pub(crate) fn missing(&self) -> Option<String> {
        self.shared.writer.missing(|name| !is_cache(name))
    }

    /// Describes the entries of caches that no checkpoint can hold. They are large or another site's, so
    /// they are unlikely to be a login.
    pub(crate) fn missing_from_caches(&self) -> Option<String> {
        self.shared.writer.missing(is_cache)
    }

    /// Returns why the store refuses this session's changes, if it does.
    pub(crate) fn refusal(&self) -> Option<String> {
        let is_failing = self.shared.tracks.lock().values().any(|track| track.failures > 0);
        self.shared.writer.refusal().filter(|_| is_failing)
    }

    pub fn is_behind(&self) -> bool {
        self.shared.tracks.lock().values().any(|track| track.failures >= FAILURES_TO_WARN)
    }

    /// Returns the tabs with which the session would wake if Chrome stopped now.
    pub(crate) fn last_tabs(&self) -> SavedTabs {
        self.shared.last_tabs()
    }

    pub(crate) fn stop(&self) {
        self.shared.stop.cancel();
    }
}

fn is_cache(blob: &str) -> bool {
    blobs::piece_of(blob).is_some_and(|piece| piece.part == Part::Caches)
}

impl Track {
    fn turn_if_due(&self) -> Option<OwnedMutexGuard<()>> {
        self.turn
            .clone()
            .try_lock_owned()
            .ok()
            .filter(|_| self.retry_at.is_none_or(|at| at <= Instant::now()))
    }
}

impl Shared {
    async fn run(self: Arc<Self>) {
        tokio::select! {
            biased;
            () = self.chrome.connection.closed() => {
                // Tabs are known without Chrome, so even the last moment's are kept.
                if let Ok(tabs) = json_blob(TABS, &self.last_tabs()) {
                    let _ = self.writer.write(vec![tabs], None).await;
                }
            }
            () = self.stop.cancelled() => {}
            _ = join(self.keep_up(&[Part::Local]), self.keep_up(&Part::IN_BUCKET)) => {}
        }
        self.stop.cancel();
        self.writer.close().await;
    }

    fn last_tabs(&self) -> SavedTabs {
        let (now, saved) = (site_data(&self.context).saved_tabs(), self.saved.lock());
        // A Chrome that is told to quit closes its tabs first.
        if now.open.len() < saved.1.open.len() { saved.1.clone() } else { now }
    }

    /// Cookies and tabs go with localStorage, whose changes are known without asking Chrome.
    async fn keep_up(self: &Arc<Self>, parts: &[Part]) {
        let mut frozen = self.frozen.subscribe();
        loop {
            if self.tracks.lock().values().all(|track| track.failures == 0) {
                let _ = frozen.wait_for(|frozen| !frozen).await;
            }
            sleep(PERIOD).await;
            let mut items = self.look_for(parts).await;
            items.extend(parts.contains(&Part::Local).then_some(Item::CookiesAndTabs));
            for item in items {
                let Some(turn) = self.tracks.lock().get(&item).and_then(Track::turn_if_due) else { continue };
                let shared = self.clone();
                tokio::spawn(async move { shared.stop.run_until_cancelled(shared.save(item, turn)).await });
            }
        }
    }

    /// Returns the items of `parts` that have changed. Each has a track from here on.
    async fn look_for(&self, parts: &[Part]) -> Vec<Item> {
        let items: Vec<_> =
            site_data(&self.context).changed_pieces(parts).await.into_iter().map(Item::Storage).collect();
        for item in &items {
            self.tracks.lock().entry(item.clone()).or_default();
        }
        items
    }

    async fn save(&self, item: Item, _turn: OwnedMutexGuard<()>) -> Result<(), Failure> {
        let began = Instant::now();
        let result = match &item {
            Item::CookiesAndTabs => self.save_cookies_and_tabs().await,
            Item::Storage(piece) => self.save_piece(piece).await,
        };
        let mut tracks = self.tracks.lock();
        let track = tracks.entry(item.clone()).or_default();
        track.failures = if result.is_ok() { 0 } else { track.failures.saturating_add(1) };
        let pause = match (&result, &item) {
            (Ok(()), Item::CookiesAndTabs) => Duration::ZERO,
            (Ok(()), Item::Storage(_)) => (began.elapsed() * 2).min(LONGEST_PAUSE),
            (Err(_), _) => (PERIOD * (track.failures - 1)).min(LONGEST_RETRY),
        };
        track.retry_at = Some(Instant::now() + pause);
        if let (Err(failure), FAILURES_TO_WARN) = (&result, track.failures) {
            tracing::warn!("a session's checkpoint is behind: {}", failure.message());
            self.notes.lock().add(DataNote::CheckpointBehind(failure.cause()));
        }
        result
    }

    async fn save_cookies_and_tabs(&self) -> Result<(), Failure> {
        self.set_missing(OVERFLOWS, site_data(&self.context).storage_overflows());
        // Before the cookies, whose coming shows that Chrome was not closing tabs on its way out.
        let tabs = site_data(&self.context).saved_tabs();
        let now = (site_data(&self.context).cookies().await?, tabs);
        if now != *self.saved.lock() {
            let blobs = vec![json_blob(COOKIES, &now.0)?, json_blob(TABS, &now.1)?];
            self.chrome.confirm().await?;
            self.writer.write(blobs, Some(now.0.len())).await?;
            *self.saved.lock() = now;
        }
        Ok(())
    }

    async fn save_piece(&self, piece: &Piece) -> Result<(), Failure> {
        if !site_data(&self.context).has_changed(piece) {
            return Ok(());
        }
        let exports = if piece.part == Part::Local { &self.local_exports } else { &self.database_exports };
        let _slot = exports.acquire().await;
        let name = blobs::name_of(piece);
        let store = async |Exported { json, missing }| {
            self.chrome.confirm().await?;
            self.set_missing(&name, missing);
            self.writer.write(vec![(name.clone(), (json != "[]").then(|| json.into_bytes()))], None).await
        };
        let is_crowded = piece.part == Part::Caches && self.writer.bytes().await? > CROWDED_BYTES;
        let room = if is_crowded { CROWDED_CACHE_BYTES } else { MAX_DATABASE_MIB << 20 };
        site_data(&self.context).export(piece, room, store).await
    }

    /// Records what a blob lacks, and tells the agent what is new.
    fn set_missing(&self, name: &str, missing: Vec<berth_types::LeftOut>) {
        for phrase in self.writer.set_missing(name, missing.iter().map(wording::left_out).collect()) {
            self.notes.lock().add(DataNote::Unsavable(phrase));
        }
    }
}
