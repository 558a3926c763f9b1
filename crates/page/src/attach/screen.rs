//! Gives a session's windows a screen like its device's. A frame of another site sees the screen
//! that its window is on, whatever its tab emulates.

use berth_cdp::{Ignored, SCREEN, Session};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::{Build, Setup};
use crate::browser::patiently;

/// No window is narrower, so one may stick out of its screen by as much.
const NARROWEST_WINDOW: u32 = 500;

/// Where each added screen starts and ends, from left to right.
static TAKEN: Mutex<Vec<(u32, u32)>> = Mutex::new(Vec::new());

/// Its size in CSS pixels, and device pixels for each.
type Shape = ((u32, u32), f64);

/// One that was added to Chrome's. Dropping it removes it.
pub(super) struct Screen {
    root: Session,
    shape: Shape,
    left: u32,
    id: Option<Value>,
}

impl Screen {
    /// None in a Chrome that cannot add one.
    async fn add(root: &Session, shape @ ((width, height), scale): Shape) -> Option<Self> {
        // Chrome rounds up on the way back.
        let [width, height] = [width, height].map(|side| (f64::from(side) * scale) as u32);
        let left = take_room(width.max(shape.0.0) + NARROWEST_WINDOW);
        let mut screen = Self { root: root.clone(), shape, left, id: None };
        let params =
            json!({ "left": left, "top": 0, "width": width, "height": height, "devicePixelRatio": scale });
        let mut added = patiently(root.send_repeatable::<Value>("Emulation.addScreen", params)).await.ok()?;
        screen.id = added.pointer_mut("/screenInfo/id").map(Value::take);
        Some(screen)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.id.iter().for_each(|id| self.root.insist("Emulation.removeScreen", json!({ "screenId": id })));
        TAKEN.lock().retain(|(left, _)| *left != self.left);
    }
}

/// The left edge of the first gap beside Chrome's own screen that is as wide.
fn take_room(width: u32) -> u32 {
    let mut taken = TAKEN.lock();
    let (mut left, mut index) = (SCREEN.0, 0);
    while let Some((_, end)) = taken.get(index).filter(|(start, _)| *start < left + width) {
        (left, index) = (*end, index + 1);
    }
    taken.insert(index, (left, left + width));
    left
}

impl Setup {
    /// Where a window must be, and how large, to suit the device as it is now.
    pub(crate) async fn window_bounds(&self) -> Value {
        let mut screen = self.screen.lock().await;
        let (shape, (width, height)) = {
            let device = self.device();
            ((device.screen(), device.scale()), device.window())
        };
        let mut bounds = json!({ "width": width, "height": height });
        let wanted = (shape != (SCREEN, 1.0) && self.identity.build != Build::Attached).then_some(shape);
        if screen.as_ref().map(|it| it.shape) != wanted {
            // Chrome moves the windows of a screen that goes to its own.
            *screen = None;
            if let Some(shape) = wanted {
                *screen = Screen::add(&self.root, shape).await;
            }
        }
        if let Some(screen) = &*screen {
            (bounds["left"], bounds["top"]) = (screen.left.into(), 0.into());
        }
        bounds
    }

    pub(crate) async fn fit_window(&self, target_id: &str) {
        let bounds = self.window_bounds().await;
        let window = self
            .root
            .send_repeatable::<Value>("Browser.getWindowForTarget", json!({ "targetId": target_id }));
        if let Ok(window) = patiently(window).await {
            let params = json!({ "windowId": window["windowId"], "bounds": bounds });
            let _ = patiently(self.root.send_repeatable::<Ignored>("Browser.setWindowBounds", params)).await;
        }
    }
}
