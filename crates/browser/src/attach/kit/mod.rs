//! Puts a session's kit in force: its init script in every page, frame and worker, and the rest on their requests.

mod requests;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use berth_cdp::protocol::{network, page, runtime};
use berth_cdp::{Ignored, with};
use berth_types::{Kit, Mock};
use futures_util::future::join_all;
use parking_lot::Mutex;
use regex::bytes::{Regex, RegexBuilder};

pub(crate) use self::requests::Login;
use crate::attach::{Attachment, Kind, Setup};

/// The permissions that a session may grant its pages. None of them reaches anything of the machine's, as the clipboard would.
pub const PERMISSIONS: [&str; 8] = [
    "geolocation",
    "notifications",
    "camera",
    "microphone",
    "persistent-storage",
    "background-sync",
    "screen-wake-lock",
    "local-network-access",
];

/// A page that is busy for longer takes the change when it is free.
const PATIENCE: Duration = Duration::from_secs(3);

/// A kit, ready to be held against requests.
#[derive(Default)]
struct InForce {
    kit: Kit,
    /// There is one for each of the kit's mocks.
    matchers: Vec<Arc<Matcher>>,
}

struct Matcher {
    mock: Mock,
    pattern: Option<Regex>,
    hits: AtomicU64,
}

#[derive(Default)]
struct Slot {
    current: Mutex<Arc<InForce>>,
    /// This lock is held while the targets are told of a change.
    changing: tokio::sync::Mutex<()>,
    /// Whether some target has not confirmed that an init script is gone.
    has_leftover: std::sync::atomic::AtomicBool,
}

fn compiled(mock: &Mock) -> Option<Regex> {
    RegexBuilder::new(&mock.pattern()).unicode(false).build().ok()
}

/// Says whether the mock's `url` can be read as a glob.
pub fn is_glob(mock: &Mock) -> bool {
    compiled(mock).is_some()
}

impl InForce {
    /// A request that the page's memory answers is never stopped, so it would miss its mock or its headers.
    fn needs_every_request(&self) -> bool {
        !self.kit.mocks.is_empty() || !self.kit.headers.is_empty()
    }
}

impl Setup {
    pub(crate) fn mocks(&self) -> Vec<(Mock, u64)> {
        self.kit().matchers.iter().map(|it| (it.mock.clone(), it.hits.load(Ordering::Relaxed))).collect()
    }

    pub(crate) fn needs_every_request(&self) -> bool {
        self.kit().needs_every_request()
    }

    /// Returns false if a busy page has not confirmed the change yet.
    pub(crate) async fn equip(self: Arc<Self>, kit: Kit) -> bool {
        // In a task of its own, so that a cancelled call leaves no page half changed.
        let changing = tokio::spawn(async move { change_to(&self, kit).await });
        tokio::time::timeout(PATIENCE, changing).await.is_ok()
    }

    fn kit(&self) -> Arc<InForce> {
        self.data.get::<Slot>().current.lock().clone()
    }
}

async fn change_to(setup: &Setup, kit: Kit) {
    let slot = setup.data.get::<Slot>();
    let _changing = slot.changing.lock().await;
    let before = setup.kit();
    let matcher = |mock: &Mock| {
        let known = before.matchers.iter().find(|it| it.mock == *mock).cloned();
        known.unwrap_or_else(|| {
            Arc::new(Matcher { mock: mock.clone(), pattern: compiled(mock), hits: AtomicU64::new(0) })
        })
    };
    let now = Arc::new(InForce { matchers: kit.mocks.iter().map(matcher).collect(), kit });
    if now.kit.has_code() {
        setup.marks.lock().set_standing_code(true);
    }
    *slot.current.lock() = now.clone();
    let change = async |target: &Arc<Attachment>| {
        if target.kind != Kind::Worker && now.kit.init_script != before.kit.init_script {
            let is_gone = target.init_script.remove(&target.session).await;
            slot.has_leftover.fetch_or(!is_gone, Ordering::SeqCst);
            target.equip();
        }
        if now.needs_every_request() != before.needs_every_request() {
            let cache = network::SetCacheDisabledParams::new(now.needs_every_request());
            let _ = tokio::time::timeout(PATIENCE, target.session.send_repeatable::<Ignored>(cache)).await;
        }
    };
    join_all(setup.attachments().iter().map(change)).await;
    setup.marks.lock().set_standing_code(now.kit.has_code() || slot.has_leftover.load(Ordering::SeqCst));
}

impl Attachment {
    /// Gives the kit to a target that has not run yet.
    pub(crate) fn equip(&self) {
        let in_force = self.setup.kit();
        if in_force.needs_every_request() {
            self.session.post_repeatable(network::SetCacheDisabledParams::new(true));
        }
        match &in_force.kit.init_script {
            Some(source) if self.kind == Kind::Worker => {
                self.session.post(with!(runtime::EvaluateParams::new(source), silent = true))
            }
            Some(source) => {
                self.init_script.add(&self.session, page::AddScriptToEvaluateOnNewDocumentParams::new(source))
            }
            None => {}
        }
    }
}
