//! Hears a target's console, on a CDP session of its own.
//!
//! Only the end of the session keeps a flood of messages from the one connection that all contexts share.

use std::mem::take;
use std::sync::Arc;

use berth_cdp::protocol::{log, runtime};
use berth_cdp::{AnyCommand, Event, Ignored, Session, with};
use berth_record::Source;
use berth_types::Timestamp;
use parking_lot::Mutex;
use serde_json::json;
use tokio::sync::{Notify, watch};

use super::backlog::Backlog;
use super::emulate::Device;
use super::previews::Previews;
use super::second::SecondSession;
use super::setup::Setup;
use crate::attach::flood;
use crate::invocation::WORLD;
use crate::loan::{BorrowedTarget, reporter};

/// Chrome keeps what was logged alive for a listener, until that lets go.
const RELEASE_EVERY: u32 = 200;

/// Dropping it ends the listening.
pub(crate) struct Console {
    /// Whether it is heard by stealth. None while it is not heard.
    mode: watch::Receiver<Option<bool>>,
}

struct Listener {
    setup: Arc<Setup>,
    /// The target's first session.
    target: Session,
    target_id: String,
    source: Source,
    borrowed: Option<Arc<BorrowedTarget>>,
    mode: watch::Sender<Option<bool>>,
    device: watch::Receiver<Device>,
}

enum Ended {
    StealthChanged,
    /// The page flooded the console. This holds the time of the last message that was heard.
    Flooded {
        latest: f64,
    },
}

/// What the handler of one session's events shares with its [`Listener`].
#[derive(Default)]
struct Hearing {
    progress: Mutex<Progress>,
    flood: Notify,
}

#[derive(Default)]
struct Progress {
    /// The time at which the last message was logged.
    latest: f64,
    objects_held: u32,
    is_deaf: bool,
    backlog: Backlog,
}

impl Console {
    /// Makes the console's listener, and the work that lets the target run.
    pub(crate) fn new(
        setup: &Arc<Setup>,
        target: &Session,
        target_id: &str,
        source: Source,
        borrowed: Option<Arc<BorrowedTarget>>,
    ) -> (Self, impl Future<Output = ()> + use<>) {
        let (mode, console) = watch::channel(None);
        let (target, target_id, device) = (target.clone(), target_id.into(), setup.device.subscribe());
        (
            Self { mode: console },
            Listener { setup: setup.clone(), target, target_id, source, borrowed, mode, device }.run(),
        )
    }

    /// Resolves once the page has been told. Only for racing with something that has a deadline.
    pub(crate) async fn is_heard(&self, stealth: bool) {
        let _ = self.mode.clone().wait_for(|mode| *mode == Some(stealth)).await;
    }
}

impl Listener {
    async fn run(self) {
        // Chrome repeats what was said before a session began. That is news only up to this time.
        let (mut heard_until, mut is_first) = (self.setup.made_at.0 as f64, true);
        let (mut flooded_visit, mut is_new_page) = (None, true);
        while !self.mode.is_closed() {
            match self.listen(heard_until, take(&mut is_first), take(&mut is_new_page)).await {
                Some(Ended::StealthChanged) => heard_until = Timestamp::now().0 as f64,
                Some(Ended::Flooded { latest }) => {
                    let visit = self.source.visit();
                    let is_repeated = flooded_visit.replace(visit) == Some(visit);
                    tokio::select! {
                        () = flood::slow_down(&self.target, &self.source, is_repeated) => {}
                        () = self.mode.closed() => {}
                    }
                    (heard_until, is_new_page) = (latest, self.source.visit() != visit);
                }
                None => return self.let_run(),
            }
        }
    }

    fn let_run(&self) {
        self.target.post_repeatable(runtime::RunIfWaitingForDebuggerParams::default());
    }

    /// Hears the console until it must start anew, and returns `None` when there is nothing more to hear.
    async fn listen(&self, after: f64, is_first: bool, is_new_page: bool) -> Option<Ended> {
        let second = SecondSession::open(&self.setup, &self.target_id).await.ok()?;
        let (session, mut device) = (second.session.clone(), self.device.clone());
        let stealth = device.borrow_and_update().emulation.stealth;
        let hearing = Arc::new(Hearing::default());
        // The Console domain tells no times, so its repetitions are known by coming before its reply.
        *hearing.progress.lock() =
            Progress { latest: after, is_deaf: stealth && !is_new_page, ..Progress::default() };
        let previews =
            Arc::new(Previews::new(&session, after, self.handler(&hearing, &session, after, stealth)));
        let taker = previews.clone();
        session.listen(move |event| taker.take(event));
        session.post_repeatable(log::EnableParams::default());
        let enabled = session.send_repeatable::<Ignored>(if stealth {
            AnyCommand::untyped("Console.enable", json!({}))
        } else {
            AnyCommand::new(runtime::EnableParams::default())
        });
        // Only a session with `Runtime` enabled gives new documents a binding.
        if self.setup.loan.is_some() {
            let binding = runtime::AddBindingParams::new(reporter(&self.target));
            session.post_repeatable(with!(binding, execution_context_name = WORLD));
        }
        if is_first {
            self.let_run();
        }
        let confirm = async {
            let _ = enabled.await;
            previews.finish().await;
            hearing.progress.lock().is_deaf = false;
            self.mode.send_replace(Some(stealth));
            std::future::pending::<()>().await;
        };
        let is_flooded = tokio::select! {
            () = self.mode.closed() => None,
            () = hearing.flood.notified() => Some(true),
            _ = device.wait_for(|device| device.emulation.stealth != stealth) => Some(false),
            () = confirm => Some(false),
        };
        previews.release();
        drop(second);
        self.mode.send_replace(None);
        let latest = hearing.progress.lock().latest;
        Some(if is_flooded? { Ended::Flooded { latest } } else { Ended::StealthChanged })
    }

    fn handler(
        &self,
        hearing: &Arc<Hearing>,
        session: &Session,
        after: f64,
        stealth: bool,
    ) -> impl Fn(&Event<'_>) + Send + Sync + use<> {
        let (hearing, source, answering) = (hearing.clone(), self.source.clone(), session.clone());
        let (setup, borrowed) = (Arc::downgrade(&self.setup), self.borrowed.clone());
        move |event| {
            if event.method == "Runtime.bindingCalled" {
                setup.upgrade().and_then(|setup| setup.hear_input(event));
                return;
            }
            borrowed.as_ref().and_then(|it| it.worlds.hear(event));
            let mut progress = hearing.progress.lock();
            if progress.is_deaf {
                return;
            }
            if setup.upgrade().is_some_and(|setup| setup.presence.hear_console(event)) {
                return;
            }
            if let Some((borrowed, setup)) = borrowed.as_ref().zip(setup.upgrade())
                && !borrowed.privacy.admits_message(event, &setup.fence.lock().sites)
            {
                if progress.backlog.grows_too_long(&answering) {
                    progress.is_deaf = true;
                    hearing.flood.notify_one();
                }
                return;
            }
            let Some(heard) = source.hear_console(event, after) else { return };
            progress.latest = heard.at.unwrap_or(progress.latest);
            progress.objects_held += u32::from(heard.holds_objects);
            if heard.is_flood || progress.backlog.grows_too_long(&answering) {
                source.stop_hearing_console();
                progress.is_deaf = true;
                hearing.flood.notify_one();
            } else if progress.objects_held >= RELEASE_EVERY && !stealth {
                progress.objects_held = 0;
                answering.post_repeatable(runtime::ReleaseObjectGroupParams::new("console"));
            }
        }
    }
}
