//! Follows the secrets that a person types, field by field.

use std::collections::BTreeSet;

use berth_browser::{Element, Tab};
use tokio::time::Instant;

use crate::prompts::focus_in;
use crate::script::Typing;
use crate::{PATIENCE, PATIENCE_FOR_TEXT, Person, script};

const MAX_DOCUMENTS: usize = 200;
/// A page's `prompt()` asks for a secret if its message has one of these words.
const SECRET_WORDS: [&str; 6] = ["password", "passcode", "passphrase", "code", "pin", "otp"];

impl Person {
    /// The secrets that the person has typed into this context, as far as they can be redacted.
    pub fn secrets(&self) -> BTreeSet<String> {
        self.presence().typed.lock().redactable()
    }

    /// Notes text that is about to go into the focused field. `secret` says that it is one, whatever the field.
    pub(crate) async fn note_typing(&self, tab: &Tab, text: &str, secret: bool) {
        // A page that is being left answers only when the next has come.
        let patience = if secret || tab.state().pending.is_none() { PATIENCE_FOR_TEXT } else { PATIENCE };
        let found = focus_in(tab, &self.call(patience), Some(Typing { text, secret })).await;
        let content = found.as_ref().ok().and_then(|it| it.as_ref()?.1.content.as_ref());
        if content.is_some() && self.presence().typed.lock().open_field().is_none() {
            *self.presence().before_secret.lock() = self.site_data().await;
        }
        let mut typed = self.presence().typed.lock();
        typed.add(text);
        // Text whose field is not known may be a secret.
        let is_secret =
            found.as_ref().map_or(true, |it| secret || it.as_ref().is_some_and(|it| it.1.content.is_some()));
        typed.is_secret |= is_secret;
        if is_secret {
            tab.mark_secret();
        }
        let Ok(Some((Element { document, .. }, focus))) = found else { return };
        focus.content.into_iter().for_each(|content| typed.hold(document.serial(), content));
        let mut documents = self.presence().typed_into.lock();
        documents.retain(|it| !it.is_gone() && *it != document);
        documents.truncate(MAX_DOCUMENTS);
        documents.insert(0, document);
    }

    /// Notes the answer to a page's `prompt()` that had this `message`.
    pub(crate) fn note_answer(&self, tab: &Tab, message: &str, text: &str) {
        self.context.recorder().conceal(text);
        let message = message.to_lowercase();
        if !text.is_empty()
            && message.split(|it: char| !it.is_alphabetic()).any(|it| SECRET_WORDS.contains(&it))
        {
            self.presence().typed.lock().add_secret(text);
            tab.mark_secret();
        }
    }

    /// Ends a run of typing. It is called before any input that may make the page send what was typed.
    pub async fn end_of_text(&self) {
        *self.presence().last_input.lock() = Some(Instant::now());
        let open = self.presence().typed.lock().open_field();
        let document = self.presence().typed_into.lock().first().cloned();
        // Erasing, or a mask, may have made the field's value differ from what was worked out.
        if let Some(((serial, id), document)) = open.zip(document).filter(|(key, it)| key.0 == it.serial())
            && let Ok(content) = document.call(&self.call(PATIENCE), script::secret_in(id)).await
        {
            self.presence().typed.lock().hold(serial, content);
        }
        // Berth cannot tell every secret by its field, so nothing that the person typed may show in a record.
        self.context.recorder().conceal(&self.presence().typed.lock().end());
    }
}
