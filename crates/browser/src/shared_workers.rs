//! Service workers and shared workers, which belong to a context but to none of its tabs.

use berth_cdp::Session;
use berth_cdp::protocol::{fetch, runtime};

use crate::attach::{Attachment, Kind};
use crate::context::Context;
use crate::targets::{Attached, TargetInfo};
use crate::unsafe_requests::{Progress, Stopped};

impl Context {
    pub(crate) fn adopt_worker(&self, session: Session, info: &TargetInfo) {
        // A dedicated worker's requests are stopped with its page's, but these have no page.
        session.post_repeatable(fetch::EnableParams::default());
        let is_shared = info.kind == "shared_worker";
        for tab in self.live_tabs().iter().filter(|_| is_shared) {
            tab.update(|state| state.requests.hand_to_shared_worker(&info.target_id));
        }
        let source = self.recorder().worker(&info.url);
        Attachment::begin(
            self.setup(),
            (session, &info.target_id, Kind::Worker),
            source,
            move |worker, event| {
                match event.method {
                    // One that was stopped waits again each time that it starts.
                    "Inspector.targetReloadedAfterCrash" => {
                        worker.emulate();
                        worker.session.post_repeatable(runtime::RunIfWaitingForDebuggerParams::default());
                    }
                    "Fetch.requestPaused" => {
                        event.read::<Stopped>().into_iter().for_each(|it| worker.let_pass(it, is_shared))
                    }
                    "Target.attachedToTarget" => {
                        event.read::<Attached>().iter().for_each(|it| it.release(&worker.session))
                    }
                    _ => {}
                }
            },
        );
    }
}

impl Attachment {
    fn let_pass(&self, stopped: Stopped, is_shared_worker: bool) {
        let requests = &self.setup.unsafe_requests;
        if stopped.is_response() {
            return requests.receive(&self.session, &stopped);
        }
        let (id, params) =
            (stopped.id().to_owned(), fetch::ContinueRequestParams::new(stopped.request_id.clone()));
        self.setup.dispatch(&self.session, &self.target_id, stopped, params);
        // Chrome does not report when a shared worker's request is sent.
        if is_shared_worker {
            requests.advance(&id, |it| if it == Progress::Leaving { Progress::Sent } else { it });
        }
    }
}
