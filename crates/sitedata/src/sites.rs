//! Exports each site's storage, and puts it back.
//!
//! Saved storage is put back only when a page of its origin is about to load, so waking a session
//! costs the same however many sites it has seen.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use berth_browser::{Error, Result, Tab, without_cached_code};
use berth_cdp::protocol::dom_storage;
use berth_cdp::with;
use berth_facts as facts;
use berth_facts::{DataNote, DataRefusal, ErrorCode, Refusal};
use berth_types::text::clipped;
use berth_types::{Exported, Part, Piece, StorageKey};
use futures_util::future::{BoxFuture, join_all};
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::sync::OnceCell;
use tokio::time::{Instant, timeout};

use crate::blank::Blank;
use crate::changes::{PAGE_PATIENCE, Site, Sites};
use crate::views::SiteData;

const RESTORE_RETRIES: usize = 2;
pub(crate) const JOB_DEADLINE: Duration = Duration::from_secs(30);
/// How long a database that was too large is not tried again.
const OVERSIZED_REST: Duration = Duration::from_secs(300);

/// Gives a piece's saved JSON, or the store's message on why not.
pub type Loader = Arc<dyn Fn(Piece) -> BoxFuture<'static, Result<String, String>> + Send + Sync>;

/// Saved storage that is still to be put back.
pub(crate) struct Unrestored {
    parts: Vec<Part>,
    loader: Loader,
    outcome: OnceCell<Result<()>>,
}

impl Sites {
    pub(crate) fn awaits_restore(&self, key: &StorageKey) -> bool {
        self.unrestored(key).is_some_and(|unrestored| !unrestored.outcome.initialized())
    }

    /// Returns the keys of `origin`, in any partition, whose saved storage is still to be put back.
    pub(crate) fn unrestored_keys(&self, origin: &str) -> Vec<StorageKey> {
        let Some(first) = StorageKey::first_party(origin) else { return Vec::new() };
        let known = self.known.lock();
        let own = known.range(&first..).take_while(|(key, _)| key.origin == first.origin);
        let is_unrestored = |site: &Site| {
            site.unrestored.as_ref().is_some_and(|unrestored| !unrestored.outcome.initialized())
        };
        own.filter(|(_, site)| is_unrestored(site)).map(|(key, _)| key.clone()).collect()
    }

    fn unrestored(&self, key: &StorageKey) -> Option<Arc<Unrestored>> {
        self.known.lock().get(key)?.unrestored.clone()
    }

    /// Puts back the saved storage of `keys`, once, and tells `tab` if that fails.
    pub(crate) async fn restore(&self, keys: &[StorageKey], tab: &Tab) {
        join_all(keys.iter().map(|key| self.restore_on(key, tab, None))).await;
    }

    pub(crate) async fn restore_on(&self, key: &StorageKey, tab: &Tab, blank: Option<&Blank>) {
        let Some(unrestored) = self.unrestored(key) else { return };
        let job = async {
            let mut done = self.write_unrestored(key, &unrestored, blank).await;
            // The page's process may have died under it. What is already there is not written twice.
            for _ in 0..RESTORE_RETRIES {
                if !done.as_ref().is_err_and(|it| it.code() != ErrorCode::NotFound) {
                    break;
                }
                self.with(key, |site| site.hidden = Default::default());
                done = self.write_unrestored(key, &unrestored, None).await;
            }
            done
        };
        match unrestored.outcome.get_or_init(|| in_time(job)).await {
            Ok(()) => self.with(key, |site| site.unrestored = None),
            Err(error) => tab.note(DataNote::StorageNotRestored(facts::StorageFailure {
                key: clipped(&key.to_string(), 200),
                why: error.clone().into_cause(),
            })),
        }
    }

    async fn write_unrestored(
        &self,
        key: &StorageKey,
        unrestored: &Unrestored,
        blank: Option<&Blank>,
    ) -> Result<()> {
        let own;
        let blank = match blank {
            Some(blank) => blank,
            None => {
                own = self.hidden(key).await?;
                &own
            }
        };
        for &part in &unrestored.parts {
            let json = (unrestored.loader)(Piece { key: key.clone(), part })
                .await
                .map_err(|why| Refusal::stated(ErrorCode::NotFound, why))?;
            blank.write(part, &json, false).await?;
        }
        Ok(())
    }

    async fn hidden(&self, key: &StorageKey) -> Result<Blank> {
        let mut shared = Arc::default();
        self.with(key, |site| match site.hidden.upgrade() {
            Some(in_use) => shared = in_use,
            None => site.hidden = Arc::downgrade(&shared),
        });
        Box::pin(Blank::hidden(&self.root, &self.context_id, key, shared)).await
    }
}

impl SiteData {
    /// Promises saved storage to this context. `loader` is asked for a piece when it is needed.
    pub fn restore_later(&self, pieces: impl IntoIterator<Item = Piece>, loader: &Loader) {
        let mut by_key = BTreeMap::<_, Vec<_>>::new();
        pieces.into_iter().for_each(|Piece { key, part }| by_key.entry(key).or_default().push(part));
        let mut known = self.sites().known.lock();
        for (key, parts) in by_key {
            let site = known.entry(key).or_default();
            site.saved.extend(&parts);
            site.unrestored =
                Some(Arc::new(Unrestored { parts, loader: loader.clone(), outcome: OnceCell::new() }));
        }
    }

