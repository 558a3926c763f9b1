//! Puts a page's request for a passkey to the person, and answers it as they choose.

use std::convert::Infallible;
use std::time::Duration;

use berth_act::PasskeyRequest;
use berth_browser::Call;
use berth_passkeys::{Kind, Passkey, Refusal};
use berth_proto::v1::view_update::{Prompt, prompt};
use berth_proto::v1::viewer_message::Answer;
use berth_reply::Failure;

use super::permit;
use super::view::View;

const LOOK_EVERY: Duration = Duration::from_millis(100);
const TIMEOUT: Duration = Duration::from_secs(5);
const NONE_FITS: &str = "The site asked for a passkey that Berth does not have. One on your own device cannot reach this \
                         browser. Choose another way to sign in, such as a password or a code.";
const NOT_MADE: &str =
    "The site asked for a security key, or another kind of passkey than Berth makes, so none was made.";
const HAS_ONE: &str = "Berth already has a passkey for this account.";

/// A request that the person has yet to answer.
#[derive(Clone)]
pub(super) struct Question {
    asked: PasskeyRequest,
    /// The name and the user of each passkey that would do.
    choices: Vec<(String, String)>,
}

impl Question {
    fn id(&self) -> u32 {
        (self.asked.document.serial() as u32).wrapping_shl(12).wrapping_add(self.asked.request.wish().number)
    }

    pub(super) fn prompt(&self) -> Prompt {
        let wish = self.asked.request.wish();
        let option = |(name, user): &(String, String)| prompt::Option {
            label: if user.is_empty() { name.clone() } else { format!("{user} ({name})") },
            ..Default::default()
        };
        Prompt {
            id: self.id(),
            kind: if wish.kind == Kind::Get { "passkey" } else { "new-passkey" }.into(),
            text: berth_reply::shorten(&wish.user_name, 100),
            origin: self.asked.request.origin().into(),
            value: String::new(),
            options: self.choices.iter().map(option).collect(),
            is_quiet: wish.is_quiet,
        }
    }
}

impl View<'_> {
    pub(super) async fn follow_passkeys(&self) -> Infallible {
        // The pages are searched only when one has announced a request, and for as long as any waits.
        let (mut heard, mut any_waits) = (0, false);
        loop {
            let announced = self.context.passkey_requests();
            if std::mem::replace(&mut heard, announced) != announced || any_waits {
                match Box::pin(self.find_question()).await {
                    Ok(waits) => any_waits = waits,
                    Err(failure) => self.tell(&failure.message()).await,
                }
                tokio::time::sleep(LOOK_EVERY * 3).await;
            }
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }

    /// Finds the request to put to the person, and refuses those that Berth cannot meet. Returns whether any waits.
    async fn find_question(&self) -> Result<bool, Failure> {
        let (call, principal) = (Call::new(permit()?, TIMEOUT), self.session.principal());
        let _answering = self.answering_passkey.lock().await;
        let waiting = berth_act::passkey_requests(self.context, &call).await;
        let stored = self.takeovers.keyrings.of(&principal).passkeys().await?;
        let stored: Vec<_> = stored.into_iter().map(|it| it.passkey).collect();
        let mut question = None;
        for asked in &waiting {
            let fitting = stored.iter().filter(|it| asked.request.takes(it));
            let choices: Vec<_> = fitting.map(|it| (it.name.clone(), it.user_name.clone())).collect();
            let wish = asked.request.wish();
            let refusal = match (wish.kind, asked.request.check_enrolment(&stored)) {
                (Kind::Get, _) => choices.is_empty().then_some((Refusal::NotAllowed, NONE_FITS)),
                (_, Err(Refusal::InvalidState)) => Some((Refusal::InvalidState, HAS_ONE)),
                (_, checked) => checked.err().map(|it| (it, NOT_MADE)),
            };
            match refusal {
                None if asked.document.tab().ok() == self.context.shown_tab() => {
                    question.get_or_insert(Question { asked: asked.clone(), choices });
                }
                Some((refusal, words)) if !wish.is_quiet => {
                    let _ = asked.answer(&call, Err(refusal)).await;
                    self.tell(words).await;
                }
                _ => {}
            }
        }
        *self.passkey.lock() = question;
        Ok(!waiting.is_empty())
    }

    /// An answer to a question that has gone meanwhile is dropped.
    pub(super) async fn answer_passkey(&self, answer: Answer) -> Result<(), Failure> {
        let _answering = self.answering_passkey.lock().await;
        let Some(question) = self.passkey.lock().take_if(|it| it.id() == answer.prompt_id) else {
            return Ok(());
        };
        let (call, tab) = (Call::new(permit()?, TIMEOUT), question.asked.document.tab()?);
        // A script of the agent's could have made the request.
        let agreed = if answer.accept && !tab.is_scripted() {
            self.agree(&question, &answer.text).await
        } else {
            Ok(None)
        };
        let given = agreed.as_ref().ok().cloned().flatten().ok_or(Refusal::NotAllowed);
        question.asked.answer(&call, given).await?;
        agreed.map(drop)
    }

    /// Makes the page's answer. A new passkey is on disk by then.
    async fn agree(
        &self,
        Question { asked, choices }: &Question,
        choice: &str,
    ) -> Result<Option<serde_json::Value>, Failure> {
        let (principal, request) = (self.session.principal(), &asked.request);
        let journal = |action, name: &str| {
            let detail = format!("passkey={name} for={principal}");
            self.takeovers.audit.add_action(&self.holder, action, self.session.id.as_str(), detail);
        };
        if request.wish().kind == Kind::Get {
            let Some((name, _)) = choice.parse().ok().and_then(|it: usize| choices.get(it)) else {
                return Ok(None);
            };
            let passkey = self.takeovers.keyrings.of(&principal).take_passkey(self.session, name).await?;
            journal("use passkey", name);
            return Ok(request.sign(&passkey).ok());
        }
        // A passkey on a lent account would outlast the loan.
        berth_keyring::logins::check_none_borrowed(self.session)?;
        let Ok((passkey, answer)) = request.enrol() else { return Ok(None) };
        let passkey = Passkey { name: format!("{:.60}", passkey.site), ..passkey };
        for name in self.takeovers.credentials.put_passkeys(&principal, vec![passkey]).await? {
            journal("make passkey", &name);
            self.tell(&format!("Berth keeps the passkey as {name}. The agent can sign in with it.")).await;
        }
        Ok(Some(answer))
    }
}
