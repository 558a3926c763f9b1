//! Sends input events. Each batch ends with nothing held, and is on its way before anything is
//! awaited, so a cancelled call cannot leave a key or a button down.

use berth_browser::{Call, Error, Result, Tab, lost};
use berth_cdp::protocol::input;
use berth_cdp::protocol::input::{
    DispatchDragEventType, DispatchKeyEventParams, DispatchMouseEventParams, DispatchMouseEventType as Mouse,
    MouseButton,
};
use berth_cdp::{AnyCommand, Command, Ignored, Reply, with};
use berth_facts as facts;
use berth_facts::{ActRefusal, Attempt, Button, Circumstance, ErrorCode, Location};
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use crate::keys::{Chord, Modifiers};
use crate::script::Point;

#[derive(Clone, Copy)]
pub struct Press {
    pub button: Button,
    pub count: u32,
    pub modifiers: Modifiers,
    /// How long the button stays down.
    pub hold: std::time::Duration,
}

impl Press {
    pub(crate) const PLAIN: Self =
        Self { button: Button::Left, count: 1, modifiers: Modifiers::NONE, hold: std::time::Duration::ZERO };

    /// Makes the move of this press, for the call's trail.
    pub(crate) fn at(self, at: berth_types::steps::Spot) -> berth_types::steps::Move {
        berth_types::steps::Move::Click {
            at,
            button: self.button.as_str_name().trim_start_matches("BUTTON_").to_lowercase(),
            count: self.count,
            modifiers: self.modifiers.to_string().split_terminator('+').map(Into::into).collect(),
            hold_ms: self.hold.as_millis() as u64,
        }
    }

    /// Makes the fact of a plain click on `target`.
    pub(crate) fn on(self, target: Location) -> facts::Click {
        facts::Click {
            target,
            button: self.button.into(),
            count: self.count,
            released_on: None,
            is_list_open: false,
        }
    }
}

pub struct Input(Vec<AnyCommand>);

impl Input {
    pub(crate) fn of(event: impl Command) -> Self {
        Self(vec![AnyCommand::new(event)])
    }

    /// Joins events that may leave a key or a button down. Whoever sends them must let that go, also when cancelled.
    pub(crate) fn joined(parts: impl IntoIterator<Item = Self>) -> Self {
        Self(parts.into_iter().flat_map(|it| it.0).collect())
    }

    pub(crate) fn hover(Point { x, y }: Point) -> Self {
        Self::of(DispatchMouseEventParams::new(Mouse::MouseMoved, x, y))
    }

    pub fn wheel(Point { x, y }: Point, by: Point) -> Self {
        Self::of(with!(
            DispatchMouseEventParams::new(Mouse::MouseWheel, x, y),
            delta_x = by.x,
            delta_y = by.y
        ))
    }

    pub(crate) fn click(at: Point, press: Press) -> Self {
        let (downs, ups) = press.modifiers.events();
        Self(keyed(downs).chain(Self::click_under(at, press).0).chain(keyed(ups)).collect())
    }

    /// Clicks with the press's modifiers down already.
    pub(crate) fn click_under(Point { x, y }: Point, Press { button, count, modifiers, .. }: Press) -> Self {
        let (button, held) = match button {
            Button::Left => (MouseButton::Left, 1),
            Button::Right => (MouseButton::Right, 2),
            Button::Middle => (MouseButton::Middle, 4),
        };
        let event = |kind: Mouse, buttons: u8, count: u32| {
            AnyCommand::new(with!(
                DispatchMouseEventParams::new(kind, x, y),
                button = button.clone(),
                buttons = buttons,
                click_count = count,
                modifiers = modifiers.bits(),
                force = if buttons == 0 { 0.0 } else { 0.5 },
            ))
        };
        let clicks = (1..=count)
            .flat_map(|n| [event(Mouse::MousePressed, held, n), event(Mouse::MouseReleased, 0, n)]);
        Self(clicks.collect())
    }

    /// Splits a click before its last release. Whoever sends the first part must send the second, also when cancelled.
    pub(crate) fn click_in_halves(at: Point, press: Press) -> (Self, Self) {
        let mut events = Self::click(at, press).0;
        let release = events.split_off(events.len() - press.modifiers.bits().count_ones() as usize - 1);
        (Self(events), Self(release))
    }

    /// Presses or releases the left button alone. Whoever presses it must let it go, also when cancelled.
    pub(crate) fn button(at: Point, down: bool) -> Self {
        let mut both = Self::click(at, Press::PLAIN).0;
        Self(vec![both.swap_remove(if down { 0 } else { 1 })])
    }

    /// Moves the pointer with the left button down.
    pub(crate) fn move_pressed(Point { x, y }: Point) -> Self {
        Self::of(with!(
            DispatchMouseEventParams::new(Mouse::MouseMoved, x, y),
            button = MouseButton::Left,
            buttons = 1,
            force = 0.5
        ))
    }

    /// The typed command would leave out an empty list of items, which Chrome requires.
    pub(crate) fn drag(kind: DispatchDragEventType, Point { x, y }: Point, data: &Value) -> Self {
        let event = json!({ "type": kind, "x": x, "y": y, "data": data });
        Self(vec![AnyCommand::untyped(input::DispatchDragEventParams::IDENTIFIER, event)])
    }

    pub fn key(chord: &Chord) -> Self {
        Self(keyed(chord.events()).collect())
    }

    /// Inserts text as an input method commits it, with no key events.
    pub fn text(text: &str) -> Self {
        Self::of(input::InsertTextParams::new(text))
    }

    pub fn post(self, tab: &Tab) {
        drop(self.dispatch(tab));
    }

    /// What lets go of a key or a button is repeatable, and nothing else is.
    fn dispatch(&self, tab: &Tab) -> Vec<Reply<Ignored>> {
        let dispatch = |event: &AnyCommand| match event.params()["type"].as_str() {
            Some("keyUp" | "mouseReleased" | "dragCancel") => tab.session().send_repeatable(event.clone()),
            _ => tab.session().send(event.clone()),
        };
        if self.0.iter().any(|event| event.params()["type"] != "mouseMoved") {
            tab.setup().count_act();
        }
        self.0.iter().for_each(|event| tab.expect_input(event.params()));
        self.0.iter().map(dispatch).collect()
    }

    /// Returns once the page has handled the events, or has answered them with a dialog or by closing.
    pub async fn send(&self, tab: &Tab, call: &Call) -> Result<()> {
        tab.ready()?;
        call.tried(Attempt::SentInput(()));
        let handled = tab.wait(&call.attempt(), try_join_all(self.dispatch(tab))).await;
        let Err(error) = handled.and_then(|handled| handled.map_err(|error| lost(tab, error))) else {
            return Ok(());
        };
        match error.code() {
            ErrorCode::DialogOpen | ErrorCode::StaleElement => Ok(()),
            ErrorCode::TabGone if tab.is_closed() => Ok(()),
            ErrorCode::Timeout => Err(unanswered(error)),
            _ => Err(error.after(Circumstance::ActionWasSent(()))),
        }
    }
}

/// Replaces a timeout that came after input was sent, so that nobody sends it again.
pub(crate) fn unanswered(error: Error) -> Error {
    if error.is_timeout() { ActRefusal::InputUnanswered(()).into() } else { error }
}

fn keyed(events: Vec<DispatchKeyEventParams>) -> impl Iterator<Item = AnyCommand> {
    events.into_iter().map(AnyCommand::new)
}
