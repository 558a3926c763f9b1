//! Follows which storage each frame of a tab can reach, and has Chrome announce the changes to it.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use berth_browser::{BLANK_PATH, Evaluated, WORLD, by_value, method_call};
use berth_cdp::protocol::{page, runtime, storage};
use berth_cdp::{Event, Ignored, Session, with};
use berth_types::{Part, Partition, StorageKey, web_origin};
use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::changes::Sites;
use crate::views::KeptTab;

const WATCH_FILES: &str = berth_scripts::WATCH_FILES;

/// A tab remembers this many of the keys that Chrome tells it about. It asks again for any other.
const MAX_TRACKED: usize = 500;
/// The localStorage of a page's first few frames that go is read at once, as a sign-in may have used them.
const PROMPT_DEPARTURES: usize = 4;

/// The frames of one tab that show a web page, by their ids.
#[derive(Default)]
pub(crate) struct Frames {
    open: HashMap<String, OpenFrame>,
    /// The keys whose changes Chrome announces to this tab.
    tracked: BTreeSet<StorageKey>,
    /// How many frames have left the present page.
    departures: usize,
}

#[derive(Clone)]
struct OpenFrame {
    key: StorageKey,
    /// The scheme and the registrable domain, as in `https://example.com`.
    site: String,
    session: Session,
    /// Whether a script in it reports changes to its private files.
    watches_files: bool,
}

/// `Page.frameNavigated`.
#[derive(Deserialize)]
struct Navigated {
    frame: Frame,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    id: String,
    parent_id: Option<String>,
    url: String,
    #[serde(default)]
    domain_and_registry: String,
}

/// `Page.getFrameTree`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrameTree {
    frame_tree: Navigated,
}

/// Any of the `DOMStorage` events.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ItemChange {
    storage_id: StorageId,
    key: Option<Box<RawValue>>,
    new_value: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StorageId {
    storage_key: String,
    is_local_storage: bool,
}

impl Frames {
    /// Works out a new document's key as Chrome does. To ask Chrome would miss a frame that goes at once.
    fn place(&self, main_id: &str, frame: &Frame, session: &Session) -> Option<OpenFrame> {
        let parent = frame.parent_id.as_ref().and_then(|id| self.open.get(id));
        let Some(origin) = web_origin(&frame.url) else {
            let inherits = frame.url.starts_with("about:") || frame.url.starts_with("blob:");
            return parent.filter(|_| inherits).map(|it| OpenFrame { watches_files: true, ..it.clone() });
        };
        let url = url::Url::parse(&origin).ok()?;
        let domain = Some(frame.domain_and_registry.as_str()).filter(|it| !it.is_empty());
        let site = format!("{}://{}", url.scheme(), domain.or(url.host_str())?);
        let partition = match self.open.get(main_id).filter(|_| frame.id != main_id) {
            Some(top) if top.site != site => Partition::Embedded(top.site.clone()),
            Some(_) if parent.is_some_and(|it| !it.key.is_first_party()) => Partition::Nested,
            _ => Partition::FirstParty,
        };
        let key = StorageKey { origin, partition };
        Some(OpenFrame { key, site, session: session.clone(), watches_files: false })
    }

    pub(crate) fn shows(&self, key: &StorageKey) -> bool {
        self.open.values().any(|frame| frame.key == *key)
    }
}

