//! What a tool works with, and what is done around it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use berth_act::Credential;
use berth_browser::{Call, Context, Tab, Trail};
use berth_facts as facts;
use berth_facts::{Circumstance, SessionRefusal, ToolRefusal};
use berth_policy::{Permission, Permit};
use berth_project_link::Project;
use berth_proto::v1;
use berth_proto::v1::{ErrorCode, Outcome, PageUse};
use berth_reply::Failure;
use berth_sessions::{Session, Work};
use berth_sitedata::{KeptTab, SiteData};
use futures_util::future::BoxFuture;

use crate::arguments::millis;
use crate::effects::Effects;
use crate::ended_artifacts::EndedArtifacts;

const LOOK_TIMEOUT: Duration = Duration::from_secs(10);

/// What a tool works with, once its call has passed the gate and has its turn.
pub struct ToolCall {
    pub session: Arc<Session>,
    pub context: Context,
    pub permit: Permit,
    /// The values of the credentials that the call names.
    pub secrets: BTreeMap<String, (String, Credential)>,
    /// When the agent made the call, and so what it could know of the page.
    pub asked_at: Instant,
    /// The artifacts of the caller's ended sessions, for the tools that take files.
    pub ended_artifacts: EndedArtifacts,
    /// The most characters of text that fit in the result beside its notes.
    pub text_room: usize,
    /// Whether the call has overtaken another, which is still running, to answer a dialog.
    pub is_out_of_turn: bool,
    /// The log of what the call has tried.
    pub attempts: berth_browser::Attempts,
    /// The log of what the call has done, for `export_steps`.
    pub trail: Trail,
    pub work: Arc<Work>,
    /// The project that the caller's client serves.
    pub project: Option<Project>,
}

impl ToolCall {
    /// Does a tool's `work`, with the preparation and the account of its requests that its declaration asks for.
    pub async fn on_page(
        &self,
        page: PageUse,
        effects: v1::Effects,
        names_element: bool,
        work: BoxFuture<'_, Result<Outcome, Failure>>,
    ) -> Result<Outcome, Failure> {
        let needs_active_page = match page {
            PageUse::None => return work.await,
            PageUse::AnyTab => false,
            PageUse::Reads | PageUse::Shows | PageUse::Presses | PageUse::Fills => true,
        };
        let (acts, effects) = (self.context.acts(), Effects::begin(&self.context, effects));
        let result = if needs_active_page {
            Box::pin(self.on_active_page(page, names_element, work)).await
        } else {
            work.await
        };
        effects.add_to(&self.context, result).map_err(|failure| match failure.code() {
            ErrorCode::DialogOpen | ErrorCode::TabGone => {
                self.context.active_tab().iter().for_each(Tab::obstacle_was_told);
                failure
            }
            ErrorCode::BrowserUnavailable if self.context.acts() != acts => {
                failure.amid(Circumstance::ActionWasSent(()))
            }
            _ => failure,
        })
    }

    async fn on_active_page(
        &self,
        page: PageUse,
        names_element: bool,
        work: BoxFuture<'_, Result<Outcome, Failure>>,
    ) -> Result<Outcome, Failure> {
        let tab = self.loaded_tab(self.context.active_index()).await?;
        if matches!(page, PageUse::Presses | PageUse::Fills)
            && let Some(reload) = KeptTab::of(&tab).unseen_reload(self.asked_at)
        {
            if !(reload.is_alike && names_element) {
                return Err(Box::pin(self.withhold(&tab)).await);
            }
            KeptTab::of(&tab).mark_navigated();
        }
        if page == PageUse::Fills {
            KeptTab::of(&tab).mark_filled();
        }
        let outcome = work.await?;
        if page == PageUse::Shows {
            KeptTab::of(&tab).mark_shown();
        }
        Ok(outcome)
    }

    /// Returns `page_reloaded` with the first screen, for a call that was made for the page as it was before a reload.
    pub(crate) async fn withhold(&self, tab: &Tab) -> Failure {
        let screen = berth_see::first_screen_or_note(tab, &self.call(LOOK_TIMEOUT)).await;
        KeptTab::of(tab).mark_shown();
        ToolRefusal::PageReloaded(facts::PageReloaded { screen }).into()
    }

    /// Shows the active tab's page to an agent that has not seen it.
    pub async fn first_screen(&self) -> Result<Outcome, Failure> {
        let tab = self.loaded_tab(self.context.active_index()).await?;
        let page = berth_see::first_screen_or_note(&tab, &self.call(LOOK_TIMEOUT)).await;
        KeptTab::of(&tab).mark_shown();
        Ok(Outcome { page, ..Outcome::default() })
    }

    pub fn site_data(&self) -> SiteData {
        SiteData::of(&self.context, &self.permit)
    }

    /// Starts the clock.
    pub fn call(&self, timeout: Duration) -> Call {
        Call::new(self.permit.clone(), timeout).logging_to(&self.attempts).leaving(&self.trail)
    }

    /// Starts the clock for a part of the work that needs more than the tool does. It fails where the gate would have.
    pub(crate) async fn call_with(&self, permission: Permission, timeout: Duration) -> Result<Call, Failure> {
        let permit = self.permit.raised_to(permission)?;
        if self.permit.permission() == Permission::Read && permit.yes().is_none() {
            self.session.count_action().await?;
        }
        Ok(Call::new(permit, timeout).logging_to(&self.attempts).leaving(&self.trail))
    }

    pub(crate) fn project(&self) -> Result<&Project, Failure> {
        self.project.as_ref().ok_or_else(|| SessionRefusal::NoProject(()).into())
    }

    /// Returns the tab at `index` with its page, which in a restored session is loaded only now.
    pub(crate) async fn loaded_tab(&self, index: usize) -> Result<Tab, Failure> {
        let tab = self.context.tab(index).await?;
        let call = self.call(millis(v1::Navigate::default().timeout()));
        tab.admit(&call).await?;
        KeptTab::of(&tab).revive(&call, None).await?;
        if let Some(left) = self.session.take_page_left(index) {
            Box::pin(left.recognise(&tab, &call)).await;
        }
        Ok(tab)
    }
}
