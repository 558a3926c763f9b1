//! Actions that wait for a person.

mod asking;
mod awaiting;
mod deciding;
mod moving;

use std::sync::Arc;
use std::time::Duration;

use berth_access::{Audit, Caller, Decider, Gates, Requested};
use berth_browser::TabKey;
use berth_config::LiveSettings;
use berth_facts::CallNote;
use berth_policy::Principal;
use berth_policy::judge::Reason;
use berth_proto::v1::overview_reply::Settled;
use berth_proto::v1::{Approval, CallReply, DecisionReply, ErrorCode};
use berth_reply::{Failure, shorten};
use berth_sessions::Sessions;
use berth_store::audit::Event;
use berth_store::{Record, SessionId, Store, Timestamp};
use futures_util::{Stream, StreamExt, stream};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

pub use self::asking::Asker;
pub use self::deciding::Approved;

/// This many requests are kept, so that an agent can still ask what became of a settled one.
const KEPT: usize = 500;
const SHOWN_SETTLED: usize = 50;
const LOOK_EVERY: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Pending,
    Denied,
    Expired,
    /// A person has said yes, whether or not the action has ended.
    Approved,
}

/// All that outlives the listener. The page does not, so no request can be granted after a restart.
#[derive(Clone, Deserialize, Serialize)]
struct Stored {
    id: String,
    principal: Principal,
    session: SessionId,
    expires_at: Timestamp,
    state: State,
}

impl Record for Stored {
    const KIND: &'static str = "approvals";
    const VERSION: u32 = 1;
}

struct Request {
    stored: Stored,
    /// The fingerprint of what would happen, which is empty after a restart.
    fingerprint: String,
    /// The held action, for as long as the request is pending.
    held: Option<Arc<Held>>,
    is_running: bool,
    reply: Option<CallReply>,
    /// Whether the agent is yet to fetch the reply.
    is_awaited: bool,
    /// Whether it is held only because a person chose that on a link.
    is_for_guardian: bool,
}

struct Held {
    shown: Approval,
    reason: Reason,
    caller: Caller,
    asked: Requested,
    tab: Option<TabKey>,
    note_if_approved: Option<CallNote>,
}

impl Request {
    /// Makes a request of which nothing is left but its record.
    fn settled(stored: Stored) -> Self {
        let (fingerprint, held, reply) = Default::default();
        Self {
            stored,
            fingerprint,
            held,
            is_running: false,
            reply,
            is_awaited: false,
            is_for_guardian: false,
        }
    }
}

impl Held {
    fn without_picture(&self) -> Approval {
        Approval { picture: Vec::new(), ..self.shown.clone() }
    }
}

/// The requests for a person's approval: those that wait, and the latest that were settled.
pub struct Approvals {
    /// The requests, oldest first.
    requests: watch::Sender<Vec<Request>>,
    store: Store,
    settings: Arc<LiveSettings>,
    sessions: Arc<Sessions>,
    gates: Arc<Gates>,
    audit: Arc<Audit>,
}

impl Approvals {
    pub async fn load(
        store: Store,
        settings: Arc<LiveSettings>,
        sessions: Arc<Sessions>,
        gates: Arc<Gates>,
        audit: Arc<Audit>,
    ) -> Result<Self, berth_store::Error> {
        // In a cluster they are other nodes' too, so each is recalled when it is asked for.
        let mut stored =
            if store.cluster().is_some() { Vec::new() } else { store.load::<Stored>().await?.records };
        stored.sort_by_key(|it| it.expires_at);
        for cut_off in stored.iter_mut().filter(|it| it.state == State::Pending) {
            cut_off.state = State::Expired;
            // On a full disk the story gets the line again at the next start.
            let _ = store.put(&cut_off.id, &*cut_off).await;
            if let Some(session) = sessions.get(cut_off.session.as_str()) {
                let told = "Berth stopped before anybody answered, so nothing was sent.";
                session.tell_at_start(&settings.current(), "decision", told.into()).await;
            }
        }
        let requests = watch::Sender::new(stored.into_iter().map(Request::settled).collect());
        Ok(Self { requests, store, settings, sessions, gates, audit })
    }

    /// Lists the pending requests, without their pictures.
    pub fn pending(&self) -> Vec<Approval> {
        let all = self.requests.borrow();
        all.iter().filter_map(|it| Some(it.held.as_ref()?.without_picture())).collect()
    }

    pub fn pending_in(&self, session: &SessionId) -> Vec<String> {
        let all = self.requests.borrow();
        all.iter()
            .filter(|it| it.held.is_some() && it.stored.session == *session)
            .map(|it| it.stored.id.clone())
            .collect()
    }

    /// Streams the list of pending requests, at once and at every change, until `stopping` is cancelled.
    pub fn follow(self: Arc<Self>, stopping: CancellationToken) -> impl Stream<Item = Vec<Approval>> {
        let mut changes = self.requests.subscribe();
        changes.mark_changed();
        let lists = stream::unfold((self, changes), async |(approvals, mut changes)| {
            changes.changed().await.ok()?;
            Some((approvals.pending(), (approvals, changes)))
        });
        lists.take_until(stopping.cancelled_owned())
    }

    fn is_theirs(&self, Request { stored, is_for_guardian, .. }: &Request, decider: &Decider) -> bool {
        let Decider::Browser(browser) = decider else { return decider.answers_for(&stored.principal) };
        let session = self.sessions.get(stored.session.as_str());
        *is_for_guardian && session.is_some_and(|it| it.stored_terms().is_guarded_by(browser))
    }

