//! An installation behind the relay, with one session on which faults are tried.

use std::fs;
use std::ops::Deref;
use std::path::PathBuf;

use super::relay::{END_MARK, Relay};
use crate::afar::{DEFAULT_TOKEN, Port};
use crate::developing::client_in;
use crate::people::passkeys;
use crate::support::*;

/// The start of every value that no result may show.
pub const SECRET: &str = "SECRET";

const PROJECT: &str = "app";

const FRAME: &str =
    "<button id=inner onclick=\"fetch('/inner')\">Inner</button><input type=password value=SECRET-framed>
    <script>fetch('/framed?zone=' + Intl.DateTimeFormat().resolvedOptions().timeZone)</script>";

/// How the stage's client reaches Berth.
#[derive(Clone, Copy, PartialEq)]
pub enum Face {
    /// It is the owner, on standard input and with a project.
    Stdio,
    /// It is the principal `default` at the HTTP port, so WebDriver's commands can join its session.
    Port,
}

/// It has the methods of its session.
pub struct Stage {
    pub session: Session,
    /// Keeps Chrome running between sessions.
    pub anchor: Session,
    port: Option<Port>,
    pub berth: Berth,
    pub relay: Relay,
    pub site: Site,
    /// A site that the rules do not allow.
    closed_site: Site,
    /// How many of the site's requests came before this round's call.
    earlier_requests: usize,
    pub round: u32,
}

fn client_with_project(berth: &Berth) -> Client {
    let root = berth.dir().join(PROJECT);
    fs::create_dir(&root).unwrap();
    fs::write(root.join("index.html"), "<h1>The local page</h1><script src=app.js></script>").unwrap();
    fs::write(root.join("app.js"), "document.title = 'Its script ran'").unwrap();
    let client = client_in(berth, &root);
    client.initialize("2025-11-25");
    client
}

impl Stage {
    pub fn new(face: Face) -> Self {
        let (site, closed_site) = (Site::new(), Site::new());
        let page = include_str!("page.html").replace("CLOSED_SITE", &closed_site.url("/"));
        let frame = format!(
            "<iframe style='position: fixed; right: 0; bottom: 0' src={}></iframe>
            <script>worker = new Worker('/worker.js')</script>",
            site.cross_site_url("/frame")
        );
        site.page("/", &page);
        site.page("/keys", passkeys::ASKING_PAGE);
        site.page("/next", page.replace("The desk", "The next desk"));
        site.page("/frames", page + &frame);
        site.page("/frame", FRAME);
        site.serve("/worker.js", Response::new("text/javascript", "fetch('/working')"));
        site.serve("/api", Response::text("The answer"));
        site.serve("/file", Response::new("application/octet-stream", "The file"));
        site.serve("/basic", Response::text("").status(401).header("www-authenticate", "Basic realm=desk"));
        let (relay, berth) = Relay::before_chrome_of(&Berth::new().allowing(&site));
        let port = (face == Face::Port).then(|| {
            berth.write_config(format!(
                "[egress]\nallow_private = {:?}",
                [site.host(), site.cross_site_host()]
            ));
            Port::with_default_token(&berth.without_env("BERTH_ALLOW_PRIVATE"))
        });
        let client =
            port.as_ref().map_or_else(|| client_with_project(&berth), |port| port.client(DEFAULT_TOKEN));
        let anchor = client.session();
        anchor.snapshot();
        Self {
            session: anchor.clone(),
            anchor,
            port,
            berth,
            relay,
            site,
            closed_site,
            earlier_requests: 0,
            round: 0,
        }
    }

    pub fn face(&self) -> Face {
        if self.port.is_some() { Face::Port } else { Face::Stdio }
    }

    pub fn port(&self) -> &Port {
        self.port.as_ref().expect("the stage has a port")
    }

    /// Returns the folder that is the client's project.
    pub fn project(&self) -> PathBuf {
        self.berth.dir().join(PROJECT)
    }

    pub fn open(&mut self) {
        self.session = self.client.session();
        self.configure();
    }

    /// Gives the session the settings that [`Self::assert_works`] looks for.
    pub fn configure(&self) {
        let settings = json!({
            "reset": true, "viewport": {"width": 900, "height": 600}, "locale": "de-DE",
            "timezone": "Asia/Tokyo", "colorScheme": "dark",
        });
        self.ok("configure_session", settings);
    }

    /// Of every session but the anchor.
    pub fn other_sessions(&self) -> Vec<Session> {
        let listed = self.client.ok("list_browser_sessions", json!({})).data;
        let ids = listed["sessions"].as_array().unwrap().iter().map(|it| it["sessionId"].as_str().unwrap());
        ids.filter(|id| *id != self.anchor.id).map(|id| self.client.attach(id)).collect()
    }

    pub fn tabs(&self) -> usize {
        self.ok("list_pages", json!({})).data["pages"].as_array().unwrap().len()
    }

    /// Leaves one tab, on a new copy of the page at `path`.
    pub fn begin_round(&mut self, path: &str) {
        self.round += 1;
        for index in (1..self.tabs()).rev() {
            self.ok("close_tab", json!({"tabIndex": index}));
        }
        self.ok("navigate", json!({"url": self.site.url(path), "observe": false}));
    }

    pub fn forget_requests(&mut self) {
        self.earlier_requests = self.site.requests().len();
    }

    /// Since this round's call began.
    pub fn requests_to(&self, path: &str) -> Vec<Request> {
        self.site.requests().into_iter().skip(self.earlier_requests).filter(|it| it.path == path).collect()
    }

    /// Returns once the relay has seen all that the listener has sent so far, and refuses no more.
    pub fn end_faults(&self) {
        self.anchor.call("take_snapshot", json!({"selector": END_MARK})).has_code("no_such_element");
    }

    /// How many times the page has done that.
    pub fn did(&self, what: &str) -> usize {
        self.eval(&format!("did.{what} ?? 0")).as_u64().unwrap() as usize
    }

    /// The active page, not loaded again, takes input and is still under every guard and setting.
    pub fn assert_works(&self) {
        let mark = format!("round {} is over", self.round);
        let left = self.eval(&format!(
            "console.log('{mark}'), [[...held], word.value === 'SEC' + 'RET-word', word.getAttribute('style')]"
        ));
        assert_eq!(left, json!([[], true, null]), "keys and buttons held, and the secret field");
        self.ok("click", json!({"selector": "#probe", "observe": false}));
        let expected = json!({
            "width": 900, "language": "de-DE", "zone": "Asia/Tokyo", "dark": true, "focus": true, "headless": false,
            "permissions": ["denied", "denied"], "loginBox": 401, "closedSite": "blocked",
        });
        assert_eq!(self.eval("surveyed"), expected);
        assert_eq!(self.closed_site.connections(), 0);
        super::soon("the console is recorded", || {
            let listed = self.ok("list_console_messages", json!({"find": mark})).data;
            if listed["messages"][0].is_null() { Err(listed.to_string()) } else { Ok(()) }
        });
    }
}

impl Deref for Stage {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}
