//! `await_approval`: what came of a request.

use std::time::Duration;

use berth_access::JournalEntry;
use berth_policy::Principal;
use berth_proto::v1::call_reply::Result as Answer;
use berth_proto::v1::{self, CallReply, ErrorCode, Outcome};
use berth_reply::{Failure, waiting_for};

use super::{Approvals, Request, State};

pub(super) fn pending(id: &str) -> Failure {
    Failure::new(
        ErrorCode::ApprovalPending,
        format!("The user has not answered yet. Call await_approval with approvalId={id}"),
    )
}

pub(super) fn denied() -> Failure {
    Failure::new(
        ErrorCode::ApprovalDenied,
        "The user said no, so the action was not sent. Do not try it another way; ask them what they want.",
    )
}

impl Approvals {
    pub async fn wait(
        &self,
        principal: &Principal,
        entry: &JournalEntry<'_>,
        args: v1::AwaitApproval,
        tell: impl Fn(String),
    ) -> Result<Outcome, Failure> {
        let (id, principal) = (args.approval_id.trim(), principal.to_string());
        let is_it = |it: &&Request| it.stored.id == id && it.stored.principal == principal;
        let mut all = self.requests.subscribe();
        let is_over =
            |all: &Vec<Request>| all.iter().find(is_it).is_none_or(|it| it.held.is_none() && !it.is_running);
        let answered =
            tokio::time::timeout(Duration::from_millis(args.timeout().into()), all.wait_for(is_over));
        let _ = waiting_for("a person", answered).await;

        let all = all.borrow();
        let unknown = || {
            Failure::new(
                ErrorCode::NotFound,
                "You have no request with that approvalId. Copy it from the error that named it.",
            )
        };
        let request = all.iter().find(is_it).ok_or_else(unknown)?;
        entry.add_detail(&format!("approval={id}"));
        match (request.stored.state, request.reply.clone()) {
            (State::Pending, _) => Err(pending(id)),
            (State::Denied, _) => Err(denied()),
            (State::Expired, _) => Err(Failure::new(
                ErrorCode::ApprovalExpired,
                "The request got no answer in time, or its session or Berth stopped, so the action was not sent. If it \
             is still wanted, look at the page and do it again.",
            )),
            (State::Approved, Some(CallReply { result: Some(result), notes })) => {
                notes.into_iter().for_each(tell);
                match result {
                    Answer::Outcome(outcome) => Ok(outcome),
                    Answer::Failure(failure) => Err(Failure::new(failure.code(), failure.message)),
                }
            }
            (State::Approved, _) if request.is_running => Err(Failure::new(
                ErrorCode::ApprovalPending,
                format!(
                    "The user said yes, and the action is running. Call await_approval again with approvalId={id}"
                ),
            )),
            (State::Approved, _) => Err(Failure::new(
                ErrorCode::ResultUncertain,
                "The user said yes, but Berth has restarted since, and the result is lost. Check on the site before you repeat it.",
            )),
        }
    }
}
