//! The handle on `js/main/watch_work.js`, which follows what an action sets off in one document.

use std::time::Duration;

use berth_browser::{Call, Document, Evaluated, Result, by_value, method_call};
use berth_cdp::protocol::runtime;
use berth_cdp::with;
use serde_json::json;

use crate::script;
use crate::script::Rest;

const WATCH_WORK: &str = berth_scripts::WATCH_WORK;

/// If no word to stop reaches the page, the watch ends by itself this long after the deadline.
const OVERSTAY: Duration = Duration::from_secs(30);

pub(crate) struct Work {
    document: Document,
    /// The handle on the watch. Under stealth, and on a page that has broken what the script needs, there is none, and
    /// `js/act/quiet.js` stands in.
    handle: Option<String>,
}

impl Work {
    /// `inputs` are the types of event that count as the action. The page may read `clip`.
    pub(crate) async fn watch(
        document: &Document,
        call: &Call,
        inputs: &[&str],
        clip: Option<&str>,
    ) -> Result<Self> {
        if document.tab()?.is_stealthy() {
            return Ok(Self { document: document.clone(), handle: None });
        }
        let life = call.deadline().duration_since(tokio::time::Instant::now()) + OVERSTAY;
        let params = with!(
            runtime::CallFunctionOnParams::new(WATCH_WORK),
            object_id = document.in_page_world(call).await?.clone(),
            arguments = by_value(json!([inputs, life.as_millis(), clip, document.tab()?.is_borrowed()])),
            silent = true
        );
        let started: Evaluated = document.send(call, params).await?;
        Ok(Self { document: document.clone(), handle: started.returned().ok().map(|it| it.object_id) })
    }

    /// Waits up to `patience` for a timer that is due, then until the page has rested.
    pub(crate) async fn rest(&self, call: &Call, patience: Duration) -> Result<Rest> {
        let Some(handle) = &self.handle else {
            return self.document.call(call, script::rest(patience.as_millis())).await;
        };
        let params = method_call(handle, "rest", by_value(json!([patience.as_millis()])), true);
        let rested: Evaluated = self.document.send(call, params).await?;
        Ok(rested.returned().ok().and_then(|it| serde_json::from_value(it.value).ok()).unwrap_or_default())
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        if let Some(handle) = &self.handle {
            self.document.tell(method_call(handle, "stop", Vec::new(), true));
            self.document.release(handle);
        }
    }
}
