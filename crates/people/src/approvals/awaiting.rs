//! `await_approval`: what came of a request.

use std::time::Duration;

use berth_access::JournalEntry;
use berth_facts::{Note, PeopleRefusal};
use berth_policy::Principal;
use berth_proto::v1;
use berth_proto::v1::call_reply::Result as Answer;
use berth_proto::v1::{CallReply, Outcome};
use berth_reply::{Failure, waiting_for};

use super::{Approvals, Request, State};

impl Approvals {
    pub async fn wait(
        &self,
        principal: &Principal,
        entry: &JournalEntry<'_>,
        args: v1::AwaitApproval,
        tell: impl Fn(Note),
    ) -> Result<Outcome, Failure> {
        let id = args.approval_id.trim();
        let is_it = |it: &&Request| it.stored.id == id && it.stored.principal == *principal;
        let mut all = self.requests.subscribe();
        let is_over =
            |all: &Vec<Request>| all.iter().find(is_it).is_none_or(|it| it.held.is_none() && !it.is_running);
        let answered =
            tokio::time::timeout(Duration::from_millis(args.timeout().into()), all.wait_for(is_over));
        let _ = waiting_for("a person", answered).await;

        self.requests.send_if_modified(|all| {
            all.iter_mut().filter(|it| is_it(&&**it)).for_each(|it| it.is_awaited = false);
            false
        });
        let all = all.borrow();
        let unknown = || Failure::new(PeopleRefusal::UnknownApproval(()));
        let request = all.iter().find(is_it).ok_or_else(unknown)?;
        entry.add_detail(&format!("approval={id}"));
        match (request.stored.state, request.reply.clone()) {
            (State::Pending, _) => Err(PeopleRefusal::Pending(id.into()).into()),
            (State::Denied, _) => Err(PeopleRefusal::Denied(()).into()),
            (State::Expired, _) => Err(Failure::new(PeopleRefusal::Unanswered(()))),
            (State::Approved, Some(CallReply { result: Some(result), note_facts, .. })) => {
                note_facts.into_iter().filter_map(|it| it.kind).for_each(tell);
                match result {
                    Answer::Outcome(outcome) => Ok(outcome),
                    Answer::Failure(failure) => Err(failure.into()),
                }
            }
            (State::Approved, _) if request.is_running => Err(PeopleRefusal::Running(id.into()).into()),
            (State::Approved, _) => Err(Failure::new(PeopleRefusal::ResultLost(()))),
        }
    }
}
