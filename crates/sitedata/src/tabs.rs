//! Tabs as they are saved, and how a saved one is loaded again.

use std::collections::BTreeSet;
use std::sync::Arc;

use berth_browser::{Call, Destination, Placeholder, Result, Until};
use berth_cdp::protocol::network;
use berth_facts::{DataNote, ErrorCode, Note, Refusal};
use berth_policy::Address;
use berth_types::{Part, StorageKey, web_origin};
use serde::{Deserialize, Serialize};

use crate::blank::Blank;
use crate::copies::{self, PageCopy};

use crate::session_storage::SessionStorage;
use crate::sites::in_time;
use crate::views::KeptTab;

/// The most origins whose sessionStorage is put back on a blank page each. A script gives it to the rest.
const MAX_BLANK_PAGES: usize = 10;

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
pub struct SavedTabs {
    /// The tabs, in opening order.
    pub open: Vec<SavedTab>,
    pub active: usize,
    /// The keys whose sessionStorage came with a saved login, of which a new tab gets a copy.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) login_keys: BTreeSet<StorageKey>,
    /// The origins in which a script may have installed a service worker. They matter only if the context
    /// outlives the listener.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) scripted_origins: BTreeSet<String>,
}

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct SavedTab {
    pub url: String,
    pub title: String,
    /// Whether the page was the answer to a POST.
    pub(crate) posted: bool,
    /// The answer that the page came from, if asking for it again could repeat something.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) copy: Option<Arc<PageCopy>>,
    /// Whether the agent had put something into the page's fields.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) filled: bool,
    pub(crate) session_storage: SessionStorage,
    /// Chrome's id for it, by which it is found again in a Chrome that outlived the listener.
    pub(crate) target_id: String,
    /// Whether its page was given a secret. It matters only if that page outlives the listener.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_secret: bool,
}

/// Keeps service workers from answering a tab's requests in Berth's stead, until it is dropped.
struct Bypass<'a>(&'a KeptTab);

impl<'a> Bypass<'a> {
    fn of(tab: &'a KeptTab) -> Self {
        tab.session().post_repeatable(network::SetBypassServiceWorkerParams::new(true));
        Self(tab)
    }
}

impl Drop for Bypass<'_> {
    fn drop(&mut self) {
        self.0.session().post_repeatable(network::SetBypassServiceWorkerParams::new(false));
    }
}

impl SavedTab {
    /// Wraps it for a context's list of tabs.
    pub(crate) fn placeholder(&self) -> Placeholder {
        let saved = Arc::new(Self { target_id: String::new(), ..self.clone() });
        Placeholder { url: self.url.clone(), title: self.title.clone(), saved }
    }

    pub(crate) fn behind(placeholder: &Placeholder) -> Self {
        placeholder.saved.downcast_ref().cloned().unwrap_or_default()
    }
}

impl KeptTab {
    /// Returns the saved tab that this one stands for, until it has a page of its own.
    pub(crate) fn restoring(&self) -> Option<SavedTab> {
        self.state().restoring.as_ref().map(SavedTab::behind)
    }

    pub(crate) fn saved(&self) -> SavedTab {
        self.restoring().unwrap_or_else(|| {
            let (title, posted) = {
                let state = self.state();
                (state.title.clone(), state.posted)
            };
            let session_storage = self.kept::<SessionStorage>().clone();
            SavedTab {
                url: self.url(),
                title,
                posted,
                copy: self.page_copy(),
                filled: self.seems_filled(),
                session_storage,
                target_id: self.target_id().into(),
                has_secret: self.has_secret(),
            }
        })
    }

    /// Loads a tab that was saved; does nothing to any other. If it is `going_to` somewhere else
    /// anyway, only its storage is put back.
    pub async fn revive(&self, call: &Call, going_to: Option<&Address>) -> Result<()> {
        let Some(saved) = self.restoring() else { return Ok(()) };
        let own = Address::parse(&saved.url).ok().filter(|_| web_origin(&saved.url).is_some());
        let last = going_to.or(own.as_ref()).and_then(|address| StorageKey::first_party(address.as_str()));
        let seed = || in_time(self.seed(&saved.session_storage, last.clone()));
        let mut seeded = seed().await;
        // There is no later chance, and what is there already is not written twice.
        if seeded
            .as_ref()
            .is_err_and(|it| matches!(it.code(), ErrorCode::BrowserUnavailable | ErrorCode::JavascriptError))
        {
            seeded = seed().await;
        }
        if let Err(error) = seeded {
            self.ready()?;
            self.note(DataNote::SessionStorageNotRestored(error.into_cause()));
        }
        if going_to.is_some() {
            return Ok(());
        }
        let Some(own) = own else {
            self.set_restoring(None);
            if self.state().documents == 0 {
                return Ok(());
            }
            let blank = Address::parse("about:blank")
                .map_err(|error| Refusal::stated(ErrorCode::InvalidArguments, error))?;
            return self.navigate(call, Destination::Address(blank), Until::Load).await.map(drop);
        };
        let (reply, note) = copies::replay(&saved.url, saved.posted, saved.copy.as_deref());
        let replaying = reply.map(|reply| (Bypass::of(self), self.replaying(reply)));
        note.into_iter().for_each(|note| self.note(note));
        self.mark_reloaded(saved.filled, replaying.is_some());
        let loaded = self.navigate(call, Destination::Address(own), Until::Load).await;
        self.adopt_copy(saved.copy, &saved.url);
        match loaded {
            // What is shown can be worked with, whatever became of the rest.
            Err(error) if error.is_timeout() && self.state().restoring.is_none() => {
                self.note(Note::Failed(error.into_cause()))
            }
            Err(error) => return Err(error),
            Ok(_) => self.set_restoring(None),
        }
        Ok(())
    }

    /// Visits a blank page of each origin that has sessionStorage, and of `last` if that still lacks its
    /// storage: the tab's own process is about to be needed anyway, and a hidden page's is not.
    async fn seed(&self, storage: &SessionStorage, last: Option<StorageKey>) -> Result<()> {
        let others = storage.keys().filter(|key| key.is_first_party() && Some(*key) != last.as_ref());
        let mut keys: Vec<_> = others.take(MAX_BLANK_PAGES - 1).cloned().collect();
        keys.extend(
            last.filter(|key| storage.keys().any(|it| it == key) || self.sites().awaits_restore(key)),
        );
        self.give_items(&storage.only(|key| !keys.contains(key)));
        if keys.is_empty() {
            return Ok(());
        }
        // With Chrome's default features, a new tab crashes if it navigates before its renderer has started.
        self.flush().await;
        let _bypass = Bypass::of(self);
        for key in keys {
            let blank = Blank::in_session(self.session(), &key.origin).await?;
            self.sites().restore_on(&key, self, Some(&blank)).await;
            if let Some(json) = storage.json_of(&key) {
                blank.write(Part::Session, &json, false).await?;
            }
        }
        Ok(())
    }
}
