//! The person's side: their answer, and running the action at a yes.

use std::sync::Arc;
use std::time::Duration;

use berth_access::{Caller, Decider, Requested, SiteGrant};
use berth_browser::TabKey;
use berth_facts::{CallNote, Circumstance};
use berth_policy::judge::Reason;
use berth_proto::v1;
use berth_proto::v1::call_reply::Result as Outcome;
use berth_proto::v1::decision::Answer;
use berth_proto::v1::shortfall::Cause;
use berth_proto::v1::{CallReply, Decision, DecisionReply, ErrorCode};
use berth_reply::Failure;
use berth_store::{Control, SessionId};
use futures_util::future::BoxFuture;

use super::{Approvals, Held, Request, State, Stored};

/// How long the action may take before the person is told that it is under way.
const PATIENCE: Duration = Duration::from_secs(45);
/// The most granted origins that a session keeps, and the most refused ones.
const MOST_ORIGINS: usize = 500;
const DENIED: &str = "Denied. Nothing was sent.";
const UNDER_WAY: &str = "Approved. The action is under way.";

/// A person's yes to a held action.
pub struct Approved {
    pub caller: Caller,
    pub request: Requested,
    pub id: String,
    pub session: SessionId,
    /// The fingerprint of what the person was shown. A yes to a site has none.
    pub fingerprint: Option<String>,
    /// The tab that was active when the action was held.
    pub tab: Option<TabKey>,
    /// A note for the action's result.
    pub note_if_approved: Option<CallNote>,
}

impl Approvals {
    /// Settles a request with a person's answer, and at a yes has `rerun` run its action. This must not be cancelled.
    pub async fn decide(
        self: Arc<Self>,
        decision: Decision,
        decider: Decider,
        rerun: impl FnOnce(Approved) -> BoxFuture<'static, CallReply> + Send + 'static,
    ) -> Result<DecisionReply, Failure> {
        let (shown, answer) = (self.shown(&decision.id, &decider)?, decision.answer());
        match (answer, shown.reason.as_str()) {
            (Answer::Deny | Answer::Once, _) | (_, "site") | (Answer::Session, "script") => {}
            _ => {
                return Err(Failure::invalid(
                    "Only a site can be allowed always, and only a site or scripts for a session. Approve this one once, or deny it.",
                ));
            }
        }
        match self.sessions.get(&shown.session_id).map(|it| it.control()).filter(|_| answer != Answer::Deny) {
            Some(Control::Paused) => {
                return Err(Failure::invalid(
                    "The session is paused, so nothing was sent. Resume it, then approve.",
                ));
            }
            Some(Control::Human) => {
                return Err(Failure::invalid(
                    "A person has the session, so nothing was sent. Approve when they have handed it back.",
                ));
            }
            Some(Control::Agent) | None => {}
        }
        let state = if answer == Answer::Deny { State::Denied } else { State::Approved };
        let gone =
            || self.shown(&shown.id, &decider).err().unwrap_or_else(|| Failure::unavailable("Try again."));
        let (stored, held, fingerprint) = self.settle(&shown.id, state).ok_or_else(gone)?;
        let outcome = match (stored.state, answer) {
            (State::Expired, _) => "expired",
            (_, Answer::Deny) => "denied",
            (_, Answer::Once) => "approved",
            (_, Answer::Session) => "approved_for_session",
            (_, Answer::Always) => "approved_always",
        };
        let recorded = self.record(&stored, &held, outcome, Some(&decider)).await;
        match stored.state {
            State::Approved => {}
            State::Denied => {
                return self.remember(&stored, &held, answer).await.map(|()| told(DENIED, false));
            }
            _ => return Err(gone()),
        }

        let running = tokio::spawn(async move {
            let prepared = async {
                recorded?;
                self.remember(&stored, &held, answer).await
            };
            let mut reply = match prepared.await {
                // Once its site is allowed, a visit is judged like any other.
                Ok(()) => {
                    let approved = Approved {
                        caller: held.caller.clone(),
                        request: held.asked.clone(),
                        id: stored.id.clone(),
                        session: stored.session.clone(),
                        fingerprint: (held.reason != Reason::Site).then_some(fingerprint),
                        tab: held.tab.clone(),
                        note_if_approved: held.note_if_approved.clone(),
                    };
                    rerun(approved).await
                }
                Err(failure) => CallReply {
                    result: Some(Outcome::Failure(failure.amid(Circumstance::ApprovedNotSent(())).into())),
                    ..CallReply::default()
                },
            };
            held.note_if_approved.iter().for_each(|note| berth_reply::add_note(&mut reply, note.clone()));
            let said = in_words(&reply);
            self.change(&stored.id, |it| {
                (it.reply, it.is_running, it.is_awaited) = (Some(reply), false, true)
            });
            said
        });
        let said = tokio::time::timeout(PATIENCE, running).await.ok().and_then(Result::ok);
        Ok(said.unwrap_or_else(|| told(UNDER_WAY, false)))
    }

