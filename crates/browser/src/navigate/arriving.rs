//! Waits for a navigation that a page has begun by itself.

use std::time::Duration;

use berth_cdp::protocol::page;
use berth_facts::{self as facts, BrowserRefusal};
use berth_types::text::address;

use crate::call::Call;
use crate::error::Result;
use crate::tab::{Stage, State, Tab};

/// No event says that a navigation which a frame asked for will never start.
const START_PATIENCE: Duration = Duration::from_millis(200);

impl Tab {
    /// Returns once the page has reached `stage` or has met an obstacle. At the deadline it stops loading.
    pub async fn await_stage(&self, call: &Call, stage: Stage) -> Result<()> {
        self.await_or_stop(call, |state| state.has_reached(stage)).await
    }

    /// Returns once the frame is no longer on its way to another document.
    pub async fn await_frame(&self, call: &Call, frame: &str) -> Result<()> {
        let has_started = |state: &State| state.leaving_frames.get(frame).copied();
        let soon = call.limited(START_PATIENCE);
        if self.until(&soon, |state| (has_started(state) != Some(false)).then_some(())).await.is_none() {
            self.update(|state| _ = state.leaving_frames.remove(frame));
        }
        self.await_or_stop(call, |state| has_started(state) != Some(true)).await
    }

    async fn await_or_stop(&self, call: &Call, is_there: impl Fn(&State) -> bool) -> Result<()> {
        let ended = self.until(call, |state| (is_there(state) || state.obstacle().is_some()).then_some(()));
        ended.await.ok_or_else(|| {
            self.session().post(page::StopLoadingParams::default());
            let url = self.state().pending.as_ref().map(|it| it.url.clone()).unwrap_or_else(|| self.url());
            BrowserRefusal::LoadUnfinished(facts::Wait { url: address(&url), ms: call.allowed_ms() }).into()
        })
    }
}