impl KeptTab {
    /// Takes in an event of the tab or of one of its frames, if it bears on their storage.
    pub(crate) fn hear_storage(&self, session: &Session, event: &Event<'_>) -> Option<()> {
        let key_in = |params: &Value| StorageKey::parse(params["storageKey"].as_str()?);
        if event.method.starts_with("DOMStorage.") || event.method.ends_with("ContentUpdated") {
            self.sites().writes.fetch_add(1, Ordering::Relaxed);
        }
        match event.method {
            "Page.frameNavigated" => self.on_document(session, &event.read::<Navigated>()?.frame),
            "Page.frameDetached" => {
                // A swapped frame lives on in another process, whose document may be announced first.
                let detached = event.read::<Value>().filter(|it| it["reason"] != "swap")?;
                self.on_departure(detached["frameId"].as_str()?);
            }
            "Storage.indexedDBContentUpdated" | "Storage.indexedDBListUpdated" => {
                self.sites().changed(&key_in(&event.read::<Value>()?)?, Part::Databases);
            }
            "Storage.cacheStorageContentUpdated" | "Storage.cacheStorageListUpdated" => {
                self.sites().changed(&key_in(&event.read::<Value>()?)?, Part::Caches);
            }
            "Storage.storageBucketCreatedOrUpdated" => {
                let bucket = &event.read::<Value>()?["bucketInfo"]["bucket"];
                let key = key_in(bucket)?;
                self.sites().used_bucket(&key, bucket["name"].is_string());
                self.watch_files(&key);
            }
            method if method.starts_with("DOMStorage.") => {
                let ItemChange { storage_id, key: name, new_value } = event.read()?;
                let key = StorageKey::parse(&storage_id.storage_key)?;
                self.track(&key);
                if storage_id.is_local_storage {
                    self.sites().changed(&key, Part::Local);
                } else {
                    self.on_session_storage(key, name.as_deref(), new_value.as_deref());
                }
            }
            _ => {}
        }
        Some(())
    }

    /// Learns of the page that a tab had before anyone listened to it, from `Page.getFrameTree`.
    pub(crate) fn catch_up_on_frames(&self, tree: &Value) {
        let Ok(FrameTree { frame_tree: Navigated { frame } }) = FrameTree::deserialize(tree) else { return };
        if self.kept::<Frames>().open.is_empty() {
            self.on_document(self.session(), &frame);
        }
    }

    fn on_document(&self, session: &Session, frame: &Frame) {
        self.on_departure(&frame.id);
        let placed = self.kept::<Frames>().place(self.target_id(), frame, session);
        let Some(placed) = placed.filter(|_| !frame.url.ends_with(BLANK_PATH)) else { return };
        let key = placed.key.clone();
        self.change(|frames: &mut Frames| drop(frames.open.insert(frame.id.clone(), placed)));
        self.track(&key);
        self.watch_files(&key);
        self.forget_delivered_items();
        // Its request got past Berth, as the first of a tab that the browser opened can.
        if self.sites().awaits_restore(&key) {
            let tab = self.clone();
            tokio::spawn(async move { tab.sites().restore(&[key], &tab).await });
        }
    }

    /// Word of a write to localStorage comes by way of another process, and so not at all if the document
    /// has left by then.
    fn on_departure(&self, frame_id: &str) {
        let (mut gone, mut is_prompt) = (Vec::<OpenFrame>::new(), false);
        let is_leaving = self.state().pending.is_some();
        self.change(|frames: &mut Frames| {
            gone.extend(frames.open.remove(frame_id));
            if frame_id == self.target_id() {
                (is_prompt, frames.departures) = (!gone.is_empty(), 0);
                gone.extend(frames.open.drain().map(|(_, frame)| frame));
            } else if !is_leaving && gone.iter().any(|it| !frames.shows(&it.key)) {
                frames.departures += 1;
                is_prompt = frames.departures <= PROMPT_DEPARTURES;
            }
        });
        let (now, later) = gone.split_at(usize::from(is_prompt));
        now.iter().for_each(|frame| self.sites().changed(&frame.key, Part::Local));
        later.iter().for_each(|frame| self.sites().frame_departed(&frame.key));
    }

    /// Chrome tells a closed tab of nothing, so whatever it stored last is in doubt.
    pub(crate) fn leave_storage(&self) {
        self.on_departure(self.target_id());
        let tracked = self.kept::<Frames>().tracked.clone();
        tracked.iter().for_each(|key| self.sites().may_have_changed(key, &Part::IN_BUCKET));
    }

    /// Counts as changed what the open documents may have stored without word of it having come.
    pub(crate) fn recheck_open_storage(&self) {
        let frames: Vec<_> = self.kept::<Frames>().open.values().cloned().collect();
        // The tab's own is read even if its page is too busy to answer.
        let own = self.kept::<Frames>().open.get(self.target_id()).map(|frame| frame.key.clone());
        own.iter().for_each(|key| self.sites().changed(key, Part::Local));
        self.doubt_local_storage();
        // A frozen page reports no change to its files.
        for frame in frames.iter().filter(|it| it.watches_files) {
            self.sites().may_have_changed(&frame.key, &[Part::Files]);
        }
    }

