//! Passes a session from its agent to a person, and back.

use std::sync::Arc;
use std::time::Duration;

use berth_access::secret;
use berth_facts as facts;
use berth_facts::{CallNote, DataNote, PeopleRefusal};
use berth_keyring::Holder;
use berth_live::Person;
use berth_policy::Principal;
use berth_proto::v1;
use berth_proto::v1::link::State;
use berth_proto::v1::{HandBackRequest, Link};
use berth_reply::Failure;
use berth_sessions::Session;
use berth_store::{Control, Timestamp};
use berth_types::steps::{Move, Step};

use super::finishing::Finished;
use super::tickets::{Ending, Ticket};
use super::{Takeovers, permit};

pub const USUAL_LIFE: Duration = Duration::from_secs(30 * 60);

/// A link that can be used, and its session.
pub(super) struct Usable {
    pub(super) ticket: Ticket,
    pub(super) session: Arc<Session>,
    pub(super) is_theirs: bool,
}

pub struct Issued {
    pub url: String,
    pub token: String,
    pub expires_at: Timestamp,
}

impl Takeovers {
    /// Returns what every link starts with.
    pub(super) fn base(&self) -> Result<String, Failure> {
        let served = berth_config::own_port_named(&self.paths, "takeover")
            .ok_or_else(|| Failure::new(PeopleRefusal::TakeoverNotServing(())))?;
        Ok(self.settings.current().takeover.base(served))
    }

    /// Makes a link. `origin` has the agent's reason, and says whether the link is for the operator.
    pub(crate) async fn issue(
        &self,
        session: &Session,
        origin: (String, bool),
        life: Duration,
    ) -> Result<Issued, Failure> {
        refuse_own_browser(session)?;
        let base = self.base()?;
        let _changing = self.tickets.lock().await;
        let (token, expires_at) = self.tickets.issue(&session.id, origin, life).await?;
        Ok(Issued { url: format!("{base}/takeover/{token}"), token, expires_at })
    }

    /// Makes a link for the operator, and ends the link of anyone who has the session now.
    pub async fn issue_over_others(&self, session: &Session, life: Duration) -> Result<Issued, Failure> {
        let asked = self.tickets.unanswered().into_iter().find(|it| it.session == session.id);
        let issued = self.issue(session, (asked.map(|it| it.reason).unwrap_or_default(), true), life).await?;
        let _changing = self.tickets.lock().await;
        for ticket in self.tickets.of(&session.id).into_iter().filter(|it| it.claim.is_some() && it.is_live())
        {
            self.tickets.put(Ticket { expires_at: Timestamp::now(), ..ticket }).await?;
        }
        Ok(issued)
    }

    /// Ends the links that a principal's agent asked for, since it may hold them itself.
    pub async fn end_links_of(&self, principal: Principal) -> Result<(), Failure> {
        let _changing = self.tickets.lock().await;
        for ticket in self.tickets.live().into_iter().filter(|it| !it.for_operator) {
            if self.sessions.principal_of(&ticket.session).await?.as_ref() == Some(&principal) {
                self.tickets.put(Ticket { expires_at: Timestamp::now(), ..ticket }).await?;
            }
        }
        Ok(self.tickets.store.spread().await?)
    }

    pub(super) fn usable(&self, presented: &v1::Ticket) -> Result<Usable, State> {
        let ticket = self.tickets.find(&presented.token).ok_or(State::Unknown)?;
        let is_theirs = ticket.claim == Some(secret::digest(&presented.claim));
        match self.sessions.get(ticket.session.as_str()) {
            _ if ticket.done => Err(State::Done),
            None => Err(State::Closed),
            // The listener was killed just as it was handed back.
            Some(session) if ticket.claim.is_some() && session.control() != Control::Human => {
                Err(State::Done)
            }
            _ if !ticket.is_live() => Err(State::Expired),
            _ if !is_theirs && self.tickets.is_claimed(&ticket.session) => Err(State::Taken),
            Some(session) => Ok(Usable { ticket, session, is_theirs }),
        }
    }

    fn needs_password(&self, presented: &v1::Ticket, ticket: &Ticket, session: &Session) -> bool {
        (!ticket.for_operator && self.settings.current().rules_of(&session.principal()).links_need_password())
            || self.is_guarded_against(presented, ticket, session)
    }

    pub fn peek(&self, presented: &v1::Ticket) -> Link {
        let ended = |state| {
            let own = self
                .tickets
                .find(&presented.token)
                .filter(|it| it.claim == Some(secret::digest(&presented.claim)));
            let Ending { saved_as, declined } = own.map(|it| it.ending).unwrap_or_default();
            Link {
                saved_as: saved_as.unwrap_or_default(),
                was_declined: declined.is_some(),
                ..in_state(state)
            }
        };
        self.usable(presented).map_or_else(ended, |Usable { ticket, session, is_theirs }| Link {
            asks_first: self.asks_first(&session, is_theirs),
            is_guarded: !is_theirs && self.is_guarded_against(presented, &ticket, &session),
            left_ms: ticket.left().as_millis() as u32,
            needs_password: !is_theirs && self.needs_password(presented, &ticket, &session),
            reason: ticket.reason,
            principal: session.principal().into(),
            ..in_state(if is_theirs { State::Yours } else { State::Open })
        })
    }

