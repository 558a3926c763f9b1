//! Passes a session from its agent to a person, and back.

use std::sync::Arc;
use std::time::Duration;

use berth_page::live::Person;
use berth_policy::Principal;
use berth_proto::v1::link::State;
use berth_proto::v1::{self, HandBackRequest, Link};
use berth_store::{Control, Timestamp};

use super::finishing::{self, Finished};
use super::tickets::Ticket;
use super::{permit, secret};
use crate::credentials::Holder;
use crate::failure::Failure;
use crate::listener::Listener;
use crate::sessions::Session;

pub(crate) const USUAL_LIFE: Duration = Duration::from_secs(30 * 60);

/// A link that can be used, and its session.
pub(super) struct Usable {
    pub(super) ticket: Ticket,
    pub(super) session: Arc<Session>,
    pub(super) is_theirs: bool,
}

pub(crate) struct Issued {
    pub(crate) url: String,
    pub(crate) token: String,
    pub(crate) expires_at: Timestamp,
}

pub(crate) async fn issue(
    listener: &Listener,
    session: &Session,
    reason: Option<String>,
    life: Duration,
) -> Result<Issued, Failure> {
    let served = berth_config::own_port_named(&listener.paths, "takeover").ok_or_else(|| {
        Failure::unavailable(
            "No link was made, because berth-takeover is not serving; its port may be taken. Ask the user to run \
             `berth status`, and to set TAKEOVER_BIND if so.",
        )
    })?;
    let base = listener.settings.current().takeover.base(served);
    let _changing = listener.tickets.lock().await;
    let (token, expires_at) = listener.tickets.issue(&session.id, reason, life).await?;
    Ok(Issued { url: format!("{base}/takeover/{token}"), token, expires_at })
}

/// A link for the operator, before which that of anyone who has the session now gives way.
pub(crate) async fn issue_over_others(
    listener: &Listener,
    session: &Session,
    life: Duration,
) -> Result<Issued, Failure> {
    let issued = issue(listener, session, None, life).await?;
    let _changing = listener.tickets.lock().await;
    for ticket in listener.tickets.of(&session.id).into_iter().filter(|it| it.claim.is_some() && it.is_live())
    {
        listener.tickets.put(Ticket { expires_at: Timestamp::now(), ..ticket }).await?;
    }
    Ok(issued)
}

/// Ends the links that a principal's agent asked for, since it may hold them itself.
pub(crate) async fn end_links_of(listener: &Listener, principal: &Principal) -> Result<(), Failure> {
    let _changing = listener.tickets.lock().await;
    for session in listener.sessions.of(principal) {
        for ticket in
            listener.tickets.of(&session.id).into_iter().filter(|it| !it.for_operator && it.is_live())
        {
            listener.tickets.put(Ticket { expires_at: Timestamp::now(), ..ticket }).await?;
        }
    }
    Ok(())
}

pub(super) fn usable(listener: &Listener, presented: &v1::Ticket) -> Result<Usable, State> {
    let ticket = listener.tickets.find(&presented.token).ok_or(State::Unknown)?;
    let is_theirs = ticket.claim == Some(secret::digest(&presented.claim));
    match listener.sessions.get(ticket.session.as_str()) {
        _ if ticket.done => Err(State::Done),
        None => Err(State::Closed),
        // The listener was killed just as it was handed back.
        Some(session) if ticket.claim.is_some() && session.control() != Control::Human => Err(State::Done),
        _ if !ticket.is_live() => Err(State::Expired),
        _ if !is_theirs && listener.tickets.is_claimed(&ticket.session) => Err(State::Taken),
        Some(session) => Ok(Usable { ticket, session, is_theirs }),
    }
}

fn needs_password(listener: &Listener, ticket: &Ticket, session: &Session) -> bool {
    !ticket.for_operator && listener.settings.current().rules_of(&session.principal()).links_need_password()
}

fn in_state(state: State) -> Link {
    Link { state: state.into(), ..Link::default() }
}

pub(crate) fn peek(listener: &Listener, presented: &v1::Ticket) -> Link {
    usable(listener, presented).map_or_else(in_state, |Usable { ticket, session, is_theirs }| Link {
        left_ms: ticket.left().as_millis() as u32,
        needs_password: !is_theirs && needs_password(listener, &ticket, &session),
        reason: ticket.reason,
        principal: session.record().principal,
        ..in_state(if is_theirs { State::Yours } else { State::Open })
    })
}