    pub(crate) fn doubt_local_storage(&self) {
        let keys: Vec<_> = self.kept::<Frames>().open.values().map(|frame| frame.key.clone()).collect();
        keys.iter().for_each(|key| self.sites().may_have_changed(key, &[Part::Local]));
    }

    pub(crate) fn session_showing(&self, key: &StorageKey) -> Option<Session> {
        self.kept::<Frames>().open.values().find(|frame| frame.key == *key).map(|frame| frame.session.clone())
    }

    /// Returns the keys whose saved storage must be back before a frame may load `url`.
    pub(crate) fn storage_owed_to(&self, frame_id: &str, url: &str) -> Vec<StorageKey> {
        let mut keys = self.sites().unrestored_keys(url);
        let top = self.kept::<Frames>().open.get(self.target_id()).map(|top| top.site.clone());
        let top = top.filter(|_| frame_id != self.target_id());
        keys.retain(|key| match &key.partition {
            Partition::FirstParty => true,
            Partition::Embedded(site) => top.as_ref() == Some(site),
            Partition::Nested => top.is_some(),
        });
        keys
    }

    fn track(&self, key: &StorageKey) {
        if self.kept::<Frames>().tracked.contains(key) {
            return;
        }
        self.change(|frames: &mut Frames| {
            if frames.tracked.len() >= MAX_TRACKED {
                frames.tracked.pop_last();
            }
            frames.tracked.insert(key.clone());
        });
        let (session, name) = (self.session(), key.in_chrome());
        session.post_repeatable(storage::TrackIndexedDbForStorageKeyParams::new(&name));
        session.post_repeatable(storage::TrackCacheStorageForStorageKeyParams::new(&name));
        // This also announces the buckets that are there already.
        session.post_repeatable(storage::SetStorageBucketTrackingParams::new(&name, true));
        self.sites().may_have_changed(key, &Part::IN_BUCKET);
    }

    /// Chrome has no event for private files, and in a context their times do not follow every write. So
    /// each document of a site that has a bucket observes them, for as long as it lives.
    fn watch_files(&self, key: &StorageKey) {
        let is_due = |frame: &OpenFrame| frame.key == *key && !frame.watches_files;
        if !self.sites().has_bucket(key) || !self.kept::<Frames>().open.values().any(is_due) {
            return;
        }
        self.change(|frames: &mut Frames| {
            for (id, frame) in frames.open.iter_mut().filter(|(_, frame)| is_due(frame)) {
                frame.watches_files = true;
                let (session, id, key) = (frame.session.clone(), id.clone(), key.clone());
                let setup = Arc::downgrade(self.setup());
                tokio::spawn(async move {
                    let changed = || setup.upgrade().map(|it| Sites::of(&it).changed(&key, Part::Files));
                    observe_files(&session, &id, changed).await;
                    setup.upgrade().inspect(|it| Sites::of(it).may_have_changed(&key, &[Part::Files]));
                });
            }
        });
    }

    /// Resolves once Chrome has sent the events of all that the tab's pages have done so far.
    pub(crate) async fn flush_frames(&self) {
        let sessions: Vec<_> = self.kept::<Frames>().open.values().map(|it| it.session.clone()).collect();
        let embedded = sessions.iter().filter(|it| it.id() != self.session().id());
        let ask = |it: &Session| it.send::<Ignored>(runtime::EvaluateParams::new("0"));
        if self.ready().is_ok() {
            join_all(embedded.chain([self.session()]).map(ask)).await;
        }
    }
}

/// Calls `changed` after each change to a frame's private files, until its document has gone.
async fn observe_files(session: &Session, frame_id: &str, changed: impl Fn() -> Option<()>) -> Option<()> {
    let world = with!(page::CreateIsolatedWorldParams::new(frame_id.to_owned()), world_name = WORLD);
    let world = session.send::<Value>(world).await.ok()?;
    let world = runtime::ExecutionContextId::new(world["executionContextId"].as_i64()?);
    let start = with!(
        runtime::EvaluateParams::new(format!("({WATCH_FILES})()")),
        context_id = world,
        await_promise = true
    );
    let watcher = session.send::<Evaluated>(start).await.ok()?.returned().ok()?.object_id;
    loop {
        let next = method_call(&watcher, "next", by_value(json!([])), true);
        session.send::<Evaluated>(next).await.ok()?.returned().ok()?;
        changed()?;
    }
}
