//! Works the keyboard, the pointers and the wheel. Each press is judged as a click or a key is.
//!
//! A held action ends its command halfway. After a yes the command runs again, and goes on from that action.

use std::sync::Arc;
use std::time::Duration;

use berth_browser::{Document, Element, Error, Result, Tab};
use berth_cdp::protocol::input::{DispatchMouseEventParams, DispatchMouseEventType};
use berth_cdp::with;
use berth_facts::{self as facts, ActRefusal, Button, DriverRefusal};
use berth_types::driving::{Contact, DeviceAction, Motion, Origin, PointerKind, Position};
use berth_types::steps::{Locator, Move, Spot, Text};

use super::devices::{Devices, let_go_in};
use super::key_codes::{modifier_of, text_of};
use super::{Driving, script};
use crate::clipboard::{Clip, Clipboard};
use crate::input::{Input, Press};
use crate::scan::AgentsText;
use crate::script::{self as agent, GuardLog, Point};
use crate::settle::{Counters, unless_past};

/// The most events that are sent without waiting for the page.
const BATCH: usize = 200;

/// One command's input, while it is being sent. Dropped before its end, it lets go of all that is down.
pub(super) struct Run {
    tab: Tab,
    before: Counters,
    /// The events that need not be waited for one by one.
    queued: Vec<Input>,
    /// The documents that have a guard or the clipboard's text in them.
    touched: Vec<Document>,
    /// The field that the next text is for, if the command names one.
    pub(super) field: Option<Locator>,
    /// Whether a yes to the command's typing covers its keys.
    pub(super) is_typing: bool,
    is_in_text: bool,
    has_ended: bool,
}

impl Run {
    pub(super) fn begin(Driving { tab, frame, .. }: &Driving<'_>) -> Self {
        Self {
            tab: tab.clone(),
            before: Counters::begin(tab),
            queued: Vec::new(),
            touched: vec![frame.clone()],
            field: None,
            is_typing: false,
            is_in_text: false,
            has_ended: false,
        }
    }

    pub(super) fn touch(&mut self, document: Document) {
        if !self.touched.contains(&document) {
            self.touched.push(document);
        }
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        if !self.has_ended {
            let_go_in(&self.tab);
        }
        for document in &self.touched {
            document.post(agent::drop_guard());
            document.post(script::offer_clip(None));
        }
        self.tab.end_action();
    }
}

