//! What every tab, frame and worker of a context is told before it runs.

use berth_cdp::Session;
use serde_json::{Value, json};

use crate::ContextOptions;
use crate::clipboard::Clipboard;
use crate::document::{AGENT_LOADER, AGENT_SCRIPT, WORLD};
use crate::files::Files;
use crate::keep::Sites;
use crate::refs::Refs;
use crate::see::Cursors;

const EARLY_SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/early.js"));

/// What the tabs of one context share.
pub(crate) struct Setup {
    pub(crate) viewport: (u32, u32),
    pub(crate) refs: Refs,
    pub(crate) sites: Sites,
    pub(crate) clipboard: Clipboard,
    pub(crate) cursors: Cursors,
    pub(crate) files: Files,
    user_agent: Option<Value>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Tab,
    Frame,
    Worker,
}

impl Setup {
    pub(crate) fn new(options: &ContextOptions, product: &str, sites: Sites) -> Self {
        Self {
            viewport: options.viewport,
            refs: Refs::starting_at(options.first_ref),
            sites,
            clipboard: Clipboard::default(),
            cursors: Cursors::default(),
            files: Files::new(options.folders.clone()),
            user_agent: options.mobile.then(|| phone(product)),
        }
    }

    /// Chrome runs a session's commands in order, so none of these needs to be waited for.
    pub(super) fn apply(&self, session: &Session, kind: Kind) {
        session.post("Network.enable", json!({ "maxTotalBufferSize": 0, "maxPostDataSize": 1 }));
        if kind != Kind::Worker {
            session.post("Page.enable", json!({}));
            session.post("Page.setInterceptFileChooserDialog", json!({ "enabled": true }));
            session.post("DOMStorage.enable", json!({}));
            // Chrome tells of a login box only for a request that it has stopped before.
            session.post("Fetch.enable", json!({ "handleAuthRequests": true }));
            let script = json!({ "source": EARLY_SCRIPT, "worldName": WORLD });
            session.post("Page.addScriptToEvaluateOnNewDocument", script);
            session.post("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
            if let Some(user_agent) = &self.user_agent {
                session.post("Emulation.setUserAgentOverride", user_agent.clone());
            }
            let attach = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true });
            session.post("Target.setAutoAttach", attach);
        }
        if kind == Kind::Tab {
            let source = format!("globalThis.{AGENT_LOADER} = {AGENT_SCRIPT}");
            session.post(
                "Page.addScriptToEvaluateOnNewDocument",
                json!({ "source": source, "worldName": WORLD }),
            );
            let (width, height) = self.viewport;
            let metrics = json!({
                "width": width, "height": height, "screenWidth": width, "screenHeight": height,
                "deviceScaleFactor": 1, "mobile": false,
            });
            session.post("Emulation.setDeviceMetricsOverride", metrics);
        }
        session.post("Runtime.runIfWaitingForDebugger", json!({}));
    }
}

/// How the same version of Chrome on Android introduces itself.
fn phone(product: &str) -> Value {
    let major = product.split(['/', '.']).nth(1).unwrap_or_default();
    json!({
        "userAgent": format!(
            "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{major}.0.0.0 Mobile Safari/537.36"
        ),
        "platform": "Linux armv81",
        "userAgentMetadata": {
            "platform": "Android", "platformVersion": "10.0.0", "architecture": "", "model": "K", "mobile": true,
        },
    })
}
