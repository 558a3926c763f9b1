//! Keeps an agent's scripts and the user's secrets out of each other's pages.
//!
//! A script has its page's authority and can encode what it reads in any way, so redacting its result
//! is not enough. Instead no script runs where a secret is, and no secret goes where a script is.
//! The browser's marks follow both through navigations, and `scan` looks for a secret that a site has put back into a
//! page.

use berth_browser::{Call, Context, Document, Error, Result, Tab};
use berth_facts as facts;
use berth_facts::{ActRefusal, ErrorCode};

use crate::scan;
use crate::scan::{Cleared, Reach};

/// Fails if a script in `tab` could read a stored credential, or a secret that a person typed. It runs in the main
/// document, unless in `frame`.
pub(crate) async fn authorize_for_script(
    context: &Context,
    tab: &Tab,
    call: &Call,
    frame: Option<&Document>,
) -> Result<Cleared> {
    let tabs = context.live_tabs();
    if let Some(given) = tabs.iter().find(|it| it.has_secret() && it.shares_group_with(tab)) {
        return Err(ActRefusal::PageWasGivenSecret(page_of(context, given, tab)).into());
    }
    let holding = |page: &Tab| ActRefusal::PageHoldsSecret(page_of(context, page, tab));
    let reach = if frame.is_some() { Reach::EveryFrame } else { Reach::MainOrigin };
    let mut found = scan::page(tab, call, reach).await?.ok_or_else(|| holding(tab))?;
    if let Some(frame) = frame {
        found.origin.clone_from(&frame.whereabouts(call).await?[1]);
    }
    for other in tabs.iter().filter(|it| *it != tab) {
        let is_reached = tab.marks().reaches(tab.target_id(), &found.origin, other.target_id());
        // A page that is being left answers no question.
        if is_reached && other.state().pending.is_none() && other.ready().is_ok() {
            match scan::page(other, call, reach).await {
                Err(error) if error.code() == ErrorCode::TabGone => {}
                more => found.field_secrets.extend(more?.ok_or_else(|| holding(other))?.field_secrets),
            }
        }
    }
    Ok(found)
}

/// Fails if code that can reach every page of the context could read a secret in one.
pub async fn check_for_standing_code(context: &Context, call: &Call) -> Result<()> {
    let here = context.active_tab().ok();
    for tab in context.live_tabs() {
        let page = page_of(context, &tab, here.as_ref().unwrap_or(&tab));
        if tab.has_secret() {
            return Err(ActRefusal::PageWasGivenSecret(page).into());
        }
        let can_be_read = tab.state().pending.is_none() && tab.state().documents > 0 && tab.ready().is_ok();
        if can_be_read
            && !context.recorder().scrubber().is_empty()
            && scan::page(&tab, call, Reach::MainOrigin).await?.is_none()
        {
            return Err(ActRefusal::PageHoldsSecret(page).into());
        }
    }
    Ok(())
}

/// Notes that a script is about to run in `tab`, whose document has that `origin`.
pub(crate) fn begin_script(context: &Context, tab: &Tab, origin: &str) {
    tab.marks().run_script(tab.target_id(), origin);

    // A service worker that it installs must not get a sign-in form that another tab has yet to send.
    context.live_tabs().iter().filter(|it| it.has_secret()).for_each(|it| it.bypass_workers_for(1));
}

/// Readies `tab` for a part of a credential that goes into a frame of `origin`. Fails if a script of the
/// agent's could see it there.
pub(crate) async fn authorize_for_credential(
    context: &Context,
    tab: &Tab,
    origin: &str,
    credential: &str,
) -> Result<()> {
    if tab.marks().has_standing_code() {
        return Err(ActRefusal::CredentialUnderCode(credential.into()).into());
    }
    let is_watching = |it: &&Tab| {
        (it.is_scripted() && it.shares_group_with(tab)) || it.marks().is_scripted_in(it.target_id(), origin)
    };
    let tabs = context.live_tabs();
    let watching: Vec<_> = tabs.iter().filter(is_watching).collect();
    let Some(other) = watching.iter().find(|it| **it != tab).or(watching.first()) else {
        if context.remove_suspect_workers(tab).await?.iter().any(|it| it == origin) {
            return Err(ActRefusal::CredentialInSuspectFrame(credential.into()).into());
        }
        let still_suspects = tab.marks().suspects_workers();
        tab.bypass_workers_for(still_suspects.into());
        return Ok(());
    };
    // The page that the agent loads next then comes from the site itself.
    tab.bypass_workers_for(2);
    Err(Error::from(ActRefusal::CredentialWatched(facts::CredentialWatched {
        credential: credential.into(),
        page: page_of(context, other, tab),
        is_own_page_scripted: tab.is_scripted(),
    })))
}

/// Names the page of `tab` in a refusal that is about the tab `here`.
fn page_of(context: &Context, tab: &Tab, here: &Tab) -> facts::PageOfTab {
    facts::PageOfTab { other_tab: context.position_of(tab).filter(|_| tab != here).map(|it| it as u64) }
}
