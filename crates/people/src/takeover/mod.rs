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
        let (credentials, tickets) = (keyrings.credentials(), Tickets::load(store).await?);
        Ok(Self {
            paths,
            settings,
            sessions,
            passwords,
            audit,
            keyrings,
            credentials,
            tickets,
            watchers: Default::default(),
        })
    }

    /// Whether the session has a link that can be used.
    pub fn has_live_link(&self, session: &SessionId) -> bool {
        self.tickets.any_live(session)
    }

    /// Lists the agents' requests for a person that nobody has taken up, also those that have expired lately.
    pub fn errands(&self) -> Vec<Errand> {
        let is_shown = |it: &tickets::Ticket| {
            Timestamp::now().since(it.expires_at) < EXPIRED_SHOWN
                && self.sessions.get(it.session.as_str()).is_some()
        };
        let errand = |it: tickets::Ticket| Errand {
            id: format!("{:.16}", it.digest),
            session_id: it.session.to_string(),
            reason: it.reason,
            expires_at_ms: it.expires_at.0,
        };
        self.tickets.unanswered().into_iter().filter(is_shown).map(errand).collect()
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
