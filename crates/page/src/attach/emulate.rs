//! The commands that make a target take itself for another device, somewhere else.

use berth_cdp::SCREEN;
use berth_types::Emulation;
use serde_json::{Map, Value, json};

use super::{Build, Identity, Kind};

/// The height of a window's tabs and toolbar.
const WINDOW_FRAME: u32 = 87;
/// The height of a phone's own bars and of its browser's.
const PHONE_BARS: u32 = 132;
const PHONE_SCALE: f64 = 2.625;
const PHONE_WORKER: &str = berth_scripts::PHONE_WORKER;

type Command = (&'static str, Value);

/// How a session presents itself.
#[derive(Clone, PartialEq)]
pub struct Device {
    /// In CSS pixels.
    pub viewport: (u32, u32),
    pub mobile: bool,
    pub emulation: Emulation,
    /// Whether it is drawn twice as large, for a sharper live view. Pages cannot tell.
    pub magnified: bool,
}

impl Device {
    pub fn usual_viewport(mobile: bool) -> (u32, u32) {
        if mobile { (412, 783) } else { (1280, 800) }
    }

    /// Device pixels for each CSS pixel.
    pub fn scale(&self) -> f64 {
        self.emulation.device_scale.unwrap_or(if self.mobile { PHONE_SCALE } else { 1.0 })
    }

    /// Whether a CSS pixel is always one pixel of what Chrome draws.
    pub(crate) fn is_unscaled(&self) -> bool {
        self.scale() == 1.0 && !self.mobile && !self.magnified
    }

    /// In CSS pixels.
    pub(super) fn screen(&self) -> (u32, u32) {
        let ((width, height), window) = (self.viewport, self.window());
        if self.mobile {
            (width, height + PHONE_BARS)
        } else {
            (window.0.max(SCREEN.0), window.1.max(SCREEN.1))
        }
    }

    pub(crate) fn has_usual_screen(&self) -> bool {
        (self.screen(), self.scale()) == (SCREEN, 1.0)
    }

    pub(super) fn window(&self) -> (u32, u32) {
        (self.viewport.0, self.viewport.1 + WINDOW_FRAME)
    }

    /// What takes a target from `before`, or from its defaults, to this device.
    pub(super) fn commands(&self, kind: Kind, identity: &Identity, before: Option<&Self>) -> Vec<Command> {
        let (now, was) = (&self.emulation, &before.map(|it| it.emulation.clone()).unwrap_or_default());
        let mut commands = self.place();
        if before.is_none() || now.locale != was.locale {
            commands.push((
                "Emulation.setUserAgentOverride",
                identity.introduction(self.mobile, now.locale.as_deref()),
            ));
        }
        if kind == Kind::Worker && self.mobile && before.is_none() {
            let phone = identity.introduction(true, None);
            let expression = format!("({PHONE_WORKER})({phone})");
            commands.push(("Runtime.evaluate", json!({ "expression": expression, "silent": true })));
        }
        if now.offline != was.offline {
            let conditions = json!({ "offline": now.offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1 });
            commands.push(("Network.emulateNetworkConditions", conditions));
        }
        if kind != Kind::Worker && now.color_scheme != was.color_scheme {
            let scheme = json!({ "name": "prefers-color-scheme", "value": now.color_scheme.as_deref().unwrap_or_default() });
            commands.push(("Emulation.setEmulatedMedia", json!({ "features": [scheme] })));
        }
        if kind != Kind::Worker && self.mobile && before.is_none() {
            commands.push((
                "Emulation.setTouchEmulationEnabled",
                json!({ "enabled": true, "maxTouchPoints": 5 }),
            ));
        }
        if kind == Kind::Tab && now.geolocation != was.geolocation {
            commands.push(match now.geolocation {
                Some(position) => ("Emulation.setGeolocationOverride", json!(position)),
                None => ("Emulation.clearGeolocationOverride", json!({})),
            });
        }
        if kind == Kind::Tab && before.is_none_or(|it| it.metrics(identity) != self.metrics(identity)) {
            commands.push(("Emulation.setDeviceMetricsOverride", self.metrics(identity)));
            if self.magnified {
                let size = json!({ "width": self.viewport.0 * 2, "height": self.viewport.1 * 2 });
                commands.push(("Emulation.setVisibleSize", size));
            }
        }
        commands
    }

    /// The locale and the time zone, which a whole process shares.
    pub(super) fn place(&self) -> Vec<Command> {
        let Emulation { locale, timezone, .. } = &self.emulation;
        let locale = locale.as_ref().map(|it| ("Emulation.setLocaleOverride", json!({ "locale": it })));
        let timezone =
            timezone.as_ref().map(|it| ("Emulation.setTimezoneOverride", json!({ "timezoneId": it })));
        locale.into_iter().chain(timezone).collect()
    }

    pub(super) fn no_place() -> Vec<Command> {
        vec![
            ("Emulation.setLocaleOverride", json!({})),
            ("Emulation.setTimezoneOverride", json!({ "timezoneId": "" })),
        ]
    }

    /// A link's new tab sends its first request with the hints of a desktop, whatever it was told.
    pub(crate) fn mended_hints(&self, headers: &Map<String, Value>) -> Option<Value> {
        let mended = |(name, value): (&String, &Value)| match name.as_str() {
            "sec-ch-ua-mobile" => json!({ "name": name, "value": "?1" }),
            "sec-ch-ua-platform" => json!({ "name": name, "value": "\"Android\"" }),
            _ => json!({ "name": name, "value": value }),
        };
        (self.mobile && headers.get("sec-ch-ua-mobile")? == "?0")
            .then(|| headers.iter().map(mended).collect())
    }

    fn metrics(&self, identity: &Identity) -> Value {
        let ((width, height), screen) = (self.viewport, self.screen());
        let mut metrics = json!({ "width": width, "height": height, "deviceScaleFactor": self.scale(), "mobile": self.mobile });
        if self.magnified {
            (metrics["scale"], metrics["dontSetVisibleSize"]) = (2.into(), true.into());
        }
        if self.mobile || screen != SCREEN || identity.build == Build::Attached {
            (metrics["screenWidth"], metrics["screenHeight"]) = (screen.0.into(), screen.1.into());
        }
        metrics
    }
}
