//! Keeps a tab's state in step with what Chrome announces.

use std::sync::atomic::Ordering;
use std::time::Duration;

use berth_cdp::protocol::{emulation, runtime, target};
use berth_cdp::{Event, Ignored, REFUSED, Session};
use serde::Deserialize;

use super::Tab;
use super::state::{Failure, Fate, Pending, Stage, State};
use crate::attach::{Attachment, Kind};
use crate::loan::Loan;
use crate::paused::BLANK_PATH;
use crate::targets::{Attached, Detached};

/// A form is submitted a task or two after it is asked to be.
const START_PATIENCE: Duration = Duration::from_millis(100);

/// The commands without which a page's requests would not be judged, nor its frames heard of.
const GUARDS: [&str; 2] = ["Fetch.enable", "Target.setAutoAttach"];

/// The fields that the events about a frame have in common.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct About {
    frame_id: String,
    #[serde(default)]
    url: String,
    loader_id: Option<String>,
    reason: Option<String>,
    disposition: Option<String>,
    navigation_type: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Navigated {
    pub(super) frame: Frame,
    #[serde(rename = "type", default)]
    kind: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Frame {
    pub(super) id: String,
    pub(super) loader_id: String,
    pub(super) url: String,
    #[serde(default)]
    url_fragment: String,
    unreachable_url: Option<String>,
}

/// The fields that the events about a request have in common.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Progress {
    request_id: String,
    response: Option<Response>,
    error_text: Option<String>,
}

#[derive(Deserialize)]
struct Response {
    status: u32,
}

impl Tab {
    /// Listens to the tab's own session, or to that of a frame or worker in it.
    pub(super) fn hear(&self, session: Session, target_id: &str, kind: Kind) {
        let tab = self.downgrade();
        Attachment::begin(
            &self.0.setup,
            (session, target_id, kind),
            self.0.source.clone(),
            move |target, event| {
                if let Some(tab) = Tab::upgrade(&tab) {
                    tab.on_event(target, event);
                }
            },
        );
    }

    fn on_event(&self, target: &Attachment, event: &Event<'_>) -> Option<()> {
        let (session, own) = (&target.session, target.kind == Kind::Tab);
        let loan = self.0.setup.loan.as_ref();
        loan.and_then(|loan| self.hear_borrowed(loan, event));
        match event.method {
            _ if loan.is_some_and(Loan::is_yielded) => {}
            "Page.downloadWillBegin" if loan.is_some() => {
                self.files().downloads.leave_to_browser(&event.read()?)
            }
            _ => _ = self.files().hear(|| self.page_key(), session, event),
        }
        self.0.observer.hear(self, session, event);
        self.update_marks(event);
        match event.method {
            "Target.attachedToTarget" => self.on_attached(session, &event.read()?),
            "Target.detachedFromTarget" => self.on_detached(&event.read()?),
            "Page.frameNavigated" => self.on_navigated(event.read()?),
            "Page.frameAttached" => self.update(|state| state.frameless = false),
            "Page.frameDetached" => self.on_frame_detached(&event.read()?),
            "Page.frameRequestedNavigation"
            | "Page.frameStartedNavigating"
            | "Page.navigatedWithinDocument"
            | "Page.frameStoppedLoading" => {
                let about = event.read::<About>()?;
                if event.method == "Page.frameStartedNavigating" {
                    let (kind, loader) = (about.navigation_type.as_deref()?, about.loader_id.as_deref());
                    self.update(|state| state.reloads.start(&about.frame_id, kind, loader));
                }
                if about.frame_id != self.target_id() {
                    self.update(|state| state.on_child_frame(event.method, about));
                    return None;
                }
                self.update(|state| state.on_main_frame(event.method, about));
                if event.method == "Page.frameRequestedNavigation"
                    && !self.0.is_checking_navigation.swap(true, Ordering::SeqCst)
                {
                    tokio::spawn(self.clone().drop_unstarted());
                }
            }
            "Input.dragIntercepted" => {
                let data = event.read::<serde_json::Value>()?.get_mut("data")?.take();
                self.update(|state| state.drag = Some(data));
            }
            "Fetch.requestPaused" | "Fetch.authRequired" => self.on_held(session, event.read()?),
            method if method.starts_with("WebMCP.") => {
                self.update(|state| _ = state.page_tools.hear(session, event));
            }
            REFUSED if target.kind != Kind::Worker && GUARDS.contains(&&*event.read::<String>()?) => {
                self.give_up()
            }
            "Security.certificateError" => self.on_doubted_certificate(session, event)?,
            "Page.windowOpen" => self.update(|state| state.openings += 1),
            "Page.domContentEventFired" if own => self.reach(Stage::ContentLoaded),
            "Page.loadEventFired" if own => self.reach(Stage::Loaded),
            "Page.javascriptDialogOpening" => self.update(|it| (it.dialog, it.told) = (event.read(), false)),
            "Page.javascriptDialogClosed" => self.update(|state| state.dialog = None),
            "Inspector.targetCrashed" if own => self.on_crashed(),
            "Inspector.targetReloadedAfterCrash" if own => self.on_revived(target),
            "Network.requestWillBeSent" => {
                let sent = event.read()?;
                self.update(|state| state.requests.start(sent));
            }
            method if method.starts_with("Network.webSocket") => {
                let traffic = event.read()?;
                self.update(|state| state.requests.sockets.hear(method, traffic));
            }
            "Network.responseReceived" | "Network.loadingFinished" | "Network.loadingFailed" => {
                let progress = event.read()?;
                self.update(|state| state.on_progress(progress));
            }
            _ => {}
        }
        Some(())
    }

