//! Each origin's localStorage and IndexedDB: what has changed, and what is still to be put back.
//!
//! Saved storage is put back only when a page of its origin is about to load, so waking a session
//! costs the same however many sites it has seen.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use berth_cdp::Session;
use futures_util::future::{BoxFuture, join_all};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;
use tokio::sync::OnceCell;
use tokio::time::{Instant, timeout};

use super::blank::Blank;
use super::web_origin;
use crate::text::{address, quoted};
use crate::{Context, Error, Result, Tab};

/// Of one origin's IndexedDB, as JSON. A database that does not fit is left out.
pub const MAX_DATABASE_MIB: usize = 16;

const MAX_ORIGINS: usize = 2_000;
const RESTORE_RETRIES: usize = 2;
const JOB_DEADLINE: Duration = Duration::from_secs(30);
/// A page that is slower than this is passed over for a hidden one.
const PAGE_PATIENCE: Duration = Duration::from_millis(500);
/// How long a database that was too large is not tried again.
const OVERSIZED_REST: Duration = Duration::from_secs(300);

#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// localStorage, as `[[key, value], …]`.
    Local,
    /// IndexedDB, as `js/main/site_data.js` writes it.
    Databases,
}

/// One part of one origin's storage.
#[derive(Clone, Debug, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
pub struct Piece {
    pub origin: String,
    pub part: Part,
}

pub struct Exported {
    /// `[]` when there is nothing.
    pub json: String,
    /// What could not be taken along, each a phrase that names the origin.
    pub missing: Vec<String>,
}

/// Gives a piece's saved JSON, or a sentence on why not.
pub type Loader = Arc<dyn Fn(Piece) -> BoxFuture<'static, Result<String, String>> + Send + Sync>;

pub(crate) struct Sites {
    root: Session,
    context_id: String,
    known: Mutex<BTreeMap<String, Site>>,
}

#[derive(Default)]
struct Site {
    local_changed: bool,
    databases: Change,
    visited: bool,
    /// Set until saved storage has been put back. Until then nothing is exported over it.
    owed: Option<Arc<Owed>>,
    oversized: Option<(Instant, Vec<String>)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Change {
    #[default]
    None,
    /// Chrome may have had no chance to tell.
    Possible,
    Certain,
}

struct Owed {
    parts: Vec<Part>,
    loader: Loader,
    outcome: OnceCell<Result<(), String>>,
}

impl Part {
    fn name(self) -> &'static str {
        if self == Self::Local { "local" } else { "databases" }
    }
}

impl Site {
    fn doubt(&mut self) {
        self.visited = true;
        if self.databases == Change::None {
            self.databases = Change::Possible;
        }
    }

    fn change(&self, part: Part) -> Change {
        match part {
            Part::Local if self.local_changed => Change::Certain,
            Part::Local => Change::None,
            Part::Databases => self.databases,
        }
    }
}

impl Sites {
    pub(crate) fn new(root: Session, context_id: &str) -> Self {
        Self { root, context_id: context_id.into(), known: Mutex::default() }
    }

    fn with(&self, origin: &str, change: impl FnOnce(&mut Site)) {
        let mut known = self.known.lock();
        if known.len() < MAX_ORIGINS || known.contains_key(origin) {
            change(known.entry(origin.into()).or_default());
        }
    }

    pub(crate) fn changed(&self, origin: &str, part: Part) {
        self.with(origin, |site| match part {
            Part::Local => site.local_changed = true,
            Part::Databases => site.databases = Change::Certain,
        });
    }

    /// For when Chrome starts or stops telling of an origin's databases.
    pub(crate) fn doubt(&self, origin: &str) {
        self.with(origin, Site::doubt);
    }

    pub(crate) fn owes(&self, origin: &str) -> bool {
        self.owed(origin).is_some_and(|owed| !owed.outcome.initialized())
    }

    fn owed(&self, origin: &str) -> Option<Arc<Owed>> {
        self.known.lock().get(origin)?.owed.clone()
    }

    /// Puts back what is owed to `origin`, once, and tells `tab` if that fails.
    pub(crate) async fn restore(&self, origin: &str, tab: &Tab) {
        self.restore_on(origin, tab, None).await;
    }

