//! Lists, checkboxes and radio buttons, native or drawn by the page.

use berth_policy::Permission;
use serde::Deserialize;
use serde_json::{Value, json};

use super::input::Press;
use super::keyboard::Typing;
use super::reach::{Approach, Named, Purpose, Ready};
use super::settle::{Gesture, Watch};
use super::{Acted, Actor};
use crate::text::quoted;
use crate::wait::Pace;
use crate::{Element, Error, Result, Target};

/// The element that takes a field's value.
pub(super) struct Control {
    pub(super) element: Element,
    pub(super) label: String,
    pub(super) kind: Kind,
    takes_text: bool,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Select,
    /// A list that the page draws itself.
    List,
    Check,
    Radio,
    Text,
}

impl Actor<'_> {
    pub async fn select(&self, target: &Target, values: &[String]) -> Result<Acted> {
        self.call.require(Permission::Act)?;
        let control = self.control(target).await?;
        let mut watch = Watch::begin(self, &control.element.document, Gesture::Press).await?;
        let chosen = self.quietly().choose(&control, values).await?;
        let settled = watch.settle().await;
        let said = match control.holds_instead(&watch, &chosen).await? {
            Some(complaint) => complaint,
            None => format!("Selected {} in {}.", listed(&chosen), control.label),
        };
        Ok(watch.report(said, settled).await)
    }

    /// Waits for `target` to exist, and finds out what kind of field it is.
    pub(super) async fn control(&self, target: &Target) -> Result<Control> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Found {
            #[serde(flatten)]
            named: Named,
            kind: Kind,
            takes_text: bool,
        }

        let reached = Approach::new(&self.tab, self.call, target, Purpose::Exist).next().await?;
        let Element { document, id } = reached.element;
        let Found { named, kind, takes_text } =
            document.call(&self.call.attempt(), "fieldKind", json!([id])).await?;
        Ok(Control { label: named.label(&document)?, element: document.element(named.id), kind, takes_text })
    }

    /// Gives the labels of what it chose.
    pub(super) async fn choose(&self, control: &Control, values: &[String]) -> Result<Vec<String>> {
        match (control.kind, values) {
            (Kind::Select, _) => self.choose_native(control, values).await,
            (Kind::Radio, [value]) => {
                let Element { document, id } = &control.element;
                match document.call(&self.call.attempt(), "findRadio", json!([id, value])).await? {
                    Ready::<Named>::Yes(button) => {
                        self.set_checked(&document.element(button.id), true).await?
                    }
                    Ready::No(why) => return Err(no_option(control, &why.words(document)?)),
                }
                Ok(values.to_vec())
            }
            (Kind::Radio | Kind::Check, _) | (_, []) => Err(Error::InvalidArguments(format!(
                "{} is not a list that can take those values. Use click or fill_form.",
                control.label
            ))),
            (Kind::List | Kind::Text, _) => {
                for value in values {
                    self.choose_drawn(control, value).await?;
                }
                Ok(values.to_vec())
            }
        }
    }

    async fn choose_native(&self, control: &Control, values: &[String]) -> Result<Vec<String>> {
        let (target, Element { document, id }) = (control.element.target()?, &control.element);
        let mut pace = Pace::default();
        // Options may still be on their way, as the cities are after a country was chosen.
        loop {
            Approach::new(&self.tab, self.call, &target, Purpose::Press).next().await?;
            let watch = Watch::begin(self, document, Gesture::Press).await?;
            match watch.ask("choose", json!([id, values])).await? {
                Some(Ready::Yes(labels)) => return Ok(labels),
                // Its change handler has left the page, or opened a dialog.
                None => return Ok(values.to_vec()),
                Some(Ready::No(why)) if !pace.again(self.call).await => {
                    return Err(no_option(control, &why.words(document)?));
                }
                Some(Ready::No(_)) => {}
            }
        }
    }

    /// Opens the list if it is closed, types into it if that is how it is searched, and clicks the option.
    async fn choose_drawn(&self, control: &Control, value: &str) -> Result<()> {
        #[derive(Deserialize)]
        struct Search {
            open: bool,
            found: Ready<Choice>,
        }
        #[derive(Deserialize)]
        struct Choice {
            id: u32,
            selected: bool,
        }

        let (target, Element { document, id }) = (control.element.target()?, &control.element);
        document.call::<Value>(&self.call.attempt(), "noteOptions", json!([])).await?;
        let (mut may_open, mut may_type, mut pace) = (true, control.takes_text, Pace::default());
        loop {
            let Search { open, found } =
                document.call(&self.call.attempt(), "findOption", json!([id, value])).await?;
            match found {
                Ready::Yes(Choice { selected: true, .. }) => return Ok(()),
                Ready::Yes(Choice { id, .. }) => return self.click_and_settle(&document.element(id)).await,
                Ready::No(_) if std::mem::take(&mut may_open) && !open => {
                    self.click_and_settle(&control.element).await?
                }
                Ready::No(_) if std::mem::take(&mut may_type) => {
                    let typing = Typing { text: value, clear: true, ..Typing::default() };
                    self.enter_text(Some(&target), &typing).await?.watch.settle().await;
                }
                Ready::No(why) if !pace.again(self.call).await => {
                    return Err(no_option(control, &format!("was opened, but {}", why.words(document)?)));
                }
                Ready::No(_) => {}
            }
        }
    }

    pub(super) async fn set_checked(&self, element: &Element, wanted: bool) -> Result<()> {
        if self.is_checked(element).await? == wanted {
            return Ok(());
        }
        self.click_and_settle(element).await
    }

    pub(super) async fn is_checked(&self, element: &Element) -> Result<bool> {
        element.document.call(&self.call.attempt(), "isChecked", json!([element.id])).await
    }

    async fn click_and_settle(&self, element: &Element) -> Result<()> {
        self.click_element(&element.target()?, Press::PLAIN).await?.0.settle().await;
        Ok(())
    }
}

impl Control {
    /// A sentence if the page has since changed a native list's selection from `chosen`.
    pub(super) async fn holds_instead(&self, watch: &Watch<'_>, chosen: &[String]) -> Result<Option<String>> {
        if self.kind != Kind::Select {
            return Ok(None);
        }
        let now =
            watch.ask_of::<Vec<String>>(&self.element.document, "chosen", json!([self.element.id])).await?;
        let complaint =
            |now: Vec<String>| format!("{} did not keep the choice: it holds {}.", self.label, listed(&now));
        Ok(now.filter(|now| now != chosen).map(complaint))
    }
}

fn listed(labels: &[String]) -> String {
    let quoted: Vec<_> = labels.iter().take(20).map(|label| quoted(label, 80)).collect();
    if quoted.is_empty() { "nothing".into() } else { quoted.join(", ") }
}

fn no_option(control: &Control, why: &str) -> Error {
    Error::NoSuchElement(format!(
        "{} {why}. Give the label or value of one that can be chosen.",
        control.label
    ))
}
