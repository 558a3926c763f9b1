//! What happens when a person presses Done, before the session goes back: waiting for its pages, and saving its login.

use berth_facts as facts;
use berth_keyring::{Holder, logins};
use berth_live::Person;
use berth_logins::LoginName;
use berth_proto::v1::HandBackRequest;
use berth_proto::v1::link::Obstacle;
use berth_reply::Failure;
use berth_sessions::{Session, blobs};

use super::{Takeovers, permit};

const MESSAGE_CHARS: usize = 1000;

pub(super) enum Finished {
    /// The session can go back. This is what the agent is told.
    Yes(facts::HandedBack),
    /// The person keeps the session, and is asked.
    No(Obstacle),
}

impl Takeovers {
    pub(super) async fn finish(
        &self,
        session: &Session,
        request: &HandBackRequest,
    ) -> Result<Finished, Failure> {
        let person =
            session.awake().map(|awake| Ok::<_, Failure>(Person::new(awake.context.clone(), permit()?)));
        let person = person.transpose()?;
        person.iter().for_each(|person| self.note_secrets(session, person));
        if request.declines {
            let message = berth_reply::shorten(request.message.trim(), MESSAGE_CHARS);
            self.check_no_secret(session, &message, "Your message has", "Take that out.")?;
            return Ok(Finished::Yes(facts::HandedBack { declined: Some(message), ..Default::default() }));
        }
        let name = self.login_name(session, request.save_as.trim())?;
        let person = person.filter(|_| !request.without_waiting);
        // A repeated request is answered at once, so that the person can still call Done off.
        if let Some(person) = &person
            && ((request.has_waited && person.is_sending()) || !person.await_pages(name.is_some()).await)
        {
            return Ok(Finished::No(Obstacle::Sending));
        }
        let Some(name) = name else { return Ok(Finished::Yes(facts::HandedBack::default())) };

        let principal = session.principal();
        let keyring = self.keyrings.of(&principal);
        logins::check_none_borrowed(session)?;
        session.checkpoint_now().await?;
        if keyring.of_session(session).await?.0.is_empty() {
            return Err(Failure::invalid(
                "Nothing was saved, because no site has given this session a login yet. Sign in first, or empty the name.",
            ));
        }
        if let Some(person) = &person
            && person.sign_in_seems_unfinished().await
        {
            return Ok(Finished::No(Obstacle::SignInUnfinished));
        }
        if !request.replaces && keyring.usable().await?.iter().any(|it| it.name == name.to_string()) {
            return Ok(Finished::No(Obstacle::NameTaken));
        }
        let (_, missing, ..) = logins::keep(keyring, session, &name).await?;
        let (login, login_lacks) = (Some(name.to_string()), blobs::phrases(&missing));
        Ok(Finished::Yes(facts::HandedBack { login, login_lacks, ..Default::default() }))
    }

    /// Brings the list of what the person has typed up to date. It is durable after the next save.
    pub(super) fn note_secrets(&self, session: &Session, person: &Person) {
        self.credentials.held.set_drafts(Holder::session(session), person.context_id(), person.secrets());
    }

    /// Reads the name under which the login is to be saved. The agent is told the name, so one with a secret in it
    /// is refused.
    fn login_name(&self, session: &Session, text: &str) -> Result<Option<LoginName>, Failure> {
        if text.is_empty() {
            return Ok(None);
        }
        self.check_no_secret(session, text, "The login's name has", "Choose another name.")?;
        logins::name(text).map(Some)
    }

    fn check_no_secret(
        &self,
        session: &Session,
        text: &str,
        subject: &str,
        advice: &str,
    ) -> Result<(), Failure> {
        if self.credentials.held.of(&Holder::session(session)).iter().any(|secret| text.contains(secret)) {
            return Err(Failure::invalid(format!(
                "{subject} a password or code in it, and the agent would see that. {advice}"
            )));
        }
        Ok(())
    }
}
