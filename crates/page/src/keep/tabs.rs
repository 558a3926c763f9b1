//! Tabs as they are saved, and how a saved one is loaded again.

use std::collections::BTreeMap;
use std::sync::Arc;

use berth_cdp::Ignored;
use berth_policy::Address;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;

use super::blank::Blank;
use super::sites::in_time;
use super::{Part, web_origin};
use crate::text::address;
use crate::{Call, Destination, Error, Result, Tab, Until};

/// Origins whose sessionStorage one tab keeps.
const MAX_ORIGINS: usize = 10;

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
pub struct SavedTabs {
    /// In opening order.
    pub open: Vec<SavedTab>,
    pub active: usize,
}

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct SavedTab {
    pub url: String,
    pub title: String,
    /// Whether the page was the answer to a POST.
    pub(crate) posted: bool,
    pub(crate) session_storage: SessionStorage,
    /// Chrome's id for it, by which it is found again in a Chrome that outlived the listener.
    pub(crate) target_id: String,
    /// Whether its page was given a secret. It matters only if that page outlives the listener.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_secret: bool,
}

/// A copy of a tab's sessionStorage by origin. It follows Chrome's events, because an origin's
/// cannot be read once the tab has moved on. Keys and values are JSON literals, which can hold
/// halves of surrogate pairs.
#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
pub(crate) struct SessionStorage(BTreeMap<String, Arc<BTreeMap<String, String>>>);

/// Any of the `DOMStorage` events.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StorageEvent {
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

impl SessionStorage {
    fn apply(&mut self, origin: String, key: Option<&RawValue>, value: Option<&RawValue>) {
        if self.0.len() >= MAX_ORIGINS && !self.0.contains_key(&origin) {
            self.0.pop_first();
        }
        let items = Arc::make_mut(self.0.entry(origin).or_default());
        match (key, value) {
            (Some(key), Some(value)) => drop(items.insert(key.get().into(), value.get().into())),
            (Some(key), None) => drop(items.remove(key.get())),
            (None, _) => items.clear(),
        }
        self.0.retain(|_, items| !items.is_empty());
    }

    fn json_of(&self, origin: &str) -> Option<String> {
        let pairs: Vec<_> =
            self.0.get(origin)?.iter().map(|(key, value)| format!("[{key},{value}]")).collect();
        Some(format!("[{}]", pairs.join(",")))
    }
}

impl Tab {
    pub(crate) fn on_storage(&self, StorageEvent { storage_id, key, new_value }: StorageEvent) {
        // The storage of a frame from another site is partitioned, and is not kept.
        let Some(origin) =
            web_origin(&storage_id.storage_key).filter(|_| !storage_id.storage_key.contains('^'))
        else {
            return;
        };
        if storage_id.is_local_storage {
            self.sites().changed(&origin, Part::Local);
        } else {
            self.update(|state| state.session_storage.apply(origin, key.as_deref(), new_value.as_deref()));
        }
    }

    /// Notes that a frame of the tab shows `url`.
    pub(crate) fn on_visit(&self, url: &str) {
        let Some(origin) = web_origin(url) else { return };
        let mut is_new = false;
        self.update(|state| is_new = state.visited.len() < 500 && state.visited.insert(origin.clone()));
        if is_new {
            self.session()
                .insist("Storage.trackIndexedDBForStorageKey", json!({ "storageKey": format!("{origin}/") }));
            self.sites().doubt(&origin);
        }
        // Its request got past Berth, as the first of a tab that the browser opened can.
        if self.sites().owes(&origin) && !url.ends_with(super::BLANK_PATH) {
            let tab = self.clone();
            tokio::spawn(async move { tab.sites().restore(&origin, &tab).await });
        }
    }

    /// Word of a write to localStorage comes by way of another process, and so not at all if the page
    /// has left by then.
    pub(crate) fn doubt_local_storage(&self) {
        let url = self.state().url.clone();
        if let Some(origin) = web_origin(&url).filter(|_| !url.ends_with(super::BLANK_PATH)) {
            self.sites().changed(&origin, Part::Local);
        }
    }

    /// Resolves once Chrome has sent the events of all that the page has done so far.
    pub(super) async fn flush(&self) {
        if self.ready().is_ok() {
            let _ = self.session().send::<Ignored>("Runtime.evaluate", json!({ "expression": "0" })).await;
        }
    }

    /// The blank pages through which a saved tab's storage was put back are no part of its history.
    pub(crate) async fn forget_blank_pages(self) {
        // The renderer announces a document before the browser has it in the history.
        self.flush().await;
        self.session().insist("Page.resetNavigationHistory", json!({}));
    }

