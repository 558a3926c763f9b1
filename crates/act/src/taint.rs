//! Keeps an agent's scripts and the user's secrets out of each other's pages.
//!
//! A script has its page's authority and can encode what it reads in any way, so redacting its result
//! is not enough. Instead no script runs where a secret is, and no secret goes where a script is.
//! The browser's marks follow both through navigations, and `scan` looks for a secret that a site has put back into a
//! page.

use berth_browser::{Call, Context, Error, Result, Tab};

use crate::scan;
use crate::scan::Cleared;

/// Fails if a script in `tab` could read a stored credential, or a secret that a person typed.
pub(crate) async fn clear_for_script(context: &Context, tab: &Tab, call: &Call) -> Result<Cleared> {
    let tabs = context.live_tabs();
    if let Some(given) = tabs.iter().find(|it| it.has_secret() && it.shares_group_with(tab)) {
        return Err(Error::Forbidden(format!(
            "No script may run here: {} was given a stored credential, or a secret that a person typed. Use \
             the other tools, or load that page again first.",
            page_named(context, given, tab)
        )));
    }
    let holding = |page: &Tab| {
        Error::Forbidden(format!(
            "No script may run here: {} holds a stored credential, or a secret that a person typed, in a field, \
             its markup, its address or its storage. Use the other tools.",
            page_named(context, page, tab)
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
pub(crate) fn begin_script(context: &Context, tab: &Tab, origin: &str) {
    tab.marks().run_script(tab.target_id(), origin);

    // A service worker that it installs must not get a sign-in form that another tab has yet to send.
    context.live_tabs().iter().filter(|it| it.has_secret()).for_each(|it| it.bypass_workers_for(1));
}

/// Readies `tab` for a part of a credential that goes into a frame of `origin`. If a script of the
/// agent's could see it there, this gives the reason and the next step instead.
pub(crate) async fn clear_for_credential(
    context: &Context,
    tab: &Tab,
    origin: &str,
) -> Result<Option<String>> {
    let is_watching = |it: &&Tab| {
        (it.is_scripted() && it.shares_group_with(tab)) || it.marks().is_scripted_in(it.target_id(), origin)
    };
    let tabs = context.live_tabs();
    let watching: Vec<_> = tabs.iter().filter(is_watching).collect();
    let Some(other) = watching.iter().find(|it| **it != tab).or(watching.first()) else {
        context.remove_suspect_workers(tab).await?;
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
        page_named(context, other, tab)
    )))
}

/// How a message about the tab `here` names the page of `tab`.
fn page_named(context: &Context, tab: &Tab, here: &Tab) -> String {
    let index = context.position_of(tab).filter(|_| tab != here);
    index.map_or("this page".into(), |index| format!("the page of tab {index}"))
}
