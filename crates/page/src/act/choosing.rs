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
    /// Whether typing into it may bring up options.
    pub(super) suggests: bool,
}

/// What was chosen, to be checked once the page has settled.
pub(super) struct Chosen {
    labels: Vec<String>,
    /// Of a radio group.
    button: Option<Element>,
}

/// What a list that the page draws has for a value.
#[derive(Deserialize)]
struct Search {
    open: bool,
    found: Ready<Choice>,
}

#[derive(Deserialize)]
struct Choice {
    id: u32,
    label: String,
    selected: bool,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Select,
    /// A list that the page draws itself.
    List,
    Check,
    Radio,
    /// One that the page draws itself.
    Slider,
    Text,
}

impl Actor<'_> {
    pub async fn select(&self, target: &Target, values: &[String]) -> Result<Acted> {
        self.call.require(Permission::Act)?;
        let control = self.control(target).await?;
        Box::pin(self.clear_choice(&control.element, values)).await?;
        let mut watch = Watch::begin(self, &control.element.document, Gesture::Press).await?;
        let chosen = self.quietly().choose(&control, values).await?;
        let settled = watch.settle().await;
        let complaint = control.holds_instead(&watch, &chosen).await?;
        let is_altered = complaint.is_some();
        let said =
            complaint.unwrap_or_else(|| format!("Selected {} in {}.", listed(&chosen.labels), control.label));
        Ok(watch.report(said, settled).await.altered_if(is_altered))
    }

    /// Waits for `target` to exist.
    pub(crate) async fn existing(&self, target: &Target) -> Result<Element> {
        Ok(Approach::new(&self.tab, self.call, target, Purpose::Exist).next().await?.element)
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
            suggests: bool,
        }

        let Element { document, id } = self.existing(target).await?;
        let Found { named, kind, takes_text, suggests } =
            document.call(&self.call.attempt(), "fieldKind", json!([id])).await?;
        Ok(Control {
            label: named.label(&document)?,
            element: document.element(named.id),
            kind,
            takes_text,
            suggests,
        })
    }

    pub(super) async fn choose(&self, control: &Control, values: &[String]) -> Result<Chosen> {
        match (control.kind, values) {
            (Kind::Select, _) => {
                Ok(Chosen { labels: self.choose_native(control, values).await?, button: None })
            }
            (Kind::Radio, [value]) => {
                let Element { document, id } = &control.element;
                match document.call(&self.call.attempt(), "findRadio", json!([id, value])).await? {
                    Ready::<Named>::Yes(button) => {
                        let button = document.element(button.id);
                        self.set_checked(&button, true).await?;
                        Ok(Chosen { labels: values.to_vec(), button: Some(button) })
                    }
                    Ready::No(why) => Err(no_option(control, &why.words(document)?)),
                }
            }
            (Kind::Radio | Kind::Check | Kind::Slider, _) | (_, []) => Err(Error::InvalidArguments(format!(
                "{} is not a list that can take those values. Use click or fill_form.",
                control.label
            ))),
            (Kind::List | Kind::Text, _) => {
                let mut labels = Vec::new();
                for value in values {
                    labels.push(self.choose_drawn(control, value).await?);
                }
                Ok(Chosen { labels, button: None })
            }
        }
    }

    async fn choose_native(&self, control: &Control, values: &[String]) -> Result<Vec<String>> {
        let (target, Element { document, id }) = (control.element.target()?, &control.element);
        let mut pace = Pace::default();
        // Options may still be on their way, as the cities are after a country was chosen.
        loop {
            Approach::new(&self.tab, self.call, &target, Purpose::Press).next().await?;
            Box::pin(self.clear_choice(&control.element, values)).await?;
            let watch = Watch::begin(self, document, Gesture::Press).await?;
            match watch.act("choose", json!([id, values])).await? {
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

    /// Opens the list if it is closed, types into it or scrolls it to bring the option up, and clicks
    /// that. Gives its label.
    async fn choose_drawn(&self, control: &Control, value: &str) -> Result<String> {
        let (target, Element { document, id }) = (control.element.target()?, &control.element);
        document.call::<Value>(&self.call.attempt(), "noteOptions", json!([])).await?;
        let (mut may_open, mut may_type, mut pace) = (true, control.takes_text, Pace::default());
        loop {
            let Search { open, found } =
                document.call(&self.call.attempt(), "findOption", json!([id, value])).await?;
            match found {
                Ready::Yes(choice) => match self.take(control, choice).await {
                    // The list drew its rows anew before the click.
                    Err(Error::StaleElement(_)) if pace.again(self.call).await => {}
                    taken => return taken,
                },
                Ready::No(_) if std::mem::take(&mut may_open) && !open => {
                    self.click_and_settle(&control.element).await?
                }
                Ready::No(_) if std::mem::take(&mut may_type) => {
                    let typing = Typing { text: value, clear: true, ..Typing::default() };
                    self.enter_text(Some(&target), &typing).await?.watch.settle().await;
                }
                Ready::No(why) => {
                    if document.call(&self.call.attempt(), "scrollOptions", json!([])).await? {
                        pace = Pace::default();
                    }
                    if !pace.again(self.call).await {
                        let done = if control.takes_text { "opened and typed into" } else { "opened" };
                        return Err(no_option(control, &format!("was {done}, but {}", why.words(document)?)));
                    }
                }
            }
        }
    }

    /// Clicks the option that says just what was typed, if typing has brought one up.
    pub(super) async fn take_suggestion(&self, control: &Control, text: &str) -> Result<Option<Chosen>> {
        let Element { document, id } = &control.element;
        let search: Search = document.call(&self.call.attempt(), "findOption", json!([id, text])).await?;
        let Ready::Yes(choice) = search.found else { return Ok(None) };
        Ok(Some(Chosen { labels: vec![self.take(control, choice).await?], button: None }))
    }

    async fn take(&self, control: &Control, Choice { id, label, selected }: Choice) -> Result<String> {
        if !selected {
            self.click_and_settle(&control.element.document.element(id)).await?;
        }
        Ok(label)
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
    /// A sentence if the page did not take the choice, or has since changed it.
    pub(super) async fn holds_instead(&self, watch: &Watch<'_>, chosen: &Chosen) -> Result<Option<String>> {
        let (Element { document, id }, label) = (&self.element, &self.label);
        if let Some(button) = &chosen.button {
            let checked = watch.ask_of::<bool>(document, "isChecked", json!([button.id])).await?;
            let complaint = format!("{} was clicked, but is not checked.", listed(&chosen.labels));
            return Ok((checked == Some(false)).then_some(complaint));
        }
        if self.kind == Kind::Select {
            let now = watch.ask_of::<Vec<String>>(document, "chosen", json!([id])).await?;
            let complaint =
                |now: Vec<String>| format!("{label} did not keep the choice: it holds {}.", listed(&now));
            return Ok(now.filter(|now| *now != chosen.labels).map(complaint));
        }
        let shown =
            watch.ask_of::<Option<String>>(document, "showsInstead", json!([id, chosen.labels])).await?;
        Ok(shown.flatten().map(|shown| {
            let shown = if shown.is_empty() { "no choice".into() } else { quoted(&shown, 200) };
            format!("Clicked the option {}, but {label} shows {shown}.", listed(&chosen.labels))
        }))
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
