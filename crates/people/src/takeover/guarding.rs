//! **Ask me before payments and deletions**: a person's choice that puts a session under approvals, which they answer in
//! the browser where they made it.

use berth_access::Decider;
use berth_policy::judge::Approvals;
use berth_proto::v1;
use berth_reply::Failure;
use berth_sessions::Session;

use super::Takeovers;
use super::control::Usable;
use super::tickets::Ticket;

/// Returns the digest of the secret of the browser that presents a link.
fn browser_of(presented: &v1::Ticket) -> Option<String> {
    match Decider::of_browser(&presented.browser)? {
        Decider::Browser(digest) => Some(digest),
        Decider::Operator | Decider::PersonOf(_) => None,
    }
}

impl Takeovers {
    /// Says whether the box is ticked, or nothing where the rules ask anyway.
    pub(super) fn asks_first(&self, session: &Session, is_claimed: bool) -> Option<bool> {
        let rules = self.settings.current().rules_of(&session.principal());
        (rules.approvals == Approvals::Off)
            .then(|| session.terms().is_guarded || !(is_claimed || rules.sets_approvals))
    }

    /// Whether the link is an agent's, to a session that another browser guards. The agent could otherwise claim it, and
    /// act as the person or take their choice back.
    pub(super) fn is_guarded_against(
        &self,
        presented: &v1::Ticket,
        ticket: &Ticket,
        session: &Session,
    ) -> bool {
        let terms = session.stored_terms();
        !ticket.for_operator
            && !terms.guardians.is_empty()
            && self.settings.current().rules_of(&session.principal()).takeover_password
            && !browser_of(presented).is_some_and(|it| terms.is_guarded_by(&it))
    }

    /// Stores the choice that came with a link, if any did.
    pub(super) async fn keep_choice(
        &self,
        presented: &v1::Ticket,
        session: &Session,
        who: &str,
    ) -> Result<(), Failure> {
        let Some(asks) = presented.asks_first.filter(|_| self.asks_first(session, true).is_some()) else {
            return Ok(());
        };
        let unknown = || {
            Failure::invalid(
                "This browser cannot be asked later, as it keeps no site data. Allow that, or untick the box.",
            )
        };
        let guardians =
            asks.then(|| browser_of(presented).ok_or_else(unknown)).transpose()?.into_iter().collect();
        if session.stored_terms().guardians == guardians {
            return Ok(());
        }
        let change = move |terms: &mut berth_store::Terms| {
            // A yes to scripts was given for what the session held before.
            terms.scripts = false;
            terms.guardians.clone_from(&guardians);
        };
        session.change_terms(change).await?;
        self.audit.add_action(
            who,
            if asks { "ask first" } else { "stop asking" },
            session.id.as_str(),
            String::new(),
        );
        Ok(())
    }

    /// Changes the choice for the person who has the session. This must not be cancelled.
    pub async fn choose(&self, presented: &v1::Ticket) -> Result<v1::Link, Failure> {
        let _changing = self.tickets.lock().await;
        if let Ok(Usable { ticket, session, is_theirs: true }) = self.usable(presented) {
            self.keep_choice(presented, &session, &ticket.holder).await?;
        }
        Ok(self.peek(presented))
    }
}
