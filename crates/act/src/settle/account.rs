//! Says what came of an action.

use berth_browser::Stage;
use berth_browser::text::address;
use berth_see as see;

use super::{BUDGET, Gesture, Interrupted, Marks, Settled, Watch};
use crate::script::Scrolled;
use crate::{Acted, Actor};

impl Watch<'_> {
    /// Adds the action's effects to `text`, which says what was done.
    pub(crate) async fn report(mut self, text: String, Settled { budget, calm, changes }: Settled) -> Acted {
        let mut acted = Acted::saying(text);
        if let Some(changed) = &calm.traces.changed_amount {
            acted.add(&changed.words(&self.document));
            acted.value_not_kept = true;
        }
        if self.actor.tab.state().openings != self.before.openings {
            self.actor.context.await_popup(&budget).await;
        }
        if self.actor.tab.state().dialog.is_some() {
            *self.actor.tab.page_data().get::<Interrupted>().0.lock() = self.scene.take();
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
pub(crate) async fn report_departure(actor: &Actor<'_>, before: Marks, acted: &mut Acted) -> bool {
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
        acted.page = see::first_screen_or_note(tab, actor.call).await;
    }
    // The first screen begins with the address.
    let url = address(&tab.url());
    let is_told = acted.page.as_ref().and_then(|it| it.lines().next()).is_some_and(|it| it.ends_with(&url));
    acted.add(&if is_told { sentence.replacen(&url, "a new page", 1) } else { sentence });
    true
}

pub(crate) fn still_loading(url: &str) -> String {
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
