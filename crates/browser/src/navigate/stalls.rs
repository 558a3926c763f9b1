//! Tells a slow site from one of Chrome's own processes that hangs.

use std::time::Duration;

use berth_cdp::Ignored;
use berth_cdp::protocol::{page, storage};
use berth_facts::BrowserRefusal;
use tokio::time::{sleep, timeout_at};

use crate::call::Call;
use crate::error::{Error, Result};
use crate::tab::{Fate, Tab};

const PING_ATTEMPTS: usize = 4;
const PING_PAUSE: Duration = Duration::from_millis(500);

impl Tab {
    /// Ends the tab's process. One that is past hearing that is killed by whoever launched Chrome, which this
    /// waits for.
    pub(super) async fn end_renderer(&self, call: &Call) -> Result<()> {
        // The process may hold other tabs of the person's.
        if self.is_borrowed() {
            return Err(self.state().silence(call));
        }
        self.session().post(page::CrashParams::default());
        let ended = self.until(&call.attempt(), |state| (state.fate != Fate::Alive).then_some(())).await;
        ended.ok_or_else(|| BrowserRefusal::RendererHangs(()).into())
    }

    /// Replaces a navigation's timeout with the true cause, if the storage process hangs: a page that reads
    /// its storage waits for that process.
    pub(super) async fn explain(&self, call: &Call, error: Error) -> Error {
        if error.is_timeout() && timeout_at(call.attempt().deadline(), self.ping_storage()).await.is_err() {
            return BrowserRefusal::StorageHangs(()).into();
        }
        error
    }

    /// Resolves once Chrome's storage process has answered. It needs no answer from the page.
    pub(crate) async fn ping_storage(&self) {
        // No site has this origin, so there is nothing to clear.
        let params = storage::ClearDataForOriginParams::new("http://ping.invalid", "local_storage");
        // A crash fails whatever its tab was asked, and leaving a page that waits for its storage causes one.
        for _ in 0..PING_ATTEMPTS {
            match self.session().send::<Ignored>(params.clone()).await {
                Err(berth_cdp::Error::Crashed) => sleep(PING_PAUSE).await,
                _ => return,
            }
        }
    }
}
