//! The tools that work on a session's pages.

mod seeing;

use std::time::Duration;

use berth_page::{Call, Context};
use berth_policy::{Address, Permit};
use berth_proto::v1::Outcome;
use berth_proto::v1::operation::Kind;

pub(crate) use crate::failure::Failure;

/// What a tool works with, once its call has passed the gate and has its turn.
pub(crate) struct ToolCall {
    pub(crate) context: Context,
    permit: Permit,
}

impl ToolCall {
    pub(crate) fn new(context: Context, permit: Permit) -> Self {
        Self { context, permit }
    }

    /// Starts the clock.
    pub(crate) fn call(&self, timeout: Duration) -> Call {
        Call::new(self.permit.clone(), timeout)
    }

    pub(crate) fn address(&self, text: &str) -> Result<Address, Failure> {
        Ok(Address::parse(text)?)
    }
}

pub(crate) async fn run(cx: &ToolCall, operation: Kind) -> Result<Outcome, Failure> {
    match operation {
        Kind::TakeSnapshot(args) => seeing::take_snapshot(cx, args).await,
        Kind::TakeScreenshot(args) => seeing::take_screenshot(cx, args).await,
        _ => Err(Failure::invalid("This tool does not work on a page. Call it by itself.")),
    }
}

pub(crate) async fn visit(_cx: &ToolCall, _url: &str, _observe: bool) -> Result<Option<String>, Failure> {
    Err(Failure::invalid("This build cannot navigate. Leave out url."))
}
