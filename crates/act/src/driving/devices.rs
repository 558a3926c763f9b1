//! The keys and buttons that a client holds down in one tab, and the events that change that.

use std::sync::Arc;
use std::time::Duration;

use berth_browser::{Context, Tab};
use berth_cdp::protocol::input::{
    self, DispatchMouseEventParams, DispatchMouseEventPointerType, DispatchMouseEventType as Mouse,
    DispatchTouchEventParams, DispatchTouchEventType as Touch, MouseButton, TouchPoint,
};
use berth_cdp::with;
use berth_types::driving::{Contact, PointerKind};
use parking_lot::{Mutex, MutexGuard};
use tokio::time::Instant;

use super::key_codes::{key_of, modifier_of};
use crate::hold::AuthorizedPress;
use crate::input::Input;
use crate::keys::{Chord, Modifiers};
use crate::script::Point;

/// A client that sends no command for this long counts as gone.
const SILENCE: Duration = Duration::from_secs(30);
/// A press that follows another within this time, at the same place, makes a double click.
const DOUBLE_CLICK: Duration = Duration::from_millis(500);
/// Past these, the oldest are let go.
const MAX_KEYS: usize = 64;
const MAX_POINTERS: usize = 16;
/// A release here clicks nothing.
const NOWHERE: Point = Point { x: -1.0, y: -1.0 };

#[derive(Default)]
pub(super) struct Devices {
    /// The values of the keys that are down, in the order of their presses.
    keys: Vec<String>,
    pointers: Vec<Pointer>,
    /// The fingerprint of the action that waits for a person, and its place among those of its command.
    pub(super) held_at: Option<(String, usize)>,
    /// Counts the commands that have begun.
    commands: u64,
}

#[derive(Clone, Default)]
pub(super) struct Pointer {
    source: String,
    kind: PointerKind,
    pub(super) at: Point,
    pub(super) buttons: Vec<u64>,
    /// The button, place, time and count of its last press.
    pub(super) last_press: Option<(u64, Point, Instant, u32)>,
    /// What its last press was judged to do.
    pub(super) authorized: Option<Arc<AuthorizedPress>>,
}

