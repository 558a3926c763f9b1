//! Answers `alert`, `confirm`, `prompt` and the question whether to leave a page.

use std::time::Duration;

use berth_cdp::Ignored;
use berth_cdp::protocol::page;
use berth_policy::Permission;

use super::settle::{self, Marks, Watch};
use super::{Acted, Actor, account};
use crate::{Call, Error, Result, Tab};

/// How long an accepted "leave this page?" may take to show as a navigation.
const LEAVING: Duration = Duration::from_secs(2);

impl Tab {
    pub(crate) async fn answer_dialog(&self, call: &Call, accept: bool, text: Option<&str>) -> Result<()> {
        let offered = self.state().dialog.as_ref().map(|dialog| dialog.default_prompt.clone());
        let answer =
            page::HandleJavaScriptDialogParams { accept, prompt_text: text.map(Into::into).or(offered) };
        call.browser(self.session().send::<Ignored>(answer)).await?;
        self.setup().count_act();
        Ok(())
    }
}

impl Actor<'_> {
    pub async fn handle_dialog(&self, accept: bool, text: Option<&str>) -> Result<Acted> {
        let (kind, said) = self.dialog_to_answer(accept)?;
        self.clear_answer(accept, text).await?;
        let before = Marks::begin(&self.tab);
        self.tab.answer_dialog(self.call, accept, text).await?;
        let leaving = self.call.stage(LEAVING);
        if kind == "beforeunload" && accept {
            self.tab.until(&leaving, |state| before.is_past(state).then_some(())).await;
        }
        if let Some(watch) = Watch::resume(self, before).await? {
            return watch.finish(said).await;
        }
        let mut acted = Acted::saying(said);
        settle::await_navigation(&self.tab, &leaving, before).await;
        account::report_departure(self, before, &mut acted).await;
        self.tab.update(|state| state.requests.end_action());
        Ok(acted)
    }

    /// Answers without watching the page, which another call may be doing.
    pub async fn only_answer_dialog(&self, accept: bool, text: Option<&str>) -> Result<String> {
        let (_, said) = self.dialog_to_answer(accept)?;
        self.clear_answer(accept, text).await?;
        self.tab.answer_dialog(self.call, accept, text).await?;
        Ok(said)
    }

    /// The kind of the open dialog, and what to say once it is answered.
    fn dialog_to_answer(&self, accept: bool) -> Result<(String, String)> {
        self.call.require(Permission::Act)?;
        let dialog = self.tab.state().dialog.clone();
        let dialog =
            dialog.ok_or_else(|| Error::NotFound("No dialog is open. Go on with the page.".into()))?;
        let said = format!("{} {dialog}.", if accept { "Accepted" } else { "Dismissed" });
        Ok((dialog.kind, said))
    }
}
