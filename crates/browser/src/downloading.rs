//! Waits for downloads: after an action, after a navigation, and when the agent asks to.

use std::time::Duration;

use berth_facts as facts;
use berth_facts::{Attempt, BrowserRefusal, Step};
use berth_files::Folders;
use tokio::time::{Instant, timeout_at};

use crate::call::Call;
use crate::context::Context;
use crate::document::Document;
use crate::error::Result;
use crate::files::{DownloadLog, Downloads, Running, note_of};
use crate::navigate::Arrival;
use crate::script;
use crate::tab::{Failure, Tab};

/// The longest time from a dropped navigation to the download that it may have become.
const SUSPICION: Duration = Duration::from_millis(500);
/// How long `navigate` waits for its file. A longer download goes on, and a note tells of its end.
const PATIENCE: Duration = Duration::from_secs(2);

impl DownloadLog {
    fn before_action(&self) -> u64 {
        self.action.map_or(0, |(_, begun)| begun)
    }

    fn action_began_one(&self) -> bool {
        self.begun > self.before_action()
    }
}

impl Downloads {
    async fn until(&self, deadline: Instant, holds: impl FnMut(&DownloadLog) -> bool) -> bool {
        timeout_at(deadline, self.log.subscribe().wait_for(holds)).await.is_ok()
    }

    /// Whether the latest action has begun a download by `start`. If so, waits until `end` for it.
    async fn follow(&self, start: Instant, end: Instant) -> bool {
        let ended = |log: &DownloadLog| log.running.iter().all(|it| it.serial <= log.before_action());
        let began = self.log.borrow().action_began_one() || {
            start > Instant::now() && self.until(start, DownloadLog::action_began_one).await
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

    /// Waits within `budget` for the downloads that an action began, and says what became of them.
    /// `stayed` is the document that was acted on, if it can still be asked.
    pub async fn await_downloads(
        &self,
        budget: &Call,
        stayed: Option<&Document>,
        never_asked: bool,
    ) -> Option<Step> {
        let downloads = &self.files().downloads;
        let (action, suspected) = {
            let log = downloads.log.borrow();
            (log.action?.0, log.suspected)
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
            return Some(Step::DownloadBegun(()));
        }
        is_certain.then_some(Step::DownloadAskedFor(()))
    }
}

impl Context {
    /// Names the downloads that an earlier context did not finish, so that a wait for them fails at once.
    pub fn set_cut_off_downloads(&self, names: Vec<String>) {
        self.setup().files.downloads.log.send_modify(|log| log.cut_off = names);
    }

    /// Waits until a download has ended since the latest action and none is running. Says how it ended.
    pub async fn wait_for_download(&self, call: &Call) -> Result<facts::File> {
        let (downloads, mut names) = (&self.setup().files.downloads, Vec::new());
        downloads.log.send_modify(|log| names = std::mem::take(&mut log.cut_off));
        // After any input, the wait may be for a new one.
        if !names.is_empty() && self.setup().acts() == 0 {
            return Err(BrowserRefusal::DownloadsCutOff(facts::Names { names }).into());
        }
        call.tried(Attempt::AwaitedDownload(()));
        downloads.until(call.deadline(), |log| log.unclaimed.is_some() && log.running.is_empty()).await;
        let (ms, mut ending) = (call.allowed_ms(), None);
        downloads.log.send_modify(|log| {
            ending = match log.running.first() {
                Some(it) => {
                    let running =
                        facts::DownloadUnfinished { name: it.name.as_str().into(), bytes: it.received.0, ms };
                    Some(Err(BrowserRefusal::DownloadUnfinished(running).into()))
                }
                None => log.unclaimed.take(),
            };
            let told = ending.clone().map(note_of);
            log.notes.retain(|note| Some(note) != told.as_ref());
        });
        ending.unwrap_or_else(|| Err(BrowserRefusal::NoDownload(ms).into()))
    }

    /// Lists the running downloads: the name of each, the bytes that have come, and its size if that is known.
    pub fn downloads(&self) -> Vec<(String, u64, Option<u64>)> {
        let log = self.setup().files.downloads.log.borrow();
        let size = |it: &Running| (it.size > it.received).then_some(it.size.0);
        log.running.iter().map(|it| (it.name.as_str().into(), it.received.0, size(it))).collect()
    }

    /// Takes the notes on downloads alone.
    pub fn take_download_notes(&self) -> Vec<facts::Note> {
        self.setup().files.downloads.take_notes()
    }

    pub fn is_downloading(&self) -> bool {
        !self.setup().files.downloads.log.borrow().running.is_empty()
    }

    pub fn folders(&self) -> &Folders {
        &self.setup().files.folders
    }
}
