//! Typing into a field, and reading it back.

use std::time::Duration;

use berth_policy::Permission;
use serde::Deserialize;
use serde_json::{Value, json};

use super::credential::Credential;
use super::input::Input;
use super::keys::Chord;
use super::listeners::hears_typing;
use super::reach::{Approach, NotYet, Purpose, Reached, Ready};
use super::settle::{Gesture, Watch};
use super::strokes::{Stroke, Strokes, lines_and_breaks};
use super::{Acted, Actor};
use crate::hold::Entry;
use crate::text::quoted;
use crate::{Element, Error, Result, Target};

/// Of a longer text only the end is typed key by key; the rest is inserted at once.
const MAX_KEYS: usize = 200;
const MAX_TYPING_TIME: Duration = Duration::from_secs(600);

#[derive(Default)]
pub struct Typing<'a> {
    pub text: &'a str,
    pub clear: bool,
    pub submit: bool,
    /// Between keys.
    pub delay: Duration,
    /// Set when the text is the value of one.
    pub credential: Option<&'a Credential>,
}

/// A field that has the focus.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entered {
    kind: Kind,
    /// Whether the caret or selection is where the text is to go.
    #[serde(default)]
    placed: bool,
    #[serde(default)]
    empty: bool,
    #[serde(default)]
    secret: bool,
    #[serde(default)]
    example: String,
    /// Whether no listener hears what is typed. The script can vouch only for there being no shadow root.
    #[serde(default, rename = "inLightTree")]
    unheard: bool,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Line,
    Lines,
    Rich,
    /// A date, colour or range, which takes a whole value.
    Value,
}

/// What the guard says between two keys.
#[derive(Deserialize)]
struct Between {
    /// Whether it kept the last one from the page.
    blocked: bool,
    obstacle: Option<NotYet>,
}

#[derive(Deserialize)]
struct ReadBack {
    verdict: Verdict,
    /// None for a secret.
    value: Option<String>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Exact,
    /// The same letters and digits.
    Reformatted,
    Altered,
    Refused,
}

/// A field that text was sent to.
pub(super) struct Typed<'a> {
    pub(super) watch: Watch<'a>,
    pub(super) label: String,
    pub(super) field: Element,
    pub(super) text: &'a str,
    /// Whether it should hold nothing but the text.
    whole: bool,
    /// The name of the credential that the text is.
    stored: Option<&'a str>,
}