    pub(crate) fn saved(&self) -> SavedTab {
        let has_secret = self.has_secret();
        let state = self.state();
        let target_id = self.target_id().into();
        state.restoring.clone().unwrap_or_else(|| SavedTab {
            url: state.shown_url().into(),
            title: state.title.clone(),
            posted: state.posted,
            session_storage: state.session_storage.clone(),
            target_id,
            has_secret,
        })
    }

    /// Loads a tab that was saved; does nothing to any other. If it is `going_to` somewhere else
    /// anyway, only its storage is put back.
    pub async fn revive(&self, call: &Call, going_to: Option<&Address>) -> Result<()> {
        let Some(saved) = self.state().restoring.clone() else { return Ok(()) };
        let own = Address::parse(&saved.url).ok().filter(|_| web_origin(&saved.url).is_some());
        let last = going_to.or(own.as_ref()).and_then(|address| web_origin(address.as_str()));
        let seed = || in_time(self.seed(&saved.session_storage, last.clone()));
        let mut seeded = seed().await;
        // There is no later chance, and what is there already is not written twice.
        if matches!(seeded, Err(Error::BrowserUnavailable(_) | Error::JavascriptError(_))) {
            seeded = seed().await;
        }
        if let Err(error) = seeded {
            self.ready()?;
            self.note(format!("The tab's sessionStorage could not be put back. {error}"));
        }
        if going_to.is_some() {
            return Ok(());
        }
        if saved.posted {
            self.note(format!(
                "{} was the answer to a form, which was not sent again. It was loaded with a plain GET.",
                address(&saved.url)
            ));
        }
        let Some(own) = own else {
            self.update(|state| state.restoring = None);
            if self.state().documents == 0 {
                return Ok(());
            }
            let blank =
                Address::parse("about:blank").map_err(|error| Error::InvalidArguments(error.to_string()))?;
            return self.navigate(call, Destination::Address(blank), Until::Load).await.map(drop);
        };
        match self.navigate(call, Destination::Address(own), Until::Load).await {
            // What is shown can be worked with, whatever became of the rest.
            Err(error @ Error::Timeout(_)) if self.state().restoring.is_none() => {
                self.note(error.to_string())
            }
            Err(error) => return Err(error),
            Ok(_) => self.update(|state| state.restoring = None),
        }
        Ok(())
    }

    /// Visits a blank page of each origin that has sessionStorage, and of `last` if that is owed its
    /// storage: the tab's own process is about to be needed anyway, and a hidden page's is not.
    async fn seed(&self, storage: &SessionStorage, last: Option<String>) -> Result<()> {
        /// A service worker would answer in the blank page's stead.
        struct Bypass<'a>(&'a Tab);
        impl Drop for Bypass<'_> {
            fn drop(&mut self) {
                self.0.session().insist("Network.setBypassServiceWorker", json!({ "bypass": false }));
            }
        }

        let mut origins: Vec<_> =
            storage.0.keys().filter(|origin| Some(*origin) != last.as_ref()).cloned().collect();
        origins.extend(last.filter(|origin| storage.0.contains_key(origin) || self.sites().owes(origin)));
        if origins.is_empty() {
            return Ok(());
        }
        // With Chrome's default features, a new tab crashes if it navigates before its renderer has started.
        self.flush().await;
        self.session().insist("Network.setBypassServiceWorker", json!({ "bypass": true }));
        let _bypass = Bypass(self);
        for origin in origins {
            let blank = Blank::in_session(self.session(), &origin).await?;
            self.sites().restore_on(&origin, self, Some(&blank)).await;
            if let Some(json) = storage.json_of(&origin) {
                blank.write("session", &json, false).await?;
            }
        }
        Ok(())
    }

    /// Stops or resumes the page's scripts and timers. Stopping closes its WebSockets.
    pub(crate) async fn set_frozen(&self, frozen: bool) {
        let focus = json!({ "enabled": !frozen });
        let sessions = self.page_sessions();
        // A page that seems to have the focus is not frozen.
        if frozen {
            sessions.iter().for_each(|it| it.insist("Emulation.setFocusEmulationEnabled", focus.clone()));
        }
        let state = json!({ "state": if frozen { "frozen" } else { "active" } });
        let _ = crate::browser::patiently(
            self.session().send_repeatable::<Ignored>("Page.setWebLifecycleState", state),
        )
        .await;
        if !frozen {
            sessions.iter().for_each(|it| it.insist("Emulation.setFocusEmulationEnabled", focus.clone()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tab_keeps_the_session_storage_of_ten_origins() {
        let (mut storage, text) = (SessionStorage::default(), serde_json::value::to_raw_value("a").unwrap());
        for count in 1..=11 {
            let origin = format!("https://s{count}.example");
            storage.apply(origin.clone(), Some(&text), Some(&text));
            assert_eq!((storage.0.len(), storage.json_of(&origin).is_some()), (count.min(10), true));
        }
    }
}
