//! Keeps an agent's scripts and the user's secrets out of each other's pages.
//!
//! A script has its page's authority and can encode what it reads in any way, so redacting its result
//! is not enough. Instead no script runs where a secret is, and no secret goes where a script is.
//! `marks` follows both through navigations, `scan` looks for a secret that a site has put back into a
//! page, and `workers` removes the service workers that a script may have installed.

mod events;
mod marks;
mod scan;
mod workers;

use parking_lot::MutexGuard;

pub(crate) use self::marks::Marks;
pub(crate) use self::scan::{AgentsText, same_origin_documents};
pub(crate) use self::workers::without_cached_code;
use crate::{Call, Context, Error, Result, Tab};

/// What was found in a page in which a script may run.
pub(crate) struct Cleared {
    pub(crate) origin: String,
    /// The values of its secret fields, except those that the agent typed.
    pub(crate) field_secrets: Vec<String>,
}

impl Tab {
    /// Holds a lock: keep it for one statement.
    pub(crate) fn marks(&self) -> MutexGuard<'_, Marks> {
        self.setup().marks.lock()
    }

    /// Whether a script of the agent's may be running in the tab's page.
    pub(crate) fn is_scripted(&self) -> bool {
        self.marks().is_scripted(self.target_id())
    }

    /// Whether the tab's page was given a stored credential, or a secret that a person typed.
    pub(crate) fn has_secret(&self) -> bool {
        self.marks().has_secret(self.target_id())
    }

    pub(crate) fn mark_secret(&self) {
        self.marks().give_secret(self.target_id());
    }

    pub(crate) fn shares_group_with(&self, other: &Tab) -> bool {
        self.marks().share_group(self.target_id(), other.target_id())
    }
}

impl Context {
    /// Fails if a script in `tab` could read a stored credential, or a secret that a person typed.
    pub(crate) async fn clear_for_script(&self, tab: &Tab, call: &Call) -> Result<Cleared> {
        let tabs = self.live_tabs();
        if let Some(given) = tabs.iter().find(|it| it.has_secret() && it.shares_group_with(tab)) {
            return Err(Error::Forbidden(format!(
                "No script may run here: {} was given a stored credential, or a secret that a person typed. Use \
                 the other tools, or load that page again first.",
                self.page_named(given, tab)
            )));
        }
        let holding = |page: &Tab| {
            Error::Forbidden(format!(
                "No script may run here: {} holds a stored credential, or a secret that a person typed, in a field, \
                 its markup, its address or its storage. Use the other tools.",
                self.page_named(page, tab)
            ))
        };
        let mut found = scan::page(tab, call).await?.ok_or_else(|| holding(tab))?;
        for other in tabs.iter().filter(|it| *it != tab) {
            let is_reached = tab.marks().reaches(tab.target_id(), &found.origin, other.target_id());
            // A page that is being left answers no question.
            if is_reached && other.state().pending.is_none() && other.ready().is_ok() {
                match scan::page(other, call).await {
                    Err(Error::TabGone(_)) => {}
                    more => found.field_secrets.extend(more?.ok_or_else(|| holding(other))?.field_secrets),
                }
            }
        }
        Ok(found)
    }

    /// Notes that a script is about to run in `tab`, whose document has that `origin`.
    pub(crate) fn begin_script(&self, tab: &Tab, origin: &str) {
        tab.marks().run_script(tab.target_id(), origin);
        tab.release_copy();
        // A service worker that it installs must not get a sign-in form that another tab has yet to send.
        self.live_tabs().iter().filter(|it| it.has_secret()).for_each(|it| it.bypass_workers_for(1));
    }

    /// Readies `tab` for a part of a credential that goes into a frame of `origin`. If a script of the
    /// agent's could see it there, this gives the reason and the next step instead.
    pub(crate) async fn clear_for_credential(&self, tab: &Tab, origin: &str) -> Result<Option<String>> {
        let is_watching = |it: &&Tab| {
            (it.is_scripted() && it.shares_group_with(tab))
                || it.marks().is_scripted_in(it.target_id(), origin)
        };
        let tabs = self.live_tabs();
        let watching: Vec<_> = tabs.iter().filter(is_watching).collect();
        let Some(other) = watching.iter().find(|it| **it != tab).or(watching.first()) else {
            self.remove_suspect_workers(tab).await?;
            let still_suspects = tab.marks().suspects_workers();
            tab.bypass_workers_for(still_suspects.into());
            return Ok(None);
        };
        // The page that the agent loads next then comes from the site itself.
        tab.bypass_workers_for(2);
        let next = match (*other == tab, tab.is_scripted()) {
            (true, _) => "Reload it",
            (false, true) => "Close that tab and reload this one",
            (false, false) => "Reload or close that tab",
        };
        Ok(Some(format!(
            "you have run a script in {}, or on its site, which can leave a service worker behind. {next}, then fill it in.",
            self.page_named(other, tab)
        )))
    }

    /// How a message about the tab `here` names the page of `tab`.
    fn page_named(&self, tab: &Tab, here: &Tab) -> String {
        let index = self.tab_list().position(|it| it == tab).filter(|_| tab != here);
        index.map_or("this page".into(), |index| format!("the page of tab {index}"))
    }
}
