//! The links by which a person takes a session over, and their view of it.

mod control;
mod finishing;
mod guarding;
mod input;
mod news;
mod passkeys;
mod tickets;
mod tools;
mod view;
mod watchers;

use std::sync::Arc;

use berth_access::{Audit, Passwords};
use berth_config::{LiveSettings, Paths};
use berth_keyring::{Credentials, Keyrings};
use berth_policy::{Gate, Permission, Permit, SessionTerms};
use berth_proto::v1::overview_reply::Errand;
use berth_reply::Failure;
use berth_sessions::Sessions;
use berth_store::{SessionId, Store, Timestamp};

pub use self::control::{Issued, USUAL_LIFE};
use self::tickets::Tickets;

const EXPIRED_SHOWN: std::time::Duration = std::time::Duration::from_secs(3600);

/// The service that makes links, and passes sessions between their agents and people.
pub struct Takeovers {
    paths: Paths,
    settings: Arc<LiveSettings>,
    sessions: Arc<Sessions>,
    passwords: Arc<Passwords>,
    audit: Arc<Audit>,
    keyrings: Arc<Keyrings>,
    credentials: Arc<Credentials>,
    tickets: Tickets,
    watchers: watchers::Watchers,
}

impl Takeovers {
    pub async fn load(
        store: Store,
        paths: Paths,
        settings: Arc<LiveSettings>,
        sessions: Arc<Sessions>,
        passwords: Arc<Passwords>,
        audit: Arc<Audit>,
        keyrings: Arc<Keyrings>,
    ) -> Result<Self, berth_store::Error> {
        let watchers = watchers::Watchers::new(&store);
        let (credentials, tickets) = (keyrings.credentials(), Tickets::load(store).await?);
        Ok(Self { paths, settings, sessions, passwords, audit, keyrings, credentials, tickets, watchers })
    }

    /// Whether the session has a link that can be used.
    pub fn has_live_link(&self, session: &SessionId) -> bool {
        self.tickets.any_live(session)
    }

    /// Lists the agents' requests for a person that nobody has taken up, also those that have expired lately.
    pub async fn errands(&self) -> Result<Vec<Errand>, Failure> {
        let mut shown = Vec::new();
        for ticket in self.tickets.unanswered() {
            if Timestamp::now().since(ticket.expires_at) < EXPIRED_SHOWN
                && self.sessions.principal_of(&ticket.session).await?.is_some()
            {
                shown.push(ticket);
            }
        }
        let errand = |it: tickets::Ticket| Errand {
            id: format!("{:.16}", it.digest),
            session_id: it.session.to_string(),
            reason: it.reason,
            expires_at_ms: it.expires_at.0,
        };
        Ok(shown.into_iter().map(errand).collect())
    }

    /// Finds the session of a link, which another node may have made a moment ago.
    pub async fn session_of_link(&self, token: &str) -> Result<Option<SessionId>, Failure> {
        self.tickets.store.catch_up().await?;
        Ok(self.tickets.find(token).map(|it| it.session))
    }

    /// Whether a person has claimed a link to the session that can still be used.
    pub fn is_claimed(&self, session: &SessionId) -> bool {
        self.tickets.is_claimed(session)
    }
}

/// Makes a person's permit. A link or the operator's password has let the person in, so no rule for agents binds
/// them.
pub(crate) fn permit() -> Result<Permit, Failure> {
    Ok(Gate::of_person().admit(Permission::Act, &SessionTerms::default(), None)?)
}
