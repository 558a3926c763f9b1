//! Reads a session's checkpoint, and puts it into a context.

use std::collections::HashMap;
use std::sync::Arc;

use berth_browser::Context;
use berth_facts as facts;
use berth_facts::{DataNote, DataRefusal};
use berth_reply::{Failure, shorten};
use berth_sitedata::{Cookie, Loader, SavedTabs};
use berth_store::{Owner, Store, Timestamp};
use futures_util::FutureExt;
use serde::de::DeserializeOwned;

use super::blobs::{COOKIES, MISSING, Missing, TABS};
use super::writer::{Digest, digest};
use super::{blobs, site_data};

/// The most of an address that any list of sessions shows. It keeps the longest list within one gRPC message.
pub(crate) const URL_CHARS: usize = 1000;

/// A session's checkpoint without the sites' storage, which is read only when a page needs it.
#[derive(Default)]
pub(crate) struct Checkpoint {
    pub(super) cookies: Vec<Cookie>,
    pub(super) tabs: SavedTabs,
    pub(super) missing: Missing,
    /// Every blob, with the digest of those that were read.
    pub(super) digests: HashMap<String, Option<Digest>>,
}

/// What a list of sessions shows of one's tabs.
#[derive(Clone, serde::Deserialize, serde::Serialize)]
pub(crate) struct TabOverview {
    pub(crate) page_count: u32,
    pub(crate) active_url: Box<str>,
    pub(crate) title: Box<str>,
}

impl Checkpoint {
    /// Reads a session's checkpoint, which is empty when it has none yet.
    pub(crate) async fn read(store: &Store, owner: &Owner) -> Result<Self, Failure> {
        let read = store.read_blobs(owner, |name| blobs::piece_of(name).is_none()).await;
        let Some((bundle, read)) = read.map_err(unreadable)? else { return Ok(Self::default()) };
        let with_digest = |name: String| {
            let known = read.get(&name).map(|bytes| digest(bytes));
            (name, known)
        };
        Ok(Self {
            cookies: parse(read.get(COOKIES))?,
            tabs: parse(read.get(TABS))?,
            missing: parse(read.get(MISSING))?,
            digests: bundle.names.into_iter().map(with_digest).collect(),
        })
    }

    /// Fills a new context, and gives what did not come back, a note each. No site is contacted.
    pub(crate) async fn restore(
        &mut self,
        context: &Context,
        store: &Store,
        owner: &Owner,
    ) -> Result<Vec<DataNote>, Failure> {
        let now = Timestamp::now().0 as f64 / 1000.0;
        let unexpired = self.cookies.iter().filter(|cookie| cookie.expires.is_none_or(|at| at > now));
        let refused = site_data(context).set_cookies(&unexpired.cloned().collect::<Vec<_>>()).await?;
        self.carry_on(context, store, owner);
        // From here on they are no longer the session's, and so no reason to keep it from hibernating.
        let names = blobs::phrases(&std::mem::take(&mut self.missing));
        let lost = (!names.is_empty()).then_some(DataNote::Lost(facts::Names { names }));
        let refused = (refused > 0).then_some(DataNote::CookiesRefused(refused as u64));
        Ok(lost.into_iter().chain(refused).collect())
    }

    /// Hands tabs and storage to a context that has its cookies, but may not have needed all of its storage yet.
    pub(crate) fn carry_on(&self, context: &Context, store: &Store, owner: &Owner) {
        let (store, owner) = (store.clone(), owner.clone());
        let loader: Loader = Arc::new(move |piece| {
            let (store, owner) = (store.clone(), owner.clone());
            let loading = async move {
                let bytes = store.read_blob(&owner, &blobs::name_of(&piece)).await;
                String::from_utf8(bytes.map_err(|error| error.to_string())?)
                    .map_err(|error| error.to_string())
            };
            loading.boxed()
        });
        site_data(context)
            .restore_later(self.digests.keys().filter_map(|name| blobs::piece_of(name)), &loader);
        site_data(context).resume(self.tabs.clone());
    }
}

impl TabOverview {
    /// Sums up saved tabs. With no tab saved, a session wakes with a blank one.
    pub(crate) fn of(tabs: &SavedTabs) -> Self {
        let url = tabs.open.get(tabs.active).map_or("about:blank", |tab| &tab.url);
        let title = tabs.open.get(tabs.active).map(|tab| shorten(&tab.title, 200)).unwrap_or_default().into();
        Self { page_count: tabs.open.len().max(1) as u32, active_url: shorten(url, URL_CHARS).into(), title }
    }

    /// Sums up the tabs of a session that has no checkpoint.
    pub(crate) fn unsaved(active_url: &str) -> Self {
        Self { page_count: 0, active_url: shorten(active_url, URL_CHARS).into(), title: Box::default() }
    }

    /// Sums up the tabs of a stored checkpoint. A checkpoint that cannot be read is reported when its session is
    /// used.
    pub(crate) async fn read(store: &Store, owner: &Owner) -> Self {
        Self::of(&parse(store.read_blob(owner, TABS).await.ok().as_ref()).unwrap_or_default())
    }
}

fn parse<T: Default + DeserializeOwned>(blob: Option<&Vec<u8>>) -> Result<T, Failure> {
    // The parser's own words could quote a secret.
    let odd =
        |_| Failure::new(DataRefusal::CheckpointUnreadable(facts::CheckpointUnreadable { problem: None }));
    blob.map_or_else(|| Ok(T::default()), |bytes| serde_json::from_slice(bytes).map_err(odd))
}

fn unreadable(cause: berth_store::Error) -> Failure {
    if cause.is_outage() {
        return cause.into();
    }
    DataRefusal::CheckpointUnreadable(facts::CheckpointUnreadable { problem: Some(cause.to_string()) }).into()
}
