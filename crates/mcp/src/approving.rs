//! Asks the owner, in their own client, about an action that is held because they chose that on a takeover link.

use std::time::Duration;

use berth_config::Paths;
use berth_policy::Principal;
use berth_proto::socket::{self, MAX_MESSAGE_BYTES};
use berth_proto::v1::approvals_client::ApprovalsClient;
use berth_proto::v1::decision::Answer;
use berth_proto::v1::{Approval, CallReply, Decision, HelloReply, ShowApprovalRequest, call_reply};
use berth_types::text::{clipped, quoted};
use tokio::time::timeout;

use crate::questions::Questions;

/// A yes waits for its action.
const DEADLINE: Duration = Duration::from_secs(120);
const MOST_ROWS: usize = 20;

/// Has the person answer the request that `reply` tells of. Returns its id if it may no longer be waiting.
///
/// The answer goes to the operator's socket, as that of `berth approvals` does, so no agent's connection can give one.
pub(crate) async fn ask(questions: &Questions, hello: &HelloReply, reply: &CallReply) -> Option<String> {
    let id = held_in(reply)
        .filter(|_| questions.has_forms() && hello.principal == Principal::Owner.to_string())?;
    let channel = socket::connect(&Paths::from_env().ok()?.operator_socket()).await.ok()?;
    let mut approvals = ApprovalsClient::new(channel).max_decoding_message_size(MAX_MESSAGE_BYTES);
    let shown = timeout(DEADLINE, approvals.show_approval(ShowApprovalRequest { id: id.clone() }))
        .await
        .ok()?
        .ok()?;

    let (mut watcher, message) = (approvals.clone(), message(shown.get_ref()));
    let settled_elsewhere = async {
        let mut lists =
            watcher.watch_approvals(berth_proto::v1::ListApprovalsRequest {}).await.ok()?.into_inner();
        while lists.message().await.ok()??.approvals.iter().any(|it| it.id == id) {}
        Some(())
    };
    let is_yes = tokio::select! {
        answer = questions.confirm(&message, "Approve") => answer?,
        Some(()) = settled_elsewhere => return Some(id),
    };
    let answer = if is_yes { Answer::Once } else { Answer::Deny }.into();
    let _ = timeout(DEADLINE, approvals.decide(Decision { id: id.clone(), answer })).await;
    Some(id)
}

fn held_in(reply: &CallReply) -> Option<String> {
    let Some(call_reply::Result::Failure(failure)) = &reply.result else { return None };
    failure.refusal.as_ref()?.asked().filter(|it| it.is_for_guardian).map(|it| it.id.clone())
}

/// Words the question. A page's or an agent's text is quoted, so that it cannot pass for Berth's.
fn message(Approval { origin, why, action, intent, data, .. }: &Approval) -> String {
    let mut lines = vec![format!("On {origin}: {}. Berth holds this because {why}.", clipped(action, 200))];
    lines.extend((!intent.is_empty()).then(|| format!("The agent says: {}", quoted(intent, 500))));
    lines.extend(
        data.iter()
            .take(MOST_ROWS)
            .map(|it| format!("{}: {}", quoted(&it.name, 100), quoted(&it.value, 2000))),
    );
    if data.len() > MOST_ROWS || data.iter().any(|it| it.value.chars().count() > 2000) {
        lines.push("This is not all of it. `berth approvals` shows the rest.".into());
    }
    lines.join("\n")
}
