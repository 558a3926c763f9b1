//! Says what came of an action.

use serde::Deserialize;
use serde_json::Value;

use super::reach::Named;
use super::settle::{BUDGET, Gesture, LOOK, Marks, Settled, Watch};
use super::{Acted, Actor};
use crate::tab::Stage;
use crate::text::{address, quoted};
use crate::{Call, Document, Error, Tab, see};

/// What an action did to a document that no line of a snapshot shows.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Traces {
    /// Whether it set off animations, which have now ended.
    pub(super) animated: bool,
    pub(super) copied: Option<Value>,
    pub(super) scrolled: Option<Scrolled>,
    /// How many characters are selected, if that has changed.
    selected: usize,
    looks_changed: bool,
    secret_edited: bool,
    /// The document is known never to have asked for one.
    no_download: bool,
    pub(super) changed_amount: Option<ChangedAmount>,
}

/// A field that turned the amount typed into it into another when the action left it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ChangedAmount {
    #[serde(flatten)]
    named: Named,
    typed: String,
    value: String,
    /// Whether the click or the key was kept from the page for that reason.
    pub(super) is_input_withheld: bool,
}

impl ChangedAmount {
    pub(super) fn words(&self, document: &Document) -> String {
        let label = self.named.label(document).unwrap_or_default();
        let (typed, value) = (quoted(&self.typed, 100), quoted(&self.value, 100));
        format!("{label} did not keep {typed} when it was left: it holds {value}.")
    }
}

/// A box with a scroll bar of its own.
#[derive(Deserialize)]
pub(super) struct Scrolled {
    #[serde(flatten)]
    named: Named,
    at: i64,
    end: i64,
}

impl Watch<'_> {
    /// Adds the action's effects to `text`, which says what was done.
    pub(super) async fn report(mut self, text: String, Settled { budget, calm, changes }: Settled) -> Acted {
        let mut acted = Acted::saying(text);
        if let Some(changed) = &calm.traces.changed_amount {
            acted.add(&changed.words(&self.document));
            acted.value_not_kept = true;
        }
        if self.actor.tab.state().openings != self.before.openings {
            self.actor.context.await_popup(&budget).await;
        }
        if self.actor.tab.state().dialog.is_some() {
            self.actor.tab.keep_interrupted(self.scene.take());
        }
        let stayed = Some(&self.document).filter(|_| !self.before.is_past(&self.actor.tab.state()));
        if let Some(sentence) = self.actor.tab.await_downloads(&budget, stayed, calm.traces.no_download).await
        {
            acted.add(sentence);
        }
        if report_departure(self.actor, self.before, &mut acted).await {
            return acted;
        }
        let seen = self.scene.is_some() && changes.is_ok();
        match changes {
            Ok(changes) => acted.page = with_passing(changes, calm.interim),
            Err(error) => acted.add(&format!("What came of it could not be seen. {error}")),
        }
        let scrolled =
            calm.traces.scrolled.filter(|_| acted.page.is_none() || self.gesture == Gesture::Scroll);
        if let Some(unfinished) = calm.unfinished {
            acted.add(&unfinished);
        } else if let Some(Scrolled { named, at, end }) = scrolled {
            let label = named.label(&self.document).unwrap_or_default();
            acted.add(&format!("{label} is scrolled to {at} of {end} px."));
        } else if seen && acted.page.is_none() && calm.traces.secret_edited {
            acted.add("A hidden value was edited. The rest of the page's text is as it was.");
        } else if seen && acted.page.is_none() && calm.traces.selected > 0 {
            acted.add(&format!("The selection is now of length {}.", calm.traces.selected));
        } else if seen && acted.page.is_none() && calm.traces.looks_changed {
            acted.add("Nothing changed in the page's text or controls; a screenshot may show more.");
        } else if seen && acted.page.is_none() {
            acted.add("Nothing changed on the page.");
        }
        acted
    }
}

/// Tells where the tab went, or what stopped it. False if the page acted on is still there to look at.
pub(super) async fn report_departure(actor: &Actor<'_>, before: Marks, acted: &mut Acted) -> bool {
    let tab = &actor.tab;
    let (sentence, readable) = {
        let state = tab.state();
        let url = address(&state.url);
        match (&state.pending, &state.failure) {
            _ if !before.is_past(&state) => return false,
            // A note tells of the dialog, the crash or the closing.
            _ if state.obstacle().is_some() && state.documents == before.documents => return true,
            (Some(pending), _) => (still_loading(&address(&pending.url)), false),
            (_, Some(failure)) if state.unreachable => {
                let status = failure.status.map(|status| format!("HTTP {status}"));
                (
                    format!(
                        "That led to {url}, which did not load: {}.",
                        status.as_ref().unwrap_or(&failure.reason)
                    ),
                    false,
                )
            }
            _ => {
                let status = state.status.filter(|status| *status >= 400).map(|it| format!(" (HTTP {it})"));
                let loading = if state.stage == Stage::Loaded { "" } else { ", which is still loading" };
                (
                    format!("That led to {url}{}{loading}.", status.unwrap_or_default()),
                    state.obstacle().is_none(),
                )
            }
        }
    };
    if readable && actor.observe {
        acted.page = tab.glance(actor.call).await;
    }
    // The first screen begins with the address.
    let url = address(&tab.url());
    let is_told = acted.page.as_ref().and_then(|it| it.lines().next()).is_some_and(|it| it.ends_with(&url));
    acted.add(&if is_told { sentence.replacen(&url, "a new page", 1) } else { sentence });
    true
}

impl Tab {
    /// The first screen of a page that was just reached. If it cannot be had, a note says why.
    pub async fn glance(&self, call: &Call) -> Option<String> {
        match Box::pin(see::first_screen(self, &call.stage(LOOK))).await {
            Ok(screen) => return Some(screen),
            Err(Error::DialogOpen(_) | Error::TabGone(_)) => {}
            Err(error) => self.note(format!("The page could not be read. {error}")),
        }
        None
    }
}

pub(super) fn still_loading(url: &str) -> String {
    format!("After {} s {url} is still loading; use wait_for.", BUDGET.as_secs())
}

/// Adds what appeared and went again, such as a message that hides itself.
fn with_passing(changes: Option<String>, interim: Option<String>) -> Option<String> {
    let lasting = changes.unwrap_or_default();
    let added = interim.iter().flat_map(|it| it.lines()).filter_map(|line| line.strip_prefix("+ "));
    let passing =
        added.filter(|line| !lasting.contains(line)).take(3).map(|line| format!("\n(for a moment) {line}"));
    let all = format!("{lasting}{}", passing.collect::<String>());
    Some(all.trim_start().to_owned()).filter(|all| !all.is_empty())
}
