//! Typing into a field.

use std::time::Duration;

use berth_browser::{Element, Result, Target};
use berth_facts as facts;
use berth_facts::{ActRefusal, Action, Circumstance, Location, Obstacle, Step, Verdict};
use berth_policy::Permission;
use berth_types::steps::{Move, Text};

use crate::credential::Credential;
use crate::hold::Entry;
use crate::input::Input;
use crate::keys::Chord;
use crate::listeners::hears_typing;
use crate::reach::{Approach, Purpose, Reached};
use crate::reading_back::{Checked, read_back};
use crate::scan::AgentsText;
use crate::script::{Between, Entered, Ready, TextKind};
use crate::settle::{Gesture, Watch};
use crate::strokes::{Stroke, Strokes, lines_and_breaks};
use crate::{Acted, Actor, script};

/// The most characters typed key by key. Of a longer text, all before them is inserted at once.
const MAX_KEYS: usize = 200;
const KEY_UP_PATIENCE: Duration = Duration::from_millis(5);
const MAX_TYPING_TIME: Duration = Duration::from_secs(600);

#[derive(Default)]
pub struct Typing<'a> {
    pub text: &'a str,
    pub clear: bool,
    pub submit: bool,
    /// The pause between two keys.
    pub delay: Duration,
    /// The credential that the text comes from, if it does.
    pub credential: Option<&'a Credential>,
}

/// A field that text was sent to.
pub(crate) struct Typed<'a> {
    pub(crate) watch: Watch<'a>,
    pub(crate) location: Location,
    pub(crate) field: Element,
    pub(crate) text: &'a str,
    /// Whether it should hold nothing but the text.
    whole: bool,
    is_editor: bool,
    offers_choices: bool,
    /// The name of the credential that the text is.
    stored: Option<&'a str>,
}

