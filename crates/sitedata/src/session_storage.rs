//! Keeps a copy of each tab's sessionStorage, and gives saved items to its documents.
//!
//! sessionStorage belongs to one tab, so no hidden page can read or write it. It is followed through
//! Chrome's events, and written by a script that runs first in the tab's next document of that origin.

use std::collections::BTreeMap;
use std::sync::Arc;

use berth_browser::{Call, Result, Tab, WORLD, within_deadline};
use berth_cdp::protocol::page;
use berth_cdp::{Reply, Session, with};
use berth_facts::DataRefusal;
use berth_types::LeftOut;
use berth_types::{Partition, StorageKey};
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;
use tokio::time::timeout;

use crate::changes::PAGE_PATIENCE;
use crate::frames::Frames;
use crate::tabs::{SavedTab, SavedTabs};
use crate::views::{KeptTab, SiteData};

const GIVE_ITEMS: &str = berth_scripts::GIVE_ITEMS;

/// The most storage keys whose sessionStorage one tab keeps.
const MAX_KEYS: usize = 100;

/// Names and values are JSON literals, which can hold halves of surrogate pairs.
type Items = Arc<BTreeMap<String, String>>;

/// A tab's sessionStorage by storage key.
#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
pub(crate) struct SessionStorage(BTreeMap<StorageKey, Items>);

/// The saved items that no document of a tab has been given yet.
#[derive(Default)]
pub(crate) struct Undelivered {
    items: SessionStorage,
    scripts: Vec<Script>,
}

/// A script that Chrome runs in a target's new documents until this is dropped.
struct Script {
    session: Session,
    added: Option<Reply<page::RemoveScriptToEvaluateOnNewDocumentParams>>,
}

impl Drop for Script {
    fn drop(&mut self) {
        let (Some(added), Ok(runtime)) = (self.added.take(), tokio::runtime::Handle::try_current()) else {
            return;
        };
        let session = self.session.clone();
        runtime.spawn(async move {
            if let Ok(identifier) = within_deadline(added).await {
                session.post_repeatable(identifier);
            }
        });
    }
}

impl SessionStorage {
    /// Applies one of Chrome's events. Says whether another key's items had to go for it.
    fn apply(&mut self, key: StorageKey, name: Option<&RawValue>, value: Option<&RawValue>) -> bool {
        let items = Arc::make_mut(self.0.entry(key.clone()).or_default());
        match (name, value) {
            (Some(name), Some(value)) => drop(items.insert(name.get().into(), value.get().into())),
            (Some(name), None) => drop(items.remove(name.get())),
            (None, _) => items.clear(),
        }
        self.0.retain(|_, items| !items.is_empty());
        // Advertisements' frames go before any site that the tab itself was at.
        let others = self.0.keys().filter(|it| self.0.len() > MAX_KEYS && **it != key);
        let dropped = others.min_by_key(|it| it.is_first_party()).cloned();
        dropped.is_some_and(|it| self.0.remove(&it).is_some())
    }

    /// Adds `more`, over items of the same names.
    fn merge(&mut self, more: &Self) {
        for (key, items) in &more.0 {
            Arc::make_mut(self.0.entry(key.clone()).or_default()).extend((**items).clone());
        }
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &StorageKey> {
        self.0.keys()
    }

    pub(crate) fn only(&self, wanted: impl Fn(&StorageKey) -> bool) -> Self {
        Self(
            self.0.iter().filter(|(key, _)| wanted(key)).map(|(key, it)| (key.clone(), it.clone())).collect(),
        )
    }

    /// Returns one key's items as `[[name, value], …]`.
    pub(crate) fn json_of(&self, key: &StorageKey) -> Option<String> {
        let pairs: Vec<_> =
            self.0.get(key)?.iter().map(|(name, value)| format!("[{name},{value}]")).collect();
        Some(format!("[{}]", pairs.join(",")))
    }

    fn script_in(&self, session: &Session, runs_now: bool) -> Script {
        let entry = |key: &StorageKey| {
            let top = match &key.partition {
                Partition::Embedded(site) => site.clone(),
                Partition::FirstParty | Partition::Nested => site_of(&key.origin)?,
            };
            let (origin, top, items) = (json!(key.origin), json!(top), self.json_of(key)?);
            Some(format!("{{origin:{origin},top:{top},crossSite:{},items:{items}}}", !key.is_first_party()))
        };
        let source =
            format!("({GIVE_ITEMS})([{}])", self.keys().filter_map(entry).collect::<Vec<_>>().join(","));
        let params = with!(
            page::AddScriptToEvaluateOnNewDocumentParams::new(source),
            world_name = WORLD,
            run_immediately = runs_now
        );
        let added = session.send_repeatable(params);
        Script { session: session.clone(), added: Some(added) }
    }
}

fn site_of(origin: &str) -> Option<String> {
    let url = url::Url::parse(origin).ok()?;
    Some(format!("{}://{}", url.scheme(), url.domain().and_then(psl::domain_str).or(url.host_str())?))
}

impl SavedTabs {
    /// Returns the sessionStorage of all tabs as one. Of two that have the same key, the active one counts,
    /// or else the later one.
    fn session_storage(&self) -> SessionStorage {
        let tabs = self.open.iter().chain(self.open.get(self.active));
        SessionStorage(tabs.flat_map(|tab| tab.session_storage.0.clone()).collect())
    }
}

impl KeptTab {
    pub(crate) fn on_session_storage(
        &self,
        key: StorageKey,
        name: Option<&RawValue>,
        value: Option<&RawValue>,
    ) {
        let mut overflowed = false;
        self.change(|session_storage: &mut SessionStorage| {
            overflowed = session_storage.apply(key, name, value)
        });
        if overflowed {
            self.sites().overflows.lock().insert(LeftOut::OriginsOfTab { most: MAX_KEYS });
        }
    }

