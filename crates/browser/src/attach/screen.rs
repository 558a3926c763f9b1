//! Gives a session's windows a screen like its device's. A frame of another site sees the screen
//! that its window is on, whatever its tab emulates.

use berth_cdp::protocol::{browser, emulation};
use berth_cdp::{Ignored, SCREEN, Session, with};
use parking_lot::Mutex;
use serde_json::Value;

use super::identity::Build;
use super::setup::Setup;
use crate::targets::within_deadline;

/// No window is narrower, so one may stick out of its screen by as much.
const NARROWEST_WINDOW: u32 = 500;

/// Where each added screen starts and ends, from left to right.
static TAKEN: Mutex<Vec<(u32, u32)>> = Mutex::new(Vec::new());

/// A screen's size in CSS pixels, and its device pixels for each.
type Shape = ((u32, u32), f64);

/// A screen that was added to Chrome's own. Dropping it removes it.
pub(super) struct Screen {
    root: Session,
    shape: Shape,
    left: u32,
    id: Option<String>,
}

impl Screen {
    /// Adds a screen, and returns `None` in a Chrome that cannot.
    async fn add(root: &Session, shape @ ((width, height), scale): Shape) -> Option<Self> {
        // Chrome rounds up on the way back.
        let [width, height] = [width, height].map(|side| (f64::from(side) * scale) as u32);
        let left = take_room(width.max(shape.0.0) + NARROWEST_WINDOW);
        let mut screen = Self { root: root.clone(), shape, left, id: None };
        let params =
            with!(emulation::AddScreenParams::new(left, 0, width, height), device_pixel_ratio = scale);
        let added = within_deadline(root.send_repeatable::<Value>(params)).await.ok()?;
        screen.id = added["screenInfo"]["id"].as_str().map(Into::into);
        Some(screen)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.id
            .iter()
            .for_each(|id| self.root.post_repeatable(emulation::RemoveScreenParams::new(id.to_owned())));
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
    pub(crate) async fn window_bounds(&self) -> browser::Bounds {
        let mut screen = self.screen.lock().await;
        let (shape, (width, height)) = {
            let device = self.device();
            ((device.screen(), device.scale()), device.window())
        };
        let mut bounds = with!(browser::Bounds::default(), width = width, height = height);
        let wanted = (shape != (SCREEN, 1.0) && self.identity.build != Build::Attached).then_some(shape);
        if screen.as_ref().map(|it| it.shape) != wanted {
            // Chrome moves the windows of a screen that goes to its own.
            *screen = None;
            if let Some(shape) = wanted {
                *screen = Screen::add(&self.root, shape).await;
            }
        }
        if let Some(screen) = &*screen {
            bounds = with!(bounds, left = screen.left, top = 0);
        }
        bounds
    }

    pub(crate) async fn fit_window(&self, target_id: &str) {
        let bounds = self.window_bounds().await;
        let window = self.root.send_repeatable::<Value>(with!(
            browser::GetWindowForTargetParams::default(),
            target_id = target_id.to_owned()
        ));
        if let Some(id) = within_deadline(window).await.ok().and_then(|it| it["windowId"].as_i64()) {
            let params = browser::SetWindowBoundsParams::new(browser::WindowId::new(id), bounds);
            let _ = within_deadline(self.root.send_repeatable::<Ignored>(params)).await;
        }
    }
}
