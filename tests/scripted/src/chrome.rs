//! A Chrome with one context and one tab, which answers every command and sends the events that a test gives it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use berth_browser::{Browser, Build, Call, Context, ContextOptions, Device, Fence, Tab};
use berth_cdp::Connection;
use berth_files::Files;
use berth_policy::{Gate, Permission, SessionTerms};
use berth_record::{Logs, Recorder};
use berth_sitedata::Keeper;
use berth_types::SessionId;
use futures_util::{sink, stream};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep, timeout};

/// The id of the tab, of its main frame and of its CDP session.
pub const TAB: &str = "tab";
pub const SHOP: &str = "https://shop.example/";

pub struct Scene {
    pub chrome: Chrome,
    pub connection: Connection,
    pub browser: Browser,
    pub context: Context,
    pub tab: Tab,
    _directory: TempDir,
}

/// A command is named by its method, or by the entry point of Berth's script that it calls.
#[derive(Clone)]
pub struct Chrome {
    outgoing: mpsc::UnboundedSender<Value>,
    heard: watch::Sender<Vec<String>>,
    /// A command whose result is `None` gets no answer.
    results: Arc<Mutex<HashMap<String, Option<Value>>>>,
}

impl Scene {
    /// Makes a context whose tab has loaded [`SHOP`].
    pub async fn new() -> Self {
        let ((chrome, connection), directory) = (Chrome::start(), TempDir::new().unwrap());
        let [artifacts, uploads, logs] = ["artifacts", "uploads", "logs"].map(|it| directory.path().join(it));
        let options = ContextOptions {
            unsafe_requests: Default::default(),
            device: Device {
                viewport: (1280, 800),
                mobile: false,
                emulation: Default::default(),
                magnified: false,
            },
            recorder: Recorder::open(Logs::at(logs.clone()), 1 << 20).await.unwrap(),
            fence: Fence {
                sites: Default::default(),
                trusted: Vec::new(),
                max_tabs: 5,
                section: String::new(),
            },
            first_ref: 1,
            folders: Files::new(artifacts, uploads, logs)
                .of_session(&SessionId::generate().unwrap(), &berth_types::Principal::Owner),
            word_hint: berth_wording::hint,
        };
        let browser = Browser::new(connection.clone(), Build::Chromium, &Keeper).await.unwrap();
        let context = browser.new_context(options, "socks5://127.0.0.1:1".into(), false).await.unwrap();
        chrome.load("first", SHOP, 200).await;
        chrome.heard.send_replace(Vec::new());
        Self {
            chrome,
            connection,
            browser,
            tab: context.active_tab().unwrap(),
            context,
            _directory: directory,
        }
    }
}

pub fn call(seconds: u64) -> Call {
    let permit = Gate::of_person().admit(Permission::Act, &SessionTerms::default(), None).unwrap();
    Call::new(permit, Duration::from_secs(seconds))
}

pub async fn pause(ms: u64) {
    sleep(Duration::from_millis(ms)).await;
}

/// Gives the result of `work`, and the tenths of a second that it took.
pub async fn timed<T>(work: impl Future<Output = T>) -> (T, u128) {
    let began = Instant::now();
    (Box::pin(work).await, began.elapsed().as_millis() / 100)
}

impl Chrome {
    fn start() -> (Self, Connection) {
        let (outgoing, mut messages) = mpsc::unbounded_channel::<Value>();
        let chrome = Self { outgoing, heard: Default::default(), results: Default::default() };
        for (command, result) in [
            ("Browser.getVersion", json!({"product": "Chrome/156.0.0.0", "userAgent": "Chrome"})),
            ("Target.createBrowserContext", json!({"browserContextId": "context"})),
            ("Target.createTarget", json!({"targetId": TAB})),
            ("Target.attachToTarget", json!({"sessionId": "console"})),
            ("Page.getNavigationHistory", json!({"currentIndex": 0, "entries": []})),
            ("Page.createIsolatedWorld", json!({"executionContextId": 1})),
        ] {
            chrome.answers(command, Some(result));
        }
        let incoming =
            stream::poll_fn(move |cx| messages.poll_recv(cx).map(|it| Some(it?.to_string().into_bytes())));
        let commands = sink::unfold(chrome.clone(), async |chrome, bytes: Vec<u8>| {
            chrome.hear(&serde_json::from_slice(&bytes)?);
            Ok::<_, serde_json::Error>(chrome)
        });
        (chrome, Connection::over(incoming, commands))
    }

    fn hear(&self, command: &Value) {
        let name =
            command["params"]["arguments"][0]["value"].as_str().or(command["method"].as_str()).unwrap();
        if name == "Target.createTarget" {
            let info =
                json!({"targetId": TAB, "type": "page", "url": "about:blank", "browserContextId": "context"});
            self.send(json!({"method": "Target.attachedToTarget", "params": {"sessionId": TAB, "targetInfo": info}}));
        }
        let result =
            self.results.lock().get(name).cloned().unwrap_or(Some(json!({"result": {"objectId": "object"}})));
        result.into_iter().for_each(|result| self.send(json!({"id": command["id"], "result": result})));
        self.heard.send_modify(|heard| heard.push(name.into()));
    }

    fn send(&self, message: Value) {
        let _ = self.outgoing.send(message);
    }

    pub fn answers(&self, command: &str, result: Option<Value>) {
        self.results.lock().insert(command.into(), result);
    }

    /// Sets what an entry point of Berth's script returns.
    pub fn returns(&self, function: &str, value: Value) {
        self.answers(function, Some(json!({"result": {"value": value}})));
    }

    /// Waits until Berth has sent that command.
    pub async fn gets(&self, command: &str) {
        let mut heard = self.heard.subscribe();
        let hearing = heard.wait_for(|heard| heard.iter().any(|it| it == command));
        assert!(timeout(Duration::from_secs(600), hearing).await.is_ok(), "{command} was never sent");
    }

    pub fn count(&self, command: &str) -> usize {
        self.heard.borrow().iter().filter(|it| *it == command).count()
    }

    /// Sends an event of the tab, and lets Berth take it in.
    pub async fn emit(&self, method: &str, params: Value) {
        self.send(json!({"sessionId": TAB, "method": method, "params": params}));
        pause(1).await;
    }

    /// Starts a navigation, whose request has the id `loader`.
    pub async fn leave(&self, loader: &str, url: &str) {
        let params =
            json!({"frameId": TAB, "loaderId": loader, "url": url, "navigationType": "differentDocument"});
        self.emit("Page.frameStartedNavigating", params).await;
    }

    pub async fn respond(&self, request: &str, status: u32) {
        self.emit("Network.responseReceived", json!({"requestId": request, "response": {"status": status}}))
            .await;
    }

    pub async fn commit(&self, loader: &str, url: &str) {
        self.emit("Page.frameNavigated", json!({"frame": {"id": TAB, "loaderId": loader, "url": url}})).await;
    }

    /// Plays a whole navigation.
    pub async fn load(&self, loader: &str, url: &str, status: u32) {
        self.leave(loader, url).await;
        self.respond(loader, status).await;
        self.commit(loader, url).await;
        self.emit("Page.loadEventFired", json!({})).await;
    }

    /// Starts a script's request, whose id is its path.
    pub async fn request(&self, path: &str) {
        let request = json!({"method": "GET", "url": format!("{SHOP}{path}")});
        let params = json!({"requestId": path, "loaderId": "first", "type": "Fetch", "request": request});
        self.emit("Network.requestWillBeSent", params).await;
    }

    pub async fn finish(&self, request: &str) {
        self.emit("Network.loadingFinished", json!({"requestId": request})).await;
    }
}
