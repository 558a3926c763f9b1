//! What is done to borrowed tabs only while a call runs, so that they are ordinary tabs between calls and after a crash.

use std::sync::atomic::Ordering;
use std::time::Duration;

use berth_cdp::protocol::{page, target};
use berth_cdp::{Session, with};
use berth_types::Timestamp;
use tokio::time::{sleep, timeout};

use crate::attach::{Attachment, Kind, Setup};
use crate::context::Context;
use crate::invocation::WORLD;
use crate::loan::{BorrowedTarget, Loan};
use crate::tab::{State, Tab};
use crate::targets::list_targets;

const RENEW_EVERY: Duration = Duration::from_secs(1);
/// Berth's script stops stepping in this long after the last word from Berth.
const TERM: Duration = Duration::from_secs(3);
/// How often, and how far apart, Berth looks whether a popup has come to the front.
const LOOKS: (usize, Duration) = (20, Duration::from_millis(25));
/// After this long, the person has chosen for themselves what to look at.
const DIALOG_PATIENCE: Duration = Duration::from_secs(60);

/// Stops the painting of tabs that are not shown.
struct Painting<'a>(&'a Setup);

impl Drop for Painting<'_> {
    fn drop(&mut self) {
        for tab in self.0.attachments().iter().filter(|it| it.kind == Kind::Tab) {
            tab.session.post(page::StopScreencastParams::default());
        }
    }
}

impl Context {
    /// Race this with a call. It keeps borrowed tabs ready for one, and resolves when the person uses any of them.
    pub async fn attend_call(&self) {
        let setup = self.setup();
        let Some(loan) = &setup.loan else { return std::future::pending().await };
        let _painting = Painting(setup);
        setup.attachments().iter().for_each(|it| it.paint());
        let renew = async {
            loop {
                setup.step_in_until(loan, Timestamp::now().after(TERM).0);
                let in_front = tabs_in_front(&setup.root).await;
                *loan.in_front.lock() = in_front;
                sleep(RENEW_EVERY).await;
            }
        };
        let mut is_yielded = loan.is_yielded.subscribe();
        tokio::select! {
            biased;
            _ = is_yielded.wait_for(|it| *it) => {}
            () = renew => {}
        }
    }

    /// Chrome shows a page's new tab at once. This brings back the tab that the person was looking at.
    pub(super) fn keep_behind(&self) {
        let Some(loan) = self.setup().loan.as_ref().filter(|it| it.is_in_call()) else { return };
        tokio::spawn(bring_back(self.root().clone(), loan.in_front.lock().clone()));
    }
}

impl Tab {
    /// Chrome shows a tab that asks whether to leave its page, and would dismiss the question if another were shown.
    pub(super) fn keep_behind_after_dialog(&self, loan: &Loan) {
        let (tab, before) = (self.clone(), loan.in_front.lock().clone());
        if loan.is_in_call() {
            tokio::spawn(async move {
                let mut has_opened = false;
                let has_closed = |state: &State| {
                    std::mem::replace(&mut has_opened, state.dialog.is_some()) && state.dialog.is_none()
                };
                let ended = timeout(DIALOG_PATIENCE, tab.when(has_closed)).await;
                if ended.is_ok() && tab.setup().loan.as_ref().is_some_and(Loan::is_in_call) {
                    bring_back(tab.setup().root.clone(), before).await;
                }
            });
        }
    }
}

/// Shows again the one of the tabs `before` that another displaces within a moment.
async fn bring_back(root: Session, before: Vec<String>) {
    for _ in 0..LOOKS.0 {
        let now = tabs_in_front(&root).await;
        if let Some(displaced) = before.iter().find(|it| !now.contains(it)) {
            return root.post(target::ActivateTargetParams::new(displaced.clone()));
        }
        sleep(LOOKS.1).await;
    }
}

/// Lists the tab that each window shows. An older browser does not tell.
async fn tabs_in_front(root: &Session) -> Vec<String> {
    let tabs = list_targets(root, &["tab"]).await.unwrap_or_default().into_iter();
    tabs.filter(|it| it.embedder_data["tabActive"] == true).map(|it| it.target_id).collect()
}

impl Setup {
    pub(super) fn step_in_until(&self, loan: &Loan, until: u64) {
        loan.call_until.store(until, Ordering::SeqCst);
        self.attachments().iter().for_each(|it| it.step_in_until(until));
    }
}

impl Attachment {
    /// Gives a new target of a borrowed context what the others have.
    pub(crate) fn set_up_loan(&self, loan: &Loan) {
        self.step_in_until(loan.call_until.load(Ordering::SeqCst));
        self.apply_rules(loan);
        if loan.is_in_call() {
            self.paint();
        }
    }

    pub(super) fn step_in_until(&self, until: u64) {
        if let Some(BorrowedTarget { worlds, .. }) =
            self.borrowed.as_deref().filter(|_| self.kind != Kind::Worker)
        {
            let script = page::AddScriptToEvaluateOnNewDocumentParams::new(worlds.script(until));
            self.loan_script.replace(&self.session, with!(script, world_name = WORLD));
            worlds.step_in_until(until);
        }
    }

    /// Chrome paints a tab that is not shown only while something films it. Unpainted, it stalls animations and pictures.
    fn paint(&self) {
        if self.kind == Kind::Tab {
            self.session.post(with!(page::StartScreencastParams::default(), max_width = 16, max_height = 16));
        }
    }
}