impl Actor<'_> {
    /// Types into `target`, or else at the caret of the field that has the focus.
    pub async fn type_text(&self, target: Option<&Target>, typing: &Typing<'_>) -> Result<Acted> {
        let entry = Entry { target, text: typing.text.into(), credential: typing.credential };
        Box::pin(self.clear_entries(&[entry], typing.submit || typing.text.ends_with(['\r', '\n']))).await?;
        let mut typed = self.enter_text(target, typing).await?;
        // In a field of one line, a line break at the end can only mean Enter.
        if !typing.submit && typed.text == typing.text {
            let settled = typed.watch.settle().await;
            let Reading { words, is_altered, .. } = typed.check().await?;
            return Ok(typed.watch.report(words, settled).await.altered_if(is_altered));
        }
        typed.watch.breathe().await?;
        let Reading { words: said, sound, is_altered, .. } = typed.check().await?;
        let ending = match typed.watch.ask::<Value>("aimKey", json!([typed.field.id])).await? {
            Some(aim) if sound && aim.get("not").is_none() => {
                let (enter, Typed { field, watch, .. }) = (Chord::parse("Enter")?, &typed);
                let clearing = Box::pin(self.clear_key(&field.document, &enter, Some(field)));
                clearing.await.map_err(|error| error.after(&format!("{said} Enter was not pressed.")))?;
                if self.is_judged() {
                    watch.ask::<Value>("guardKey", json!([field.id])).await?;
                }
                Input::key(&enter).send(&self.tab, self.call).await?;
                "Pressed Enter."
            }
            _ => "Enter was not pressed.",
        };
        Ok(typed.watch.finish(format!("{said} {ending}")).await?.altered_if(is_altered))
    }

    pub(super) async fn enter_text<'a>(
        &'a self,
        target: Option<&Target>,
        typing: &Typing<'a>,
    ) -> Result<Typed<'a>> {
        self.call.require(Permission::Act)?;
        if typing.delay.saturating_mul(typing.text.chars().count() as u32) > MAX_TYPING_TIME {
            return Err(Error::InvalidArguments(
                "With that delay, typing would take over 10 minutes. Lower it.".into(),
            ));
        }
        let place = match (typing.clear, target) {
            (true, _) => "all",
            (false, Some(_)) => "end",
            (false, None) => "caret",
        };
        let target = match target {
            Some(target) => target.clone(),
            None => Target::Ref(self.focused().await?.ok_or_else(no_focus)?.0.reference()?),
        };
        let (watch, Reached { element: field, label, .. }, entered) =
            self.enter_field(&target, place, typing.credential).await?;
        let text =
            if entered.kind == Kind::Line { typing.text.trim_end_matches(['\r', '\n']) } else { typing.text };
        if entered.secret {
            self.context.recorder().conceal(text);
            if typing.credential.is_none() {
                self.context.setup().agents_text.lock().add(text);
            }
        }
        let (whole, stored) =
            (typing.clear || entered.kind == Kind::Value, typing.credential.map(|it| it.name.as_str()));
        let typed = Typed { watch, label, field, text, whole, stored };
        if let Some(credential) = typing.credential {
            typed.fill_credential(credential).await?;
        } else if entered.kind == Kind::Value {
            typed.set_value(&entered.example).await?;
        } else {
            self.send_keys(&typed, &entered, typing).await?;
        }
        Ok(typed)
    }

    async fn enter_field(
        &self,
        target: &Target,
        place: &str,
        credential: Option<&Credential>,
    ) -> Result<(Watch<'_>, Reached, Entered)> {
        let mut approach = Approach::new(&self.tab, self.call, target, Purpose::Text);
        loop {
            let reached = approach.next().await?;
            let Element { document, id } = &reached.element;
            let entering = async {
                let call = &self.call.attempt();
                if let Some(credential) = credential {
                    self.admit_credential(credential, &reached).await?;
                }
                let (watch, _) = tokio::try_join!(
                    Box::pin(Watch::begin(self, document, Gesture::Press)),
                    Box::pin(document.page_window(call))
                )?;
                // In this order, since a page may add its listeners when the field gets the focus.
                let entered = document.call::<Ready<Entered>>(call, "enterField", json!([id, place]));
                let (entered, heard) = tokio::try_join!(biased; entered, hears_typing(document, call))?;
                Ok((watch, entered, heard))
            };
            match entering.await {
                Ok((watch, Ready::Yes(entered), heard)) => {
                    return Ok((watch, reached, Entered { unheard: entered.unheard && !heard, ..entered }));
                }
                Ok((_, Ready::No(why), _)) => approach.reject(&reached.label, &why, document)?,
                Err(error) => approach.survive(error)?,
            }
        }
    }

    async fn send_keys(&self, typed: &Typed<'_>, field: &Entered, typing: &Typing<'_>) -> Result<()> {
        let mut strokes = Strokes::default();
        if !field.placed {
            strokes.press(if typing.clear { "Control+A" } else { "Control+End" })?;
        }
        // Typing replaces a selection, but a mask or an editor may not expect it to.
        if typing.clear && !field.empty {
            strokes.press("Backspace")?;
        }
        let text = typed.text.replace("\r\n", "\n");
        let keys = match (typing.delay.is_zero(), field.unheard) {
            (false, _) => usize::MAX,
            (true, true) => 0,
            (true, _) => MAX_KEYS,
        };
        match (field.kind, typing.delay.is_zero()) {
            (Kind::Rich, true) => strokes.write_in_editor(&text, keys),
            (Kind::Rich, false) => {
                lines_and_breaks(&text).for_each(|part| strokes.write_in_editor(part, keys))
            }
            _ => strokes.write(&text, keys),
        }
        self.send_strokes(typed, &strokes.list, typing.delay).await
    }

    /// Sends each stroke only while the field has the focus, and once more if the guard blocked it.
    async fn send_strokes(
        &self,
        typed: &Typed<'_>,
        strokes: &[(Stroke<'_>, usize)],
        delay: Duration,
    ) -> Result<()> {
        let (mut next, mut repeated) = (0_usize, false);
        let mut just_focused = Some(Between { blocked: false, obstacle: None });
        loop {
            let between = match just_focused.take() {
                None => typed.watch.ask("betweenKeys", json!([next < strokes.len()])).await?,
                known => known,
            };
            let blocked = between.as_ref().is_some_and(|it| it.blocked);
            next = next.saturating_sub(blocked.into());
            let Some((stroke, sent)) = strokes.get(next) else { return Ok(()) };
            let why = match between {
                None => self.tab.state().obstacle().map_or(Ok("is on a page that is leaving".into()), Err)?,
                Some(Between { obstacle: Some(why), .. }) => why.words(&typed.field.document)?,
                Some(_) if blocked && repeated => "loses the focus at every key".into(),
                Some(_) => {
                    match stroke {
                        Stroke::Input(input) => input.send(&self.tab, self.call).await?,
                        Stroke::Paste { text, replaces } => {
                            let taken = typed.watch.act("offerPaste", json!([typed.field.id, text])).await?;
                            next += if taken == Some(true) { *replaces } else { 0 };
                        }
                    }
                    (next, repeated) = (next + 1, blocked);
                    if !delay.is_zero() && next < strokes.len() {
                        tokio::time::sleep(delay).await;
                    }
                    continue;
                }
            };
            return Err(Error::ElementNotInteractable(format!(
                "Typing stopped after {sent} characters: {} {why}. Take a snapshot to see the page.",
                typed.label
            )));
        }
    }
}

impl Typed<'_> {
    async fn set_value(&self, example: &str) -> Result<()> {
        let args = json!([self.field.id, self.text.trim()]);
        if let Some(key) = self.watch.act::<Option<String>>("approachValue", args.clone()).await?.flatten() {
            self.watch.breathe().await?;
            Input::key(&Chord::parse(&key)?).send(&self.watch.actor.tab, self.watch.actor.call).await?;
            self.watch.breathe().await?;
        }
        match self.watch.act("setValue", args).await? {
            Some(false) => Err(Error::InvalidArguments(format!(
                "{} does not take that value, and was left as it was. Give one of the form {example}.",
                self.label
            ))),
            _ => Ok(()),
        }
    }

    pub(super) async fn check(&self) -> Result<Reading> {
        if let Some(name) = self.stored {
            return Ok(Reading {
                words: format!("Filled {name} into {}.", self.label),
                exact: true,
                sound: true,
                is_altered: false,
            });
        }
        read_back(&self.watch, &self.field, &self.label, self.text, self.whole).await
    }
}

