//! A person's input. It goes to the active tab as it comes, with none of an action's checks or waits.

use berth_cdp::Ignored;
use serde_json::{Value, json};

use super::{PATIENCE, PATIENCE_FOR_TEXT, Person};
use crate::act::{Chord, Input, Modifiers, Point};
use crate::{Result, Tab};

const MOUSE: &str = "Input.dispatchMouseEvent";
const TOUCH: &str = "Input.dispatchTouchEvent";
/// Up to this many characters go key by key, which a row of boxes for a code needs.
const MOST_KEYS: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Down,
    Move,
    Up,
}

#[derive(Clone, Copy)]
pub enum Step {
    Back,
    Forward,
    Reload,
}

/// What lets go of a button or lifts a finger.
pub(super) struct Held(Tab, &'static str, Value);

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
        let event = |kind: &str, buttons: u32| {
            let name = match (phase, button) {
                (Phase::Move, _) if buttons & 1 == 0 => "none",
                (Phase::Move, _) | (_, 0) => "left",
                (_, 1) => "middle",
                _ => "right",
            };
            json!({
                "type": kind, "x": at.x, "y": at.y, "button": name, "buttons": buttons & 7,
                "clickCount": if phase == Phase::Move { 0 } else { clicks.clamp(1, 3) }, "modifiers": held.bits(),
            })
        };
        let kind = ["mousePressed", "mouseMoved", "mouseReleased"][phase as usize];
        self.point(phase, MOUSE, event(kind, buttons), event("mouseReleased", 0)).await;
    }

    pub async fn touch(&self, phase: Phase, at: Point) {
        let points = if phase == Phase::Up { json!([]) } else { json!([at]) };
        let event = json!({ "type": (["touchStart", "touchMove", "touchEnd"][phase as usize]), "touchPoints": points });
        self.point(phase, TOUCH, event, json!({ "type": "touchCancel", "touchPoints": [] })).await;
    }

    async fn point(&self, phase: Phase, method: &'static str, event: Value, release: Value) {
        let Some(tab) = self.tab() else { return };
        // A move is answered only with the next frame.
        if phase == Phase::Move {
            return tab.session().post(method, event);
        }
        self.end_of_text().await;
        *self.held.lock() = (phase == Phase::Down).then(|| Held(tab.clone(), method, release));
        let _ = tab.send::<Ignored>(&self.call(PATIENCE), method, event).await;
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
        *self.presence().last_input.lock() = Some(tokio::time::Instant::now());
    }

    pub async fn step(&self, step: Step) -> Result<()> {
        let tab = self.context.active_tab()?;
        let history = tab.history(&self.call(PATIENCE)).await?;
        let entry = |by: isize| history.entries.get(history.current_index.checked_add_signed(by)?);
        let to = match step {
            Step::Reload => {
                tab.session().post("Page.reload", json!({}));
                None
            }
            Step::Back => entry(-1),
            Step::Forward => entry(1),
        };
        to.iter().for_each(|entry| {
            tab.session().post("Page.navigateToHistoryEntry", json!({ "entryId": entry.id }))
        });
        Ok(())
    }
}

impl Drop for Person {
    fn drop(&mut self) {
        if let Some(Held(tab, method, release)) = self.held.get_mut().take() {
            tab.session().insist(method, release);
        }
    }
}
