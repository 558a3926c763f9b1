//! How the browser introduces itself: its user agent, with client hints that agree.

use serde_json::{Value, json};

/// Where a Chrome came from.
#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    /// Someone else started it, with flags that Berth does not know.
    Attached,
    Chromium,
    GoogleChrome,
}

pub(crate) struct Identity {
    pub(crate) build: Build,
    /// Chrome's full version, such as `156.0.8078.159`.
    pub(super) version: String,
    pub(super) user_agent: String,
}

impl Identity {
    pub(crate) fn new(build: Build, product: &str, user_agent: String) -> Self {
        Self { build, version: product.rsplit('/').next().unwrap_or_default().into(), user_agent }
    }

    /// Makes the parameters of `Emulation.setUserAgentOverride`.
    pub(super) fn introduction(&self, mobile: bool, locale: Option<&str>) -> Value {
        let own = self.user_agent.replace("HeadlessChrome", "Chrome");
        // Berth's own launch names a user agent, which makes Chrome leave its detailed hints blank.
        if self.build == Build::Attached && own == self.user_agent && !mobile && locale.is_none() {
            return json!({ "userAgent": "" });
        }
        let major = self.version.split('.').next().unwrap_or_default();
        let system =
            [("Windows", "Windows"), ("Macintosh", "macOS")].into_iter().find(|(sign, _)| own.contains(sign));
        let mut params = if mobile {
            json!({
                "userAgent": format!(
                    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{major}.0.0.0 Mobile Safari/537.36"
                ),
                "platform": "Linux armv81",
                "userAgentMetadata": {
                    "platform": "Android", "platformVersion": "15.0.0", "architecture": "", "bitness": "",
                    "model": "Pixel 8", "mobile": true, "formFactors": ["Mobile"],
                },
            })
        } else {
            json!({
                "userAgent": own,
                "userAgentMetadata": {
                    "platform": system.map_or("Linux", |(_, name)| name), "platformVersion": "",
                    "architecture": if cfg!(target_arch = "aarch64") { "arm" } else { "x86" }, "bitness": "64",
                    "model": "", "mobile": false, "formFactors": ["Desktop"],
                },
            })
        };
        let metadata = &mut params["userAgentMetadata"];
        metadata["fullVersion"] = self.version.as_str().into();
        metadata["brands"] = self.brands(major, "");
        metadata["fullVersionList"] = self.brands(&self.version, ".0.0.0");
        if let Some(locale) = locale {
            let language = locale.split_once('-').map(|(language, _)| format!(",{language}"));
            params["acceptLanguage"] = format!("{locale}{}", language.unwrap_or_default()).into();
        }
        params
    }

    /// Chrome lists a made-up brand among the real ones. Its name and place follow from the major version.
    fn brands(&self, version: &str, made_up_tail: &str) -> Value {
        const MARKS: [char; 11] = [' ', '(', ':', '-', '.', '/', ')', ';', '=', '?', '_'];
        const PLACES: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let major =
            usize::from(version.split('.').next().and_then(|it| it.parse::<u16>().ok()).unwrap_or_default());
        let made_up = format!("Not{}A{}Brand", MARKS[major % 11], MARKS[(major + 1) % 11]);
        let brands = [
            json!({ "brand": made_up, "version": format!("{}{made_up_tail}", [8, 99, 24][major % 3]) }),
            json!({ "brand": "Chromium", "version": version }),
            json!({ "brand": "Google Chrome", "version": version }),
        ];
        let places = if self.build == Build::GoogleChrome {
            &PLACES[major % 6][..]
        } else {
            &[major % 2, (major + 1) % 2]
        };
        let mut placed: Vec<_> = places.iter().zip(brands).collect();
        placed.sort_by_key(|(place, _)| **place);
        placed.into_iter().map(|(_, brand)| brand).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brands_are_those_that_released_versions_send() {
        for (build, version, expected) in [
            (Build::GoogleChrome, "120", "Not_A Brand 8, Chromium 120, Google Chrome 120"),
            (Build::GoogleChrome, "131", "Google Chrome 131, Chromium 131, Not_A Brand 24"),
            (Build::Chromium, "131", "Chromium 131, Not_A Brand 24"),
        ] {
            let brands = Identity::new(build, version, String::new()).brands(version, "");
            let named =
                |it: &Value| format!("{} {}", it["brand"].as_str().unwrap(), it["version"].as_str().unwrap());
            assert_eq!(brands.as_array().unwrap().iter().map(named).collect::<Vec<_>>().join(", "), expected);
        }
    }
}