    pub(super) async fn restore_on(&self, origin: &str, tab: &Tab, blank: Option<&Blank>) {
        let Some(owed) = self.owed(origin) else { return };
        let job = async {
            let mut done = self.write_owed(origin, &owed, blank).await;
            // The page's process may have died under it. What is already there is not written twice.
            for _ in 0..RESTORE_RETRIES {
                if matches!(done, Ok(()) | Err(Error::NotFound(_))) {
                    break;
                }
                done = self.write_owed(origin, &owed, None).await;
            }
            done
        };
        match owed.outcome.get_or_init(async || in_time(job).await.map_err(|error| error.to_string())).await {
            Ok(()) => self.with(origin, |site| site.owed = None),
            Err(cause) => tab.note(format!(
                "The saved storage of {} could not be put back, so you may be logged out there. The saved copy is kept, and what the site stores now is not saved. {cause}",
                address(origin)
            )),
        }
    }

    async fn write_owed(&self, origin: &str, owed: &Owed, blank: Option<&Blank>) -> Result<()> {
        let own;
        let blank = match blank {
            Some(blank) => blank,
            None => {
                own = Box::pin(self.hidden(origin)).await?;
                &own
            }
        };
        for &part in &owed.parts {
            let json = (owed.loader)(Piece { origin: origin.into(), part }).await.map_err(Error::NotFound)?;
            blank.write(part.name(), &json, false).await?;
        }
        Ok(())
    }

    async fn hidden(&self, origin: &str) -> Result<Blank> {
        Blank::hidden(&self.root, &self.context_id, origin).await
    }
}

impl Context {
    /// Promises saved storage to this context. `loader` is asked for a piece when it is needed.
    pub fn owe(&self, pieces: impl IntoIterator<Item = Piece>, loader: &Loader) {
        let mut by_origin = BTreeMap::<_, Vec<_>>::new();
        pieces.into_iter().for_each(|Piece { origin, part }| by_origin.entry(origin).or_default().push(part));
        let mut known = self.setup().sites.known.lock();
        for (origin, parts) in by_origin {
            let owed = Owed { parts, loader: loader.clone(), outcome: OnceCell::new() };
            known.entry(origin).or_default().owed = Some(Arc::new(owed));
        }
    }

    /// An origin whose saved storage could not be put back, so that its checkpoint is behind its pages.
    pub fn failed_restore(&self) -> Option<String> {
        let failed =
            |site: &Site| site.owed.as_ref().is_some_and(|it| matches!(it.outcome.get(), Some(Err(_))));
        self.setup()
            .sites
            .known
            .lock()
            .iter()
            .find(|(_, site)| failed(site))
            .map(|(origin, _)| origin.clone())
    }

    /// Chrome tells of a change a little after it. This counts as changed whatever the pages may just
    /// have stored: their localStorage, and with `databases` those too.
    pub async fn catch_up_on_storage(&self, databases: bool) {
        let (sites, tabs) = (&self.setup().sites, self.live_tabs());
        let _ = timeout(PAGE_PATIENCE, join_all(tabs.iter().map(Tab::flush))).await;
        tabs.iter().for_each(Tab::doubt_local_storage);
        for site in sites.known.lock().values_mut().filter(|site| databases && site.visited) {
            site.doubt();
        }
    }

    /// Those of that kind that have changed since they were last exported.
    pub async fn changed_pieces(&self, part: Part) -> Vec<Piece> {
        let sites = &self.setup().sites;
        let change = |(origin, site): (&String, &Site)| {
            let change = site.change(part);
            (site.owed.is_none() && change != Change::None).then(|| (origin.clone(), change))
        };
        let changes: Vec<_> = sites.known.lock().iter().filter_map(change).collect();
        let mut pieces = Vec::new();
        for (origin, change) in changes {
            if change == Change::Certain || uses_databases(self.live_tabs().first(), &origin).await {
                pieces.push(Piece { origin, part });
            } else {
                sites.with(&origin, |site| {
                    if site.databases == Change::Possible {
                        site.databases = Change::None;
                    }
                });
            }
        }
        pieces
    }

    /// Since it was last exported.
    pub fn has_changed(&self, piece: &Piece) -> bool {
        let known = self.setup().sites.known.lock();
        known.get(&piece.origin).is_some_and(|site| site.change(piece.part) != Change::None)
    }

