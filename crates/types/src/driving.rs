//! The parts of WebDriver's commands that pass through several layers as they are.

use serde::{Deserialize, Serialize};

/// The keys of the objects that stand for an element, a shadow root, a window and a frame in WebDriver's JSON.
pub const ELEMENT_KEY: &str = "element-6066-11e4-a52e-4f735466cecf";
pub const SHADOW_KEY: &str = "shadow-6066-11e4-a52e-4f735466cecf";
pub const WINDOW_KEY: &str = "window-fcc6-11e5-b4f8-330a88ab9d7f";
pub const FRAME_KEY: &str = "frame-075b-4da1-b6ba-e579c2d3230a";

/// One thing that a key, a pointer or the wheel does. They happen in order, and only a pause takes time.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub enum DeviceAction {
    Pause {
        ms: u64,
    },
    /// `value` is a character, or one of the specification's codes for other keys.
    Key {
        value: String,
        is_down: bool,
    },
    Pointer {
        /// The name that the client gave the device.
        source: String,
        kind: PointerKind,
        motion: Motion,
        contact: Contact,
    },
    Wheel {
        at: Position,
        by: (f64, f64),
    },
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
pub enum PointerKind {
    #[default]
    Mouse,
    Pen,
    Touch,
}

/// Buttons have the DOM's numbers: 0 is the left one, 1 the middle and 2 the right.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub enum Motion {
    To(Position),
    Down(u64),
    Up(u64),
    Cancel,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Position {
    pub origin: Origin,
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub enum Origin {
    Viewport,
    Pointer,
    /// The middle of the element with this ref.
    Element(String),
}

/// How a pen or a finger meets the screen.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Contact {
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub pressure: Option<f64>,
    pub tangential_pressure: Option<f64>,
    pub tilt_x: Option<f64>,
    pub tilt_y: Option<f64>,
    pub twist: Option<i64>,
}

/// How to print a page. Lengths are in centimetres.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Paper {
    pub size: (f64, f64),
    /// The top, right, bottom and left margins.
    pub margins: [f64; 4],
    pub is_landscape: bool,
    pub scale: f64,
    pub has_background: bool,
    pub shrinks_to_fit: bool,
    /// Ranges such as `1-3,5`. Empty means every page.
    pub pages: String,
}
