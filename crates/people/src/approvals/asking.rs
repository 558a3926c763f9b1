//! The agent's side: a held action becomes a request.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_access::{Caller, JournalEntry, Requested, secret};
use berth_browser::{Proposal, TabKey};
use berth_facts as facts;
use berth_facts::{CallNote, Circumstance, PeopleRefusal};
use berth_policy::judge::Reason;
use berth_proto::v1::Approval;
use berth_proto::v1::approval::Datum;
use berth_reply::Failure;
use berth_sessions::Session;
use berth_store::Timestamp;
use berth_wording as wording;

use super::{Approvals, Held, Request, State, Stored};

/// Pending requests are limited, so that an agent cannot bury a person in them.
const MOST_OF_A_SESSION: usize = 5;
const MOST_OF_A_PRINCIPAL: usize = 20;
const ID_DIGITS: usize = 10;

/// Who has come to an action that is held, and where.
pub struct Asker<'a> {
    pub caller: &'a Caller,
    pub session: &'a Session,
    pub entry: &'a JournalEntry<'a>,
    pub tab: Option<TabKey>,
    /// A note for the action's result, should it be approved.
    pub note_if_approved: Option<CallNote>,
}

impl Approvals {
    /// Asks a person about `proposal`, and returns what the agent is told. A yes runs `asked`.
    pub async fn ask(
        &self,
        asker: Asker<'_>,
        asked: Requested,
        intent: String,
        proposal: &Proposal,
    ) -> Failure {
        let (Ok(failure) | Err(failure)) = self.open(asker, asked, intent, proposal).await;
        failure
    }

    async fn open(
        &self,
        asker: Asker<'_>,
        asked: Requested,
        intent: String,
        proposal: &Proposal,
    ) -> Result<Failure, Failure> {
        self.check_earlier(&asker, proposal)?;
        let (Asker { caller, session, entry, tab, note_if_approved }, Proposal { reason, origin, .. }) =
            (asker, proposal);
        if let Some(address) = &proposal.address {
            self.gates.hold_address(&caller.principal, address, *reason).await?;
        }

        let mut action = wording::proposed(&proposal.action);
        if session.is_in_own_browser() {
            action += ", in the user's own browser";
        }
        session.recorder().iter().for_each(|recorder| recorder.scrubber().text(&mut action));
        let id = format!("a_{:.ID_DIGITS$}", secret::generate()?);
        let wait = self.settings.current().approvals.wait;
        let expires_at = Timestamp::now().after(wait);
        let picture =
            proposal.picture.as_ref().and_then(|it| BASE64_STANDARD.decode(it).ok()).unwrap_or_default();
        let shown = Approval {
            id: id.clone(),
            principal: caller.principal.to_string(),
            session_id: session.id.to_string(),
            tool: asked.name(),
            origin: origin.clone(),
            reason: reason.name(),
            why: reason.to_string(),
            action: action.clone(),
            intent,
            data: proposal
                .data
                .iter()
                .map(wording::datum)
                .map(|(name, value)| Datum { name, value })
                .collect(),
            expires_at_ms: expires_at.0,
            has_picture: !picture.is_empty(),
            picture,
            session_name: session.record().name.unwrap_or_default(),
            title: session.title(),
        };
        let is_for_guardian = *reason != Reason::Site
            && !session.is_in_own_browser()
            && !self.gates.gate(&caller.principal).rules.approvals.holds(*reason);
        let stored = Stored {
            id: id.clone(),
            principal: caller.principal.clone(),
            session: session.id.clone(),
            expires_at,
            state: State::Pending,
        };
        self.store.put(&id, &stored).await?;
        let held = Some(Arc::new(Held {
            shown,
            reason: *reason,
            caller: caller.clone(),
            asked,
            tab,
            note_if_approved,
        }));
        let forgotten = self.add(Request {
            stored,
            fingerprint: proposal.fingerprint.clone(),
            held,
            is_running: false,
            reply: None,
            is_awaited: false,
            is_for_guardian,
        });
        if !forgotten.is_empty() {
            let _ = self.store.remove::<Stored>(forgotten).await;
        }
        entry.add_detail(&format!("approval={id} reason={}", reason.name()));

        Ok(Failure::new(PeopleRefusal::Asked(facts::Asked {
            id,
            why: reason.to_string(),
            action,
            wait: humantime::format_duration(wait).to_string(),
            needs_page: *reason != Reason::Tool,
            is_for_guardian,
        })))
    }

    /// Refuses to ask what was asked before, and to ask too much.
    fn check_earlier(
        &self,
        Asker { caller, session, .. }: &Asker<'_>,
        proposal: &Proposal,
    ) -> Result<(), Failure> {
        if proposal.reason == Reason::Site && session.stored_terms().refused.contains(&proposal.origin) {
            return Err(PeopleRefusal::SiteDenied(proposal.origin.clone()).into());
        }
        let (all, principal) = (self.requests.borrow(), caller.principal.clone());
        let own =
            || all.iter().filter(|it| it.stored.session == session.id && it.stored.principal == principal);
        match own().rfind(|it| it.fingerprint == proposal.fingerprint) {
            Some(Request { stored, held: Some(_), .. }) => {
                return Err(PeopleRefusal::Pending(stored.id.clone()).into());
            }
            // A site tool's session never ends, and a no to it must.
            Some(Request { stored: Stored { state: State::Denied, expires_at, .. }, .. })
                if proposal.reason != Reason::Tool || Timestamp::now() < *expires_at =>
            {
                return Err(PeopleRefusal::Denied(()).into());
            }
            _ => {}
        }
        let waiting: Vec<_> =
            all.iter().filter(|it| it.held.is_some() && it.stored.principal == principal).collect();
        if waiting.len() >= MOST_OF_A_PRINCIPAL
            || own().filter(|it| it.held.is_some()).count() >= MOST_OF_A_SESSION
        {
            let oldest = waiting.first().map_or("", |it| &it.stored.id);
            let most = facts::TooManyApprovals {
                of_session: MOST_OF_A_SESSION as u64,
                of_principal: MOST_OF_A_PRINCIPAL as u64,
            };
            return Err(Failure::new(PeopleRefusal::Pending(oldest.into()))
                .amid(Circumstance::TooManyApprovals(most)));
        }
        Ok(())
    }
}
