//! What WebDriver's operations need of the listener: ending a session, and waiting for a person.
//!
//! A WebDriver client knows no `await_approval`. So its held command waits here, and gets the result of the action.

use std::sync::Arc;
use std::time::Duration;

use berth_facts::{DriverRefusal, ErrorCode};
use berth_people::Approvals;
use berth_policy::Permission;
use berth_proto::v1::{self, Outcome};
use berth_reply::Failure;
use berth_sessions::Session;
use berth_tools::driving;
use tokio::time::Instant;

use super::{Call, lifecycle};

/// How long to wait at a time for an action that was approved at the last moment.
const RUNNING_PATIENCE: Duration = Duration::from_secs(60);
/// Many suites have a session for each test, and do work of their own between two.
const NEXT_TEST: Duration = Duration::from_secs(60);

pub(super) async fn end(call: Call<'_>, args: v1::WebdriverEnd) -> Result<Outcome, Failure> {
    if driving::end(&*call.session_under_any_control()?, &args.driver)? {
        return Ok(Outcome::default());
    }
    call.executor.sessions.expect_another(NEXT_TEST);
    lifecycle::close(call, call.required_id()?).await
}

/// Withdraws a request that nobody waits for any more, since a later yes would act behind the client's back.
struct Waiting<'a> {
    approvals: &'a Arc<Approvals>,
    session: &'a Session,
    id: String,
    /// Whether the action has run, so that the client knows what it holds down.
    has_run: bool,
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.approvals.withdraw(&self.id);
        if !self.has_run {
            driving::release_input(self.session);
        }
    }
}

/// Waits, within the command's time, for each person's answer that `result` asks for.
pub(super) async fn await_person(
    call: Call<'_>,
    (driver, needs): (&str, Permission),
    mut result: Result<Outcome, Failure>,
) -> Result<Outcome, Failure> {
    let (approvals, began) = (&call.executor.approvals, Instant::now());
    while let Some(id) = result.as_ref().err().and_then(|it| it.refusal.asked()).map(|it| it.id.clone()) {
        let session = &*call.session_under_any_control()?;
        let patience = driving::patience_for_person(session, driver, needs);
        let mut waiting = Waiting { approvals, session, id, has_run: false };
        let mut left = patience.saturating_sub(began.elapsed());
        loop {
            let args =
                v1::AwaitApproval { approval_id: waiting.id.clone(), timeout: Some(left.as_millis() as u32) };
            result = approvals.wait(&call.caller.principal, call.entry, args, |it| call.note(it)).await;
            if !result.as_ref().is_err_and(|it| it.code() == ErrorCode::ApprovalPending) {
                break;
            } else if approvals.withdraw(&waiting.id) || !approvals.is_running(&waiting.id) {
                return Err(DriverRefusal::PersonLate(patience.as_millis() as u64).into());
            }
            left = RUNNING_PATIENCE;
        }
        waiting.has_run = result.as_ref().map_or_else(|it| it.refusal.asked().is_some(), |_| true);
    }
    result
}
