//! Lists, checkboxes and radio buttons, native or drawn by the page.

use berth_browser::{Element, Pace, Result, Target};
use berth_facts as facts;
use berth_facts::{ActRefusal, ErrorCode, Location, Step};
use berth_policy::Permission;
use berth_types::steps::Move;

use crate::input::Press;
use crate::keyboard::Typing;
use crate::obstacle::{Named, NotYet};
use crate::reach::{Approach, Purpose};
use crate::script::{Choice, FieldKind, Kind, Ready, Search};
use crate::settle::{Gesture, Watch};
use crate::{Acted, Actor, script};

/// The element that takes a field's value.
pub(crate) struct Control {
    pub(crate) element: Element,
    pub(crate) location: Location,
    pub(crate) kind: Kind,
    takes_text: bool,
    /// Whether typing into it may bring up options.
    pub(crate) suggests: bool,
}

/// What was chosen, to be checked once the page has settled.
pub(crate) struct Chosen {
    labels: Vec<String>,
    /// The button that was chosen, if the control is a radio group.
    button: Option<Element>,
}

impl Actor<'_> {
    pub async fn select(&self, target: &Target, values: &[String]) -> Result<Acted> {
        self.call.require(Permission::Act)?;
        let control = self.control(target).await?;
        Box::pin(self.authorize_choice(&control.element, values)).await?;
        let mut watch = Watch::begin(self, &control.element.document, Gesture::Press).await?;
        let chosen = self.quietly().choose(&control, values).await?;
        let settled = watch.settle().await;
        let complaint = control.holds_instead(&watch, &chosen).await?;
        let is_altered = complaint.is_some();
        let selected = facts::Selected { list: control.location.clone(), options: chosen.labels };
        Ok(watch
            .report([complaint.unwrap_or(Step::Selected(selected))], settled)
            .await
            .altered_if(is_altered))
    }

    /// Waits for `target` to exist.
    pub async fn existing(&self, target: &Target) -> Result<Element> {
        Ok(Approach::new(&self.tab, self.call, target, Purpose::Exist).next().await?.element)
    }

    /// Waits for `target` to exist, and finds out what kind of field it is.
    pub(crate) async fn control(&self, target: &Target) -> Result<Control> {
        let Element { document, id } = self.existing(target).await?;
        let FieldKind { named, kind, takes_text, suggests } =
            document.call(&self.call.attempt(), script::field_kind(id)).await?;
        Ok(Control {
            location: named.locate(&document)?,
            element: document.element(named.id),
            kind,
            takes_text,
            suggests,
        })
    }

    pub(crate) async fn choose(&self, control: &Control, values: &[String]) -> Result<Chosen> {
        match (control.kind, values) {
            (Kind::Select, _) => {
                Ok(Chosen { labels: self.choose_native(control, values).await?, button: None })
            }
            (Kind::Radio, [value]) => {
                let Element { document, id } = &control.element;
                match document.call(&self.call.attempt(), script::find_radio(*id, value)).await? {
                    Ready::<Named>::Yes(button) => {
                        let button = document.element(button.id);
                        self.set_checked(&button, true).await?;
                        Ok(Chosen { labels: values.to_vec(), button: Some(button) })
                    }
                    Ready::No(why) => Err(ActRefusal::NoOption(control.no_option(why)?).into()),
                }
            }
            (Kind::Radio | Kind::Check | Kind::Slider | Kind::Submit, _) | (_, []) => {
                Err(ActRefusal::NotAList(control.location.clone()).into())
            }
            (Kind::List | Kind::Text, _) => {
                let choosing = async {
                    let mut labels = Vec::new();
                    for value in values {
                        labels.push(self.choose_drawn(control, value).await?);
                    }
                    Ok(Chosen { labels, button: None })
                };
                let chosen: Result<_> = Box::pin(choosing).await;
                if chosen.as_ref().err().is_none_or(|error| error.code() == ErrorCode::NoSuchElement) {
                    // A list that stays open does no harm to the choice.
                    let _ = Box::pin(self.close_list(control)).await;
                }
                chosen
            }
        }
    }

    /// Closes a list that takes several choices, or lacked the one asked for, so that it covers nothing.
    async fn close_list(&self, Control { element, .. }: &Control) -> Result<()> {
        for is_second_try in [false, true] {
            if !element
                .document
                .call(&self.call.attempt(), script::leave_or_escape(element.id, is_second_try))
                .await?
            {
                break;
            }
            let call = self.call.stage(std::time::Duration::ZERO);
            let actor = Actor { call: &call, ..self.quietly() };
            // A popup may keep the focus to itself.
            let focused = self.focused().await?.map(|(it, _)| it);
            let target = focused.as_ref().unwrap_or(element).target()?;
            actor.press_in(&target, &crate::keys::Chord::parse("Escape")?).await?.0.settle().await;
        }
        Ok(())
    }

    async fn choose_native(&self, control: &Control, values: &[String]) -> Result<Vec<String>> {
        let (target, Element { document, id }) = (control.element.target()?, &control.element);
        let mut pace = Pace::default();
        // Options may still be on their way, as the cities are after a country was chosen.
        loop {
            let list = Approach::new(&self.tab, self.call, &target, Purpose::Press).next().await?.locator;
            let chosen = |labels: Vec<String>| {
                self.call.trail().add(Move::Select { list, labels: labels.clone() });
                Ok(labels)
            };
            Box::pin(self.authorize_choice(&control.element, values)).await?;
            let watch = Watch::begin(self, document, Gesture::Press).await?;
            match watch.act(script::choose(*id, values)).await? {
                Some(Ready::Yes(labels)) => return chosen(labels),
                // Its change handler has left the page, or opened a dialog.
                None => return chosen(values.to_vec()),
                Some(Ready::No(why)) if !pace.again(self.call).await => {
                    return Err(ActRefusal::NoOption(control.no_option(why)?).into());
                }
                Some(Ready::No(_)) => {}
            }
        }
    }

    /// Opens the list if it is closed, types into it or scrolls it to bring the option up, and clicks
    /// that. Gives its label.
    async fn choose_drawn(&self, control: &Control, value: &str) -> Result<String> {
        let (target, Element { document, id }) = (control.element.target()?, &control.element);
        document.call(&self.call.attempt(), script::note_options()).await?;
        let (mut may_open, mut may_type, mut pace) = (true, control.takes_text, Pace::default());
        loop {
            let Search { open, found } =
                document.call(&self.call.attempt(), script::find_option(*id, value)).await?;
            match found {
                Ready::Yes(choice) => match self.take(control, choice).await {
                    // The list drew its rows anew before the click.
                    Err(error) if error.is_stale() && pace.again(self.call).await => {}
                    taken => return taken,
                },
                // A list that seemed open may turn out to be closed, when a popup over it has faded.
                Ready::No(_) if !open && std::mem::take(&mut may_open) => {
                    self.click_and_settle(&control.element).await?
                }
                Ready::No(_) if std::mem::take(&mut may_type) => {
                    may_open = false;
                    let typing = Typing { text: value, clear: true, ..Typing::default() };
                    self.enter_text(Some(&target), &typing).await?.watch.settle().await;
                }
                Ready::No(why) => {
                    if document.call(&self.call.attempt(), script::scroll_options()).await? {
                        pace = Pace::default();
                    }
                    if !pace.again(self.call).await {
                        let tried = facts::NoOption {
                            was_opened: true,
                            was_typed_into: control.takes_text,
                            ..control.no_option(why)?
                        };
                        return Err(ActRefusal::NoOption(tried).into());
                    }
                }
            }
        }
    }

    /// Clicks the option that says just what was typed, if typing has brought one up.
    pub(crate) async fn take_suggestion(&self, control: &Control, text: &str) -> Result<Option<Chosen>> {
        let Element { document, id } = &control.element;
        let search: Search = document.call(&self.call.attempt(), script::find_option(*id, text)).await?;
        let Ready::Yes(choice) = search.found else { return Ok(None) };
        Ok(Some(Chosen { labels: vec![self.take(control, choice).await?], button: None }))
    }

    async fn take(&self, control: &Control, Choice { id, label, selected }: Choice) -> Result<String> {
        if !selected {
            self.click_and_settle(&control.element.document.element(id)).await?;
        }
        Ok(label)
    }

    pub(crate) async fn set_checked(&self, element: &Element, wanted: bool) -> Result<()> {
        if self.is_checked(element).await? == wanted {
            return Ok(());
        }
        self.click_and_settle(element).await
    }

    pub(crate) async fn is_checked(&self, element: &Element) -> Result<bool> {
        element.document.call(&self.call.attempt(), script::is_checked(element.id)).await
    }

    pub(crate) async fn click_and_settle(&self, element: &Element) -> Result<()> {
        self.click_element(&element.target()?, Press::PLAIN).await?.0.settle().await;
        Ok(())
    }
}

