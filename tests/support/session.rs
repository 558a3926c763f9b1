//! A browser session as an agent uses it.

use std::ops::Deref;

use serde_json::{Value, json};

use super::{Berth, Client, Pending, Reply, Site};

/// Calls tools with its `sessionId` filled in.
#[derive(Clone)]
pub struct Session {
    pub id: String,
    pub client: Client,
}

impl Session {
    /// Calls a tool without waiting for its reply.
    pub fn start(&self, tool: &str, mut args: Value) -> Pending {
        args["sessionId"] = json!(self.id);
        self.client.start(tool, args)
    }

    #[track_caller]
    pub fn call(&self, tool: &str, args: Value) -> Reply {
        self.start(tool, args).wait()
    }

    /// Calls a tool that must succeed.
    #[track_caller]
    pub fn ok(&self, tool: &str, args: Value) -> Reply {
        self.call(tool, args).ok()
    }

    /// Calls a tool that must fail.
    #[track_caller]
    pub fn err(&self, tool: &str, args: Value) -> Reply {
        self.call(tool, args).err()
    }

    #[track_caller]
    pub fn goto(&self, url: impl AsRef<str>) -> Reply {
        self.ok("navigate", json!({"url": url.as_ref()}))
    }

    /// The value of a script in the active tab.
    #[track_caller]
    pub fn eval(&self, expression: &str) -> Value {
        self.ok("evaluate", json!({"expression": expression})).data["result"].take()
    }

    #[track_caller]
    pub fn snapshot(&self) -> String {
        self.ok("take_snapshot", json!({})).text
    }

    /// The ref of the first control or link named exactly `name`, from a new snapshot.
    #[track_caller]
    pub fn ref_of(&self, name: &str) -> String {
        self.ok("take_snapshot", json!({})).ref_of(name)
    }

    #[track_caller]
    pub fn close(&self) {
        self.ok("close_browser_session", json!({}));
    }
}

/// An installation, a site that it may reach, and a session on that site's `/`. It has the
/// methods of its session.
pub struct Scene {
    pub session: Session,
    pub berth: Berth,
    pub site: Site,
}

impl Scene {
    /// Serves `html` at `/` and opens it.
    #[track_caller]
    pub fn new(html: &str) -> Self {
        let site = Site::new();
        site.page("/", html);
        Self::on(site)
    }

    /// Opens `/` of a site that is already set up.
    #[track_caller]
    pub fn on(site: Site) -> Self {
        let berth = Berth::new().allowing(&site);
        Self { session: berth.client().session_at(site.url("/")), berth, site }
    }

    /// Like `new`, for a test that leaves the installation, its settings and its Chrome alone.
    #[track_caller]
    pub fn shared(html: &str) -> Self {
        let site = Site::new();
        site.page("/", html);
        Self::shared_on(site)
    }

    #[track_caller]
    pub fn shared_on(site: Site) -> Self {
        let (berth, session) = Berth::in_common(&site);
        Self { session, berth, site }
    }

    /// Replaces the page at `/` and loads it, which is far quicker than a new scene.
    #[track_caller]
    pub fn show(&self, html: &str) -> Reply {
        self.site.page("/", html);
        self.goto(self.site.url("/"))
    }
}

impl Deref for Scene {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}
