//! Knows which parts of which sites' storage have changed since they were last exported.
//!
//! Chrome announces most changes, but a little late, and not at all once the page has gone. So a
//! change is either certain or possible, and a possible one is exported only if the site uses that
//! kind of storage.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use berth_browser::Setup;
use berth_cdp::Session;
use berth_cdp::protocol::storage;
use berth_types::{LeftOut, Part, Piece, StorageKey};
use futures_util::future::join_all;
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::sync::OnceCell;
use tokio::time::{Instant, timeout};

use crate::blank::Hidden;
use crate::sites::{JOB_DEADLINE, Unrestored};
use crate::views::{KeptTab, SiteData};

/// The most storage keys that one context follows at a time.
pub(crate) const MAX_KEYS: usize = 2_000;
/// The localStorage of this many frames that have gone is read again before a thorough checkpoint.
const MAX_DEPARTED: usize = 16;
/// A page that is slower than this is passed over for a hidden one.
pub(crate) const PAGE_PATIENCE: Duration = Duration::from_millis(500);

/// What one context knows of its sites' storage.
pub(crate) struct Sites {
    pub(crate) root: Session,
    pub(crate) context_id: String,
    pub(crate) known: Mutex<BTreeMap<StorageKey, Site>>,
    /// The keys of frames that have gone, newest first, whose last writes may have gone unheard.
    departed: Mutex<VecDeque<StorageKey>>,
    /// The keys whose sessionStorage came with a saved login, of which a new tab gets a copy.
    pub(crate) login_keys: Mutex<BTreeSet<StorageKey>>,
    /// What was dropped for want of room.
    pub(crate) overflows: Mutex<BTreeSet<LeftOut>>,
    /// How many writes to any site's storage Chrome has announced.
    pub(crate) writes: AtomicU64,
}

