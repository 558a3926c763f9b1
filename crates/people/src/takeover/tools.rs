//! `request_human_takeover` and `await_human_takeover`.

use std::sync::Arc;
use std::time::Duration;

use berth_facts::{CallNote, Note, PeopleRefusal};
use berth_policy::Principal;
use berth_proto::v1;
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{Outcome, TakeoverLink, TakeoverState};
use berth_reply::{Failure, waiting_for};
use berth_sessions::Session;
use berth_store::Control;

use super::Takeovers;
use super::control::{Issued, refuse_own_browser};

impl Takeovers {
    /// Runs `request_human_takeover`. It also works on a session that a person has left without handing it back,
    /// which is how they get it again.
    pub async fn request(
        &self,
        session: Arc<Session>,
        args: v1::RequestHumanTakeover,
        tell: impl FnOnce(Note),
    ) -> Result<Outcome, Failure> {
        refuse_own_browser(&session)?;
        if self.tickets.is_claimed(&session.id) || session.control() == Control::Paused {
            session.check_control()?;
        }
        let principal = session.principal();
        let needs_password = self.settings.current().rules_of(&principal).links_need_password();
        if needs_password && !self.passwords.has_password_for(&principal).await? {
            return Err(PeopleRefusal::NoPassword(principal.section()).into());
        }
        let minutes = args.ttl_minutes();
        let life = Duration::from_secs(u64::from(minutes) * 60);
        let Issued { url, token, expires_at } =
            self.issue(&session, (args.reason().trim().into(), false), life).await?;
        session.tell("asked for a person", berth_wording::story::asked_for_person(args.reason().trim()));
        let settings = self.settings.current();
        if settings.takeover.base_url.is_none()
            && (settings.takeover.bind.ip().is_loopback() || settings.takeover.bind.ip().is_unspecified())
        {
            tell(CallNote::LinkIsLocal(()).into());
        }
        let text = berth_wording::takeover_link(&url, &token, minutes.into());
        let link = TakeoverLink { url, token, expires_at_ms: expires_at.0 };
        Ok(Outcome { text, data: Some(Data::TakeoverLink(link)), ..Outcome::default() })
    }

    /// Runs `await_human_takeover`. Gives the session too, if that has come back.
    pub async fn wait(
        &self,
        principal: &Principal,
        args: v1::AwaitHumanTakeover,
        tell: impl FnOnce(Note),
    ) -> Result<(Outcome, Option<Arc<Session>>), Failure> {
        let timeout = Duration::from_millis(args.timeout().into());
        let unknown = || Failure::new(PeopleRefusal::UnknownLink(()));
        let ticket = self.tickets.find(&args.token).ok_or_else(unknown)?;
        let session = self.sessions.find_for_use(principal, ticket.session.as_str()).map_err(|failure| {
            match self.sessions.get(ticket.session.as_str()) {
                Some(_) => unknown(),
                None => failure,
            }
        })?;

        let ended = async {
            self.tickets.end_of(&ticket).await;
            // A person who came by a later link hands the session back for this one too.
            while let Some(other) = self
                .tickets
                .of(&session.id)
                .into_iter()
                .find(|it| it.is_live() && session.control() == Control::Human)
            {
                self.tickets.end_of(&other).await;
            }
        };
        let has_ended =
            waiting_for("a person", session.ended.run_until_cancelled(tokio::time::timeout(timeout, ended)))
                .await;
        let has_ended =
            has_ended.ok_or_else(|| self.sessions.explain(principal, session.id.as_str()))?.is_ok();

        let ending =
            self.tickets.find(&args.token).filter(|ticket| ticket.done).map(|ticket| ticket.ending.declined);
        let completed = ending.is_some();
        let expired = has_ended && !completed;
        let note = match (completed, expired, session.control() == Control::Human) {
            (true, ..) => None,
            (_, true, true) => Some(CallNote::LinkExpiredInUse(())),
            (_, true, false) => Some(CallNote::LinkExpiredUnused(())),
            (_, _, true) => Some(CallNote::LinkInUse(())),
            _ => Some(CallNote::LinkUnused(())),
        };
        if let Some(note) = note {
            tell(note.into());
        }
        let (text, outcome) = match &ending {
            None => ("Not completed.".into(), None),
            Some(None) => ("The session is yours again.".into(), Some("done".into())),
            Some(Some(message)) => {
                (berth_wording::declined(message) + " The session is yours again.", Some("declined".into()))
            }
        };
        let message = ending.flatten().filter(|it| !it.is_empty());
        let state = TakeoverState {
            completed,
            token: args.token,
            expired: expired.then_some(true),
            outcome,
            message,
        };
        let returned = (completed && session.control() == Control::Agent).then_some(session);
        Ok((Outcome { text, data: Some(Data::TakeoverState(state)), ..Outcome::default() }, returned))
    }
}
