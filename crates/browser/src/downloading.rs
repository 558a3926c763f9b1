//! Waits for downloads: after an action, after a navigation, and when the agent asks to.

use std::time::Duration;

use berth_files::Folders;
use tokio::time::{Instant, timeout_at};

use crate::call::Call;
use crate::context::Context;
use crate::document::Document;
use crate::error::{Error, Result};
use crate::files::{Downloads, Ledger};
use crate::navigate::Arrival;
use crate::script;
use crate::tab::{Failure, Tab};

/// From a dropped navigation to the download that it may have become.
const SUSPICION: Duration = Duration::from_millis(500);
/// How long `navigate` waits for its file. A longer download goes on, and a note tells of its end.
const PATIENCE: Duration = Duration::from_secs(2);

impl Ledger {
    fn before_action(&self) -> u64 {
        self.action.map_or(0, |(_, begun)| begun)
    }

    fn action_began_one(&self) -> bool {
        self.begun > self.before_action()
    }
}

impl Downloads {
    async fn until(&self, deadline: Instant, holds: impl FnMut(&Ledger) -> bool) -> bool {
        timeout_at(deadline, self.ledger.subscribe().wait_for(holds)).await.is_ok()
    }

    /// Whether the latest action has begun a download by `start`. If so, waits until `end` for it.
    async fn follow(&self, start: Instant, end: Instant) -> bool {
        let ended = |ledger: &Ledger| ledger.running.iter().all(|it| it.serial <= ledger.before_action());
        let began = self.ledger.borrow().action_began_one() || {
            start > Instant::now() && self.until(start, Ledger::action_began_one).await
        };
        if began {
            self.until(end, ended).await;
        }
        began
    }
}

impl Failure {
    /// Whether Chrome dropped the navigation although the site sent something.
    fn is_file(&self) -> bool {
        self.reason == "net::ERR_ABORTED" && matches!(self.status, Some(200..=203 | 206))
    }
}

impl Tab {
    /// The arrival of a navigation that turned into a download, if it did.
    pub(crate) async fn arrive_at_file(&self, call: &Call, failure: &Failure) -> Option<Arrival> {
        let (downloads, end) = (&self.files().downloads, call.limited(PATIENCE).deadline());
        let began = failure.is_file() && downloads.follow(call.stage(PATIENCE * 2).deadline(), end).await;
        let title = self.state().title.clone();
        began.then(|| Arrival { url: self.url(), status: failure.status, title, shown: false })
    }

    /// Waits within `budget` for the downloads that an action began, and gives a sentence on them.
    /// `stayed` is the document that was acted on, if it can still be asked.
    pub async fn await_downloads(
        &self,
        budget: &Call,
        stayed: Option<&Document>,
        never_asked: bool,
    ) -> Option<&'static str> {
        let downloads = &self.files().downloads;
        let (action, suspected) = {
            let ledger = downloads.ledger.borrow();
            (ledger.action?.0, ledger.suspected)
        };
        let failure = self.state().failure.clone();
        // For a link with a `download` attribute, Chrome says nothing until the site has answered.
        let asked = async |document: &Document| {
            let question = script::asked_for_download(action.elapsed().as_secs_f64() * 1000.0);
            document.call(&budget.limited(SUSPICION), question).await.unwrap_or(false)
        };
        let is_certain = match stayed {
            Some(document) => {
                failure.as_ref().is_some_and(Failure::is_file) || (!never_asked && asked(document).await)
            }
            None => false,
        };
        let start = match suspected {
            _ if is_certain => budget.deadline(),
            Some(dropped) if stayed.is_some() && failure.is_none() => dropped + SUSPICION,
            _ => action,
        };
        if downloads.follow(start, budget.deadline()).await {
            return Some("That began a download.");
        }
        is_certain
            .then_some("The page asked for a download, which has not begun; use wait_for with download.")
    }
}

impl Context {
    /// Has `wait_for` fail with `message`, rather than wait for a download that an earlier context began.
    pub fn set_cut_off_download(&self, message: Option<String>) {
        self.setup().files.downloads.ledger.send_modify(|ledger| ledger.cut_off = message);
    }

    /// Waits until a download has ended since the latest action and none is running. Says how it ended.
    pub async fn wait_for_download(&self, call: &Call) -> Result<String> {
        let (downloads, mut cut_off) = (&self.setup().files.downloads, None);
        downloads.ledger.send_modify(|ledger| cut_off = ledger.cut_off.take());
        // After any input, the wait may be for a new one.
        if let Some(message) = cut_off.filter(|_| self.setup().acts() == 0) {
            return Err(Error::NotFound(message));
        }
        downloads
            .until(call.deadline(), |ledger| ledger.unclaimed.is_some() && ledger.running.is_empty())
            .await;
        let (waited, mut ending) = (call.allowed_ms(), None);
        downloads.ledger.send_modify(|ledger| {
            ending = match ledger.running.first() {
                Some(it) => Some(Err(Error::Timeout(format!(
                    "After {waited} ms, {} is still downloading ({} so far). Wait again.",
                    it.name, it.received
                )))),
                None => ledger.unclaimed.take(),
            };
            let told = ending.clone().map(|ending| ending.unwrap_or_else(|error| error.to_string()));
            ledger.notes.retain(|note| Some(note) != told.as_ref());
        });
        ending.unwrap_or_else(|| {
            Err(Error::Timeout(format!(
                "After {waited} ms, no new download has begun. Use artifacts to list earlier ones, or wait again."
            )))
        })
    }
}

impl Context {
    pub fn is_downloading(&self) -> bool {
        !self.setup().files.downloads.ledger.borrow().running.is_empty()
    }

    pub fn folders(&self) -> &Folders {
        &self.setup().files.folders
    }
}