#[derive(Default)]
pub(crate) struct Site {
    pub(crate) changes: BTreeMap<Part, Change>,
    /// The parts that were not empty when they were last saved, so that emptying them is a change.
    pub(crate) saved: BTreeSet<Part>,
    visited: bool,
    /// Chrome makes a site's bucket when it first uses IndexedDB, the Cache API or private files.
    has_bucket: bool,
    has_named_bucket: bool,
    /// The saved storage, until it has been put back. Until then nothing is exported over it.
    pub(crate) unrestored: Option<Arc<Unrestored>>,
    /// The hidden page on which its storage is being read or written.
    pub(crate) hidden: Weak<OnceCell<Hidden>>,
    /// The databases that were too large, and since when.
    pub(crate) oversized: Option<(Instant, Vec<String>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Change {
    /// Chrome may have had no chance to tell.
    Possible,
    Certain,
}

/// `Storage.getUsageAndQuota`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Usage {
    usage_breakdown: Vec<Share>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Share {
    storage_type: String,
    usage: f64,
}

impl Site {
    fn may_have_changed(&mut self, parts: &[Part]) {
        self.visited = true;
        for part in parts {
            self.changes.entry(*part).or_insert(Change::Possible);
        }
    }

    fn is_unused(&self) -> bool {
        let is_changed = self.changes.values().any(|change| *change == Change::Certain);
        !is_changed && !self.has_bucket && self.saved.is_empty() && self.unrestored.is_none()
    }
}

impl Sites {
    pub(crate) fn of(setup: &Setup) -> &Self {
        setup.data.get_or(|| Self::new(setup.root.clone(), &setup.context_id))
    }

    fn new(root: Session, context_id: &str) -> Self {
        Self {
            root,
            context_id: context_id.into(),
            known: Mutex::default(),
            departed: Mutex::default(),
            login_keys: Mutex::default(),
            overflows: Mutex::default(),
            writes: AtomicU64::default(),
        }
    }

    pub(crate) fn with(&self, key: &StorageKey, change: impl FnOnce(&mut Site)) {
        let mut known = self.known.lock();
        let has_room = |known: &BTreeMap<StorageKey, Site>| known.len() < MAX_KEYS || known.contains_key(key);
        if !has_room(&known) {
            known.retain(|_, site| !site.is_unused());
        }
        if has_room(&known) {
            change(known.entry(key.clone()).or_default());
        } else {
            self.overflows.lock().insert(LeftOut::Origins { most: MAX_KEYS });
        }
    }

    pub(crate) fn changed(&self, key: &StorageKey, part: Part) {
        self.with(key, |site| _ = site.changes.insert(part, Change::Certain));
    }

    /// Records that Chrome starts or stops announcing changes to these parts.
    pub(crate) fn may_have_changed(&self, key: &StorageKey, parts: &[Part]) {
        self.with(key, |site| site.may_have_changed(parts));
    }

    /// Records that a site has used its default storage bucket, or one that it named.
    pub(crate) fn used_bucket(&self, key: &StorageKey, is_named: bool) {
        self.with(key, |site| {
            if !std::mem::replace(&mut site.has_bucket, true) {
                site.may_have_changed(&Part::IN_BUCKET);
            }
            // The export of its private files names the buckets, none of which can be kept.
            if is_named && !std::mem::replace(&mut site.has_named_bucket, true) {
                site.changes.insert(Part::Files, Change::Certain);
            }
        });
    }

    pub(crate) fn has_bucket(&self, key: &StorageKey) -> bool {
        self.known.lock().get(key).is_some_and(|site| site.has_bucket)
    }

    pub(crate) fn frame_departed(&self, key: &StorageKey) {
        let mut departed = self.departed.lock();
        departed.retain(|it| it != key);
        departed.push_front(key.clone());
        departed.truncate(MAX_DEPARTED);
    }
}

impl KeptTab {
    pub(crate) fn sites(&self) -> &Sites {
        Sites::of(self.setup())
    }
}

impl SiteData {
    pub(crate) fn sites(&self) -> &Sites {
        Sites::of(self.setup())
    }

    /// Chrome tells of a change a little after it. This counts as changed whatever the open pages may
    /// just have stored, and with `thorough` what any site may have.
    pub async fn catch_up_on_storage(&self, thorough: bool) {
        let (sites, tabs) = (self.sites(), self.live_tabs());
        let _ = timeout(PAGE_PATIENCE, join_all(tabs.iter().map(KeptTab::flush_frames))).await;
        tabs.iter().for_each(KeptTab::recheck_open_storage);
        if thorough {
            let departed = std::mem::take(&mut *sites.departed.lock());
            departed.iter().for_each(|key| sites.changed(key, Part::Local));
            for site in sites.known.lock().values_mut().filter(|site| site.visited) {
                site.may_have_changed(&Part::IN_BUCKET);
            }
        }
    }

    /// Has the open pages' localStorage read again, since word of a write can come after the script that made it has ended.
    pub fn doubt_local_storage(&self) {
        self.live_tabs().iter().for_each(KeptTab::doubt_local_storage);
    }

    /// Returns the pieces of those kinds that have changed since they were last exported.
    pub async fn changed_pieces(&self, parts: &[Part]) -> Vec<Piece> {
        let sites = self.sites();
        let (mut pieces, mut unsure) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (key, site) in sites.known.lock().iter_mut().filter(|(_, site)| site.unrestored.is_none()) {
            site.changes.retain(|&part, change| {
                let is_known = *change == Change::Certain || site.saved.contains(&part);
                if !parts.contains(&part) {
                    return true;
                } else if !is_known && (key.is_first_party() || part == Part::Local) {
                    unsure.entry(key.clone()).or_default().push(part);
                    return true;
                }
                // Chrome gives no usage of a partition, so its bucket is the only sign.
                let is_changed = is_known || site.has_bucket;
                pieces.extend(is_changed.then(|| Piece { key: key.clone(), part }));
                is_changed
            });
        }
        let checks = unsure.into_iter().map(|(key, parts)| self.pieces_in_use(key, parts));
        pieces.extend(join_all(checks).await.into_iter().flatten());
        pieces
    }

    /// Counts the writes to any site's storage that Chrome has announced.
    pub fn writes(&self) -> u64 {
        self.sites().writes.load(Ordering::Relaxed)
    }

    /// Says whether a piece has changed since it was last exported.
    pub fn has_changed(&self, piece: &Piece) -> bool {
        let known = self.sites().known.lock();
        known.get(&piece.key).is_some_and(|site| site.changes.contains_key(&piece.part))
    }

    /// Returns what the context has had to stop following.
    pub fn storage_overflows(&self) -> Vec<LeftOut> {
        self.sites().overflows.lock().iter().cloned().collect()
    }

    /// Returns those of the parts that hold something, and forgets that the others may have changed.
    async fn pieces_in_use(&self, key: StorageKey, parts: Vec<Part>) -> Vec<Piece> {
        let usage = if parts == [Part::Local] { None } else { self.usage_of(&key.origin).await };
        let mut pieces = Vec::new();
        for part in parts {
            let is_used = match part {
                Part::Local => self.local_storage_in_frame(&key).await.is_some_and(|json| json != "[]"),
                _ => usage.as_ref().is_none_or(|usage| usage.includes(part)),
            };
            if is_used {
                pieces.push(Piece { key: key.clone(), part });
            } else {
                let is_stale = |it: &Part, change: &Change| (*it, *change) == (part, Change::Possible);
                self.sites().with(&key, |site| site.changes.retain(|it, change| !is_stale(it, change)));
            }
        }
        pieces
    }

    /// Asks the browser process, which is far cheaper than a hidden page.
    async fn usage_of(&self, origin: &str) -> Option<Usage> {
        let tab = self.live_tabs().into_iter().next()?;
        let asked = tab.session().send(storage::GetUsageAndQuotaParams::new(origin));
        timeout(JOB_DEADLINE, asked).await.ok()?.ok()
    }
}

impl Usage {
    fn includes(&self, part: Part) -> bool {
        let kind = match part {
            Part::Databases => "indexeddb",
            Part::Caches => "cache_storage",
            Part::Files => "file_systems",
            Part::Local | Part::Session => return true,
        };
        self.usage_breakdown.iter().any(|share| share.storage_type == kind && share.usage > 0.0)
    }
}
