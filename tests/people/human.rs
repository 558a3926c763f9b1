//! A second browser, which plays the person with real mouse, touch and keyboard input.

use std::rc::Rc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tempfile::TempDir;
use tokio::runtime::Runtime;

use super::firefox::Firefox;
use crate::support::*;

struct Chrome {
    root: berth_cdp::Session,
    _process: berth_cdp::Process,
    runtime: Runtime,
    _profile: TempDir,
}

/// One tab in a browser of its own.
pub struct Human {
    driver: Driver,
    is_phone: bool,
}

enum Driver {
    Chrome { chrome: Rc<Chrome>, context: Value, tab: berth_cdp::Session },
    Firefox(Box<Firefox>),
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

    pub fn with_firefox() -> Self {
        Self { driver: Driver::Firefox(Box::new(Firefox::launch())), is_phone: false }
    }

    fn chrome(&self) -> (&Rc<Chrome>, &Value, &berth_cdp::Session) {
        let Driver::Chrome { chrome, context, tab } = &self.driver else { panic!("only Chrome can do this") };
        (chrome, context, tab)
    }

    fn firefox(&self) -> Option<&Firefox> {
        if let Driver::Firefox(firefox) = &self.driver { Some(firefox) } else { None }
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
        let tab = chrome.root.attached(attached["sessionId"].as_str().unwrap());
        let human = Self { driver: Driver::Chrome { chrome, context, tab }, is_phone };
        human.resize(if is_phone { (375, 667) } else { (1100, 760) });
        human.send("Emulation.setTouchEmulationEnabled", json!({"enabled": is_phone}));
        human.send("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        human
    }

    pub fn resize(&self, (width, height): (u32, u32)) {
        let (scale, mobile) = (if self.is_phone { 2 } else { 1 }, self.is_phone);
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": scale, "mobile": mobile});
        self.send("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// One that shares no cookie with this one.
    pub fn stranger(&self) -> Self {
        Self::in_new_context(self.chrome().0.clone(), self.is_phone)
    }

    pub fn other_tab(&self) -> Self {
        Self::in_new_tab(self.chrome().0.clone(), self.chrome().1.clone(), self.is_phone)
    }

    #[track_caller]
    pub fn send(&self, method: &'static str, params: Value) -> Value {
        let (chrome, _, tab) = self.chrome();
        chrome.send(tab, method, params).expect(method)
    }

    /// Gives the HTTP status.
    #[track_caller]
    pub fn open(&self, url: &str) -> Value {
        self.eval("window.isOld = true");
        match self.firefox() {
            Some(firefox) => firefox.open(url),
            None => drop(self.send("Page.navigate", json!({"url": url}))),
        }
        self.wait("!window.isOld && document.readyState === 'complete'");
        self.eval("performance.getEntriesByType('navigation')[0].responseStatus")
    }

    /// Null if it throws, or the page goes away.
    pub fn eval(&self, expression: &str) -> Value {
        if let Some(firefox) = self.firefox() {
            return firefox.eval(expression);
        }
        let (chrome, _, tab) = self.chrome();
        let params = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        chrome.send(tab, "Runtime.evaluate", params).unwrap_or_default()["result"]["value"].clone()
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
        let (x, y) = self.find(name);
        self.point_at(x, y);
    }

    /// Clicks twice where the control of that name is, whatever comes there meanwhile.
    #[track_caller]
    pub fn press_twice(&self, name: &str, between: impl FnOnce()) {
        let (x, y) = self.find(name);
        self.click_at(x, y, 1);
        between();
        self.click_at(x, y, 2);
    }

    #[track_caller]
    fn find(&self, name: &str) -> (f64, f64) {
        let at = self.wait(&format!(
            "document.querySelectorAll('button:enabled, a, input:enabled, textarea').values().flatMap((it) => {{
                if ((it.ariaLabel ?? (it.labels?.[0] ?? it).innerText ?? '').trim() !== {}) return [];
                it.scrollIntoView({{block: 'nearest'}});
                const box = it.getBoundingClientRect(), at = [box.x + box.width / 2, box.y + box.height / 2];
                return it.contains(document.elementFromPoint(...at)) ? [at] : [];
            }}).next().value",
            json!(name)
        ));
        (at[0].as_f64().unwrap(), at[1].as_f64().unwrap())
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
        self.click_at(x, y, 1);
    }

    fn click_at(&self, x: f64, y: f64, count: u32) {
        if let Some(firefox) = self.firefox() {
            return firefox.click(x, y);
        }
        for kind in ["mouseMoved", "mousePressed", "mouseReleased"] {
            let button = if kind == "mouseMoved" { "none" } else { "left" };
            self.send(
                "Input.dispatchMouseEvent",
                json!({"type": kind, "x": x, "y": y, "button": button, "clickCount": count}),
            );
        }
    }

    pub fn touch(&self, kind: &str, at: Option<(f64, f64)>) {
        let points: Vec<_> = at.iter().map(|(x, y)| json!({"x": x, "y": y})).collect();
        self.send("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
    }

    /// On a phone, as its keyboard does: with no key codes, and as a word that is still being composed.
    pub fn write(&self, text: &str) {
        if let Some(firefox) = self.firefox() {
            return text.chars().for_each(|letter| firefox.press(&[letter]));
        }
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
        if let Some(firefox) = self.firefox() {
            return firefox.key(key);
        }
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

    /// Checks that nothing is wider than the screen, and that axe-core finds nothing serious, in dark and in light. With
    /// `SCREENSHOTS=DIR`, it saves pictures there.
    #[track_caller]
    pub fn look(&self, name: &str) {
        let widths = self.eval("[document.documentElement.scrollWidth, Math.min(screen.width, innerWidth)]");
        assert!(widths[0].as_u64() <= widths[1].as_u64(), "{name} is too wide: {widths}");
        if self.eval("typeof axe") == "undefined" {
            let axe =
                concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/clients/node_modules/axe-core/axe.min.js");
            self.eval(&(std::fs::read_to_string(axe).unwrap() + ";0"));
        }
        let device = self.firefox().map_or(if self.is_phone { "phone" } else { "desk" }, |_| "firefox");
        for scheme in ["dark", "light"].into_iter().skip(self.firefox().into_iter().count()) {
            if self.firefox().is_none() {
                let features = json!([{"name": "prefers-color-scheme", "value": scheme}]);
                self.send("Emulation.setEmulatedMedia", json!({ "features": features }));
            }
            if let Ok(directory) = std::env::var("SCREENSHOTS") {
                let taken = self
                    .firefox()
                    .map_or_else(|| self.send("Page.captureScreenshot", json!({})), Firefox::screenshot);
                let png = BASE64_STANDARD.decode(taken["data"].as_str().unwrap()).unwrap();
                std::fs::write(format!("{directory}/{name}-{device}-{scheme}.png"), png).unwrap();
            }
            // A button that is enabled during a run would be judged by its disabled colours, so a finding must last.
            let findings = || {
                self.eval(
                    "axe.run({preload: false}).then((it) => it.violations.filter((it) => /serious|critical/.test(it.impact))
                        .flatMap(({id, nodes}) => nodes.map((it) => `${id}: ${it.target} ${it.failureSummary}`)))",
                )
            };
            if findings() != json!([]) {
                assert_eq!(findings(), json!([]), "in {name}, {scheme}");
            }
        }
    }
}
