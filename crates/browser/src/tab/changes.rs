//! The only ways in which other crates change a tab's state.

use berth_cdp::Ignored;
use berth_cdp::protocol::{emulation, page, runtime};

use super::Tab;
use super::interception::HttpLogin;
use super::state::Placeholder;
use crate::call::Call;
use crate::error::Result;
use crate::targets::within_deadline;

impl Tab {
    /// Starts to count requests, downloads and failures as an action's. Gives the serial of the last request before it.
    pub fn begin_action(&self) -> u64 {
        self.files().begin_action();
        let mut serial = 0;
        self.update(|state| (state.failure, serial) = (None, state.requests.begin_action()));
        serial
    }

    /// Looks for each of `texts` in the requests from now to the end of the action.
    pub fn seek_in_requests<'a>(&self, texts: impl IntoIterator<Item = &'a str>) {
        self.update(|state| state.requests.seek(texts));
    }

    pub fn end_action(&self) {
        self.update(|state| state.requests.end_action());
    }

    /// Stops waiting for replies on WebSockets, and says whether one that was expected never came.
    pub fn give_up_on_replies(&self) -> bool {
        let mut is_unanswered = false;
        self.update(|state| is_unanswered = state.requests.sockets.give_up());
        is_unanswered
    }

    /// Forgets the HTML drag that the page last began.
    pub fn forget_drag(&self) {
        self.update(|state| state.drag = None);
    }

    /// Records whether reloading the page would send a form again, where no event tells of that.
    pub fn set_posted(&self, is_posted: bool) {
        self.update(|state| state.posted = is_posted);
    }

    /// Takes a person's answer to whether a reload may send its form again.
    pub fn answer_resending(&self, may_resend: bool) {
        self.update(|state| state.reloads.is_asking = false);
        if may_resend {
            self.resend_form();
        }
    }

    /// Removes those of the requests that wait for HTTP authentication which the caller is about to answer.
    pub fn take_http_logins(&self, is_wanted: impl Fn(&HttpLogin) -> bool) -> Vec<HttpLogin> {
        let mut taken = Vec::new();
        self.update(|state| taken = state.logins.extract_if(.., |it| is_wanted(it)).collect());
        taken
    }

    /// Replaces the saved tab that this one stands for. With `None` its present page counts as its own.
    pub fn set_restoring(&self, saved: Option<Placeholder>) {
        self.update(|state| state.restoring = saved);
    }

    pub(crate) fn stand_for(&self, saved: Placeholder) {
        self.0.observer.stands_for(self, &saved);
        self.update(|state| (state.title, state.restoring) = (saved.title.clone(), Some(saved)));
    }

    pub async fn answer_dialog(&self, call: &Call, accept: bool, text: Option<&str>) -> Result<()> {
        let offered = self.state().dialog.as_ref().map(|dialog| dialog.default_prompt.clone());
        let answer =
            page::HandleJavaScriptDialogParams { accept, prompt_text: text.map(Into::into).or(offered) };
        call.browser(self.session().send::<Ignored>(answer)).await?;
        self.setup().count_act();
        Ok(())
    }

    /// Resolves once Chrome has sent the events of all that the page has done so far.
    pub async fn flush(&self) {
        if self.ready().is_ok() {
            let _ = self.session().send::<Ignored>(runtime::EvaluateParams::new("0")).await;
        }
    }

    /// The blank pages through which a saved tab's storage was put back are no part of its history.
    pub(crate) async fn forget_blank_pages(self) {
        // The renderer announces a document before the browser has it in the history.
        self.flush().await;
        self.session().post_repeatable(page::ResetNavigationHistoryParams::default());
    }

    /// Stops or resumes the page's scripts and timers. Stopping closes its WebSockets.
    pub(crate) async fn set_frozen(&self, frozen: bool) {
        let focus = emulation::SetFocusEmulationEnabledParams::new(!frozen);
        let sessions = self.page_sessions();
        // A page that seems to have the focus is not frozen.
        if frozen {
            sessions.iter().for_each(|it| it.post_repeatable(focus.clone()));
        }
        let state = page::SetWebLifecycleStateParams::new(if frozen {
            page::SetWebLifecycleStateState::Frozen
        } else {
            page::SetWebLifecycleStateState::Active
        });
        let _ = within_deadline(self.session().send_repeatable::<Ignored>(state)).await;
        if !frozen {
            sessions.iter().for_each(|it| it.post_repeatable(focus.clone()));
        }
    }
}
