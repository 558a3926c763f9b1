//! What every command does before and after its own work.

use std::sync::Arc;
use std::time::Duration;

use berth_act::Actor;
use berth_act::driving::{Attendance, Driving, await_loaded};
use berth_browser::{Call, Document, Stage, Tab};
use berth_facts::{DriverRefusal, ErrorCode};
use berth_policy::{Permission, Permit};
use berth_proto::v1::webdriver_start::{Load, PromptRule};
use berth_reply::Failure;
use tokio::sync::OwnedMutexGuard;

use super::driver::{Driver, State};
use crate::tool_call::ToolCall;

/// The least time that a page has for an answer, however short the timeout for loading.
const LEAST_PATIENCE: Duration = Duration::from_secs(10);
/// The most dialogs in a row that one command answers, and the most times that it starts over on a new document.
pub(super) const MAX_TRIES: usize = 20;

/// One command of a driver's.
pub(super) struct Command<'a> {
    pub(super) cx: &'a ToolCall,
    pub(super) driver: Arc<Driver>,
    pub(super) state: OwnedMutexGuard<State>,
    /// The call's permit, without its yes once that has been used on a dialog.
    permit: Permit,
    _attendance: Attendance,
}

impl<'a> Command<'a> {
    pub(super) async fn begin(cx: &'a ToolCall, driver: &str) -> Result<Self, Failure> {
        let driver = Driver::of(&cx.session, driver)?;
        let mut state = driver.state.clone().lock_owned().await;
        state.windows.catch_up(&cx.context).await?;
        Ok(Self { cx, driver, state, permit: cx.permit.clone(), _attendance: Attendance::begin(&cx.context) })
    }

    /// Starts the clock for questions to the page.
    pub(super) fn call(&self) -> Call {
        self.cx.call(self.driver.timeouts().page_load().max(LEAST_PATIENCE)).under(self.permit.clone())
    }

    /// Starts the clock for a page to load.
    pub(super) fn loading(&self) -> Call {
        self.call().stage(self.driver.timeouts().page_load())
    }

    /// Returns the current window's tab, and makes that the active one.
    pub(super) fn window(&self) -> Result<Tab, Failure> {
        let context = &self.cx.context;
        let tab = self.state.windows.current().and_then(|it| Some((context.position_of(&it)?, it)));
        let (index, tab) = tab.ok_or(DriverRefusal::NoWindow(()))?;
        if index != context.active_index() {
            context.switch_to(index, &self.call())?;
            context.active_tab()?;
        }
        Ok(tab)
    }

    /// Returns the current window's tab once no dialog is open there.
    pub(super) async fn free_window(&mut self) -> Result<Tab, Failure> {
        let tab = self.window()?;
        for _ in 0..MAX_TRIES {
            if !self.handle_prompt(&tab).await? {
                break;
            }
        }
        Ok(tab)
    }

    /// Returns the current window's tab once no dialog is open there and its page has loaded.
    pub(super) async fn loaded_window(&mut self) -> Result<Tab, Failure> {
        let mut tab = self.free_window().await?;
        self.cx.loaded_tab(self.cx.context.active_index()).await?;
        for _ in 0..MAX_TRIES {
            self.await_page(&tab).await?;
            if tab.state().dialog.is_none() {
                break;
            }
            tab = self.free_window().await?;
        }
        Ok(tab)
    }

