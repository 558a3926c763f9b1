//! Asks the owner, in their own client, about a private address that has just been refused.

use std::collections::HashSet;
use std::path::PathBuf;

use berth_config::{Paths, allow_private, check_not_emptied};
use berth_facts::{Cause, Note, PrivateAddress, SessionRefusal, wire};
use berth_policy::network::Destination;
use berth_policy::{Address, Opening, Principal};
use berth_proto::v1::{CallReply, HelloReply, call_reply};
use tokio::sync::Mutex;

use crate::questions::Questions;

/// The addresses that the person has said no to. The lock keeps to one question at a time.
#[derive(Default)]
pub(crate) struct Allowing(Mutex<HashSet<String>>);

/// What came of a question.
pub(crate) enum Verdict {
    /// The call's own address is allowed now. Nothing was sent to it, so the call can be made again.
    CallAgain,
    Note(String),
}

impl Allowing {
    /// Asks about the address that `reply` tells of, if there is one. `address` is the call's own.
    pub(crate) async fn ask(
        &self,
        questions: &Questions,
        hello: &HelloReply,
        reply: &CallReply,
        address: Option<&str>,
    ) -> Option<Verdict> {
        let own = address.and_then(|it| Destination::of(Address::parse(it).ok()?.as_str()));
        let (destination, is_own) = refused_in(reply, own.as_ref())?;
        // In a system install, the rules are root's to change.
        let paths = Paths::from_env()
            .ok()
            .filter(|it| !it.is_system() && hello.principal == Principal::Owner.to_string())?;
        let (opening, file) = (
            destination.parse::<Opening>().ok().filter(|it| it.excess().is_empty())?,
            PathBuf::from(hello.settings.get("BERTH_CONFIG")?),
        );
        let mut declined = self.0.lock().await;
        let message = format!(
            "The agent's browser was refused {opening}, which is on this machine or a private network. If you allow it, pages in Berth can reach it until you remove it from {}.",
            file.display()
        );
        if declined.contains(&destination)
            || !questions.confirm(&message, &format!("Allow {opening}")).await?
        {
            declined.insert(destination);
            return Some(Verdict::Note(format!("The user was asked, and did not allow {opening}.")));
        }
        let writing = tokio::task::spawn_blocking({
            let opening = opening.clone();
            move || check_not_emptied(&paths, &file).and_then(|()| allow_private(&file, &opening))
        });
        Some(match writing.await.ok()? {
            Ok(_) if is_own => Verdict::CallAgain,
            Ok(_) => Verdict::Note(format!("The user has now allowed {opening}. Load the page again.")),
            Err(error) => {
                Verdict::Note(format!("The user allowed {opening}, but that could not be saved. {error}"))
            }
        })
    }
}

/// Finds a refused address that may be asked about, and says whether it is the call's `own`.
fn refused_in(reply: &CallReply, own: Option<&Destination>) -> Option<(String, bool)> {
    let private = |cause: &wire::Cause| match &cause.kind {
        Some(Cause::Session(refusal)) => match refusal.clone().kind? {
            SessionRefusal::PrivateAddress(PrivateAddress { destination, may_ask: true, .. }) => {
                Some(destination)
            }
            _ => None,
        },
        _ => None,
    };
    if let Some(call_reply::Result::Failure(failure)) = &reply.result
        && let Some(destination) = failure.refusal.as_ref().and_then(|it| private(&it.cause))
    {
        let is_own = own.is_some_and(|it| it.to_string() == destination);
        // A stranger's redirect must not be able to raise a question.
        return (is_own || own.is_some_and(|it| it.host.is_loopback())).then_some((destination, is_own));
    }
    let of_note = |it: &Note| if let Note::Failed(cause) = it { private(cause) } else { None };
    reply.note_facts.iter().find_map(|it| of_note(it.kind.as_ref()?)).map(|destination| (destination, false))
}
