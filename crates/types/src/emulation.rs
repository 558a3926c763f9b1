//! What a session's pages are told about their device and whereabouts.

use serde::{Deserialize, Serialize};

/// A session's overrides of Chrome's own settings. `None` leaves a setting as Chrome has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Emulation {
    pub device_scale: Option<f64>,
    pub locale: Option<String>,
    pub timezone: Option<String>,
    /// The preferred scheme, `light` or `dark`.
    pub color_scheme: Option<String>,
    pub geolocation: Option<Position>,
    pub offline: bool,
    pub stealth: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub latitude: f64,
    pub longitude: f64,
    /// The radius of uncertainty, in metres.
    pub accuracy: f64,
}
