//! Fills in several fields, checks that each has kept its value, and only then submits.

use berth_browser::{Element, Error, Result, Target};
use berth_facts as facts;
use berth_facts::{ActRefusal, Circumstance, Location, PageNote, Step, Verdict};
use berth_policy::Permission;
use serde_json::Value;

use crate::choosing::{Chosen, Control};
use crate::credential::Credential;
use crate::hold::Entry;
use crate::input::Press;
use crate::keyboard::Typing;
use crate::keys::Chord;
use crate::reading_back::{Checked, read_back};
use crate::script::Kind;
use crate::settle::{Gesture, Watch};
use crate::{Acted, Actor, script};

const MAX_SLIDER_STEPS: usize = 300;

pub struct Field {
    pub target: Target,
    /// Text, a number, `true` or `false`, or a list of options.
    pub value: Value,
    /// The credential that the value comes from, if it does.
    pub credential: Option<Credential>,
}

/// A field, and what it should now hold.
struct Filled {
    control: Control,
    expected: Expected,
}

enum Expected {
    /// The step is there if the field was seen to alter the text as it was typed.
    Text(Element, String, Option<Box<Step>>),
    /// The field holds a credential, which was checked as it was filled in.
    Credential,
    Checked(bool),
    Chosen(Chosen),
    Position(f64),
}

