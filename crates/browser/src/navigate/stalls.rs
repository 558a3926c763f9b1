//! Tells a slow site from one of Chrome's own processes that hangs.

use std::time::Duration;

use berth_cdp::Ignored;
use berth_cdp::protocol::{page, storage};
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
        self.session().post(page::CrashParams::default());
        let ended = self.until(&call.attempt(), |state| (state.fate != Fate::Alive).then_some(())).await;
        ended.ok_or_else(|| {
            Error::BrowserUnavailable(
                "Chrome's process for this tab hangs, so the site was not asked. Try again in 20 s, or close the \
                 tab and open another."
                    .into(),
            )
        })
    }

    /// Replaces a navigation's timeout with the true cause, if the storage process hangs: a page that reads
    /// its storage waits for that process.
    pub(super) async fn explain(&self, call: &Call, error: Error) -> Error {
        if matches!(error, Error::Timeout(_))
            && timeout_at(call.attempt().deadline(), self.ping_storage()).await.is_err()
        {
            return Error::BrowserUnavailable(
                "Chrome's storage process hangs, so the page could not finish loading. Try again in 20 s, by when \
                 Berth has replaced a Chrome that it launched."
                    .into(),
            );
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
