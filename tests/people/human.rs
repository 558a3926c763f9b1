//! A second Chrome, which plays the person with real mouse, touch and keyboard input.

use std::rc::Rc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tempfile::TempDir;
use tokio::runtime::Runtime;

use crate::support::*;

struct Chrome {
    root: berth_cdp::Session,
    _process: berth_cdp::Process,
    runtime: Runtime,
    _profile: TempDir,
}

/// One tab in a browser of its own.
pub struct Human {
    chrome: Rc<Chrome>,
    context: Value,
    tab: berth_cdp::Session,
    is_phone: bool,
}

impl Chrome {
    #[track_caller]
    fn send(
        &self,
        session: &berth_cdp::Session,
        method: &'static str,
        params: Value,
    ) -> Result<Value, berth_cdp::Error> {
        let reply = session.send(berth_cdp::AnyCommand::untyped(method, params));
        self.runtime.block_on(async { tokio::time::timeout(DEADLINE, reply).await }).expect(method)
    }
}

impl Human {
    pub fn at_a_desk() -> Self {
        Self::launch(false)
    }

    pub fn with_a_phone() -> Self {
        Self::launch(true)
    }

    fn launch(is_phone: bool) -> Self {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let (program, profile) =
            (std::env::var_os("BERTH_CHROME").map(std::path::PathBuf::from), TempDir::new().unwrap());
        let program = berth_cdp::find(program.as_deref()).unwrap();
        let (connection, _process) = runtime.block_on(berth_cdp::launch(&program, profile.path())).unwrap();
        Self::in_new_context(
            Rc::new(Chrome { root: connection.root(), _process, runtime, _profile: profile }),
            is_phone,
        )
    }

    fn in_new_context(chrome: Rc<Chrome>, is_phone: bool) -> Self {
        // Its resolver knows only 127.0.0.1.
        let made =
            chrome.send(&chrome.root, "Target.createBrowserContext", json!({"proxyServer": "direct://"}));
        Self::in_new_tab(chrome, made.unwrap()["browserContextId"].take(), is_phone)
    }