    /// Gives `items` to the tab's open documents, and to the first later one under each other key.
    pub(crate) fn give_items(&self, items: &SessionStorage) {
        if items.0.is_empty() {
            return;
        }
        let sessions = self.page_sessions();
        self.change(|session_storage: &mut SessionStorage| session_storage.merge(items));
        self.change(|undelivered: &mut Undelivered| {
            undelivered.items.merge(items);
            undelivered.scripts = sessions.iter().map(|it| undelivered.items.script_in(it, true)).collect();
        });
        self.forget_delivered_items();
    }

    /// Prepares a frame with a process of its own, which has not run anything yet.
    pub(crate) fn give_items_to_frame(&self, session: &Session) {
        if !self.kept::<Undelivered>().items.0.is_empty() {
            self.change(|undelivered: &mut Undelivered| {
                let script = undelivered.items.script_in(session, false);
                undelivered.scripts.push(script);
            });
        }
    }

    /// An item is given only once, so that signing out lasts.
    pub(crate) fn forget_delivered_items(&self) {
        let rest = {
            let (undelivered, frames) = (self.kept::<Undelivered>(), self.kept::<Frames>());
            let rest = undelivered.items.only(|key| !frames.shows(key));
            if rest.0.len() == undelivered.items.0.len() {
                return;
            }
            rest
        };
        let sessions = if rest.0.is_empty() { Vec::new() } else { self.page_sessions() };
        let scripts = sessions.iter().map(|it| rest.script_in(it, false)).collect();
        self.change(|kept: &mut Undelivered| *kept = Undelivered { items: rest, scripts });
    }
}

impl SiteData {
    /// Returns the tabs' sessionStorage as a saved login holds it: `[[name, value], …]` for each key.
    pub fn export_session_storage(&self) -> Vec<(StorageKey, String)> {
        let all = self.saved_tabs().session_storage();
        all.keys().filter_map(|key| Some((key.clone(), all.json_of(key)?))).collect()
    }

    /// Gives a saved login's sessionStorage to every tab, whether or not it is at that origin yet.
    pub(crate) async fn import_session_storage(&self, key: &StorageKey, json: &str) -> Result<()> {
        let pairs: Vec<(&RawValue, &RawValue)> =
            serde_json::from_str(json).map_err(|_| DataRefusal::BadSessionStorage(()))?;
        let items = pairs.iter().map(|(name, value)| (name.get().into(), value.get().into())).collect();
        let items = SessionStorage([(key.clone(), Arc::new(items))].into());
        self.sites().login_keys.lock().insert(key.clone());
        let with_items = |mut saved: SavedTab| {
            saved.session_storage.merge(&items);
            saved.placeholder()
        };
        self.change_dormant_tabs(|it| *it = with_items(SavedTab::behind(it)));
        let tabs = self.live_tabs();
        for tab in &tabs {
            let Some(saved) = tab.restoring() else {
                tab.give_items(&items);
                continue;
            };
            tab.change(|session_storage: &mut SessionStorage| session_storage.merge(&items));
            tab.set_restoring(Some(with_items(saved)));
        }
        let _ = timeout(PAGE_PATIENCE, join_all(tabs.iter().map(KeptTab::flush_frames))).await;
        Ok(())
    }

    /// Opens a blank tab and makes it the active one. It is signed in wherever a saved login's sessionStorage signed the others in. It gets what they
    /// have now, so that a renewed token or a sign-out carries over.
    pub async fn open_tab(&self, call: &Call) -> Result<Tab> {
        let tab = self.open_blank_tab(call).await?;
        let keys = self.sites().login_keys.lock().clone();
        if !keys.is_empty() {
            KeptTab::of(&tab).give_items(&self.saved_tabs().session_storage().only(|key| keys.contains(key)));
        }
        Ok(tab)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_tab_drops_a_frames_session_storage_first_and_says_so() {
        let (mut storage, text) = (SessionStorage::default(), serde_json::value::to_raw_value("a").unwrap());
        let mut write = |key: &str| storage.apply(StorageKey::parse(key).unwrap(), Some(&text), Some(&text));
        assert!(!write("https://z.example/^0https://s1.example"));
        for count in 1..=MAX_KEYS {
            assert_eq!(write(&format!("https://s{count}.example")), count == MAX_KEYS);
        }
        assert_eq!(storage.keys().filter(|key| key.is_first_party()).count(), MAX_KEYS);
    }
}