impl Actor<'_> {
    /// Types into `target`, or else at the caret of the field that has the focus.
    pub async fn type_text(&self, target: Option<&Target>, typing: &Typing<'_>) -> Result<Acted> {
        let entry = Entry { target, text: typing.text.into(), credential: typing.credential };
        Box::pin(self.authorize_entries(&[entry], typing.submit || typing.text.ends_with(['\r', '\n'])))
            .await?;
        let mut typed = match self.enter_text(target, typing).await {
            Err(error) if typing.credential.is_none() && takes_no_text(&error) => {
                return Box::pin(self.type_loosely(target, typing)).await?.ok_or(error);
            }
            typed => typed?,
        };
        // In a field of one line, a line break at the end can only mean Enter.
        if !typing.submit && typed.text == typing.text {
            let settled = typed.watch.settle().await;
            let checked = typed.check().await?;
            let is_altered = checked.is_altered();
            return Ok(typed.watch.report([checked.step], settled).await.altered_if(is_altered));
        }
        if typed.offers_choices {
            // Until the list has followed the text, Enter would choose whatever was at its top before.
            Box::pin(typed.watch.settle()).await;
        } else if typed.is_editor {
            // An editor may learn where the caret is only a moment later.
            typed.watch.await_near_timers().await?;
        } else {
            typed.watch.let_page_run().await?;
        }
        let checked = typed.check().await?;
        let (is_sound, is_altered, step) = (checked.is_sound(), checked.is_altered(), checked.step);
        let ending = match typed.watch.ask(script::aim_key(typed.field.id)).await? {
            Some(aim) if is_sound && matches!(aim.place, Ready::Yes(_)) => {
                let (enter, Typed { field, watch, .. }) = (Chord::parse("Enter")?, &typed);
                let authorizing = Box::pin(self.authorize_key(&field.document, &enter, Some(field)));
                let so_far =
                    || Circumstance::ActionSoFar(Action::of([step.clone(), Step::EnterNotPressed(())]));
                authorizing.await.map_err(|error| error.after(so_far()))?;
                watch.expect_sending(field, Some(&enter)).await?;
                if self.is_judged() {
                    watch.ask(script::guard_key(field.id)).await?;
                }
                Input::key(&enter).send(&self.tab, self.call).await?;
                self.call.trail().add(Move::Press { on: None, key: "Enter".into() });
                Step::EnterPressed(())
            }
            _ => Step::EnterNotPressed(()),
        };
        Ok(typed.watch.finish([step, ending]).await?.altered_if(is_altered))
    }

    pub(crate) async fn enter_text<'a>(
        &'a self,
        target: Option<&Target>,
        typing: &Typing<'a>,
    ) -> Result<Typed<'a>> {
        self.call.require(Permission::Act)?;
        if typing.delay.saturating_mul(typing.text.chars().count() as u32) > MAX_TYPING_TIME {
            return Err(ActRefusal::TypingTooSlow(()).into());
        }
        let place = match (typing.clear, target) {
            (true, _) => "all",
            (false, Some(_)) => "end",
            (false, None) => "caret",
        };
        let target = match target {
            Some(target) => target.clone(),
            None => Target::Ref(self.focused().await?.ok_or(ActRefusal::NoFocus(()))?.0.reference()?),
        };
        let (watch, Reached { element: field, location, locator, .. }, entered) =
            self.enter_field(&target, place, typing).await?;
        let text = if entered.kind == TextKind::Line {
            typing.text.trim_end_matches(['\r', '\n'])
        } else {
            typing.text
        };
        if entered.secret {
            self.context.recorder().conceal(text);
            if typing.credential.is_none() {
                AgentsText::of(&self.tab).add(text);
            }
        }
        let kept = match typing.credential {
            Some(credential) => Text::Credential(credential.name.trim().into()),
            None if entered.secret && !text.is_empty() => {
                Text::Secret(location.element.as_ref().map(|it| it.name.clone()).unwrap_or_default())
            }
            None => Text::Plain(text.into()),
        };
        let clears = typing.clear || entered.empty || entered.kind == TextKind::Value;
        let made = Move::Type { field: (place != "caret" || clears).then_some(locator), text: kept, clears };
        let (whole, stored) =
            (typing.clear || entered.kind == TextKind::Value, typing.credential.map(|it| it.name.as_str()));
        let (is_editor, offers_choices) = (entered.kind == TextKind::Rich, entered.offers_choices);
        let typed = Typed { watch, location, field, text, whole, is_editor, offers_choices, stored };
        if let Some(credential) = typing.credential {
            typed.fill_credential(credential).await?;
        } else if entered.kind == TextKind::Value {
            typed.set_value(&entered.example).await?;
        } else {
            self.send_keys(&typed, &entered, typing).await?;
        }
        self.call.trail().add(made);
        Ok(typed)
    }

    async fn enter_field(
        &self,
        target: &Target,
        place: &str,
        typing: &Typing<'_>,
    ) -> Result<(Watch<'_>, Reached, Entered)> {
        let mut approach = Approach::new(&self.tab, self.call, target, Purpose::Text);
        loop {
            let reached = approach.next().await?;
            let Element { document, id } = &reached.element;
            let entering = async {
                let call = &self.call.attempt();
                if let Some(credential) = typing.credential {
                    self.admit_credential(credential, &reached).await?;
                }
                let (watch, _) = tokio::try_join!(
                    Box::pin(Watch::begin(self, document, Gesture::Press)),
                    Box::pin(document.page_window(call))
                )?;
                // In this order, since a page may add its listeners when the field gets the focus.
                // A credential is filled in at once.
                let letters =
                    if typing.credential.is_some() { 1 } else { typing.text.trim_end().chars().count() };
                let entered = document.call(call, script::enter_field(*id, place, letters));
                let (mut entered, heard) = tokio::try_join!(biased; entered, hears_typing(document, call))?;
                // A mask draws its blanks and places the caret a moment after it gets the focus.
                if heard && typing.credential.is_none() && Box::pin(watch.await_near_timers()).await? {
                    entered = document.call(call, script::enter_field(*id, place, letters)).await?;
                }
                Ok((watch, entered, heard))
            };
            match entering.await {
                Ok((watch, Ready::Yes(entered), heard)) => {
                    return Ok((watch, reached, Entered { unheard: entered.unheard && !heard, ..entered }));
                }
                Ok((_, Ready::No(why), _)) => approach.reject(&reached.location, why, document)?,
                Err(error) => approach.survive(error)?,
            }
        }
    }

    async fn send_keys(&self, typed: &Typed<'_>, field: &Entered, typing: &Typing<'_>) -> Result<()> {
        let mut strokes = Strokes::default();
        if !field.placed {
            let to_the_end = if berth_sys::IS_MAC { "Meta+ArrowDown" } else { "Control+End" };
            strokes.press(if typing.clear { "Mod+A" } else { to_the_end })?;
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
            (TextKind::Rich, true) => strokes.write_in_editor(&text, keys),
            (TextKind::Rich, false) => {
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
        // What the page last said of the field, unless it has gone.
        let mut between = Some(Between { blocked: false, obstacle: None });
        // The person's own browser slows the timers of a tab that is behind others.
        let asks_ahead = delay.is_zero() && !self.tab.is_borrowed();
        loop {
            let blocked = between.as_ref().is_some_and(|it| it.blocked);
            next = next.saturating_sub(blocked.into());
            let Some((stroke, sent)) = strokes.get(next) else { return Ok(()) };
            let why = match between {
                None => self.tab.state().obstacle().map_or(Ok(Obstacle::PageLeaving(())), Err)?,
                Some(Between { obstacle: Some(why), .. }) => why.fact(&typed.field.document)?,
                Some(_) if blocked && repeated => Obstacle::LosesFocusAtEveryKey(()),
                Some(_) => {
                    (next, repeated) = (next + 1, blocked);
                    match stroke {
                        Stroke::Letter(key) if asks_ahead => {
                            between = Box::pin(self.send_letter(typed, key, next < strokes.len())).await?;
                            continue;
                        }
                        Stroke::Letter(input) | Stroke::Input(input) => {
                            input.send(&self.tab, self.call).await?
                        }
                        Stroke::Paste { text, replaces } => {
                            let taken = typed.watch.act(script::offer_paste(typed.field.id, text)).await?;
                            next += if taken == Some(true) { *replaces } else { 0 };
                        }
                    }
                    if !delay.is_zero() && next < strokes.len() {
                        tokio::time::sleep(delay).await;
                    }
                    between = typed.watch.ask(script::between_keys(next < strokes.len())).await?;
                    continue;
                }
            };
            let (field, obstacle, characters) = (typed.location.clone(), why.into(), *sent as u64);
            return Err(
                ActRefusal::TypingStopped(facts::TypingStopped { field, obstacle, characters }).into()
            );
        }
    }

    /// Sends a letter's key together with the question that follows it, which the page answers once the key is up and the
    /// timers that it set at no delay have run.
    async fn send_letter(&self, typed: &Typed<'_>, key: &Input, has_more: bool) -> Result<Option<Between>> {
        let answered = tokio::sync::Notify::new();
        let sending = async {
            key.send(&self.tab, self.call).await?;
            // The key may have come up in another frame.
            if tokio::time::timeout(KEY_UP_PATIENCE, answered.notified()).await.is_err() {
                typed.field.document.post(script::stop_awaiting_key());
            }
            Ok(())
        };
        let asking = async {
            let between = typed.watch.ask(script::after_key(has_more)).await;
            answered.notify_one();
            between
        };
        tokio::try_join!(biased; sending, asking).map(|((), between)| between)
    }
}

impl Typed<'_> {
    async fn set_value(&self, example: &str) -> Result<()> {
        let (id, value) = (self.field.id, self.text.trim());
        if let Some(key) = self.watch.act(script::approach_value(id, value)).await?.flatten() {
            self.watch.let_page_run().await?;
            Input::key(&Chord::parse(&key)?).send(&self.watch.actor.tab, self.watch.actor.call).await?;
            self.watch.let_page_run().await?;
        }
        match self.watch.act(script::set_value(id, value)).await? {
            Some(false) => {
                let malformed =
                    facts::MalformedValue { field: self.location.clone(), example: example.into() };
                Err(ActRefusal::MalformedValue(malformed).into())
            }
            _ => Ok(()),
        }
    }

    async fn fill_credential(&self, Credential { name, .. }: &Credential) -> Result<()> {
        if self.watch.act(script::fill_credential(self.field.id, self.text)).await? == Some(false) {
            let lost = facts::CredentialNotKept { credential: name.clone(), field: self.location.clone() };
            return Err(ActRefusal::CredentialNotKept(lost).into());
        }
        Ok(())
    }

    /// Reads the field back, and fails if it kept none of the text.
    pub(crate) async fn check(&self) -> Result<Checked> {
        if let Some(name) = self.stored {
            let filled = facts::CredentialFilled { credential: name.into(), field: self.location.clone() };
            return Ok(Checked { step: Step::CredentialFilled(filled), verdict: Verdict::Exact });
        }
        let reading = read_back(&self.watch, &self.field, &self.location, self.text, self.whole).await?;
        match reading.verdict() {
            Verdict::Refused => Err(ActRefusal::TextRefused(reading).into()),
            _ => Ok(reading.into()),
        }
    }
}

fn takes_no_text(error: &berth_browser::Error) -> bool {
    let Some(facts::Cause::Act(cause)) = &error.refusal.cause.kind else { return false };
    matches!(&cause.kind, Some(ActRefusal::NeverReady(it)) if it.obstacle.kind == Some(Obstacle::TakesNoText(())))
}
