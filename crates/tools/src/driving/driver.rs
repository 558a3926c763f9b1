//! A WebDriver session's state, from its start to its end.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use berth_browser::{Document, Element};
use berth_facts::DriverRefusal;
use berth_policy::Permission;
use berth_proto::v1::{self, Outcome};
use berth_reply::Failure;
use berth_sessions::Session;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::driven;
use super::windows::Windows;
use crate::tool_call::ToolCall;

/// Clients that vanish leave their drivers behind. Past this many in a session, the oldest ends.
const MAX_DRIVERS: usize = 16;
/// This stands in for a longer timeout, and for none.
const LONGEST_WAIT: Duration = Duration::from_secs(1800);

/// A session's drivers by their ids, oldest first. Only the call that has the session's turn locks one for long.
#[derive(Default)]
pub(super) struct Drivers(pub(super) Mutex<VecDeque<Arc<Driver>>>);

pub(super) struct Driver {
    /// What the client asked for when it began.
    pub(super) terms: v1::WebdriverStart,
    pub(super) timeouts: Mutex<Timeouts>,
    pub(super) state: Arc<tokio::sync::Mutex<State>>,
}

/// In milliseconds. The largest number stands for none.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub(super) struct Timeouts {
    implicit: u64,
    page_load: u64,
    script: u64,
}

#[derive(Default)]
pub(super) struct State {
    pub(super) windows: Windows,
    /// The frame elements that lead to the current frame, outermost first.
    pub(super) frames: Vec<Element>,
    /// The current frame's document, once it is known to have loaded.
    pub(super) frame: Option<Document>,
    /// What the open prompt is to be answered with.
    pub(super) prompt_text: Option<String>,
    /// The copies of the files that the client has sent, oldest first.
    pub(super) files: VecDeque<PathBuf>,
    /// The file input that was last given files, and those files.
    pub(super) chosen_files: Option<(String, Vec<PathBuf>)>,
    /// The number of the last console message that the client has read.
    pub(super) read_messages: u64,
}

impl Driver {
    pub(super) fn of(session: &Session, id: &str) -> Result<Arc<Self>, Failure> {
        let found = Drivers::of(session).0.lock().iter().find(|it| it.terms.driver == id).cloned();
        found.ok_or_else(|| DriverRefusal::NoDriver(session.id.to_string()).into())
    }

    pub(super) fn timeouts(&self) -> Timeouts {
        *self.timeouts.lock()
    }
}

impl Timeouts {
    const USUAL: Self = Self { implicit: 0, page_load: 300_000, script: 30_000 };

    pub(super) fn with(self, given: v1::DriverTimeouts) -> Self {
        Self {
            implicit: given.implicit.unwrap_or(self.implicit),
            page_load: given.page_load.unwrap_or(self.page_load),
            script: given.script.unwrap_or(self.script),
        }
    }

    pub(super) fn implicit(self) -> Duration {
        Duration::from_millis(self.implicit).min(LONGEST_WAIT)
    }

    pub(super) fn page_load(self) -> Duration {
        Duration::from_millis(self.page_load).min(LONGEST_WAIT)
    }

    pub(super) fn script(self) -> Duration {
        Duration::from_millis(self.script).min(LONGEST_WAIT)
    }

    pub(super) fn json(self) -> Value {
        let shown = |ms| Some(ms).filter(|it| *it != u64::MAX);
        json!({ "implicit": shown(self.implicit), "pageLoad": shown(self.page_load), "script": shown(self.script) })
    }
}

/// Begins a driver on the active tab, and gives what its capabilities need to say.
pub async fn start(cx: &ToolCall, terms: v1::WebdriverStart) -> Result<Outcome, Failure> {
    if cx.context.tabs().is_empty() {
        cx.site_data().open_tab(&cx.call(Duration::ZERO)).await?;
    }
    let (timeouts, windows) = (Timeouts::USUAL.with(terms.timeouts), Windows::of(&cx.context).await?);
    let state = Arc::new(State { windows, ..State::default() }.into());
    let mut drivers = Drivers::of(&cx.session).0.lock();
    if drivers.len() >= MAX_DRIVERS {
        drivers.pop_front();
    }
    drivers.push_back(Arc::new(Driver { terms, timeouts: timeouts.into(), state }));
    let (version, user_agent) = cx.context.setup().product();
    let session = cx.session.id.as_str();
    driven(
        json!({ "session": session, "version": version, "userAgent": user_agent, "timeouts": timeouts.json() }),
    )
}

/// Ends a driver, and returns whether its session is to stay open.
pub fn end(session: &Session, id: &str) -> Result<bool, Failure> {
    let is_kept = Driver::of(session, id)?.terms.keeps_session;
    Drivers::of(session).0.lock().retain(|it| it.terms.driver != id);
    super::pack_drivers(session);
    release_input(session);
    Ok(is_kept)
}

/// Lets go of the keys and buttons that a driver holds down.
pub fn release_input(session: &Session) {
    session.awake().inspect(|awake| berth_act::driving::let_go(&awake.context));
}

/// Returns how long a held command that needs this permission may wait for a person.
pub fn patience_for_person(session: &Session, id: &str, needs: Permission) -> Duration {
    let timeouts = Driver::of(session, id).map_or(Timeouts::USUAL, |it| it.timeouts());
    if needs == Permission::Script { timeouts.script() } else { timeouts.page_load() }
}