    /// Gives the session to the person who presents its link. This must not be cancelled.
    pub async fn claim(&self, mut presented: v1::Ticket) -> Result<Link, Failure> {
        let Ok(Usable { ticket, session, is_theirs: false }) = self.usable(&presented) else {
            return Ok(self.peek(&presented));
        };
        let mut who = if ticket.for_operator { "operator" } else { "link holder" }.to_owned();
        let is_proven = self.needs_password(&presented, &ticket, &session);
        if is_proven {
            who = self
                .passwords
                .verify_for_link(&session.principal(), std::mem::take(&mut presented.password))
                .await?
                .name();
        }
        let _changing = self.tickets.lock().await;
        if let Ok(Usable { ticket, session, is_theirs: false }) = self.usable(&presented) {
            if !is_proven && self.needs_password(&presented, &ticket, &session) {
                return Ok(self.peek(&presented));
            }
            self.keep_choice(&presented, &session, &who).await?;
            self.audit.add_action(&who, "take over", session.id.as_str(), String::new());
            presented.claim = secret::generate()?;
            // In this order, so that no crash leaves a person in a session that the agent can see.
            let deed = if presented.to_decline { "opened the link" } else { "took over" };
            let told = format!("{} {deed}.", if who == "operator" { "You" } else { "A person" });
            session.set_control(Control::Human, told).await?;
            self.tickets
                .put(Ticket { claim: Some(secret::digest(&presented.claim)), holder: who, ..ticket })
                .await?;
            return Ok(Link { claim: presented.claim.clone(), ..self.peek(&presented) });
        }
        Ok(self.peek(&presented))
    }

    /// Gives the session back to its agent when the person is done. This must not be cancelled.
    pub async fn hand_back(&self, request: &HandBackRequest) -> Result<Link, Failure> {
        let presented = &request.ticket.clone().unwrap_or_default();
        let Ok(Usable { session, ticket, is_theirs: true }) = self.usable(presented) else {
            return Ok(self.peek(presented));
        };
        let news = match Box::pin(self.finish(&session, request)).await? {
            Finished::Yes(news) => news,
            Finished::No(obstacle) => return Ok(Link { obstacle: obstacle.into(), ..self.peek(presented) }),
        };
        self.give_to_agent(&session, news).await?;
        let who = if ticket.holder.is_empty() { "link holder" } else { &ticket.holder };
        self.audit.add_action(
            who,
            if request.declines { "decline" } else { "hand back" },
            session.id.as_str(),
            String::new(),
        );
        Ok(self.peek(presented))
    }

    /// Keeps the agent from using its session. This must not be cancelled.
    pub async fn pause(&self, session: &Session) -> Result<(), Failure> {
        let _changing = self.tickets.lock().await;
        if session.control() == Control::Agent {
            session.set_control(Control::Paused, "You paused the session.".into()).await?;
            self.audit.add_action("operator", "pause", session.id.as_str(), String::new());
        }
        Ok(())
    }

    /// Ends a pause or a person's turn for the operator, and returns false if there was neither. Must not be
    /// cancelled.
    pub async fn resume(&self, session: &Session) -> Result<bool, Failure> {
        let changing = self.tickets.lock().await;
        match session.control() {
            Control::Agent => return Ok(false),
            Control::Paused => session.set_control(Control::Agent, "You resumed the session.".into()).await?,
            Control::Human => {
                drop(changing);
                self.give_to_agent(session, facts::HandedBack { by_operator: true, ..Default::default() })
                    .await?;
            }
        }
        self.audit.add_action("operator", "resume", session.id.as_str(), String::new());
        Ok(true)
    }

    async fn give_to_agent(&self, session: &Session, mut news: facts::HandedBack) -> Result<(), Failure> {
        // Nobody can claim or view it from here on, and the viewer lets go of the turn.
        let _handing_back = session.seat.close().await;
        let turn = session.queue.wait("handing back").await?;
        if session.control() != Control::Human {
            return Ok(());
        }
        let (holder, mut unsaved) = (Holder::session(session), None);
        if session.awake().is_some() {
            let awake = session.wake(&turn, session.openings()).await?;
            let person = Person::new(awake.context.clone(), permit()?);
            person.end_of_text().await;
            self.note_secrets(session, &person);
            news.blocked = person.take_blocked();
            person.hand_back(session.device(), &self.credentials.held.of(&holder)).await;
            drop(awake.take_reports().await);
            unsaved = session.checkpoint_now().await.err();
        }
        // On a full disk the person must still be able to hand back. The secrets are redacted all the same.
        if let Err(failure) = self.credentials.end_takeover(&holder).await {
            tracing::warn!(
                "what a person typed would not be redacted after a restart: {}",
                failure.message()
            );
        }
        let lost_code = session.take_code_removal().await;
        if let Ok(work) = session.work().await {
            work.add_step(Step {
                moves: vec![Move::Unrepeatable("a person's turn".into())],
                ..Step::default()
            });
        }
        let ending = Ending { saved_as: news.login.clone(), declined: news.declined.clone() };
        let told = berth_wording::story::handed_back(&news);
        {
            let mut notes = session.notes.lock();
            notes.take();
            notes.add(CallNote::HandedBack(news));
            lost_code.then_some(CallNote::CodeRemoved(())).into_iter().for_each(|it| notes.add(it));
            unsaved.iter().for_each(|failure| notes.add(DataNote::NoCheckpoint(failure.cause())));
        }
        let _changing = self.tickets.lock().await;
        // Before the links end, so that an agent which waited for that finds the session its own.
        session.set_control(Control::Agent, told).await?;
        for ticket in self.tickets.of(&session.id).into_iter().filter(|ticket| !ticket.done) {
            self.tickets.put(Ticket { done: true, ending: ending.clone(), ..ticket }).await?;
        }
        Ok(())
    }
}

/// A link would give the person's whole browser to whoever holds it.
pub(super) fn refuse_own_browser(session: &Session) -> Result<(), Failure> {
    if session.is_in_own_browser() {
        Err(facts::SessionRefusal::NoLinkToOwnBrowser(()).into())
    } else {
        Ok(())
    }
}

fn in_state(state: State) -> Link {
    Link { state: state.into(), ..Link::default() }
}
