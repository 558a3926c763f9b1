//! Withholds input from a page that Berth has loaded again since the agent saw it.

use std::time::Duration;

use berth_page::Tab;
use berth_proto::v1::ErrorCode;
use berth_proto::v1::operation::Kind;

use super::{Failure, ToolCall};

const LOOK_TIMEOUT: Duration = Duration::from_secs(10);

/// What an operation does with the page that it runs on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    /// It puts something into fields.
    Fills,
    /// It sends other input.
    Presses,
    /// It runs the agent's script, which may only read.
    Runs,
    /// Its result shows the page.
    Shows,
    Other,
}

impl Use {
    pub(super) fn of(cx: &ToolCall, operation: &Kind) -> Self {
        match operation {
            Kind::Type(_) | Kind::FillForm(_) | Kind::SelectOption(_) | Kind::UploadFile(_) => Self::Fills,
            Kind::Scroll(_) | Kind::MoveMouse(_) => Self::Presses,
            Kind::TakeSnapshot(_) | Kind::ReadPage(_) | Kind::TakeScreenshot(_) => Self::Shows,
            _ if cx.permit.permission() == berth_policy::Permission::Read => Self::Other,
            _ => Self::Presses,
        }
    }
}

/// Fails with `page_reloaded` and the first screen if the call was made for the page as it was before.
pub(super) async fn check(cx: &ToolCall, tab: &Tab, usage: Use) -> Result<(), Failure> {
    let is_withheld = tab.unseen_reload(cx.asked_at).is_some_and(|reload| match usage {
        Use::Fills | Use::Presses => true,
        // It could send the emptied form.
        Use::Runs => reload.lost_input,
        Use::Shows | Use::Other => false,
    });
    if !is_withheld {
        if usage == Use::Fills {
            tab.mark_filled();
        }
        return Ok(());
    }
    let screen = tab.glance(&cx.call(LOOK_TIMEOUT)).await.map(|it| format!("\n{it}")).unwrap_or_default();
    tab.mark_shown();
    let message = format!(
        "Nothing was sent, because the page was reloaded after you last saw it: what was typed is gone, and old \
         refs are stale. Check it, fill in what is missing, then repeat the call if it is still wanted.{screen}"
    );
    Err(Failure::new(ErrorCode::PageReloaded, message))
}
