//! Tabs as they are saved, and how a saved one is loaded again.

use std::collections::BTreeSet;
use std::sync::Arc;

use berth_cdp::Ignored;
use berth_cdp::protocol::{emulation, network, page, runtime};
use berth_policy::Address;
use serde::{Deserialize, Serialize};

use super::blank::Blank;
use super::copies::PageCopy;
use super::sites::in_time;
use super::{Part, Reloaded, SessionStorage, StorageKey, web_origin};
use crate::{Call, Destination, Error, Result, Tab, Until};

/// The most origins whose sessionStorage is put back on a blank page each. A script gives it to the rest.
const MAX_BLANK_PAGES: usize = 10;

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
pub struct SavedTabs {
    /// In opening order.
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
struct Bypass<'a>(&'a Tab);

impl<'a> Bypass<'a> {
    fn of(tab: &'a Tab) -> Self {
        tab.session().insist(network::SetBypassServiceWorkerParams::new(true));
        Self(tab)
    }
}

impl Drop for Bypass<'_> {
    fn drop(&mut self) {
        self.0.session().insist(network::SetBypassServiceWorkerParams::new(false));
    }
}

impl Tab {
    /// Resolves once Chrome has sent the events of all that the page has done so far.
    pub(super) async fn flush(&self) {
        if self.ready().is_ok() {
            let _ = self.session().send::<Ignored>(runtime::EvaluateParams::new("0")).await;
        }
    }

    /// The blank pages through which a saved tab's storage was put back are no part of its history.
    pub(crate) async fn forget_blank_pages(self) {
        // The renderer announces a document before the browser has it in the history.
        self.flush().await;
        self.session().insist(page::ResetNavigationHistoryParams::default());
    }

    pub(crate) fn saved(&self) -> SavedTab {
        let has_secret = self.has_secret();
        let state = self.state();
        let target_id = self.target_id().into();
        state.restoring.clone().unwrap_or_else(|| SavedTab {
            url: state.shown_url().into(),
            title: state.title.clone(),
            posted: state.posted,
            copy: state.page_copy(),
            filled: state.seems_filled(),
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
        let last = going_to.or(own.as_ref()).and_then(|address| StorageKey::first_party(address.as_str()));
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
        let Some(own) = own else {
            self.update(|state| state.restoring = None);
            if self.state().documents == 0 {
                return Ok(());
            }
            let blank =
                Address::parse("about:blank").map_err(|error| Error::InvalidArguments(error.to_string()))?;
            return self.navigate(call, Destination::Address(blank), Until::Load).await.map(drop);
        };
        let (reply, note) = saved.replay();
        let _replaying = reply.map(|reply| (Bypass::of(self), self.replaying(reply)));
        note.into_iter().for_each(|note| self.note(note));
        self.update(|state| state.reloaded = Some(Reloaded::new(saved.filled)));
        let loaded = self.navigate(call, Destination::Address(own), Until::Load).await;
        self.adopt_copy(saved.copy, &saved.url);
        match loaded {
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
    async fn seed(&self, storage: &SessionStorage, last: Option<StorageKey>) -> Result<()> {
        let others = storage.keys().filter(|key| key.is_first_party() && Some(*key) != last.as_ref());
        let mut keys: Vec<_> = others.take(MAX_BLANK_PAGES - 1).cloned().collect();
        keys.extend(last.filter(|key| storage.keys().any(|it| it == key) || self.sites().owes(key)));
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

    /// Stops or resumes the page's scripts and timers. Stopping closes its WebSockets.
    pub(crate) async fn set_frozen(&self, frozen: bool) {
        let focus = emulation::SetFocusEmulationEnabledParams::new(!frozen);
        let sessions = self.page_sessions();
        // A page that seems to have the focus is not frozen.
        if frozen {
            sessions.iter().for_each(|it| it.insist(focus.clone()));
        }
        let state = page::SetWebLifecycleStateParams::new(if frozen {
            page::SetWebLifecycleStateState::Frozen
        } else {
            page::SetWebLifecycleStateState::Active
        });
        let _ = crate::browser::patiently(self.session().send_repeatable::<Ignored>(state)).await;
        if !frozen {
            sessions.iter().for_each(|it| it.insist(focus.clone()));
        }
    }
}
