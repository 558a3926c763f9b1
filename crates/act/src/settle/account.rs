//! Says what came of an action.

use berth_browser::Stage;
use berth_facts as facts;
use berth_facts::Step;
use berth_see as see;
use berth_types::text::address;

use super::{BUDGET, Counters, Gesture, Interrupted, Settled, Watch};
use crate::script::{InvalidField, Scrolled};
use crate::{Acted, Actor};

impl Watch<'_> {
    /// Adds the action's effects to the steps that were `done`.
    pub(crate) async fn report(
        mut self,
        done: impl IntoIterator<Item = Step>,
        Settled { budget, waited, changes }: Settled,
    ) -> Acted {
        let mut acted = Acted::of(done);
        if let Some(changed) = &waited.traces.lost_text {
            acted.action.add(Step::TextLost(changed.fact(&self.document)));
            acted.value_not_kept = true;
        }
        if let Some(InvalidField { named, message }) = waited.traces.invalid_field {
            let field = named.locate(&self.document).unwrap_or_default();
            acted.action.add(Step::SubmitStopped(facts::SubmitStopped { field, message }));
            acted.value_not_kept = true;
        }
        if self.actor.tab.state().openings != self.before.openings {
            self.actor.context.await_popup(&budget).await;
        }
        if self.actor.tab.state().dialog.is_some() {
            *self.actor.tab.page_data().get::<Interrupted>().0.lock() = self.scene.take();
        }
        let stayed = Some(&self.document).filter(|_| !self.before.is_past(&self.actor.tab.state()));
        if let Some(download) =
            self.actor.tab.await_downloads(&budget, stayed, waited.traces.no_download).await
        {
            acted.action.add(download);
        }
        if report_departure(self.actor, self.before, &mut acted).await {
            return acted;
        }
        let seen = self.scene.is_some() && changes.is_ok();
        match changes {
            Ok(changes) => acted.page = see::Changes::lines(changes, waited.interim),
            Err(error) => acted.action.add(Step::Unseen(error.into_cause())),
        }
        let scrolled =
            waited.traces.scrolled.filter(|_| acted.page.is_none() || self.gesture == Gesture::Scroll);
        let step = match (waited.unfinished, scrolled) {
            (Some(unfinished), _) => unfinished,
            (None, Some(Scrolled { named, at, end })) => Step::Scrolled(facts::Scrolled {
                scroller: named.locate(&self.document).unwrap_or_default(),
                at,
                end,
            }),
            _ if !seen || acted.page.is_some() => return acted,
            _ if waited.traces.secret_edited => Step::SecretEdited(()),
            _ if waited.traces.selected > 0 => Step::SelectionChanged(waited.traces.selected as u64),
            _ if !self.scene.as_ref().is_some_and(see::Scene::is_whole) => Step::NothingChangedInView(()),
            _ if waited.traces.looks_changed => Step::OnlyLooksChanged(()),
            _ => Step::NothingChanged(()),
        };
        acted.action.add(step);
        acted
    }
}

/// Tells where the tab went, or what stopped it. False if the page acted on is still there to look at.
pub(crate) async fn report_departure(actor: &Actor<'_>, before: Counters, acted: &mut Acted) -> bool {
    let tab = &actor.tab;
    let (step, readable) = {
        let state = tab.state();
        let url = address(&state.url);
        match (&state.pending, &state.failure) {
            _ if !before.is_past(&state) => return false,
            // A note tells of the dialog, the crash or the closing.
            _ if state.obstacle().is_some() && state.documents == before.documents => return true,
            (Some(pending), _) => (still_loading(address(&pending.url)), false),
            (_, Some(failure)) if state.unreachable => {
                let (status, reason) = (failure.status, failure.reason.clone());
                (Step::NotArrived(facts::NotArrived { url, status, reason }), false)
            }
            _ => {
                let error_status = state.status.filter(|status| *status >= 400);
                let arrived = facts::Arrived { url, error_status, is_loading: state.stage != Stage::Loaded };
                (Step::Arrived(arrived), state.obstacle().is_none())
            }
        }
    };
    if readable && actor.observe {
        acted.page = see::first_screen_or_note(tab, actor.call).await;
    }
    if readable {
        // No event tells of a title, and the session's story names the page by it.
        let _ = tab.history(&actor.call.attempt()).await;
    }
    acted.action.add(step);
    true
}

pub(crate) fn still_loading(url: String) -> Step {
    Step::StillLoading(facts::Wait { url, ms: BUDGET.as_millis() as u64 })
}