impl Devices {
    /// Holds a lock: keep it for one statement.
    pub(super) fn of(tab: &Tab) -> MutexGuard<'_, Self> {
        tab.data().get::<Mutex<Self>>().lock()
    }

    pub(super) fn modifiers(&self) -> Modifiers {
        let names: Vec<_> = self.keys.iter().filter_map(|it| modifier_of(it)).collect();
        Modifiers::parse(names.iter().map(String::as_str)).unwrap_or_default()
    }

    /// Returns a keyboard with the same keys down, on which to try out what follows.
    pub(super) fn keys_only(&self) -> Self {
        Self { keys: self.keys.clone(), ..Self::default() }
    }

    pub(super) fn chord_of(&self, value: &str) -> Option<Chord> {
        let modifiers = self.modifiers();
        key_of(value, modifiers).map(|key| Chord { modifiers, key })
    }

    /// Presses or releases a key, and gives its events.
    pub(super) fn key(&mut self, value: &str, is_down: bool) -> Input {
        let was_down = self.keys.iter().any(|it| it == value);
        self.keys.retain(|it| it != value);
        let oldest = self.keys.first().filter(|_| self.keys.len() >= MAX_KEYS).cloned();
        let room = oldest.map(|it| self.key(&it, false));
        self.keys.extend(is_down.then(|| value.into()));
        let event = self.chord_of(value).filter(|_| is_down || was_down).map(|chord| {
            let (event, code) = (if is_down { chord.down() } else { chord.up() }, &chord.key.code);
            let side = [("Left", 1), ("Right", 2)]
                .into_iter()
                .find(|it| code.strip_prefix(&chord.key.name) == Some(it.0));
            Input::of(with!(
                event,
                auto_repeat = is_down && was_down,
                is_keypad = code.starts_with("Numpad"),
                location = side.map_or(0, |it| it.1)
            ))
        });
        Input::joined(room.into_iter().chain(event.or_else(|| is_down.then(|| Input::text(value)))))
    }

    /// Returns the device's number, which a new one gets now.
    pub(super) fn pointer_named(&mut self, source: &str, kind: PointerKind) -> usize {
        let new = Pointer { source: source.into(), kind, ..Pointer::default() };
        if let Some(index) = self.pointers.iter().position(|it| it.source == source && it.kind == kind) {
            return index;
        }
        let idle = self.pointers.iter().position(|it| it.buttons.is_empty());
        let index = if self.pointers.len() < MAX_POINTERS { self.pointers.len() } else { idle.unwrap_or(0) };
        self.pointers.resize(self.pointers.len().max(index + 1), Pointer::default());
        self.pointers[index] = new;
        index
    }

    pub(super) fn pointer(&mut self, index: usize) -> &mut Pointer {
        // Another call may have let everything go meanwhile.
        self.pointers.resize(self.pointers.len().max(index + 1), Pointer::default());
        &mut self.pointers[index]
    }

    pub(super) fn move_to(&mut self, index: usize, at: Point, contact: Contact) -> Input {
        let pointer = self.pointer(index);
        pointer.at = at;
        match (pointer.kind, pointer.buttons.first().copied()) {
            (PointerKind::Touch, None) => Input::joined([]),
            (_, button) => self.event(index, Mouse::MouseMoved, button, contact),
        }
    }

    /// Presses or releases a button. Nothing is sent for one that is already so.
    pub(super) fn button(&mut self, index: usize, button: u64, is_down: bool, contact: Contact) -> Input {
        let pointer = self.pointer(index);
        if pointer.buttons.contains(&button) == is_down {
            return Input::joined([]);
        }
        pointer.buttons.retain(|it| *it != button);
        if is_down {
            let is_same = |(last, at, time, _): &(u64, Point, Instant, u32)| {
                *last == button
                    && (at.x, at.y) == (pointer.at.x, pointer.at.y)
                    && time.elapsed() < DOUBLE_CLICK
            };
            let count = pointer.last_press.filter(is_same).map_or(1, |it| it.3 % 3 + 1);
            pointer.last_press = Some((button, pointer.at, Instant::now(), count));
            pointer.buttons.push(button);
        }
        self.event(
            index,
            if is_down { Mouse::MousePressed } else { Mouse::MouseReleased },
            Some(button),
            contact,
        )
    }

    fn event(&mut self, index: usize, kind: Mouse, button: Option<u64>, contact: Contact) -> Input {
        let (modifiers, pointer) = (self.modifiers().bits(), self.pointer(index));
        let Contact { width, height, pressure, tangential_pressure, tilt_x, tilt_y, twist } = contact;
        let force = Some(if pointer.buttons.is_empty() { 0.0 } else { pressure.unwrap_or(0.5) });
        let Point { x, y } = pointer.at;
        if pointer.kind == PointerKind::Touch {
            let [radius_x, radius_y] = [width, height].map(|side| side.map(|it| it / 2.0));
            let id = Some(index as f64);
            let point = TouchPoint {
                radius_x,
                radius_y,
                force,
                tangential_pressure,
                tilt_x,
                tilt_y,
                twist,
                id,
                ..TouchPoint::new(x, y)
            };
            let kind = match kind {
                Mouse::MousePressed => Touch::TouchStart,
                Mouse::MouseReleased => Touch::TouchEnd,
                _ => Touch::TouchMove,
            };
            return Input::of(with!(DispatchTouchEventParams::new(kind, vec![point]), modifiers = modifiers));
        }
        let count = if kind == Mouse::MouseMoved { 0 } else { pointer.last_press.map_or(1, |it| it.3) };
        let event = with!(
            DispatchMouseEventParams::new(kind, x, y),
            button = button.map_or(MouseButton::None, |it| button_numbered(it).0),
            buttons = pointer.buttons.iter().fold(0, |bits, it| bits | button_numbered(*it).1),
            click_count = count,
            modifiers = modifiers
        );
        let pointer_type = (pointer.kind == PointerKind::Pen).then_some(DispatchMouseEventPointerType::Pen);
        Input::of(DispatchMouseEventParams {
            force,
            tangential_pressure,
            tilt_x,
            tilt_y,
            twist,
            pointer_type,
            ..event
        })
    }

    /// Ends a pointer's press so that it clicks and drops nothing.
    pub(super) fn cancel(&mut self, index: usize) -> Input {
        let Pointer { kind, at, buttons, .. } = self.pointer(index).clone();
        if buttons.is_empty() {
            return Input::joined([]);
        } else if kind == PointerKind::Touch {
            self.pointer(index).buttons.clear();
            // The typed command would leave out the empty list, which Chrome requires.
            let event = serde_json::json!({ "type": Touch::TouchCancel, "touchPoints": [] });
            return Input::of(berth_cdp::AnyCommand::untyped(DispatchTouchEventParams::IDENTIFIER, event));
        }
        self.pointer(index).at = NOWHERE;
        let ups: Vec<_> =
            buttons.iter().rev().map(|it| self.button(index, *it, false, Contact::default())).collect();
        self.pointer(index).at = at;
        Input::joined([Input::of(input::CancelDraggingParams::default())].into_iter().chain(ups))
    }

    /// Lets everything go, and forgets the pointers. A button comes up where it is only if it `may_click`.
    pub(super) fn release_all(&mut self, may_click: bool) -> Input {
        let mut events = Vec::new();
        for index in (0..self.pointers.len()).rev() {
            if !may_click {
                events.push(self.cancel(index));
            }
            while let Some(button) = self.pointer(index).buttons.last().copied() {
                events.push(self.button(index, button, false, Contact::default()));
            }
        }
        while let Some(value) = self.keys.last().cloned() {
            events.push(self.key(&value, false));
        }
        (self.pointers, self.held_at) = Default::default();
        Input::joined(events)
    }

    fn holds_something(&self) -> bool {
        !self.keys.is_empty() || self.pointers.iter().any(|it| !it.buttons.is_empty())
    }
}