    /// Returns a key whose saved storage could not be put back, so that its checkpoint is behind its pages.
    pub fn failed_restore(&self) -> Option<StorageKey> {
        let failed =
            |site: &Site| site.unrestored.as_ref().is_some_and(|it| matches!(it.outcome.get(), Some(Err(_))));
        self.sites().known.lock().iter().find(|(_, site)| failed(site)).map(|(key, _)| key.clone())
    }

    /// Reads at most `room` bytes of a piece without holding up any page, and hands it to `store`.
    /// Unless both succeed, the piece stays changed.
    pub async fn export<E: From<Error>, Stored: Future<Output = Result<(), E>>>(
        &self,
        piece: &Piece,
        room: usize,
        store: impl FnOnce(Exported) -> Stored,
    ) -> Result<(), E> {
        /// Marks the piece again, also when the export is cancelled.
        struct Unfinished<'a>(&'a Sites, Option<&'a Piece>);
        impl Drop for Unfinished<'_> {
            fn drop(&mut self) {
                self.1.iter().for_each(|piece| self.0.changed(&piece.key, piece.part));
            }
        }

        let (sites, Piece { key, part }) = (self.sites(), piece);
        sites.with(key, |site| _ = site.changes.remove(part));
        let mut unfinished = Unfinished(sites, Some(piece));
        let exported = in_time(self.read_piece(piece, room)).await?;
        let is_empty = exported.json == "[]" && exported.missing.is_empty();
        store(exported).await?;
        sites.with(key, |site| _ = if is_empty { site.saved.remove(part) } else { site.saved.insert(*part) });
        unfinished.1 = None;
        Ok(())
    }

    /// Writes a saved login's pieces of one key now, over items, databases and files of the same names.
    pub async fn import(&self, key: &StorageKey, parts: &[(Part, String)]) -> Result<()> {
        let sites = self.sites();
        let (of_tabs, of_site): (Vec<_>, Vec<_>) = parts.iter().partition(|(part, _)| *part == Part::Session);
        for (_, json) in of_tabs {
            self.import_session_storage(key, json).await?;
        }
        if of_site.is_empty() {
            return Ok(());
        }
        in_time(async {
            let blank = sites.hidden(key).await?;
            if let Some(tab) = self.live_tabs().first() {
                sites.restore_on(key, tab, Some(&blank)).await;
            }
            // A database or a file that a page holds open costs no other part.
            let mut outcome = Ok(());
            for (part, json) in of_site {
                outcome = outcome.and(blank.write(*part, json, true).await);
                sites.changed(key, *part);
            }
            outcome
        })
        .await
    }

    async fn read_piece(&self, Piece { key, part }: &Piece, room: usize) -> Result<Exported> {
        if *part == Part::Local
            && let Some(json) = self.local_storage_in_frame(key).await
        {
            return Ok(Exported { json, missing: Vec::new() });
        }
        let sites = self.sites();
        let resting = sites.known.lock().get(key).and_then(|site| site.oversized.clone());
        let (since, skipped) = resting
            .filter(|(since, _)| since.elapsed() < OVERSIZED_REST)
            .unwrap_or((Instant::now(), Vec::new()));
        let is_suspect = || self.setup().marks.lock().suspect_origins().contains(&key.origin);
        let was_suspect = is_suspect();
        let (mut exported, oversized) = sites.hidden(key).await?.read(key, *part, room, &skipped).await?;
        if *part == Part::Caches && (was_suspect || is_suspect()) {
            let unreadable = |_| DataRefusal::CachesUnreadable(());
            exported.json = without_cached_code(&exported.json).map_err(unreadable)?;
        }
        if *part == Part::Databases {
            sites.with(key, |site| site.oversized = (!oversized.is_empty()).then_some((since, oversized)));
        }
        Ok(exported)
    }

    /// Reads localStorage through an open frame that has it, which saves a hidden page.
    pub(crate) async fn local_storage_in_frame(&self, key: &StorageKey) -> Option<String> {
        #[derive(Deserialize)]
        struct Items {
            /// Left as Chrome wrote it: compressed values often hold halves of surrogate pairs.
            entries: Box<RawValue>,
        }

        let session = self.live_tabs().iter().find_map(|tab| tab.session_showing(key))?;
        let params = dom_storage::GetDomStorageItemsParams::new(with!(
            dom_storage::StorageId::new(true),
            storage_key = key.in_chrome()
        ));
        let read = timeout(PAGE_PATIENCE, session.send(params)).await;
        let Items { entries } = read.ok()?.ok()?;
        Some(entries.get().into())
    }
}

pub(crate) async fn in_time<T>(job: impl Future<Output = Result<T>>) -> Result<T> {
    let late = |_| DataRefusal::StorageLate(JOB_DEADLINE.as_secs());
    timeout(JOB_DEADLINE, job).await.map_err(late)?
}