    fn give_up(&self) {
        tracing::warn!("Chrome would not let a tab be guarded, so it is closed");
        self.update(|state| state.fate = Fate::Closed);
        if self.is_lent() {
            return self.leave();
        }
        self.0.setup.root.post_repeatable(target::CloseTargetParams::new(self.target_id().to_owned()));
    }

    /// No event says that a navigation which a page asked for will never start. But once the page has
    /// answered a later question, the browser has had the request.
    async fn drop_unstarted(self) {
        tokio::time::sleep(START_PATIENCE).await;
        self.0.is_checking_navigation.store(false, Ordering::SeqCst);
        let unstarted = || self.state().pending.as_ref().is_some_and(|it| it.loader.is_none());
        if unstarted() {
            // This waits as long as a "leave this page?" dialog does, and ends with the tab.
            let _ = self.session().send::<Ignored>(runtime::EvaluateParams::new("0")).await;
            if !self.0.is_checking_navigation.load(Ordering::SeqCst) {
                self.update(|state| drop(state.pending.take_if(|it| it.loader.is_none())));
            }
        }
    }

    fn on_attached(&self, parent: &Session, attached: &Attached) {
        let kind = match attached.target_info.kind.as_str() {
            "iframe" => Kind::Frame,
            "worker" => Kind::Worker,
            _ => return attached.release(parent),
        };
        let session = parent.attached(&attached.session_id);
        self.hear(session.clone(), &attached.target_info.target_id, kind);
        self.0.observer.child_attached(self, &session);
        if self.is_borrowed() && kind == Kind::Frame && !attached.waiting_for_debugger {
            tokio::spawn(self.clone().enter_frames(session.clone()));
        }
        self.0.children.lock().push((attached.target_info.target_id.clone(), session));
    }

    fn on_detached(&self, Detached { session_id }: &Detached) {
        self.0.children.lock().retain(|(_, session)| session.id() != session_id);
        self.forget_documents(|document| document.session().id() == session_id);
    }

    fn on_navigated(&self, Navigated { frame, kind }: Navigated) {
        if frame.id != self.target_id() {
            self.update(|state| {
                state.page_tools.forget(&frame.id);
                state.leaving_frames.remove(&frame.id);
                state.failed_frames.remove(&frame.id);
                state.failed_frames.extend(frame.unreachable_url.map(|_| frame.id.clone()));
            });
            return self.forget_documents(|document| document.frame_id() == frame.id);
        }
        if !frame.url.ends_with(BLANK_PATH) {
            let url = frame.unreachable_url.as_ref().unwrap_or(&frame.url);
            self.0.source.arrive(&frame.loader_id, self.0.setup.veiled(url).as_ref().unwrap_or(url));
        }
        self.0.setup.renew_place();
        self.0.setup.unsafe_requests.orphan(self.target_id());
        self.forget_documents(|_| true);

        let revived = self.state().restoring.is_some() && !frame.url.ends_with(BLANK_PATH);
        if revived {
            tokio::spawn(self.clone().forget_blank_pages());
        }
        self.update(|state| {
            let pending =
                state.pending.take_if(|it| it.loader.as_ref().is_none_or(|id| *id == frame.loader_id));
            state.restoring.take_if(|_| revived);
            state.posted = pending.as_ref().is_some_and(|it| it.posted);
            state.unreachable = frame.unreachable_url.is_some();
            let failed = state.failure.as_ref().filter(|_| state.unreachable);
            state.status = pending.and_then(|it| it.status).or(failed.and_then(|it| it.status));
            state.url = frame.unreachable_url.unwrap_or(frame.url + &frame.url_fragment);
            state.title.clear();
            state.page_data = Default::default();
            state.failed_frames.clear();
            state.leaving_frames.clear();
            state.page_tools.forget_all();
            state.logins.clear();
            state.reloads = Default::default();
            state.frameless = kind != "BackForwardCacheRestore";
            state.documents += 1;
            state.stage = Stage::Committed;
            // A page that comes back from Chrome's cache has loaded long ago.
            if kind == "BackForwardCacheRestore" {
                (state.stage, state.pending) = (Stage::Loaded, None);
            }
            state.requests.keep_only(&frame.loader_id);
        });
    }

