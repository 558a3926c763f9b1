//! Ends whatever an agent's scripts have left in a context, before a person types into it.

use std::time::Duration;

use berth_browser::{Destination, Tab, Until};
use berth_cdp::protocol::emulation;
use berth_facts::ErrorCode;
use berth_policy::Address;
use berth_types::web_origin;
use futures_util::future::join_all;

use crate::{LOAD_TIMEOUT, Person};

const LEAVE_TIMEOUT: Duration = Duration::from_secs(5);
const BLANK: &str = "about:blank";

/// Keeps the tabs' requests away from service workers until it is dropped.
struct WorkersBypassed<'a>(&'a [Tab]);

impl<'a> WorkersBypassed<'a> {
    fn new(tabs: &'a [Tab]) -> Self {
        tabs.iter().for_each(|tab| tab.bypass_workers_for(u8::MAX));
        Self(tabs)
    }
}

impl Drop for WorkersBypassed<'_> {
    fn drop(&mut self) {
        self.0.iter().for_each(|tab| tab.bypass_workers_for(0));
    }
}

/// Keeps the tabs' scripts from running until it is dropped.
struct ScriptsDisabled<'a>(&'a [Tab]);

impl<'a> ScriptsDisabled<'a> {
    fn new(tabs: &'a [Tab]) -> Self {
        let disabled = Self(tabs);
        disabled.set(true);
        disabled
    }

    fn set(&self, value: bool) {
        for tab in self.0 {
            tab.session().post_repeatable(emulation::SetScriptExecutionDisabledParams::new(value));
        }
    }
}

impl Drop for ScriptsDisabled<'_> {
    fn drop(&mut self) {
        self.set(false);
    }
}

impl Person {
    /// Loads again every page in which a script of the agent's may still run, and removes the service
    /// workers that one may have installed. Returns true if there was such a page.
    pub async fn renew_scripted(&self) -> bool {
        let tabs = self.context.live_tabs();
        let scripted: Vec<_> = tabs.iter().filter(|tab| tab.is_scripted()).cloned().collect();
        if scripted.is_empty() && !self.context.setup().marks.lock().suspects_workers() {
            return false;
        }
        let _bypassed = WorkersBypassed::new(&tabs);
        let is_linked = |tab: &Tab| scripted.iter().any(|other| other != tab && other.shares_group_with(tab));
        let (linked, alone): (Vec<_>, Vec<_>) = scripted.iter().cloned().partition(is_linked);
        tokio::join!(self.renew_together(&linked), join_all(alone.iter().map(|tab| self.renew(tab))));
        if let Some(tab) = self.context.live_tabs().first()
            && let Err(error) = self.context.remove_suspect_workers(tab).await
        {
            tracing::debug!(code = ?error.code(), "service workers were not removed, so input is still withheld");
        }
        !scripted.is_empty()
    }

    /// Gives the tab a new document: its own page again, or else a blank one. Failing both, it is closed.
    pub(crate) async fn renew(&self, tab: &Tab) {
        let (url, posted) = {
            let state = tab.state();
            (state.url.clone(), state.posted)
        };
        // Reloading the answer to a form would send the form again.
        let again = match posted {
            _ if web_origin(&url).is_none() => None,
            true => url.split('#').next().and_then(destination),
            false => Some(Destination::Reload { resends: false }),
        };
        for destination in again.into_iter().chain(destination(BLANK)) {
            if self.leave_for(tab, destination).await {
                return;
            }
        }
        self.close(tab).await;
    }

    /// Renews tabs that can write into each other. A script would pass from one that is not yet renewed
    /// to one that is, so all are emptied before any is loaded.
    async fn renew_together(&self, tabs: &[Tab]) {
        let urls: Vec<_> = tabs.iter().map(|tab| tab.state().url.clone()).collect();
        let disabled = ScriptsDisabled::new(tabs);
        let empty = async |tab: &Tab| {
            let Some(blank) = destination(BLANK) else { return };
            if !self.leave_for(tab, blank).await {
                self.close(tab).await;
            }
        };
        join_all(tabs.iter().map(empty)).await;
        for tab in tabs.iter().filter(|tab| tab.url() == BLANK) {
            tab.marks().clear_scripts(tab.target_id());
        }
        drop(disabled);
        let load = async |(tab, url): (&Tab, &String)| {
            if let Some(own) = web_origin(url).and(destination(url)).filter(|_| !tab.is_closed()) {
                self.leave_for(tab, own).await;
            }
        };
        join_all(tabs.iter().zip(&urls).map(load)).await;
    }

    /// Navigates even if the page asks to stay. Returns true if the tab has a new document.
    async fn leave_for(&self, tab: &Tab, destination: Destination) -> bool {
        let (documents, call) = (tab.state().documents, &self.call(LOAD_TIMEOUT));
        let left = Box::pin(tab.navigate(call, destination, Until::Commit)).await;
        if left.is_err_and(|it| it.code() == ErrorCode::DialogOpen) {
            let _ = tab.answer_dialog(call, true, None).await;
            tab.until(&self.call(LEAVE_TIMEOUT), |state| (state.documents != documents).then_some(())).await;
        }
        tab.state().documents != documents
    }

    async fn close(&self, tab: &Tab) {
        let index = self.context.position_of(tab);
        if let Some(index) = index {
            let _ = self.context.close_tab(index, &self.call(LEAVE_TIMEOUT)).await;
        }
    }
}

fn destination(url: &str) -> Option<Destination> {
    Address::parse(url).ok().map(Destination::Address)
}
