//! A person's input. It goes to the active tab as it comes, with none of an action's checks or waits.

use berth_act::{Chord, Input, Modifiers, Point};
use berth_browser::{Result, Tab};
use berth_cdp::protocol::{input, page};
use berth_cdp::{AnyCommand, Command, Ignored, with};
use berth_policy::Address;
use serde_json::json;
use tokio::time::Instant;

use crate::{PATIENCE, PATIENCE_FOR_TEXT, Person, is_page};

/// Up to this many characters go key by key, which a row of boxes for a code needs.
const MOST_KEYS: usize = 100;
/// How far a finger may move in a tap, in CSS pixels.
const TAP_SLOP: f64 = 15.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Down,
    Move,
    Up,
    /// The finger that was down is no press after all, as when a second one joins it.
    Cancel,
}

/// What tells a tap from a swipe.
#[derive(Default)]
pub(crate) struct Touch {
    down_at: Option<Point>,
    pub(crate) tapped_at: Option<Instant>,
}

#[derive(Clone, Copy)]
pub enum Step {
    Back,
    Forward,
    Reload,
}

/// What lets go of a button or lifts a finger.
pub(crate) struct Held(Tab, AnyCommand);

impl Person {
    /// The tab that gets input. There is none while anything that an agent's script left behind could see it.
    fn tab(&self) -> Option<Tab> {
        self.context.active_tab().ok().filter(|tab| !tab.is_scripted() && !tab.marks().suspects_workers())
    }

    /// `button` and `buttons` are those of a DOM event.
    pub async fn mouse(
        &self,
        phase: Phase,
        at: Point,
        (button, buttons): (u32, u32),
        clicks: u32,
        held: Modifiers,
    ) {
        use input::DispatchMouseEventType::{MouseMoved, MousePressed, MouseReleased};
        let event = |kind: input::DispatchMouseEventType, buttons: u32| {
            let button = match (phase, button) {
                (Phase::Move, _) if buttons & 1 == 0 => input::MouseButton::None,
                (Phase::Move, _) | (_, 0) => input::MouseButton::Left,
                (_, 1) => input::MouseButton::Middle,
                _ => input::MouseButton::Right,
            };
            with!(
                input::DispatchMouseEventParams::new(kind, at.x, at.y),
                button = button,
                buttons = buttons & 7,
                click_count = if phase == Phase::Move { 0 } else { clicks.clamp(1, 3) },
                modifiers = held.bits()
            )
        };
        let kind = match phase {
            Phase::Down => MousePressed,
            Phase::Move => MouseMoved,
            Phase::Up | Phase::Cancel => MouseReleased,
        };
        self.point(phase, event(kind, buttons), event(MouseReleased, 0)).await;
    }

    pub async fn touch(&self, phase: Phase, at: Point) {
        use input::DispatchTouchEventType::{TouchCancel, TouchEnd, TouchMove, TouchStart};
        let here = |kind| {
            AnyCommand::new(input::DispatchTouchEventParams::new(
                kind,
                vec![input::TouchPoint::new(at.x, at.y)],
            ))
        };
        // The typed command would leave out an empty list of points, which Chrome requires.
        let lifted = |kind| {
            AnyCommand::untyped(
                input::DispatchTouchEventParams::IDENTIFIER,
                json!({ "type": kind, "touchPoints": [] }),
            )
        };
        let touch = match phase {
            Phase::Down => here(TouchStart),
            Phase::Move => here(TouchMove),
            Phase::Up => lifted(TouchEnd),
            Phase::Cancel => lifted(TouchCancel),
        };
        self.point(phase, touch, lifted(TouchCancel)).await;
        let mut touch = self.touch.lock();
        let is_still = touch.down_at.is_some_and(|down| (down.x - at.x).hypot(down.y - at.y) < TAP_SLOP);
        touch.tapped_at = (phase == Phase::Up && is_still).then(Instant::now);
        if phase == Phase::Down {
            touch.down_at = Some(at);
        }
    }

    async fn point(&self, phase: Phase, event: impl Command, release: impl Command) {
        let Some(tab) = self.tab() else { return };
        // A move is answered only with the next frame.
        if phase == Phase::Move {
            return tab.session().post(event);
        }
        self.end_of_text().await;
        *self.held.lock() = (phase == Phase::Down).then(|| Held(tab.clone(), AnyCommand::new(release)));
        let _ = tab.send::<Ignored>(&self.call(PATIENCE), event).await;
    }

    pub fn wheel(&self, at: Point, by: Point) {
        self.tab().iter().for_each(|tab| Input::wheel(at, by).post(tab));
    }

    /// A key that Berth has no name for is left out.
    pub async fn key(&self, chord: &str) {
        let (Some(tab), Ok(key)) = (self.tab(), Chord::parse(chord)) else { return };
        match chord {
            "Backspace" => self.presence().typed.lock().erase(),
            _ => self.end_of_text().await,
        }
        self.send(&tab, Input::key(&key)).await;
    }

    /// Types at the caret. A `secret` makes its field a secret one, whatever the page calls it.
    /// False if the page stopped taking keys before the end.
    pub async fn write(&self, text: &str, secret: bool) -> bool {
        let Some(tab) = self.tab() else { return true };
        self.note_typing(&tab, text, secret).await;
        let keys: Option<Vec<_>> = text.chars().take(MOST_KEYS + 1).map(Chord::typing).collect();
        let Some(mut keys) = keys.filter(|keys| keys.len() <= MOST_KEYS) else {
            self.send(&tab, Input::text(text)).await;
            return true;
        };
        let Some(last) = keys.pop() else { return true };
        for key in keys {
            if Input::key(&key).send(&tab, &self.call(PATIENCE_FOR_TEXT)).await.is_err() {
                return false;
            }
        }
        self.send(&tab, Input::key(&last)).await;
        true
    }

    /// A slow page gets it later.
    async fn send(&self, tab: &Tab, input: Input) {
        let _ = input.send(tab, &self.call(PATIENCE)).await;
        *self.presence().last_input.lock() = Some(Instant::now());
    }

    /// Sends the active tab to an address. The session's rules judge it as they do a link.
    pub fn go_to(&self, address: &Address) -> Result<()> {
        self.context.active_tab()?.session().post(page::NavigateParams::new(address.as_str()));
        Ok(())
    }

    pub async fn step(&self, step: Step) -> Result<()> {
        let tab = self.context.active_tab()?;
        let history = tab.history(&self.call(PATIENCE)).await?;
        let entry = |by: isize| history.entries.get(history.current_index.checked_add_signed(by)?);
        let to = match step {
            Step::Reload => {
                tab.session().post(page::ReloadParams::default());
                None
            }
            Step::Back => entry(-1).filter(|it| is_page(&it.url)),
            Step::Forward => entry(1),
        };
        to.iter().for_each(|entry| tab.session().post(page::NavigateToHistoryEntryParams::new(entry.id)));
        Ok(())
    }
}

impl Drop for Person {
    fn drop(&mut self) {
        if let Some(Held(tab, release)) = self.held.get_mut().take() {
            tab.session().post_repeatable(release);
        }
    }
}