    fn on_frame_detached(&self, about: &About) {
        self.forget_documents(|document| document.frame_id() == about.frame_id);
        self.update(|state| _ = state.leaving_frames.remove(&about.frame_id));
        // A swapped frame lives on in another process.
        if about.reason.as_deref() != Some("swap") {
            self.update(|state| {
                state.page_tools.forget(&about.frame_id);
                state.reloads.forget_frame(&about.frame_id);
                state.requests.drop_frame(&about.frame_id);
                state.failed_frames.remove(&about.frame_id);
            });
        }
    }

    fn on_revived(&self, target: &Attachment) {
        self.update(|state| state.fate = Fate::Alive);
        // A process that died before it had been set up took the set-up with it.
        if self.state().documents == 0 {
            target.set_up();
            target.session.post_repeatable(runtime::RunIfWaitingForDebuggerParams::default());
            tokio::spawn(self.clone().catch_up());
        }
    }

    fn on_crashed(&self) {
        self.forget_documents(|_| true);
        self.update(|state| {
            (state.fate, state.told, state.dialog, state.pending) = (Fate::Crashed, false, None, None);
            state.crashes += 1;
            state.requests.keep_only("");
        });
    }

    pub(super) fn catch_up_on(&self, Navigated { frame, .. }: Navigated) {
        if self.state().documents == 0 && frame.url.starts_with("http") {
            self.marks().commit(self.target_id(), &frame.loader_id, &frame.url);
        }
        self.update(|state| {
            if state.documents == 0 && frame.url.starts_with("http") {
                self.0.source.arrive(&frame.loader_id, &frame.url);
                (state.url, state.documents) = (frame.url + &frame.url_fragment, 1);
            }
        });
    }

    fn reach(&self, stage: Stage) {
        // A phone shows only a part of a page that overflows, and input can reach no other.
        if self.0.setup.device().mobile {
            self.session().post_repeatable(emulation::SetPageScaleFactorParams::new(0.01));
        }
        self.update(|state| {
            if stage > state.stage {
                state.stage = stage;
            }
        });
    }
}

impl State {
    fn on_main_frame(&mut self, method: &str, about: About) {
        let here = about.disposition.as_deref() == Some("currentTab");
        let is_unasked = about.navigation_type.as_deref() == Some("differentDocument")
            && (self.documents > 0 && self.pending.is_none() && self.bound_for.is_none());
        let leaves = !about.navigation_type.is_some_and(|it| it.to_lowercase().ends_with("samedocument"));
        match method {
            "Page.frameRequestedNavigation" if here => self.expect(about.url, None),
            "Page.frameRequestedNavigation" if about.disposition.as_deref() != Some("download") => {
                self.openings += 1
            }
            "Page.frameStartedNavigating" if leaves => {
                self.unasked = about.loader_id.clone().filter(|_| is_unasked);
                self.expect(about.url, about.loader_id);
            }
            "Page.navigatedWithinDocument" => {
                self.pending.take_if(|pending| pending.loader.is_none());
                self.url = about.url;
                self.moves += 1;
            }
            "Page.frameStoppedLoading" => (self.pending, self.stage) = (None, Stage::Loaded),
            _ => {}
        }
    }

    fn on_child_frame(&mut self, method: &str, About { frame_id, disposition, .. }: About) {
        match method {
            "Page.frameRequestedNavigation" if disposition.as_deref() != Some("currentTab") => {}
            "Page.frameRequestedNavigation" => _ = self.leaving_frames.insert(frame_id, false),
            "Page.frameStartedNavigating" => _ = self.leaving_frames.insert(frame_id, true),
            _ => _ = self.leaving_frames.remove(&frame_id),
        }
    }

    fn expect(&mut self, url: String, loader: Option<String>) {
        self.pending = Some(Pending { url, loader, status: None, posted: false });
        self.failure = None;
    }

    fn on_progress(&mut self, Progress { request_id, response, error_text }: Progress) {
        let ours = |pending: &Pending| pending.loader.as_ref() == Some(&request_id);
        if let Some(Response { status }) = response {
            self.pending.iter_mut().filter(|it| ours(it)).for_each(|it| it.status = Some(status));
            self.requests.answer(&request_id);
            return;
        }
        self.requests.finish(&request_id);
        if let (Some(reason), Some(pending)) = (error_text, self.pending.as_ref().filter(|it| ours(it))) {
            // Any other failure is followed by an error page, which ends the navigation.
            let aborted = reason == "net::ERR_ABORTED";
            self.failure = Some(Failure { url: pending.url.clone(), reason, status: pending.status });
            self.pending.take_if(|_| aborted);
        }
    }
}
