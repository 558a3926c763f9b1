//! What a session's pages are told about their device and whereabouts.

use serde::{Deserialize, Serialize};

/// A session's overrides of Chrome's own settings. `None` leaves a setting as Chrome has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Emulation {
    pub device_scale: Option<f64>,
    pub locale: Option<String>,
    pub timezone: Option<String>,
    /// The preferred scheme, `light` or `dark`.
    pub color_scheme: Option<String>,
    pub geolocation: Option<Position>,
    pub offline: bool,
    pub stealth: bool,
    pub network: Option<Network>,
    /// How many times slower scripts and layout run.
    pub cpu_slowdown: Option<f64>,
    pub reduced_motion: bool,
    /// The permissions that pages have without asking, by their names on the web.
    pub permissions: Vec<String>,
    /// Whether the agent's calls are filmed.
    pub film: bool,
}

/// A slow connection. The figures are those of Chrome's DevTools.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Network {
    Slow3g,
    Slow4g,
    Fast4g,
}

impl Network {
    pub const ALL: [Self; 3] = [Self::Slow3g, Self::Slow4g, Self::Fast4g];

    pub fn name(self) -> &'static str {
        ["slow-3g", "slow-4g", "fast-4g"][self as usize]
    }

    /// Returns each request's latency in milliseconds, and the bytes a second down and up.
    pub fn speed(self) -> (f64, f64, f64) {
        [(2000.0, 50_000.0, 50_000.0), (562.5, 180_000.0, 84_375.0), (165.0, 1_012_500.0, 168_750.0)]
            [self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub latitude: f64,
    pub longitude: f64,
    /// The radius of uncertainty, in metres.
    pub accuracy: f64,
}
