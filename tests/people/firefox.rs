//! Debian's Firefox, driven through WebDriver BiDi.

use std::cell::{Cell, RefCell};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;
use tokio_tungstenite::tungstenite::{WebSocket, client};

use crate::support::*;

/// All but loopback goes to a proxy that is not there, and no name is looked up.
const PREFERENCES: &str = r#"user_pref("network.proxy.type", 1);
user_pref("network.proxy.socks", "127.0.0.1");
user_pref("network.proxy.socks_port", 1);
user_pref("network.proxy.socks5_remote_dns", true);
user_pref("network.proxy.failover_direct", false);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
"#;

pub struct Firefox {
    socket: RefCell<WebSocket<TcpStream>>,
    count: Cell<u32>,
    tab: Value,
    process: Child,
    _home: TempDir,
}

impl Firefox {
    pub fn launch() -> Self {
        let home = TempDir::new().unwrap();
        let profile = home.path().join("profile");
        std::fs::create_dir(&profile).unwrap();
        std::fs::write(profile.join("user.js"), PREFERENCES).unwrap();
        let mut command = Command::new("firefox-esr");
        command
            .args(["--headless", "--no-remote", "--remote-debugging-port", "0", "--profile"])
            .arg(&profile);
        command.env("HOME", home.path()).env_remove("XAUTHORITY").env_remove("XDG_RUNTIME_DIR");
        let process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let port = eventually("Firefox listens", || {
            let served = std::fs::read(profile.join("WebDriverBiDiServer.json")).ok()?;
            serde_json::from_slice::<Value>(&served).ok()?["ws_port"].as_u64()
        });
        let stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
        stream.set_read_timeout(Some(DEADLINE)).unwrap();
        let socket = RefCell::new(client(format!("ws://127.0.0.1:{port}/session"), stream).unwrap().0);
        let mut firefox = Self { socket, count: Cell::default(), tab: Value::Null, process, _home: home };
        firefox.send("session.new", json!({"capabilities": {}}));
        firefox.tab = firefox.send("browsingContext.getTree", json!({}))["contexts"][0]["context"].take();
        firefox.send(
            "browsingContext.setViewport",
            json!({"context": firefox.tab, "viewport": {"width": 1100, "height": 640}}),
        );
        firefox
    }

    /// Gives null for an error.
    fn send(&self, method: &str, params: Value) -> Value {
        let (id, mut socket) = (self.count.replace(self.count.get() + 1), self.socket.borrow_mut());
        socket.send(json!({"id": id, "method": method, "params": params}).to_string().into()).unwrap();
        loop {
            let mut reply: Value =
                serde_json::from_slice(&socket.read().expect(method).into_data()).unwrap_or_default();
            if reply["id"] == id {
                return reply["result"].take();
            }
        }
    }

    pub fn open(&self, url: &str) {
        self.send("browsingContext.navigate", json!({"context": self.tab, "url": url, "wait": "complete"}));
    }

    pub fn eval(&self, expression: &str) -> Value {
        let target = json!({"context": self.tab});
        let params = json!({"expression": expression, "target": target, "awaitPromise": true});
        plain(&self.send("script.evaluate", params)["result"])
    }

    fn perform(&self, kind: &str, actions: Value) {
        self.send(
            "input.performActions",
            json!({"context": self.tab, "actions": [{"type": kind, "id": kind, "actions": actions}]}),
        );
    }

    pub fn click(&self, x: f64, y: f64) {
        let to = json!({"type": "pointerMove", "x": x as u32, "y": y as u32});
        self.perform(
            "pointer",
            json!([to, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]),
        );
    }

    /// Presses keys together.
    pub fn press(&self, keys: &[char]) {
        let downs = keys.iter().map(|key| json!({"type": "keyDown", "value": key}));
        self.perform(
            "key",
            downs.chain(keys.iter().rev().map(|key| json!({"type": "keyUp", "value": key}))).collect(),
        );
    }

    /// A named key, or a letter with Control.
    pub fn key(&self, key: &str) {
        match key {
            "Enter" => self.press(&['\u{e006}']),
            "Tab" => self.press(&['\u{e004}']),
            "Backspace" => self.press(&['\u{e003}']),
            letter => self.press(&['\u{e009}', letter.parse().unwrap()]),
        }
    }

    pub fn screenshot(&self) -> Value {
        self.send("browsingContext.captureScreenshot", json!({"context": self.tab}))
    }
}

/// Turns BiDi's form of a plain value, or of a list of them, into JSON.
fn plain(remote: &Value) -> Value {
    match remote["type"].as_str() {
        Some("array") => remote["value"].as_array().unwrap().iter().map(plain).collect(),
        Some("node" | "object") => json!({}),
        _ => remote["value"].clone(),
    }
}

impl Drop for Firefox {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
