//! Writes what a session was set up with: its device, mocks, headers and site data.

use std::collections::BTreeMap;

use berth_types::steps::{Shape, Text};
use berth_types::{Emulation, Mock, MockAnswer};
use serde_json::json;

use super::Writer;
use super::expressions::{escaped, literal, regex};

impl Writer<'_> {
    pub(super) fn option(&mut self, name: &'static str, code: String) {
        self.options.retain(|(other, _)| *other != name);
        self.options.push((name, code));
    }

    pub(super) fn begin(&mut self) {
        let shape = self.shape.clone();
        self.option("viewport", format!("{{ width: {}, height: {} }}", shape.viewport.0, shape.viewport.1));
        if shape.mobile {
            self.option("isMobile", "true".into());
            self.option("hasTouch", "true".into());
        }
        self.shape.emulation = Emulation::default();
        self.change_device(&shape);
    }

    pub(super) fn change_device(&mut self, after: &Shape) {
        let before = std::mem::replace(&mut self.shape, after.clone());
        let (was, now) = (&before.emulation, &after.emulation);
        // Playwright has these for the whole test.
        let fixed = [
            ("locale", json!(now.locale)),
            ("timezoneId", json!(now.timezone)),
            ("deviceScaleFactor", json!(now.device_scale)),
        ];
        fixed
            .into_iter()
            .filter(|(_, it)| !it.is_null())
            .for_each(|(name, value)| self.option(name, value.to_string()));
        if before.viewport != after.viewport {
            self.line(format!(
                "await page.setViewportSize({{ width: {}, height: {} }});",
                after.viewport.0, after.viewport.1
            ));
        }
        if (&was.color_scheme, was.reduced_motion) != (&now.color_scheme, now.reduced_motion) {
            let motion = json!(now.reduced_motion.then_some("reduce"));
            self.line(format!(
                "await page.emulateMedia({{ colorScheme: {}, reducedMotion: {motion} }});",
                json!(now.color_scheme)
            ));
        }
        if was.geolocation != now.geolocation {
            self.line(format!("await context.setGeolocation({});", json!(now.geolocation)));
        }
        if (&was.permissions, was.geolocation.is_some()) != (&now.permissions, now.geolocation.is_some()) {
            let granted: Vec<_> = now
                .permissions
                .iter()
                .map(String::as_str)
                .chain(now.geolocation.map(|_| "geolocation"))
                .collect();
            self.line("await context.clearPermissions();");
            self.line(format!("await context.grantPermissions({});", json!(granted)));
        }
        if was.offline != now.offline {
            self.line(format!("await context.setOffline({});", now.offline));
        }
        if (was.network, was.cpu_slowdown) != (now.network, now.cpu_slowdown) {
            let (latency, down, up) = now.network.map_or((0.0, -1.0, -1.0), berth_types::Network::speed);
            let speed = json!({ "offline": now.offline, "latency": latency, "downloadThroughput": down, "uploadThroughput": up });
            if !self.lines.iter().any(|it| it.starts_with("const cdp")) {
                self.line(
                    "const cdp = await context.newCDPSession(page);\n  await cdp.send(\"Network.enable\");",
                );
            }
            self.line(format!("await cdp.send(\"Network.emulateNetworkConditions\", {speed});"));
            self.line(format!(
                "await cdp.send(\"Emulation.setCPUThrottlingRate\", {{ rate: {} }});",
                now.cpu_slowdown.unwrap_or(1.0)
            ));
            self.is_slow = true;
        }
    }

    pub(super) fn mock(&mut self, mock: &Mock) {
        let mut body =
            Vec::from_iter(mock.method.as_deref().map(|it| {
                format!("if (route.request().method() !== {}) return route.fallback();", literal(it))
            }));
        body.extend(
            (mock.delay_ms > 0)
                .then(|| format!("await new Promise((done) => setTimeout(done, {}));", mock.delay_ms)),
        );
        body.push(match &mock.answer {
            MockAnswer::Real => "await route.fallback();".into(),
            MockAnswer::Abort => "await route.abort();".into(),
            MockAnswer::Given { status, headers, body } => {
                // As a literal, a header named `__proto__` would be no header.
                format!(
                    "await route.fulfill({{ status: {status}, headers: JSON.parse({}), body: {} }});",
                    literal(&json!(headers).to_string()),
                    literal(body)
                )
            }
        });
        self.is_slow |= mock.delay_ms > 2000;
        self.mocks.push((regex(&mock.pattern()), mock.url.clone()));
        self.line(format!(
            "await context.route({}, async (route) => {{\n    {}\n  }});",
            regex(&mock.pattern()),
            body.join("\n    ")
        ));
    }

    pub(super) fn unmock(&mut self, glob: Option<&str>) {
        let removed = self.mocks.extract_if(.., |(_, own)| glob.is_none_or(|it| it == own));
        self.lines.extend(removed.map(|(pattern, _)| format!("await context.unroute({pattern});")));
    }

    pub(super) fn headers(&mut self, origin: &str, headers: &BTreeMap<String, Text>) {
        let pattern = regex(&format!("^{}/", escaped(origin)));
        let extra: String = headers
            .iter()
            .map(|(name, value)| format!(", [{}]: {}", literal(&name.to_lowercase()), self.value(value)))
            .collect();
        self.line(format!("await context.unroute({pattern});"));
        self.line(format!("await context.route({pattern}, (route) => route.fallback({{ headers: {{ ...route.request().headers(){extra} }} }}));"));
    }

    /// Answers for a project's address with the files of the folder in which the test is run.
    pub(super) fn serve_project(&mut self, root: &str) {
        let pattern = regex(&format!("^{}/[^.](?!.*/\\.)", escaped(&berth_types::project::origin_of(root))));
        let route = format!(
            "await context.route({pattern}, async (route) => {{\n    const path = \".\" + decodeURI(new URL(route.request().url()).pathname);\n    \
             await (path.includes(\"/.\") ? route.abort() : route.fulfill({{ path }}).catch(() => route.fulfill({{ status: 404 }})));\n  }});"
        );
        // The route that was added last is asked first, and a mock comes before a file.
        self.lines.insert(0, route);
    }

    pub(super) fn set_data(&mut self, kind: &str, origin: &str, name: &str, value: &Text) {
        let (name, value) = (literal(name), self.value(value));
        self.line(match kind {
            "cookie" => format!(
                "await context.addCookies([{{ name: {name}, value: {value}, url: {} }}]);",
                literal(origin)
            ),
            _ => format!(
                "await page.evaluate(([name, value]) => {}.setItem(name, value), [{name}, {value}]);",
                storage(kind)
            ),
        });
    }

    pub(super) fn clear_data(&mut self, kinds: &[String], origin: &str, name: Option<&str>) {
        for kind in kinds {
            let host = url::Url::parse(origin).ok().and_then(|it| it.host_str().map(literal));
            self.line(match (kind.as_str(), name) {
                ("cookie", _) => {
                    let name = name.map(|it| format!(", name: {}", literal(it))).unwrap_or_default();
                    format!(
                        "await context.clearCookies({{ domain: {}{name} }});",
                        host.unwrap_or_else(|| "undefined".into())
                    )
                }
                (_, Some(name)) => format!(
                    "await page.evaluate((name) => {}.removeItem(name), {});",
                    storage(kind),
                    literal(name)
                ),
                (_, None) => format!("await page.evaluate(() => {}.clear());", storage(kind)),
            });
        }
    }
}

fn storage(kind: &str) -> &'static str {
    if kind == "local" { "localStorage" } else { "sessionStorage" }
}