    /// Keeps what the answer says beyond this one action.
    async fn remember(&self, stored: &Stored, held: &Held, answer: Answer) -> Result<(), Failure> {
        let (Some(session), origin) = (self.sessions.get(stored.session.as_str()), held.shown.origin.clone())
        else {
            return Ok(());
        };
        match (held.reason, answer) {
            (Reason::Site, Answer::Always) => {
                let is_for_own_browser = session.is_in_own_browser();
                self.gates
                    .grant(SiteGrant { principal: stored.principal.clone(), origin, is_for_own_browser })
                    .await
            }
            (Reason::Site, _) => {
                let add = move |terms: &mut berth_store::Terms| {
                    let origins =
                        if answer == Answer::Deny { &mut terms.refused } else { &mut terms.granted };
                    origins.insert(0, origin.clone());
                    origins.truncate(MOST_ORIGINS);
                };
                session.change_terms(add).await
            }
            (Reason::Script, Answer::Session) => session.change_terms(|terms| terms.scripts = true).await,
            _ => Ok(()),
        }
    }
}

fn told(said: &str, failed: bool) -> DecisionReply {
    DecisionReply { said: said.into(), failed }
}

/// Says what became of a request that no longer waits.
pub(super) fn outcome_of(request: &Request) -> DecisionReply {
    match (request.stored.state, &request.reply) {
        (State::Denied, _) => told(DENIED, false),
        (State::Expired | State::Pending, _) => {
            told("Expired. Nothing was sent, and the agent must ask again.", true)
        }
        (State::Approved, Some(reply)) => in_words(reply),
        (State::Approved, None) if request.is_running => told(UNDER_WAY, false),
        (State::Approved, None) => told(
            "Approved, but Berth stopped before it knew the result. Check on the site what came of it.",
            true,
        ),
    }
}

fn in_words(reply: &CallReply) -> DecisionReply {
    let (said, failed) = match &reply.result {
        Some(Outcome::Failure(failure)) => failure_in_words(failure),
        Some(Outcome::Outcome(v1::Outcome { shortfall: Some(shortfall), .. })) => {
            shortfall_in_words(shortfall)
        }
        _ => ("Approved, and done.".into(), false),
    };
    DecisionReply { said, failed }
}

/// Returns the sentence for the person, and whether the action failed.
fn shortfall_in_words(shortfall: &v1::Shortfall) -> (String, bool) {
    let (url, status) = (shortfall.url(), shortfall.status());
    match shortfall.cause() {
        Cause::ValueNotKept => ("Approved, but a field did not keep its value, so no form was sent.".into(), true),
        Cause::DialogOpen => {
            ("Approved, but it may not be finished: the page has opened a dialog, which the agent must answer.".into(), false)
        }
        Cause::HttpError => (format!("Approved and sent, but {url} answered with an error (HTTP {status})."), true),
        Cause::NotLoaded => (format!("Approved, but {url} did not load. Check on the site what came of it."), true),
        Cause::Unanswered => {
            (format!("Approved and sent, but {url} has not answered yet. Check on the site what comes of it."), false)
        }
    }
}

/// Returns the sentence for the person, and whether the action failed.
fn failure_in_words(failure: &v1::Failure) -> (String, bool) {
    match failure.code() {
        ErrorCode::ResultUncertain => {
            (format!("Approved, but it is not known whether it took effect. The agent is told: {}", failure.message), true)
        }
        ErrorCode::ApprovalRequired => ("Approved. Its next step needs your answer too.".into(), false),
        ErrorCode::ApprovalExpired => (
            "Nothing was sent: the page or the tool has changed since this was asked. The agent must ask again.".into(),
            true,
        ),
        _ => (format!("Approved, but it failed. The agent is told: {}", failure.message), true),
    }
}
