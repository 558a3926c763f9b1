//! The tools that work on a session's pages.

mod acting;
mod effects;
mod files;
mod navigation;
mod page_tools;
mod profiling;
mod reloaded;
mod scripting;
mod seeing;
mod tabs;

use std::time::{Duration, Instant};

use berth_page::{Call, Context, Tab, Target};
use berth_policy::Permit;
use berth_proto::v1::operation::Kind;
use berth_proto::v1::{self, ErrorCode, Outcome};

pub(crate) use self::acting::handle_dialog_out_of_turn;
use self::effects::Effects;
pub(crate) use self::effects::loss;
pub(crate) use self::files::{Earlier, artifacts_of_ended, save_evidence};
pub(crate) use self::navigation::visit;
pub(crate) use self::profiling::stop_profiling;
use self::reloaded::Use;
pub(crate) use crate::failure::Failure;

/// What a tool works with, once its call has passed the gate and has its turn.
pub(crate) struct ToolCall {
    pub(crate) context: Context,
    /// Of the credentials that the call names.
    pub(crate) secrets: crate::credentials::Secrets,
    /// When the agent made the call, and so what it could know of the page.
    pub(crate) asked_at: Instant,
    /// The artifacts of the caller's ended sessions, for the tools that take files.
    pub(crate) earlier: Option<Earlier>,
    permit: Permit,
}

impl ToolCall {
    pub(crate) fn new(context: Context, permit: Permit) -> Self {
        Self { context, secrets: Default::default(), asked_at: Instant::now(), earlier: None, permit }
    }

    /// Starts the clock.
    pub(crate) fn call(&self, timeout: Duration) -> Call {
        Call::new(self.permit.clone(), timeout)
    }

    /// That tab with its page, which in a restored session is loaded only now.
    async fn loaded_tab(&self, index: usize) -> Result<Tab, Failure> {
        let tab = self.context.tab(index).await?;
        let call = self.call(millis(v1::Navigate::default().timeout()));
        tab.admit(&call).await?;
        tab.revive(&call, None).await?;
        Ok(tab)
    }
}

pub(crate) async fn run(cx: &ToolCall, operation: Kind) -> Result<Outcome, Failure> {
    let (acts, effects) = (cx.context.acts(), Effects::begin(cx, &operation));
    effects.add_to(&cx.context, Box::pin(dispatch(cx, operation)).await).map_err(|failure| {
        match failure.code {
            ErrorCode::DialogOpen | ErrorCode::TabGone => {
                cx.context.active_tab().iter().for_each(Tab::obstacle_was_told);
                failure
            }
            ErrorCode::BrowserUnavailable if cx.context.acts() != acts => {
                berth_page::Error::after_acting(&failure.message).into()
            }
            _ => failure,
        }
    })
}

/// Whether it only asks for the next part of a text that the listener has.
pub(crate) fn continues_text(operation: &Kind) -> bool {
    match operation {
        Kind::TakeSnapshot(v1::TakeSnapshot { cursor, .. }) | Kind::ReadPage(v1::ReadPage { cursor, .. }) => {
            given(cursor.clone()).is_some()
        }
        _ => false,
    }
}

/// The others name their tab, load one themselves, or need none.
fn needs_active_page(operation: &Kind) -> bool {
    !matches!(
        operation,
        Kind::Navigate(_)
            | Kind::NewPage(_)
            | Kind::ListPages(_)
            | Kind::SwitchTab(_)
            | Kind::CloseTab(_)
            | Kind::Evaluate(_)
            | Kind::Clipboard(_)
            | Kind::Artifacts(_)
            | Kind::Fetch(_)
            | Kind::StartProfiling(_)
    )
}

async fn dispatch(cx: &ToolCall, operation: Kind) -> Result<Outcome, Failure> {
    if !needs_active_page(&operation) {
        return Box::pin(run_tool(cx, operation)).await;
    }
    let (tab, usage) = (cx.loaded_tab(cx.context.active_index()).await?, Use::of(cx, &operation));
    Box::pin(reloaded::check(cx, &tab, usage)).await?;
    let outcome = Box::pin(run_tool(cx, operation)).await?;
    if usage == Use::Shows {
        tab.mark_shown();
    }
    Ok(outcome)
}

async fn run_tool(cx: &ToolCall, operation: Kind) -> Result<Outcome, Failure> {
    match operation {
        Kind::TakeSnapshot(args) => seeing::take_snapshot(cx, args).await,
        Kind::ReadPage(args) => seeing::read_page(cx, args).await,
        Kind::TakeScreenshot(args) => seeing::take_screenshot(cx, args).await,
        Kind::Navigate(args) => navigation::navigate(cx, args).await,
        Kind::WaitFor(args) => navigation::wait_for(cx, args).await,
        Kind::NewPage(args) => tabs::new_page(cx, args).await,
        Kind::ListPages(_) => Ok(tabs::list_pages(cx).await),
        Kind::SwitchTab(args) => tabs::switch_tab(cx, args),
        Kind::CloseTab(args) => tabs::close_tab(cx, args).await,
        Kind::Click(args) => acting::click(cx, args).await,
        Kind::Type(args) => acting::type_text(cx, args).await,
        Kind::PressKey(args) => acting::press_key(cx, args).await,
        Kind::Scroll(args) => acting::scroll(cx, args).await,
        Kind::MoveMouse(args) => acting::move_mouse(cx, args).await,
        Kind::HandleDialog(args) => acting::handle_dialog(cx, args).await,
        Kind::FillForm(args) => acting::fill_form(cx, args).await,
        Kind::SelectOption(args) => acting::select_option(cx, args).await,
        Kind::Drag(args) => acting::drag(cx, args).await,
        Kind::Clipboard(args) => acting::clipboard(cx, args),
        Kind::UploadFile(args) => files::upload_file(cx, args).await,
        Kind::Artifacts(args) => files::artifacts(cx, args).await,
        Kind::SavePage(args) => files::save_page(cx, args).await,
        Kind::Fetch(args) => scripting::fetch(cx, args).await,
        Kind::Evaluate(args) => scripting::evaluate(cx, args).await,
        Kind::StartProfiling(args) => profiling::start_profiling(cx, args).await,
        Kind::ListPageTools(args) => page_tools::list(cx, args).await,
        Kind::CallPageTool(args) => page_tools::call(cx, args).await,
        _ => Err(Failure::invalid("This tool does not work on a page. Call it by itself.")),
    }
}

/// Models fill in optional arguments with empty strings.
pub(crate) fn given(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.trim().is_empty())
}

fn target(target: Option<v1::Target>) -> Result<Option<Target>, Failure> {
    let v1::Target { r#ref, selector } = target.unwrap_or_default();
    Ok(Target::from_arguments(r#ref, selector)?)
}

fn millis(timeout: u32) -> Duration {
    Duration::from_millis(timeout.into())
}
