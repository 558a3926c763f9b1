//! Answers `alert`, `confirm`, `prompt` and the question whether to leave a page.

use std::time::Duration;

use berth_browser::Result;
use berth_facts::{ActRefusal, Step};
use berth_policy::Permission;
use berth_types::steps::Move;

use crate::settle::{Counters, Watch};
use crate::{Acted, Actor, settle};

/// How long an accepted "leave this page?" may take to show as a navigation.
const LEAVING: Duration = Duration::from_secs(2);

impl Actor<'_> {
    pub async fn handle_dialog(&self, accept: bool, text: Option<&str>) -> Result<Acted> {
        let (kind, answered) = self.dialog_to_answer(accept)?;
        self.authorize_answer(accept, text).await?;
        let before = Counters::begin(&self.tab);
        self.tab.answer_dialog(self.call, accept, text).await?;
        self.call.trail().add(Move::Dialog { accept, text: text.map(Into::into) });
        let leaving = self.call.stage(LEAVING);
        if kind == "beforeunload" && accept {
            self.tab.until(&leaving, |state| before.is_past(state).then_some(())).await;
        }
        if let Some(watch) = Watch::resume(self, before).await? {
            return watch.finish([answered]).await;
        }
        let mut acted = Acted::of([answered]);
        settle::await_navigation(&self.tab, &leaving, before).await;
        settle::report_departure(self, before, &mut acted).await;
        self.tab.end_action();
        Ok(acted)
    }

    /// Answers without watching the page, which another call may be doing.
    pub async fn only_answer_dialog(&self, accept: bool, text: Option<&str>) -> Result<Acted> {
        let (_, answered) = self.dialog_to_answer(accept)?;
        self.authorize_answer(accept, text).await?;
        self.tab.answer_dialog(self.call, accept, text).await?;
        self.call.trail().add(Move::Dialog { accept, text: text.map(Into::into) });
        Ok(Acted::of([answered, Step::NotLookedAt(())]))
    }

    /// Returns the kind of the open dialog, and the step that answering it will be.
    fn dialog_to_answer(&self, accept: bool) -> Result<(String, Step)> {
        self.call.require(Permission::Act)?;
        let dialog = self.tab.state().dialog.clone();
        let dialog = dialog.ok_or(ActRefusal::NoDialog(()))?;
        let step = if accept { Step::DialogAccepted } else { Step::DialogDismissed };
        Ok((dialog.kind.clone(), step(dialog.fact())))
    }
}