    /// Reads a piece without holding up any page, and hands it to `store`. Unless both succeed, the
    /// piece stays changed.
    pub async fn export<E: From<Error>, Stored: Future<Output = Result<(), E>>>(
        &self,
        piece: &Piece,
        store: impl FnOnce(Exported) -> Stored,
    ) -> Result<(), E> {
        /// Marks the piece again, also when the export is cancelled.
        struct Unfinished<'a>(&'a Sites, Option<&'a Piece>);
        impl Drop for Unfinished<'_> {
            fn drop(&mut self) {
                self.1.iter().for_each(|piece| self.0.changed(&piece.origin, piece.part));
            }
        }

        let sites = &self.setup().sites;
        sites.with(&piece.origin, |site| match piece.part {
            Part::Local => site.local_changed = false,
            Part::Databases => site.databases = Change::None,
        });
        let mut unfinished = Unfinished(sites, Some(piece));
        let exported = match piece.part {
            Part::Local => in_time(self.export_local(&piece.origin)).await?,
            Part::Databases => in_time(self.export_databases(&piece.origin)).await?,
        };
        store(exported).await?;
        unfinished.1 = None;
        Ok(())
    }

    /// Writes a saved login's pieces of one origin now, over keys and databases of the same names.
    pub async fn import(&self, origin: &str, parts: &[(Part, String)]) -> Result<()> {
        let origin = &web_origin(origin).ok_or_else(|| {
            Error::InvalidArguments(format!("{} is not an http or https origin.", quoted(origin, 100)))
        })?;
        let sites = &self.setup().sites;
        in_time(async {
            let blank = sites.hidden(origin).await?;
            if let Some(tab) = self.live_tabs().first() {
                sites.restore_on(origin, tab, Some(&blank)).await;
            }
            for (part, json) in parts {
                let written = blank.write(part.name(), json, true).await;
                sites.changed(origin, *part);
                written?;
            }
            Ok(())
        })
        .await
    }

    async fn export_local(&self, origin: &str) -> Result<Exported> {
        #[derive(Deserialize)]
        struct Items {
            /// Left as Chrome wrote it: compressed values often hold halves of surrogate pairs.
            entries: Box<RawValue>,
        }

        let params = json!({ "storageId": { "storageKey": format!("{origin}/"), "isLocalStorage": true } });
        let showing =
            self.live_tabs().into_iter().find(|tab| web_origin(&tab.state().url).as_deref() == Some(origin));
        if let Some(tab) = showing
            && let Ok(Ok(Items { entries })) =
                timeout(PAGE_PATIENCE, tab.session().send("DOMStorage.getDOMStorageItems", params)).await
        {
            return Ok(Exported { json: entries.get().into(), missing: Vec::new() });
        }
        let (json, _) = self.setup().sites.hidden(origin).await?.read("readLocal", json!([])).await?;
        Ok(Exported { json, missing: Vec::new() })
    }

    async fn export_databases(&self, origin: &str) -> Result<Exported> {
        let sites = &self.setup().sites;
        let resting = sites.known.lock().get(origin).and_then(|site| site.oversized.clone());
        let (since, skipped) = resting
            .filter(|(since, _)| since.elapsed() < OVERSIZED_REST)
            .unwrap_or((Instant::now(), Vec::new()));
        let (json, read) = sites
            .hidden(origin)
            .await?
            .read("readDatabases", json!([MAX_DATABASE_MIB << 20, skipped]))
            .await?;
        let missing = read.left_out(origin);
        sites.with(origin, |site| {
            site.oversized = Some((since, read.oversized)).filter(|(_, names)| !names.is_empty())
        });
        Ok(Exported { json, missing })
    }
}

/// Asks the browser process, which is far cheaper than a hidden page. In doubt, yes.
async fn uses_databases(tab: Option<&Tab>, origin: &str) -> bool {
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

    let Some(tab) = tab else { return true };
    let asked = tab.session().send::<Usage>("Storage.getUsageAndQuota", json!({ "origin": origin }));
    let Ok(Ok(usage)) = timeout(JOB_DEADLINE, asked).await else { return true };
    usage.usage_breakdown.iter().any(|share| share.storage_type == "indexeddb" && share.usage > 0.0)
}

pub(super) async fn in_time<T>(job: impl Future<Output = Result<T>>) -> Result<T> {
    let late =
        |_| Error::Timeout(format!("Chrome took over {} s over the site's storage.", JOB_DEADLINE.as_secs()));
    timeout(JOB_DEADLINE, job).await.map_err(late)?
}
