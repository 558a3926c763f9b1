//! Fills in several fields, checks that each has kept its value, and only then submits.

use berth_policy::Permission;
use serde_json::{Value, json};

use super::choosing::{Control, Kind};
use super::input::Press;
use super::keyboard::{Typing, read_back};
use super::keys::Chord;
use super::settle::{Gesture, Watch};
use super::{Acted, Actor};
use crate::{Element, Error, Result, Target};

pub struct Field {
    pub target: Target,
    /// Text, a number, `true` or `false`, or a list of options.
    pub value: Value,
}

/// A field, and what it should now hold.
struct Filled {
    control: Control,
    expected: Expected,
}

enum Expected {
    Text(Element, String),
    Checked(bool),
    Chosen(Vec<String>),
}

impl Actor<'_> {
    pub async fn fill(&self, fields: &[Field], submit: bool) -> Result<Acted> {
        self.call.require(Permission::Act)?;
        let main = self.tab.document(&self.call.attempt()).await?;
        let mut watch = Watch::begin(self, &main, Gesture::Press).await?;
        let mut filled = Vec::new();
        for field in fields {
            // Each field may take the whole timeout to become ready.
            let call = self.call.renewed();
            let done = Actor { call: &call, ..self.quietly() }.fill_one(field).await;
            filled.push(done.map_err(|error| error.after(&progress(filled.len(), fields.len())))?);
        }

        let mut settled = watch.settle().await;
        let (mut said, mut sound) = (Vec::new(), true);
        for field in &filled {
            let (remark, kept) = self.verify(&watch, field).await?;
            said.extend(remark);
            sound &= kept;
        }
        let count = if filled.len() == 1 { "1 field".into() } else { format!("{} fields", filled.len()) };
        said.insert(
            0,
            if sound { format!("Filled {count}.") } else { "Not every field kept its value.".into() },
        );
        if submit && sound {
            let call = self.call.renewed();
            let submitted = Actor { call: &call, ..self.quietly() }.submit(&filled).await;
            said.push(
                submitted.map_err(|error| error.after(&format!("Filled {count}, but did not submit.")))?,
            );
            settled = watch.settle().await;
        } else if submit {
            said.push("The form was not submitted.".into());
        }
        Ok(watch.report(said.join(" "), settled).await)
    }

    async fn fill_one(&self, Field { target, value }: &Field) -> Result<Filled> {
        let control = self.control(target).await?;
        let unfit = |takes: &str| Error::InvalidArguments(format!("{} takes {takes}.", control.label));
        let expected = match (control.kind, truth_of(value), texts_of(value)) {
            (Kind::Check, Some(wanted), _) => self.fill_check(&control, wanted).await?,
            (Kind::Radio, Some(true), _) if value.is_boolean() || value == "true" => {
                self.fill_check(&control, true).await?
            }
            (Kind::Check, ..) => return Err(unfit("true or false")),
            (Kind::Radio, ..) if value.is_boolean() => {
                return Err(unfit("true, or the label of a button in its group"));
            }
            (Kind::Text, _, Some(texts)) if !value.is_array() => {
                let text = texts.concat();
                let typing = Typing { text: &text, clear: true, ..Typing::default() };
                let typed = self.enter_text(Some(&control.element.target()?), &typing).await?;
                typed.watch.breathe().await?;
                typed.check().await?;
                Expected::Text(typed.field.clone(), typed.text.into())
            }
            (Kind::Select | Kind::List | Kind::Radio, _, Some(texts)) => {
                Expected::Chosen(self.choose(&control, &texts).await?)
            }
            _ => return Err(unfit("text as its value")),
        };
        Ok(Filled { control, expected })
    }

    async fn fill_check(&self, control: &Control, wanted: bool) -> Result<Expected> {
        self.set_checked(&control.element, wanted).await.map(|()| Expected::Checked(wanted))
    }

    /// What there is to say about a field now, and whether it holds in essence what it was given.
    async fn verify(
        &self,
        watch: &Watch<'_>,
        Filled { control, expected }: &Filled,
    ) -> Result<(Option<String>, bool)> {
        let Control { element, label, .. } = control;
        let complaint = match expected {
            Expected::Text(field, text) => {
                return Ok(match read_back(watch, field, label, text, true).await {
                    Ok(reading) => (Some(reading.words).filter(|_| !reading.exact), reading.sound),
                    Err(error) => (Some(error.to_string()), false),
                });
            }
            Expected::Chosen(chosen) => control.holds_instead(watch, chosen).await?,
            Expected::Checked(wanted) => {
                let now = watch.ask_of::<bool>(&element.document, "isChecked", json!([element.id])).await?;
                now.filter(|now| now != wanted)
                    .map(|now| format!("{label} is {}.", if now { "still checked" } else { "not checked" }))
            }
        };
        let sound = complaint.is_none();
        Ok((complaint, sound))
    }

    /// Clicks the form's own button, or else presses Enter in the last text field.
    async fn submit(&self, filled: &[Filled]) -> Result<String> {
        for Element { document, id } in filled.iter().rev().map(|field| &field.control.element) {
            if let Some(button) = document.call(&self.call.attempt(), "submitButton", json!([id])).await? {
                let (mut watch, label) =
                    self.click_element(&document.element(button).target()?, Press::PLAIN).await?;
                watch.settle().await;
                return Ok(format!("Clicked {label}."));
            }
        }
        let last = filled.iter().rev().find(|field| matches!(field.expected, Expected::Text(..)));
        let none =
            || Error::NoSuchElement("The fields have no submit button. Use click on what sends them.".into());
        let target = last.ok_or_else(none)?.control.element.target()?;
        let (mut watch, label) = self.press_in(&target, &Chord::parse("Enter")?).await?;
        watch.settle().await;
        Ok(format!("Pressed Enter in {label}."))
    }
}

fn progress(done: usize, of: usize) -> String {
    let before =
        if done == 0 { "none was filled".into() } else { format!("the {done} before it were filled") };
    format!("Stopped at field {} of {of}; {before}, and nothing was submitted.", done + 1)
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