impl Driving<'_> {
    pub async fn perform(&mut self, actions: &[DeviceAction]) -> Result<()> {
        let (run, first) = (Run::begin(self), self.resumed_at().unwrap_or(0));
        self.run(run, actions, first).await
    }

    /// Lets go of every key and button. Under approvals no release completes a click, since it may be a refused one.
    pub async fn release(&mut self) -> Result<()> {
        let mut run = Run::begin(self);
        run.queued.push(Devices::of(&self.tab).release_all(!self.call.permit().is_judged()));
        self.run(run, &[], 0).await
    }

    /// Returns the place of the action that the call's yes is for.
    pub(super) fn resumed_at(&self) -> Option<usize> {
        let (fingerprint, index) = Devices::of(&self.tab).held_at.take()?;
        self.call.permit().yes().filter(|yes| yes.fingerprint == fingerprint).map(|_| index)
    }

    pub(super) async fn run(&mut self, mut run: Run, actions: &[DeviceAction], first: usize) -> Result<()> {
        for index in first..actions.len() {
            if let Err(error) = Box::pin(self.step(&mut run, &actions[index..])).await {
                self.flush(&mut run).await?;
                Devices::of(&self.tab).held_at =
                    error.proposal.as_ref().map(|it| (it.fingerprint.clone(), index));
                run.has_ended = error.proposal.is_some() || !run.is_typing;
                return Err(error);
            }
            self.spend_yes(run.is_typing);
        }
        self.finish(&mut run).await
    }

    /// Sends what is queued, and lets the page run what that set off.
    pub(super) async fn finish(&self, run: &mut Run) -> Result<()> {
        self.flush(run).await?;
        run.has_ended = true;
        for document in &run.touched {
            let copied =
                unless_past(&self.tab, run.before, document.call(&self.call, script::finish_input()));
            if let Some(clip) = copied.await?.and_then(|it| serde_json::from_value::<Clip>(it).ok()) {
                Clipboard::of(self.context).set(clip);
            }
        }
        Ok(())
    }

    async fn flush(&self, run: &mut Run) -> Result<()> {
        let events = Input::joined(run.queued.drain(..));
        if self.tab.ready().is_err() {
            events.post(&self.tab);
            return Ok(());
        }
        events.send(&self.tab, &self.call).await
    }

    /// Does the first of `actions`.
    async fn step(&self, run: &mut Run, actions: &[DeviceAction]) -> Result<()> {
        let is_release = matches!(
            actions.first(),
            Some(
                DeviceAction::Key { is_down: false, .. }
                    | DeviceAction::Pointer { motion: Motion::Up(_), .. }
            )
        );
        // A page that has opened a dialog or has closed takes no more input.
        if self.tab.ready().is_err() && !is_release {
            return Ok(());
        }
        match actions.first() {
            Some(DeviceAction::Key { value, is_down: true }) => self.press_key(run, value, actions).await?,
            Some(DeviceAction::Key { value, .. }) => {
                run.queued.push(Devices::of(&self.tab).key(value, false))
            }
            Some(DeviceAction::Pause { ms }) => {
                self.flush(run).await?;
                tokio::time::sleep(Duration::from_millis(*ms)).await;
            }
            Some(DeviceAction::Pointer { source, kind, motion, contact }) => {
                self.flush(run).await?;
                run.is_in_text = false;
                self.point(run, (source, *kind), motion, *contact).await?;
            }
            Some(DeviceAction::Wheel { at, by }) => {
                self.flush(run).await?;
                self.turn_wheel(run, at, *by).await?;
            }
            None => {}
        }
        if run.queued.len() >= BATCH { self.flush(run).await } else { Ok(()) }
    }

    async fn press_key(&self, run: &mut Run, value: &str, actions: &[DeviceAction]) -> Result<()> {
        let (chord, held) = {
            let devices = Devices::of(&self.tab);
            (devices.chord_of(value), devices.modifiers())
        };
        let (is_text, is_modifier) = (text_of(value, held).is_some(), modifier_of(value).is_some());
        let (begins_text, pastes) =
            (is_text && !run.is_in_text, chord.as_ref().is_some_and(|it| it.pastes()));
        let judged = chord.as_ref().filter(|_| self.call.permit().is_judged() && !is_modifier);
        let mut taker = None;
        if begins_text || pastes || judged.is_some() {
            self.flush(run).await?;
            if self.tab.ready().is_err() {
                return Ok(());
            }
            taker = self.tab.read(&self.call, |main| self.key_taker(main)).await?;
        }
        let document = taker.as_ref().map_or(&self.frame, |(it, _)| &it.document).clone();
        if let Some(chord) = judged {
            self.actor().authorize_key(&document, chord, None).await?;
        }
        run.touch(document.clone());
        if pastes {
            self.finish(run).await?;
            run.has_ended = false;
            // Keys reach the page by another way than calls do, and would overtake one that is not waited for.
            let offer = script::offer_clip(Some(&Clipboard::of(self.context).get()));
            unless_past(&self.tab, Counters::now(&self.tab), document.call(&self.call, offer)).await?;
        }
        if begins_text {
            self.note_text(run, actions, taker.as_ref().and_then(|(_, secret)| secret.clone()));
        } else if let Some(chord) = chord.as_ref().filter(|_| !is_text && !is_modifier) {
            self.call.trail().add(Move::Press { on: run.field.take(), key: chord.to_string() });
        }
        run.is_in_text = is_text || (run.is_in_text && is_modifier);
        run.queued.push(Devices::of(&self.tab).key(value, true));

        // The focus may move on between judging a key and sending it, so the key is tied to its element.
        let Some((focused, _)) = taker.filter(|_| judged.is_some()) else { return Ok(()) };
        document.call(&self.call, agent::guard_key(focused.id)).await?;
        self.flush(run).await?;
        match unless_past(&self.tab, Counters::now(&self.tab), document.call(&self.call, agent::drop_guard()))
            .await?
        {
            Some(GuardLog { blocked: Some(why), .. }) => {
                Err(DriverRefusal::NotInteractable(self.blocked(&focused, why, &document).await?).into())
            }
            _ => Ok(()),
        }
    }

    /// Finds the element that has the focus, through frames. A secret field comes with its name.
    async fn key_taker(&self, mut document: Document) -> Result<Option<(Element, Option<String>)>> {
        loop {
            let Some(taker) = document.call(&self.call, script::key_taker()).await? else { return Ok(None) };
            let element = document.element(taker.id);
            match if taker.is_frame { element.content(&self.call).await? } else { None } {
                Some(inner) => document = inner,
                None => return Ok(Some((element, taker.secret))),
            }
        }
    }

    /// Records the text that `actions` begin with. If it is for the `secret` field, it is kept out of the records.
    fn note_text(&self, run: &mut Run, actions: &[DeviceAction], secret: Option<String>) {
        let (mut ahead, mut text) = (Devices::of(&self.tab).keys_only(), String::new());
        for action in actions {
            match action {
                DeviceAction::Key { value, is_down } => {
                    match text_of(value, ahead.modifiers()) {
                        Some(more) if *is_down => text += &more,
                        None if *is_down && modifier_of(value).is_none() => break,
                        _ => {}
                    }
                    ahead.key(value, *is_down);
                }
                DeviceAction::Pointer { .. } => break,
                DeviceAction::Pause { .. } | DeviceAction::Wheel { .. } => {}
            }
        }
        if secret.is_some() {
            self.context.recorder().conceal(&text);
            AgentsText::of(&self.tab).add(&text);
        }
        let text = secret.map_or(Text::Plain(text), Text::Secret);
        self.call.trail().add(Move::Type { field: run.field.take(), text, clears: false });
    }

    async fn point(
        &self,
        run: &mut Run,
        (source, kind): (&str, PointerKind),
        motion: &Motion,
        contact: Contact,
    ) -> Result<()> {
        let index = Devices::of(&self.tab).pointer_named(source, kind);
        let pointer = Devices::of(&self.tab).pointer(index).clone();
        let events = match *motion {
            Motion::To(ref position) => {
                let at = self.resolve(position, pointer.at).await?;
                Devices::of(&self.tab).move_to(index, at, contact)
            }
            Motion::Cancel => Devices::of(&self.tab).cancel(index),
            Motion::Down(button) | Motion::Up(button) => {
                let is_down = matches!(motion, Motion::Down(_));
                if pointer.buttons.contains(&button) == is_down {
                    return Ok(());
                }
                let press = self.press_of(button);
                if self.call.permit().is_judged() && self.tab.ready().is_ok() {
                    let (actor, main) = (self.actor(), self.tab.document(&self.call).await?);
                    let authorized = match pointer.authorized.filter(|_| !is_down) {
                        // The release is judged again only if it would do something else than the press.
                        Some(earlier) => Some(earlier),
                        None => actor.authorize_press((&main, pointer.at), press, None).await?.map(Arc::new),
                    };
                    let guarded =
                        actor.reauthorize_press(authorized.as_deref(), (&main, pointer.at), None).await?;
                    guarded.into_iter().for_each(|it| run.touch(it));
                    Devices::of(&self.tab).pointer(index).authorized = authorized;
                }
                if let Some((_, from, _, count)) = pointer.last_press.filter(|_| !is_down) {
                    let (start, end) = (Spot::at(from.x, from.y), Spot::at(pointer.at.x, pointer.at.y));
                    self.call.trail().add(if start.point == end.point {
                        Press { count, ..press }.at(end)
                    } else {
                        Move::Drag { from: start, to: end, hold_ms: 0 }
                    });
                }
                Devices::of(&self.tab).button(index, button, is_down, contact)
            }
        };
        run.queued.push(events);
        self.flush(run).await?;
        // A guard that stayed would keep the next action's events from the page, and a tap clicks a moment later.
        if matches!(motion, Motion::Up(_)) && (self.call.permit().is_judged() || kind == PointerKind::Touch) {
            self.check_guards(run, pointer.at).await?;
        }
        Ok(())
    }

    pub(super) fn press_of(&self, button: u64) -> Press {
        let button = match button {
            1 => Button::Middle,
            2 => Button::Right,
            _ => Button::Left,
        };
        Press { button, modifiers: Devices::of(&self.tab).modifiers(), ..Press::PLAIN }
    }

    /// Ends the guards of a press, and fails if one has kept it from the page.
    async fn check_guards(&self, run: &Run, Point { x, y }: Point) -> Result<()> {
        for document in &run.touched {
            let asking = async {
                document.call(&self.call, agent::next_frame()).await?;
                document.call(&self.call, agent::drop_guard()).await
            };
            if unless_past(&self.tab, run.before, asking).await?.is_some_and(|it| it.blocked.is_some()) {
                return Err(ActRefusal::CoveredAtClick(facts::Location::default().at(x, y)).into());
            }
        }
        Ok(())
    }

    async fn turn_wheel(&self, run: &mut Run, at: &Position, by: (f64, f64)) -> Result<()> {
        let Point { x, y } = self.resolve(at, Point::default()).await?;
        let event = DispatchMouseEventParams::new(DispatchMouseEventType::MouseWheel, x, y);
        let modifiers = Devices::of(&self.tab).modifiers().bits();
        run.queued.push(Input::of(with!(event, delta_x = by.0, delta_y = by.1, modifiers = modifiers)));
        self.flush(run).await?;
        self.call.trail().add(Move::Wheel { at: Spot::at(x, y), by });
        unless_past(&self.tab, run.before, self.frame.call(&self.call, agent::still_frames(2)))
            .await
            .map(drop)
    }

    /// Returns the point of the tab's viewport that `position` means.
    async fn resolve(&self, position: &Position, pointer: Point) -> Result<Point> {
        let origin = match &position.origin {
            Origin::Pointer => pointer,
            Origin::Viewport => self.in_tab(&self.frame, Point::default()).await?,
            Origin::Element(name) => self.middle_of(&self.element(name)?).await?,
        };
        let (x, y) = (origin.x + position.x, origin.y + position.y);
        let (width, height) = self.tab.viewport(&self.call).await?;
        if (0.0..=f64::from(width)).contains(&x) && (0.0..=f64::from(height)).contains(&y) {
            return Ok(Point { x, y });
        }
        Err(Error::from(DriverRefusal::OutOfBounds(facts::OutsideViewport { x, y, width, height })))
    }
}
