//! The commands that make a target take itself for another device, somewhere else.

use berth_cdp::protocol::{emulation, fetch, network, runtime};
use berth_cdp::{AnyCommand, SCREEN, with};
use berth_types::Emulation;
use serde_json::{Map, Value, json};

use super::Kind;
use super::identity::{Build, Identity};

/// The height of a window's tabs and toolbar.
const WINDOW_FRAME: u32 = 87;
/// The height of a phone's own bars and of its browser's.
const PHONE_BARS: u32 = 132;
const PHONE_SCALE: f64 = 2.625;
const PHONE_WORKER: &str = berth_scripts::PHONE_WORKER;

/// How a session presents itself.
#[derive(Clone, PartialEq)]
pub struct Device {
    /// The viewport's width and height, in CSS pixels.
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
    pub fn is_unscaled(&self) -> bool {
        self.scale() == 1.0 && !self.mobile && !self.magnified
    }

    /// Returns the screen's size in CSS pixels.
    pub fn screen(&self) -> (u32, u32) {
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

    /// Returns the viewport of a window of this size, or else of one that fills the usual screen.
    pub fn viewport_in(window: Option<(u32, u32)>) -> (u32, u32) {
        let (width, height) = window.unwrap_or(SCREEN);
        (width.clamp(100, 4000), height.saturating_sub(WINDOW_FRAME).clamp(100, 4000))
    }

    pub fn window(&self) -> (u32, u32) {
        (self.viewport.0, self.viewport.1 + WINDOW_FRAME)
    }

    /// What takes a target from `before`, or from its defaults, to this device.
    pub(crate) fn commands(&self, kind: Kind, identity: &Identity, before: Option<&Self>) -> Vec<AnyCommand> {
        let (now, was) = (&self.emulation, &before.map(|it| it.emulation.clone()).unwrap_or_default());
        let mut commands = self.place();
        if before.is_none() || now.locale != was.locale {
            // The typed command lacks `fullVersion`, which a page can still ask for.
            let introduction = identity.introduction(self.mobile, now.locale.as_deref());
            commands.push(AnyCommand::untyped("Emulation.setUserAgentOverride", introduction));
        }
        if kind == Kind::Worker && self.mobile && before.is_none() {
            let phone = identity.introduction(true, None);
            let expression = format!("({PHONE_WORKER})({phone})");
            commands.push(AnyCommand::new(with!(runtime::EvaluateParams::new(expression), silent = true)));
        }
        if (now.offline, now.network) != (was.offline, was.network) {
            let (latency, down, up) = now.network.map_or((0.0, -1.0, -1.0), berth_types::Network::speed);
            #[expect(
                deprecated,
                reason = "the commands that replace it are newer than the oldest supported Chrome"
            )]
            commands.push(AnyCommand::new(network::EmulateNetworkConditionsParams::new(
                now.offline,
                latency,
                down,
                up,
            )));
        }
        if kind != Kind::Worker && now.cpu_slowdown != was.cpu_slowdown {
            let rate = now.cpu_slowdown.unwrap_or(1.0);
            commands.push(AnyCommand::new(emulation::SetCpuThrottlingRateParams::new(rate)));
        }
        if kind != Kind::Worker
            && (&now.color_scheme, now.reduced_motion) != (&was.color_scheme, was.reduced_motion)
        {
            let motion = emulation::MediaFeature::new(
                "prefers-reduced-motion",
                if now.reduced_motion { "reduce" } else { "" },
            );
            let scheme = emulation::MediaFeature::new(
                "prefers-color-scheme",
                now.color_scheme.as_deref().unwrap_or_default(),
            );
            commands.push(AnyCommand::new(with!(
                emulation::SetEmulatedMediaParams::default(),
                features = [scheme, motion]
            )));
        }
        if kind != Kind::Worker && self.mobile && before.is_none() {
            commands.push(AnyCommand::new(with!(
                emulation::SetTouchEmulationEnabledParams::new(true),
                max_touch_points = 5
            )));
        }
        if kind == Kind::Tab && now.geolocation != was.geolocation {
            commands.push(match now.geolocation {
                Some(position) => AnyCommand::new(with!(
                    emulation::SetGeolocationOverrideParams::default(),
                    latitude = position.latitude,
                    longitude = position.longitude,
                    accuracy = position.accuracy
                )),
                None => AnyCommand::new(emulation::ClearGeolocationOverrideParams::default()),
            });
        }
        if kind == Kind::Tab && before.is_none_or(|it| it.metrics(identity) != self.metrics(identity)) {
            commands.push(AnyCommand::new(self.metrics(identity)));
            if self.magnified {
                let size = json!({ "width": self.viewport.0 * 2, "height": self.viewport.1 * 2 });
                commands.push(AnyCommand::untyped("Emulation.setVisibleSize", size));
            }
        }
        commands
    }

    /// The locale and the time zone, which a whole process shares.
    pub fn place(&self) -> Vec<AnyCommand> {
        let Emulation { locale, timezone, .. } = &self.emulation;
        let locale = locale
            .as_ref()
            .map(|it| AnyCommand::new(with!(emulation::SetLocaleOverrideParams::default(), locale = it)));
        let timezone =
            timezone.as_ref().map(|it| AnyCommand::new(emulation::SetTimezoneOverrideParams::new(it)));
        locale.into_iter().chain(timezone).collect()
    }

    pub(crate) fn no_place() -> Vec<AnyCommand> {
        vec![
            AnyCommand::new(emulation::SetLocaleOverrideParams::default()),
            AnyCommand::new(emulation::SetTimezoneOverrideParams::new("")),
        ]
    }

    /// A link's new tab sends its first request with the hints of a desktop, whatever it was told.
    pub(crate) fn mended_hints(&self, headers: &Map<String, Value>) -> Option<Vec<fetch::HeaderEntry>> {
        let mended = |(name, value): (&String, &Value)| match name.as_str() {
            "sec-ch-ua-mobile" => fetch::HeaderEntry::new(name, "?1"),
            "sec-ch-ua-platform" => fetch::HeaderEntry::new(name, "\"Android\""),
            _ => fetch::HeaderEntry::new(name, value.as_str().unwrap_or_default()),
        };
        (self.mobile && headers.get("sec-ch-ua-mobile")? == "?0")
            .then(|| headers.iter().map(mended).collect())
    }

    fn metrics(&self, identity: &Identity) -> emulation::SetDeviceMetricsOverrideParams {
        let ((width, height), screen) = (self.viewport, self.screen());
        let mut metrics =
            emulation::SetDeviceMetricsOverrideParams::new(width, height, self.scale(), self.mobile);
        if self.magnified {
            metrics = with!(metrics, scale = 2, dont_set_visible_size = true);
        }
        if self.mobile || screen != SCREEN || identity.build == Build::Attached {
            metrics = with!(metrics, screen_width = screen.0, screen_height = screen.1);
        }
        metrics
    }
}
