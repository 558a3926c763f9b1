//! Tabs that belong to no session.

use berth_cdp::Ignored;
use berth_cdp::protocol::target;

use crate::browser::Browser;
use crate::error::Result;
use crate::targets::within_deadline;

impl Browser {
    /// Closes each tab outside the live contexts and those in `spared`, and counts them.
    pub async fn close_orphan_tabs(&self, spared: &[String]) -> Result<u32> {
        let is_live = |id: &str| {
            let is_spare = self.spares.lock().contains_key(id);
            is_spare || self.contexts.lock().get(id).is_some_and(|context| context.strong_count() > 0)
        };
        let mut closed = 0;
        for tab in self.targets().await?.into_iter().filter(|target| target.kind == "page") {
            // A context is registered before it has a tab, so one that is being made is safe too.
            if tab.browser_context_id.is_some_and(|id| spared.contains(&id) || is_live(&id)) {
                continue;
            }
            let closing =
                self.connection.root().send::<Ignored>(target::CloseTargetParams::new(tab.target_id.clone()));
            closed += u32::from(within_deadline(closing).await.is_ok());
        }
        Ok(closed)
    }
}