/// Returns Chrome's name for the DOM's number of a button, and its bit among those that are down.
fn button_numbered(number: u64) -> (MouseButton, u8) {
    match number {
        0 => (MouseButton::Left, 1),
        1 => (MouseButton::Middle, 4),
        2 => (MouseButton::Right, 2),
        3 => (MouseButton::Back, 8),
        4 => (MouseButton::Forward, 16),
        _ => (MouseButton::None, 0),
    }
}

pub(super) fn let_go_in(tab: &Tab) {
    let mut devices = Devices::of(tab);
    if devices.holds_something() {
        devices.release_all(false).post(tab);
    }
}

/// Lets go of whatever a WebDriver client holds down in the context, without completing a click.
pub fn let_go(context: &Context) {
    context.live_tabs().iter().for_each(let_go_in);
}

/// A command of a client's is under way. Once none has been for a while, what the client holds down is let go.
pub struct Attendance(Vec<(Tab, u64)>);

impl Attendance {
    pub fn begin(context: &Context) -> Self {
        let count = |tab: Tab| {
            let mut devices = Devices::of(&tab);
            devices.commands += 1;
            let commands = devices.commands;
            drop(devices);
            (tab, commands)
        };
        Self(context.live_tabs().into_iter().map(count).collect())
    }
}

impl Drop for Attendance {
    fn drop(&mut self) {
        for (tab, commands) in self.0.drain(..) {
            let devices = Devices::of(&tab);
            // Whoever waits for the person lets go if no yes comes.
            if !devices.holds_something() || devices.held_at.is_some() {
                continue;
            }
            let tab = tab.downgrade();
            tokio::spawn(async move {
                tokio::time::sleep(SILENCE).await;
                Tab::upgrade(&tab).filter(|it| Devices::of(it).commands == commands).inspect(let_go_in);
            });
        }
    }
}