/// Must not be cancelled.
pub(crate) async fn claim(listener: &Listener, mut presented: v1::Ticket) -> Result<Link, Failure> {
    let Ok(Usable { ticket, session, is_theirs: false }) = usable(listener, &presented) else {
        return Ok(peek(listener, &presented));
    };
    let mut who = "link holder".to_owned();
    if needs_password(listener, &ticket, &session) {
        who = listener
            .door
            .vouch_for(&session.principal(), std::mem::take(&mut presented.password))
            .await?
            .name();
    }
    let _changing = listener.tickets.lock().await;
    if let Ok(Usable { ticket, session, is_theirs: false }) = usable(listener, &presented) {
        listener.audit.add_deed(&who, "take over", session.id.as_str(), String::new());
        presented.claim = secret::generate()?;
        // In this order, so that no crash leaves a person in a session that the agent can see.
        session.set_control(&listener.store, Control::Human).await?;
        listener.tickets.put(Ticket { claim: Some(secret::digest(&presented.claim)), ..ticket }).await?;
        return Ok(Link { claim: presented.claim.clone(), ..peek(listener, &presented) });
    }
    Ok(peek(listener, &presented))
}

/// The person is done. Must not be cancelled.
pub(crate) async fn hand_back(listener: &Listener, request: &HandBackRequest) -> Result<Link, Failure> {
    let presented = &request.ticket.clone().unwrap_or_default();
    let Ok(Usable { session, is_theirs: true, .. }) = usable(listener, presented) else {
        return Ok(peek(listener, presented));
    };
    let news = match Box::pin(finishing::finish(listener, &session, request)).await? {
        Finished::Yes(saved) => format!("A person had this session and has handed it back.{saved}"),
        Finished::No(obstacle) => return Ok(Link { obstacle: obstacle.into(), ..peek(listener, presented) }),
    };
    give_to_agent(listener, &session, &news).await?;
    listener.audit.add_deed("link holder", "hand back", session.id.as_str(), String::new());
    Ok(peek(listener, presented))
}

/// Must not be cancelled.
pub(crate) async fn pause(listener: &Listener, session: &Session) -> Result<(), Failure> {
    let _changing = listener.tickets.lock().await;
    if session.control() == Control::Agent {
        session.set_control(&listener.store, Control::Paused).await?;
        listener.audit.add_deed("operator", "pause", session.id.as_str(), String::new());
    }
    Ok(())
}

/// The operator ends a pause, or a person's turn. False if there was neither. Must not be cancelled.
pub(crate) async fn resume(listener: &Listener, session: &Session) -> Result<bool, Failure> {
    let changing = listener.tickets.lock().await;
    match session.control() {
        Control::Agent => return Ok(false),
        Control::Paused => session.set_control(&listener.store, Control::Agent).await?,
        Control::Human => {
            drop(changing);
            give_to_agent(
                listener,
                session,
                "A person had this session, and the operator has handed it back.",
            )
            .await?;
        }
    }
    listener.audit.add_deed("operator", "resume", session.id.as_str(), String::new());
    Ok(true)
}

async fn give_to_agent(listener: &Listener, session: &Session, news: &str) -> Result<(), Failure> {
    // Nobody can claim or view it from here on, and the viewer lets go of the turn.
    let _handing_back = session.seat.close().await;
    let turn = session.queue.wait("handing back").await?;
    if session.control() != Control::Human {
        return Ok(());
    }
    let (holder, mut unsaved) = (Holder::session(session), None);
    if session.awake().is_some() {
        let awake = session.wake(&turn, listener, session.openings()).await?;
        let person = Person::new(awake.context.clone(), permit()?);
        person.end_of_text().await;
        finishing::note_secrets(listener, session, &person);
        person.hand_back(session.device(), &listener.credentials.held.of(&holder)).await;
        drop(awake.port.take_reports().await);
        unsaved = session.checkpoint_now().await.err();
    }
    // On a full disk the person must still be able to hand back. The secrets are redacted all the same.
    if let Err(failure) = listener.credentials.end_takeover(&holder).await {
        tracing::warn!("what a person typed would not be redacted after a restart: {}", failure.message);
    }
    {
        let mut notes = session.notes.lock();
        notes.take();
        notes.add(&format!(
            "{news} Look at the page before you go on; its tabs' history and secret fields were cleared."
        ));
        unsaved
            .iter()
            .for_each(|failure| notes.add(&format!("No checkpoint was taken. {}", failure.message)));
    }
    let _changing = listener.tickets.lock().await;
    // Before the links end, so that an agent which waited for that finds the session its own.
    session.set_control(&listener.store, Control::Agent).await?;
    for ticket in listener.tickets.of(&session.id).into_iter().filter(|ticket| !ticket.done) {
        listener.tickets.put(Ticket { done: true, ..ticket }).await?;
    }
    Ok(())
}
