//! Service workers and shared workers, which belong to a context but to none of its tabs.

use berth_cdp::Session;
use serde_json::json;

use super::{Attachment, Kind};
use crate::Context;
use crate::browser::{Attached, TargetInfo};

impl Context {
    pub(crate) fn adopt_worker(&self, session: Session, info: &TargetInfo) {
        let source = self.recorder().worker(&info.url);
        Attachment::begin(self.setup(), (session, &info.target_id, Kind::Worker), source, |worker, event| {
            match event.method {
                // One that was stopped waits again each time that it starts.
                "Inspector.targetReloadedAfterCrash" => {
                    worker.emulate();
                    worker.session.insist("Runtime.runIfWaitingForDebugger", json!({}));
                }
                "Target.attachedToTarget" => {
                    event.read::<Attached>().iter().for_each(|it| it.release(&worker.session))
                }
                _ => {}
            }
        });
    }
}