    /// Lists the requests that wait for `decider`, without their pictures, and what became of their latest others.
    pub fn seen_by(&self, decider: &Decider) -> (Vec<Approval>, Vec<Settled>) {
        let all = self.requests.borrow();
        let theirs = || all.iter().filter(|it| self.is_theirs(it, decider));
        let pending = theirs().filter_map(|it| Some(it.held.as_ref()?.without_picture()));
        let settled = theirs().rev().filter(|it| it.held.is_none()).take(SHOWN_SETTLED).map(|it| {
            let DecisionReply { said, failed } = deciding::outcome_of(it);
            Settled { id: it.stored.id.clone(), said, failed }
        });
        (pending.collect(), settled.collect())
    }

    /// Returns a pending request, if `decider` may know of it.
    pub fn shown(&self, id: &str, decider: &Decider) -> Result<Approval, Failure> {
        let all = self.requests.borrow();
        let found = all.iter().find(|it| it.stored.id == id.trim() && self.is_theirs(it, decider));
        let message = match found.map(|it| (&it.held, it.stored.state)) {
            Some((Some(held), _)) => return Ok(held.shown.clone()),
            Some((_, State::Denied)) => "That request was denied, which is final.".into(),
            Some((_, State::Approved)) => "That request was approved already, and runs only once.".into(),
            Some(_) => "That request has expired. The agent must ask again.".into(),
            None => format!(
                "There is no request {:?}. `berth approvals` lists those that wait.",
                shorten(id.trim(), 40)
            ),
        };
        Err(Failure::stated(ErrorCode::NotFound, message))
    }

    /// Ends a pending request. Of all who try to settle a request, only the first gets it.
    fn settle(&self, id: &str, state: State) -> Option<(Stored, Arc<Held>, String)> {
        let mut settled = None;
        self.change(id, |request| {
            if let Some(held) = request.held.take() {
                let is_late = request.stored.expires_at <= Timestamp::now();
                request.stored.state = if is_late { State::Expired } else { state };
                request.is_running = request.stored.state == State::Approved;
                settled = Some((request.stored.clone(), held, request.fingerprint.clone()));
            }
        });
        settled
    }

    fn change(&self, id: &str, change: impl FnOnce(&mut Request)) {
        self.requests
            .send_modify(|all| all.iter_mut().find(|it| it.stored.id == id).map(change).unwrap_or_default());
    }

    /// Gives the ids of those that it pushes out.
    fn add(&self, request: Request) -> Vec<String> {
        let mut forgotten = Vec::new();
        self.requests.send_modify(|all| {
            let excess = (all.len() + 1).saturating_sub(KEPT);
            forgotten.extend(
                all.extract_if(.., |it| it.held.is_none() && !it.is_running)
                    .take(excess)
                    .map(|it| it.stored.id),
            );
            all.push(request);
        });
        forgotten
    }
}

impl Approvals {
    /// Writes a request's outcome to the journal and the store, durably.
    async fn record(
        &self,
        stored: &Stored,
        held: &Held,
        outcome: &str,
        by: Option<&Decider>,
    ) -> Result<(), Failure> {
        let who = match by {
            Some(Decider::PersonOf(principal)) => format!("The person of {principal}"),
            Some(Decider::Browser(_)) => "The person who signed in".into(),
            _ => "You".into(),
        };
        let told = match stored.state {
            State::Approved if outcome == "approved_always" => format!("{who} allowed the site always."),
            State::Approved if outcome == "approved_for_session" => {
                let what = if held.reason == Reason::Site { "the site" } else { "scripts and requests" };
                format!("{who} allowed {what} for the rest of the session.")
            }
            State::Approved => format!("{who} approved."),
            State::Denied => format!("{who} said no."),
            State::Expired | State::Pending => "Nobody answered in time.".into(),
        };
        self.sessions.get(stored.session.as_str()).iter().for_each(|it| it.tell("decision", told.clone()));
        let by = by.map_or("nobody".into(), Decider::name);
        self.audit.add(Event {
            principal: stored.principal.to_string(),
            session: stored.session.to_string(),
            tool: "(decision)".into(),
            origin: held.shown.origin.clone(),
            outcome: outcome.into(),
            detail: format!(
                "approval={} tool={} reason={} by={by}",
                stored.id, held.shown.tool, held.shown.reason
            ),
        });
        self.store.put(&stored.id, stored).await?;
        self.audit.sync().await
    }

    /// Ends a request whose asker has stopped waiting, and returns whether it was still pending.
    pub fn withdraw(self: &Arc<Self>, id: &str) -> bool {
        let (Some((stored, held, _)), approvals) = (self.settle(id, State::Expired), self.clone()) else {
            return false;
        };
        tokio::spawn(async move { approvals.record(&stored, &held, "expired", None).await });
        true
    }

    pub fn is_running(&self, id: &str) -> bool {
        self.requests.borrow().iter().any(|it| it.stored.id == id && it.is_running)
    }

    /// Runs for ever, and ends the requests whose time is up or whose session or token is gone.
    pub async fn expire(self: Arc<Self>) {
        let mut all = self.requests.subscribe();
        while all.wait_for(|all| all.iter().any(|it| it.held.is_some())).await.is_ok() {
            tokio::time::sleep(LOOK_EVERY).await;
            let is_over = |it: &Stored| {
                it.expires_at <= Timestamp::now() || self.sessions.get(it.session.as_str()).is_none()
            };
            let over: Vec<_> = all
                .borrow()
                .iter()
                .filter(|it| {
                    it.held.as_ref().is_some_and(|held| held.caller.pass.has_ended() || is_over(&it.stored))
                })
                .map(|it| it.stored.id.clone())
                .collect();
            for (stored, held, _) in over.iter().filter_map(|id| self.settle(id, State::Expired)) {
                let _ = self.record(&stored, &held, "expired", None).await;
            }
        }
    }
}