    fn in_new_tab(chrome: Rc<Chrome>, context: Value, is_phone: bool) -> Self {
        let ask = |method, params| chrome.send(&chrome.root, method, params).unwrap();
        let target = ask(
            "Target.createTarget",
            json!({"url": "about:blank", "browserContextId": context, "newWindow": true}),
        );
        let attached = ask("Target.attachToTarget", json!({"targetId": target["targetId"], "flatten": true}));
        let human = Self {
            tab: chrome.root.attached(attached["sessionId"].as_str().unwrap()),
            chrome,
            context,
            is_phone,
        };
        let (width, height, scale) = if is_phone { (375, 667, 2) } else { (1100, 760, 1) };
        let metrics =
            json!({"width": width, "height": height, "deviceScaleFactor": scale, "mobile": is_phone});
        human.send("Emulation.setDeviceMetricsOverride", metrics);
        human.send("Emulation.setTouchEmulationEnabled", json!({"enabled": is_phone}));
        human.send("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        human
    }

    /// One that shares no cookie with this one.
    pub fn stranger(&self) -> Self {
        Self::in_new_context(self.chrome.clone(), self.is_phone)
    }

    pub fn other_tab(&self) -> Self {
        Self::in_new_tab(self.chrome.clone(), self.context.clone(), self.is_phone)
    }

    #[track_caller]
    pub fn send(&self, method: &'static str, params: Value) -> Value {
        self.chrome.send(&self.tab, method, params).expect(method)
    }

    /// Gives the HTTP status.
    #[track_caller]
    pub fn open(&self, url: &str) -> Value {
        self.eval("window.isOld = true");
        self.send("Page.navigate", json!({"url": url}));
        self.wait("!window.isOld && document.readyState === 'complete'");
        self.eval("performance.getEntriesByType('navigation')[0].responseStatus")
    }

    /// Null if it throws, or the page goes away.
    pub fn eval(&self, expression: &str) -> Value {
        let params = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        self.chrome.send(&self.tab, "Runtime.evaluate", params).unwrap_or_default()["result"]["value"].clone()
    }

    #[track_caller]
    pub fn wait(&self, expression: &str) -> Value {
        let holds = || Some(self.eval(expression)).filter(|it| !it.is_null() && *it != false);
        poll(holds).unwrap_or_else(|| panic!("gave up waiting for {expression} in:\n{}", self.text()))
    }

    pub fn text(&self) -> String {
        self.eval("document.body.innerText").as_str().unwrap_or_default().into()
    }

    #[track_caller]
    pub fn sees(&self, text: &str) {
        self.wait(&format!("document.body.innerText.includes({})", json!(text)));
    }

    /// Clicks or taps the control of that name, once it can be hit.
    #[track_caller]
    pub fn press(&self, name: &str) {
        let at = self.wait(&format!(
            "[...document.querySelectorAll('button:enabled, a, input')].flatMap((it) => {{
                if ((it.ariaLabel ?? (it.labels?.[0] ?? it).innerText).trim() !== {}) return [];
                it.scrollIntoView({{block: 'nearest'}});
                const box = it.getBoundingClientRect(), at = [box.x + box.width / 2, box.y + box.height / 2];
                return it.contains(document.elementFromPoint(...at)) ? [at] : [];
            }})[0]",
            json!(name)
        ));
        self.point_at(at[0].as_f64().unwrap(), at[1].as_f64().unwrap());
    }

    /// Where a point of the session's page is on this screen, once the page has the size of the view.
    #[track_caller]
    pub fn place_of(&self, x: u32, y: u32) -> (f64, f64) {
        let corner = self.wait(
            "{ const view = document.querySelector('[aria-label=\"Live view\"]'), box = view.getBoundingClientRect();
               const fits = (side) => view[side] === Math.round(box[side]) * devicePixelRatio;
               fits('width') && fits('height') && !document.querySelector('dialog[open]') && [box.x, box.y] }",
        );
        (corner[0].as_f64().unwrap() + f64::from(x), corner[1].as_f64().unwrap() + f64::from(y))
    }

    /// Clicks or taps a point of the session's page.
    #[track_caller]
    pub fn press_at(&self, x: u32, y: u32) {
        let (x, y) = self.place_of(x, y);
        self.point_at(x, y);
    }

    fn point_at(&self, x: f64, y: f64) {
        if self.is_phone {
            self.eval("window.tapped = new Promise((done) => addEventListener('click', () => setTimeout(done), {once: true, capture: true})); 0");
            self.touch("touchStart", Some((x, y)));
            self.touch("touchEnd", None);
            self.eval("tapped");
            return;
        }
        for kind in ["mouseMoved", "mousePressed", "mouseReleased"] {
            let button = if kind == "mouseMoved" { "none" } else { "left" };
            self.send(
                "Input.dispatchMouseEvent",
                json!({"type": kind, "x": x, "y": y, "button": button, "clickCount": 1}),
            );
        }
    }

    pub fn touch(&self, kind: &str, at: Option<(f64, f64)>) {
        let points: Vec<_> = at.iter().map(|(x, y)| json!({"x": x, "y": y})).collect();
        self.send("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
    }

    /// On a phone, as its keyboard does: with no key codes, and as a word that is still being composed.
    pub fn write(&self, text: &str) {
        for (at, letter) in text.char_indices() {
            if self.is_phone {
                self.stroke(json!({"key": "Unidentified", "windowsVirtualKeyCode": 229}));
                self.compose(text.split_at(at + letter.len_utf8()).0);
            } else {
                self.stroke(json!({"key": letter, "text": letter}));
            }
        }
        if self.is_phone {
            self.send("Input.insertText", json!({"text": text}));
        }
    }

    pub fn compose(&self, text: &str) {
        let end = text.encode_utf16().count();
        self.send(
            "Input.imeSetComposition",
            json!({"text": text, "selectionStart": end, "selectionEnd": end}),
        );
    }

    /// A named key, or a letter with Control.
    pub fn key(&self, key: &str) {
        self.stroke(match key {
            "Enter" => json!({"key": key, "text": "\r", "windowsVirtualKeyCode": 13}),
            "Tab" => json!({"key": key, "windowsVirtualKeyCode": 9}),
            "Escape" => json!({"key": key, "windowsVirtualKeyCode": 27}),
            "Backspace" => json!({"key": key, "windowsVirtualKeyCode": 8}),
            _ => {
                json!({"key": key, "modifiers": 2, "windowsVirtualKeyCode": key.to_uppercase().as_bytes()[0]})
            }
        });
    }

    fn stroke(&self, mut event: Value) {
        for kind in ["keyDown", "keyUp"] {
            event["type"] = json!(kind);
            self.send("Input.dispatchKeyEvent", event.clone());
        }
    }

    /// Also checks that nothing is wider than the screen. With `SCREENSHOTS=DIR`, it saves pictures there.
    #[track_caller]
    pub fn look(&self, name: &str) {
        let width = self.eval("document.documentElement.scrollWidth").as_u64().unwrap();
        assert!(width <= if self.is_phone { 375 } else { 1100 }, "{name} is {width} px wide");
        let Ok(directory) = std::env::var("SCREENSHOTS") else { return };
        for scheme in ["dark", "light"] {
            self.send(
                "Emulation.setEmulatedMedia",
                json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
            );
            let png = BASE64_STANDARD
                .decode(self.send("Page.captureScreenshot", json!({}))["data"].as_str().unwrap());
            let device = if self.is_phone { "phone" } else { "desk" };
            std::fs::write(format!("{directory}/{name}-{device}-{scheme}.png"), png.unwrap()).unwrap();
        }
    }
}