    /// Readies the current window, for work in its main document.
    pub(super) async fn in_window(&mut self) -> Result<Driving<'a>, Failure> {
        let tab = self.loaded_window().await?;
        let main = tab.document(&self.call()).await?;
        Ok(self.driving(tab, main))
    }

    /// Readies the current frame.
    pub(super) async fn in_frame(&mut self) -> Result<Driving<'a>, Failure> {
        let in_window = self.in_window().await?;
        // A new page has none of the old one's frames, so the driver is back at its top.
        if self.state.frames.first().is_some_and(|it| it.document != in_window.frame) {
            self.leave_frames(0);
        }
        let Some(owner) = self.state.frames.last().cloned() else { return Ok(in_window) };
        for _ in 0..MAX_TRIES {
            let known = self.state.frame.clone();
            let document = match known.clone().filter(|it| !it.is_gone()) {
                Some(document) => Some(document),
                None => owner.content(&in_window.call).await.map_err(of_frame)?,
            };
            let Some(document) = document else { continue };
            match self.await_frame(&in_window.tab, &document, known.as_ref() != Some(&document)).await {
                Err(error) if !error.is_stale() => return Err(error.into()),
                _ if document.is_gone() => {}
                _ => {
                    self.state.frame = Some(document.clone());
                    return Ok(self.driving(in_window.tab, document));
                }
            }
        }
        Err(DriverRefusal::FrameGone(()).into())
    }

    fn driving(&self, tab: Tab, frame: Document) -> Driving<'a> {
        Driving {
            context: &self.cx.context,
            tab,
            frame,
            call: self.call(),
            patience: self.driver.timeouts().implicit(),
        }
    }

    /// Goes up until only `depth` frames are around the current one's document.
    pub(super) fn leave_frames(&mut self, depth: usize) {
        self.state.frames.truncate(depth);
        self.state.frame = None;
    }

    /// Says whether a read that failed may start over, since its document was replaced or a dialog came between.
    pub(super) fn was_overtaken(error: &berth_browser::Error, driving: &Driving<'_>) -> bool {
        (error.is_stale() && driving.frame.is_gone()) || error.code() == ErrorCode::DialogOpen
    }

    fn stage(&self) -> Option<Stage> {
        match self.driver.terms.load() {
            Load::Normal => Some(Stage::Loaded),
            Load::Eager => Some(Stage::ContentLoaded),
            Load::None => None,
        }
    }

    /// Waits for a navigation of the tab as the driver's strategy says, or until a dialog opens.
    pub(super) async fn await_page(&mut self, tab: &Tab) -> Result<(), Failure> {
        for _ in 0..MAX_TRIES {
            if let Some(stage) = self.stage() {
                tab.await_stage(&self.loading(), stage).await?;
            }
            let asks_to_stay = tab.state().dialog.as_ref().is_some_and(|it| it.kind == "beforeunload");
            if !asks_to_stay
                || self.rule_for("beforeunload").is_none_or(|it| it.accepts.is_none() || it.fails_command)
            {
                break;
            }
            self.handle_prompt(tab).await?;
        }
        Ok(())
    }

    async fn await_frame(&self, tab: &Tab, document: &Document, is_new: bool) -> berth_browser::Result<()> {
        let Some(stage) = self.stage() else { return Ok(()) };
        let call = self.loading();
        tab.await_frame(&call, document.frame_id()).await?;
        if is_new && !document.is_gone() {
            await_loaded(document, &call.attempt(), stage != Stage::Loaded).await?;
        }
        Ok(())
    }

    /// Waits for the navigation that input or a script has begun in the current window or frame.
    pub(super) async fn await_effects(
        &mut self,
        Driving { tab, frame, .. }: Driving<'_>,
    ) -> Result<(), Failure> {
        if frame.owner().is_some() && self.stage().is_some() {
            tab.await_frame(&self.loading(), frame.frame_id()).await?;
        }
        self.await_page(&tab).await
    }

    fn rule_for(&self, kind: &str) -> Option<PromptRule> {
        self.driver.terms.prompts.iter().find(|it| it.kind == kind).cloned()
    }

    /// Deals with an open dialog as `unhandledPromptBehavior` says, and returns whether there was one.
    async fn handle_prompt(&mut self, tab: &Tab) -> Result<bool, Failure> {
        let Some(dialog) = tab.state().dialog.as_ref().map(|it| it.fact()) else { return Ok(false) };
        let rule = self.rule_for(&dialog.kind).unwrap_or_default();
        match rule.accepts {
            // Only these two ask a question whose yes can do something.
            Some(true) if matches!(dialog.kind.as_str(), "confirm" | "prompt") => {
                self.answer(tab, true).await?
            }
            Some(accepts) => {
                self.state.prompt_text = None;
                tab.answer_dialog(&self.call(), accepts, None).await?;
                self.let_page_go_on(tab).await;
            }
            None => {}
        }
        if rule.fails_command || rule.accepts.is_none() {
            return Err(DriverRefusal::UnexpectedPrompt(dialog).into());
        }
        Ok(true)
    }

    /// Answers the open dialog, if a person lets it be.
    pub(super) async fn answer(&mut self, tab: &Tab, accepts: bool) -> Result<(), Failure> {
        let call = self.call().under(self.permit.raised_to(Permission::Act)?);
        let actor = Actor::new(&self.cx.context, &call, false)?;
        actor.only_answer_dialog(accepts, self.state.prompt_text.as_deref()).await?;
        (self.state.prompt_text, self.permit) = (None, self.permit.after_yes(false));
        self.let_page_go_on(tab).await;
        Ok(())
    }

    /// Lets the script that a dialog had stopped run on, until it ends, leaves the page or opens another.
    async fn let_page_go_on(&self, tab: &Tab) {
        let is_leaving = tab.when(|state| state.pending.is_some());
        let going_on = async {
            tokio::select! {
                () = tab.flush() => {}
                () = is_leaving => {}
            }
        };
        let _ = tab.wait(&self.call(), going_on).await;
    }
}

fn of_frame(error: berth_browser::Error) -> Failure {
    if error.is_stale() { DriverRefusal::FrameGone(()).into() } else { error.into() }
}