impl Actor<'_> {
    pub async fn fill(&self, fields: &[Field], submit: bool) -> Result<Acted> {
        self.call.require(Permission::Act)?;
        let entries: Vec<_> = (fields.iter())
            .map(|it| Entry {
                target: Some(&it.target),
                text: texts_of(&it.value).unwrap_or_default().join(", "),
                credential: it.credential.as_ref(),
            })
            .collect();
        Box::pin(self.authorize_entries(&entries, submit)).await?;
        let main = self.tab.document(&self.call.attempt()).await?;
        let mut watch = Watch::begin(self, &main, Gesture::Press).await?;
        let mut filled = Vec::new();
        for field in fields {
            // Each field may take the whole timeout to become ready.
            let call = self.call.renewed();
            let done = Actor { call: &call, ..self.quietly() }.fill_one(field, filled.last()).await;
            let stop = facts::StoppedAtField { filled: filled.len() as u64, count: fields.len() as u64 };
            filled.push(done.map_err(|error| error.after(Circumstance::StoppedAtField(stop)))?);
        }

        let mut settled = watch.settle().await;
        let (mut steps, mut sound) = (Vec::new(), true);
        // A form that sends itself takes its fields with it, so what they held as they were filled in must do.
        let mut is_gone = !filled.is_empty();
        for Element { document, id } in filled.iter().map(|it| &it.control.element) {
            is_gone = is_gone && watch.ask_of(document, script::exists(*id)).await?.is_none();
        }
        for field in &filled {
            let (remark, kept) = match &field.expected {
                _ if !is_gone => self.verify(&watch, field).await?,
                Expected::Text(_, _, Some(altered)) => (Some(Step::clone(altered)), false),
                _ => (None, true),
            };
            steps.extend(remark);
            sound &= kept;
        }
        // The fields of a page that has gone cannot be read, and no later step can send them.
        let is_altered = !sound && !watch.before.is_past(&self.tab.state());
        let count = filled.len() as u64;
        steps.insert(0, if sound { Step::FormFilled(count) } else { Step::FormNotKept(()) });
        if is_gone {
            steps.push(Step::FormGone(()));
        } else if submit && sound {
            let call = self.call.renewed();
            let submitted = Actor { call: &call, ..self.quietly() }.submit(&filled).await;
            steps.push(submitted.map_err(|error| error.after(Circumstance::FilledNotSubmitted(count)))?);
            settled = watch.settle().await;
        } else {
            steps.extend(submit.then_some(Step::FormNotSubmitted(())));
            if let Some(Filled { expected: Expected::Text(field, ..), .. }) = filled.last() {
                watch.ask_of(&field.document, script::refocus_field(field.id)).await?;
            } else if let Some(Filled { expected: Expected::Credential, control }) = filled.last() {
                watch.ask_of(&control.element.document, script::refocus_field(control.element.id)).await?;
            }
        }
        Ok(watch.report(steps, settled).await.altered_if(is_altered))
    }

    async fn fill_one(&self, field: &Field, previous: Option<&Filled>) -> Result<Filled> {
        let Field { target, value, credential } = field;
        let control = self.control(target).await?;
        self.uncover(&control.element, previous).await?;
        let unfit = |cause: fn(Location) -> ActRefusal| Error::from(cause(control.location.clone()));
        let expected = match (control.kind, truth_of(value), texts_of(value)) {
            _ if credential.is_some() => {
                let (text, credential) = (value.as_str().unwrap_or_default(), credential.as_ref());
                let typing = Typing { text, clear: true, credential, ..Typing::default() };
                let typed = self.enter_text(Some(&control.element.target()?), &typing).await?;
                typed.watch.ask(script::commit_field(typed.field.id)).await?;
                Expected::Credential
            }
            (Kind::Check, Some(wanted), _) => self.fill_check(&control, wanted).await?,
            (Kind::Radio, Some(true), _) if value.is_boolean() || value == "true" => {
                self.fill_check(&control, true).await?
            }
            (Kind::Check, ..) => return Err(unfit(ActRefusal::TakesTruth)),
            (Kind::Radio, ..) if value.is_boolean() => {
                return Err(unfit(ActRefusal::TakesLabel));
            }
            (Kind::Text, _, Some(texts)) if !value.is_array() => {
                self.fill_text(&control, &texts.concat()).await?
            }
            (Kind::Slider, _, texts) => {
                let number = texts.and_then(|it| it.concat().trim().parse::<f64>().ok());
                self.slide(
                    &control,
                    number.filter(|it| it.is_finite()).ok_or_else(|| unfit(ActRefusal::TakesNumber))?,
                )
                .await?
            }
            (Kind::Text, _, Some(texts)) if control.suggests => {
                Expected::Chosen(self.choose(&control, &texts).await?)
            }
            (Kind::Select | Kind::List | Kind::Radio, _, Some(texts)) => {
                Expected::Chosen(self.choose(&control, &texts).await?)
            }
            _ => return Err(unfit(ActRefusal::TakesText)),
        };
        Ok(Filled { control, expected })
    }

    /// Closes the calendar or list that typing into the previous field has left open over `next`.
    async fn uncover(&self, next: &Element, previous: Option<&Filled>) -> Result<()> {
        let Some(Filled { expected: Expected::Text(typed, ..), .. }) = previous else { return Ok(()) };
        let document = &next.document;
        let is_covered =
            async || document.call(&self.call.attempt(), script::is_under_popup_of(typed.id, next.id)).await;
        if typed.document != *document || !is_covered().await? {
            return Ok(());
        }
        // Some close, and take the text in, a frame or two after their field is left. Until then Escape discards it.
        document.call(&self.call.attempt(), script::still_frames(3)).await?;
        if is_covered().await? {
            Box::pin(self.press(Some(&typed.target()?), "Escape")).await?;
            document.call(&self.call.attempt(), script::commit_field(typed.id)).await?;
        }
        Ok(())
    }

    async fn fill_text(&self, control: &Control, text: &str) -> Result<Expected> {
        let document = &control.element.document;
        if control.suggests {
            document.call(&self.call.attempt(), script::note_options()).await?;
        }
        let typing = Typing { text, clear: true, ..Typing::default() };
        let mut typed = self.enter_text(Some(&control.element.target()?), &typing).await?;
        if control.suggests && !text.is_empty() {
            typed.watch.settle().await;
            if let Some(chosen) = self.take_suggestion(control, text).await? {
                return Ok(Expected::Chosen(chosen));
            }
        }
        typed.watch.let_page_run().await?;
        let checked = typed.check().await?;
        let altered = checked.is_altered().then(|| Box::new(checked.step));
        typed.watch.ask(script::commit_field(typed.field.id)).await?;
        typed.watch.await_near_timers().await?;
        Ok(Expected::Text(typed.field.clone(), typed.text.into(), altered))
    }

    /// Steps a slider with the arrow keys, for as long as that brings it nearer.
    async fn slide(&self, control: &Control, wanted: f64) -> Result<Expected> {
        let (target, Element { document, id }) = (control.element.target()?, &control.element);
        let mut last_gap = f64::INFINITY;
        for presses in 0.. {
            let call = self.call.renewed();
            let read_gap = async || -> Result<f64> {
                Ok(wanted
                    - document.call(&call.attempt(), script::slider_value(*id)).await?.unwrap_or(wanted))
            };
            let mut gap = read_gap().await?;
            if gap.abs() == last_gap {
                // Some draw their value only in a later frame.
                document.call(&call.attempt(), script::still_frames(3)).await?;
                gap = read_gap().await?;
            }
            if gap == 0.0 || gap.abs() >= last_gap {
                break;
            }
            if presses == MAX_SLIDER_STEPS {
                self.tab.note(PageNote::SliderLimit(MAX_SLIDER_STEPS as u64));
                break;
            }
            last_gap = gap.abs();
            let key = Chord::parse(if gap > 0.0 { "ArrowUp" } else { "ArrowDown" })?;
            Actor { call: &call, ..self.quietly() }.press_in(&target, &key).await?.0.let_page_run().await?;
        }
        Ok(Expected::Position(wanted))
    }

    async fn fill_check(&self, control: &Control, wanted: bool) -> Result<Expected> {
        self.set_checked(&control.element, wanted).await.map(|()| Expected::Checked(wanted))
    }

    /// What there is to say about a field now, and whether it holds in essence what it was given.
    async fn verify(
        &self,
        watch: &Watch<'_>,
        Filled { control, expected }: &Filled,
    ) -> Result<(Option<Step>, bool)> {
        let (element, location) = (&control.element, control.location.clone());
        let complaint = match expected {
            Expected::Text(field, text, _) => {
                let checked = Checked::from(read_back(watch, field, &location, text, true).await?);
                let (is_sound, is_exact) =
                    (checked.is_sound(), matches!(checked.verdict, Verdict::Exact | Verdict::Cleared));
                return Ok(((!is_exact).then_some(checked.step), is_sound));
            }
            Expected::Credential => None,
            Expected::Chosen(chosen) => control.holds_instead(watch, chosen).await?,
            Expected::Position(wanted) => {
                match watch.ask_of(&element.document, script::slider_value(element.id)).await?.flatten() {
                    Some(at) => (at != *wanted)
                        .then_some(Step::SliderStopped(facts::SliderStopped { slider: location, at })),
                    None => Some(Step::SliderSilent(location)),
                }
            }
            Expected::Checked(wanted) => {
                let now = watch.ask_of(&element.document, script::is_checked(element.id)).await?;
                now.filter(|now| now != wanted)
                    .map(|now| if now { Step::StillChecked(location) } else { Step::NotChecked(location) })
            }
        };
        let sound = complaint.is_none();
        Ok((complaint, sound))
    }

    /// Clicks the form's own button, or else presses Enter in the last text field.
    async fn submit(&self, filled: &[Filled]) -> Result<Step> {
        for Element { document, id } in filled.iter().rev().map(|field| &field.control.element) {
            if let Some(button) = document.call(&self.call.attempt(), script::submit_button(*id)).await? {
                let button = document.element(button);
                self.uncover(&button, filled.last()).await?;
                let (mut watch, click) = self.click_element(&button.target()?, Press::PLAIN).await?;
                watch.settle_unless_withheld().await?;
                return Ok(Step::Clicked(click));
            }
        }
        let last = filled
            .iter()
            .rev()
            .find(|field| matches!(field.expected, Expected::Text(..) | Expected::Credential));

        let target = last.ok_or(ActRefusal::NoSubmitButton(()))?.control.element.target()?;
        let (mut watch, field) = self.press_in(&target, &Chord::parse("Enter")?).await?;
        watch.settle_unless_withheld().await?;
        Ok(Step::SubmittedByEnter(field))
    }
}

fn truth_of(value: &Value) -> Option<bool> {
    match texts_of(value)?.concat().trim().to_lowercase().as_str() {
        "true" | "on" | "yes" | "checked" | "1" => Some(true),
        "false" | "off" | "no" | "unchecked" | "0" => Some(false),
        _ => None,
    }
}

fn texts_of(value: &Value) -> Option<Vec<String>> {
    let text = |value: &Value| match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    };
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(text).collect()
}