/// What a field was found to hold.
pub(super) struct Reading {
    pub(super) words: String,
    pub(super) exact: bool,
    /// Whether it is in essence what was typed.
    pub(super) sound: bool,
    /// Whether it is known to be something else. A field whose page has gone is neither sound nor altered.
    pub(super) is_altered: bool,
}

/// `whole` says that the field should hold nothing but `text`.
pub(super) async fn read_back(
    watch: &Watch<'_>,
    field: &Element,
    label: &str,
    text: &str,
    whole: bool,
) -> Result<Reading> {
    let read = watch.ask_of::<ReadBack>(&field.document, "readBack", json!([field.id, text, whole])).await?;
    let Some(ReadBack { verdict, value }) = read else {
        return Ok(Reading {
            words: format!("Typed into {label}, which could not be read back."),
            exact: false,
            sound: false,
            is_altered: false,
        });
    };
    let value = value.map(|value| quoted(&value, 300));
    let holds = value.as_deref().unwrap_or("something else (hidden)");
    let words = match verdict {
        Verdict::Exact if text.is_empty() && whole => format!("Cleared {label}."),
        Verdict::Exact => format!("Typed into {label}."),
        Verdict::Reformatted => format!("Typed into {label}, which reformatted it: it holds {holds}."),
        Verdict::Altered => format!("{label} did not keep the text as typed: it holds {holds}."),
        Verdict::Refused => {
            return Err(Error::ElementNotInteractable(format!(
                "{label} got the keys but kept none of the text: it holds {}. Check what the field accepts.",
                value.as_deref().unwrap_or("what it did before")
            )));
        }
    };
    let is_altered = verdict == Verdict::Altered;
    Ok(Reading { words, exact: verdict == Verdict::Exact, sound: !is_altered, is_altered })
}

fn no_focus() -> Error {
    Error::InvalidArguments("No field has the focus. Give a ref or a selector.".into())
}