impl Control {
    /// Says what the control holds, if the page did not take the choice or has since changed it.
    pub(crate) async fn holds_instead(&self, watch: &Watch<'_>, chosen: &Chosen) -> Result<Option<Step>> {
        let (Element { document, id }, list, options) =
            (&self.element, self.location.clone(), chosen.labels.clone());
        if let Some(button) = &chosen.button {
            let checked = watch.ask_of(document, script::is_checked(button.id)).await?;
            return Ok(
                (checked == Some(false)).then_some(Step::RadioNotChecked(facts::Names { names: options }))
            );
        }
        if self.kind == Kind::Select {
            let now = watch.ask_of(document, script::chosen(*id)).await?.filter(|now| *now != options);
            return Ok(now.map(|holds| Step::ChoiceNotKept(facts::ChoiceNotKept { list, holds })));
        }
        let shown = watch.ask_of(document, script::shows_instead(*id, &options)).await?.flatten();
        Ok(shown.map(|shown| Step::ChoiceNotShown(facts::ChoiceNotShown { list, options, shown })))
    }

    fn no_option(&self, why: NotYet) -> Result<facts::NoOption> {
        let obstacle = why.fact(&self.element.document)?.into();
        Ok(facts::NoOption {
            list: self.location.clone(),
            obstacle,
            was_opened: false,
            was_typed_into: false,
        })
    }
}
