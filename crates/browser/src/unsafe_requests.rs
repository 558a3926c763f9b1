//! A context's requests that may change something: those with any method but GET, HEAD and OPTIONS.
//!
//! Chrome sends a request again when its connection ends unanswered. The egress daemon prevents that for the
//! requests that it has been told of, so each waits here until it has been. What became of each is kept,
//! because an action whose request was lost may or may not have happened.

use std::sync::Arc;
use std::time::Duration;

use berth_cdp::protocol::{fetch, network};
use berth_cdp::{Event, Session};
use berth_facts as facts;
use berth_types::text::{address, clipped};
use serde::Deserialize;
use tokio::sync::watch;

use crate::paused::PausedRequest;

/// Past this many, the oldest request is forgotten, an ended one if there is any.
const MOST_KEPT: usize = 1000;
/// Longer than the listener waits for an egress daemon before it counts as dead.
const ANNOUNCING_PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Default)]
pub struct UnsafeRequests(Arc<Shared>);

#[derive(Default)]
struct Shared {
    list: watch::Sender<List>,
    /// The serial of the latest request that the egress daemon knows of.
    announced: watch::Sender<u64>,
}

#[derive(Default)]
struct List {
    requests: Vec<UnsafeRequest>,
    last_serial: u64,
    /// The serial of the last request before the latest action.
    before_action: u64,
}

#[derive(Clone)]
pub struct UnsafeRequest {
    /// The request's place in the order of sending, from 1.
    pub serial: u64,
    pub method: String,
    /// The address without its query, which may hold a secret.
    pub url: String,
    pub purpose: Purpose,
    pub progress: Progress,
    /// Chrome's id for it, which a redirect keeps.
    id: String,
    /// The target whose page sent it.
    sender: String,
    /// Whether the agent has been told that it was lost.
    is_told: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// A form that loads a page.
    Navigation,
    /// A request of a script or of `fetch`.
    Data,
    /// A beacon or a report, whose answer no page waits for.
    Beacon,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    Leaving,
    Sent,
    /// The request's page has gone, so the rest may never be reported.
    Orphaned,
    /// The site answered with this HTTP status.
    Answered(u32),
    /// The request failed before it reached a connection.
    NotSent,
    /// The request's page stopped waiting for it.
    Cancelled,
    /// The request was sent, and its connection ended with no answer.
    Lost,
}

/// `Fetch.requestPaused` and `Fetch.authRequired`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stopped {
    pub request_id: String,
    /// A download that a link's `download` attribute began has none.
    pub network_id: Option<String>,
    pub request: PausedRequest,
    pub resource_type: String,
    #[serde(default)]
    pub frame_id: String,
    pub(crate) auth_challenge: Option<Challenge>,
    response_status_code: Option<u32>,
    response_error_reason: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Challenge {
    pub origin: String,
    pub realm: String,
}

pub fn is_safe(method: &str) -> bool {
    ["GET", "HEAD", "OPTIONS"].iter().any(|safe| safe.eq_ignore_ascii_case(method.trim()))
}

impl Stopped {
    /// Whether Chrome has stopped the answer or the failure, and not the request.
    pub(crate) fn is_response(&self) -> bool {
        self.response_status_code.is_some() || self.response_error_reason.is_some()
    }

    /// The id that the request has in network events.
    pub fn id(&self) -> &str {
        self.network_id.as_ref().unwrap_or(&self.request_id)
    }
}

impl Progress {
    pub fn is_under_way(self) -> bool {
        matches!(self, Self::Leaving | Self::Sent | Self::Orphaned)
    }
}

impl UnsafeRequest {
    pub fn fact(&self) -> facts::Request {
        facts::Request { method: clipped(&self.method, 20), url: address(&self.url) }
    }
}

impl UnsafeRequests {
    /// Makes the list for a context with no proxy, whose requests wait for nobody.
    pub fn unannounced() -> Self {
        Self(Arc::new(Shared { announced: watch::Sender::new(u64::MAX), ..Shared::default() }))
    }

    /// Lets a stopped request go on with the `params` of `Fetch.continueRequest`: a safe one at once, and
    /// another when the egress daemon knows of it. `sender` is the id of the target that it belongs to.
    pub fn send(
        &self,
        session: &Session,
        sender: &str,
        stopped: &Stopped,
        mut params: fetch::ContinueRequestParams,
    ) {
        if is_safe(&stopped.request.method) {
            return session.post_repeatable(params);
        }
        let purpose = match stopped.resource_type.as_str() {
            "Document" => Purpose::Navigation,
            "Ping" | "CSPViolationReport" => Purpose::Beacon,
            _ => Purpose::Data,
        };
        let line = (stopped.request.method.as_str(), stopped.request.url.as_str());
        let (announced, session) = (self.begin(stopped.id(), sender, line, purpose), session.clone());
        params.intercept_response = Some(true);
        tokio::spawn(async move {
            announced.await;
            session.post_repeatable(params);
        });
    }

    /// Takes note of a stopped answer or failure, and lets it go on.
    pub(crate) fn receive(&self, session: &Session, stopped: &Stopped) {
        let progress =
            self.advance(stopped.id(), |progress| match (stopped.response_status_code, progress) {
                (Some(status), _) => Progress::Answered(status),
                (None, Progress::Sent) => Progress::Lost,
                (None, Progress::Leaving | Progress::Orphaned) => Progress::NotSent,
                (None, ended) => ended,
            });
        let id = stopped.request_id.clone();
        if progress == Some(Progress::Lost) {
            // Chrome's own error would describe the bytes with which the egress daemon ended the connection.
            return session
                .post_repeatable(fetch::FailRequestParams::new(id, network::ErrorReason::ConnectionClosed));
        }
        session.post_repeatable(fetch::ContinueRequestParams::new(id));
    }

    /// Adds a request by its method and address. The result resolves when the request may be sent.
    pub fn begin(
        &self,
        id: &str,
        sender: &str,
        (method, url): (&str, &str),
        purpose: Purpose,
    ) -> impl Future<Output = ()> + use<> {
        let mut serial = 0;
        self.0.list.send_modify(|List { requests, last_serial, .. }| {
            if requests.len() >= MOST_KEPT {
                requests.remove(requests.iter().position(|it| !it.progress.is_under_way()).unwrap_or(0));
            }
            *last_serial += 1;
            serial = *last_serial;
            requests.push(UnsafeRequest {
                serial,
                method: method.into(),
                url: clipped(url.split(['?', '#']).next().unwrap_or_default(), 1000),
                purpose,
                progress: Progress::Leaving,
                id: id.into(),
                sender: sender.into(),
                is_told: false,
            });
        });
        let mut announced = self.0.announced.subscribe();
        async move {
            let _ = tokio::time::timeout(ANNOUNCING_PATIENCE, announced.wait_for(|it| *it >= serial)).await;
        }
    }

    /// Changes the progress of the latest request with that id, if there is one, and gives the new progress.
    pub fn advance(&self, id: &str, next: impl FnOnce(Progress) -> Progress) -> Option<Progress> {
        let mut now = None;
        self.0.list.send_if_modified(|list| {
            list.requests.iter_mut().rfind(|request| request.id == id).is_some_and(|request| {
                let before = request.progress;
                request.progress = *now.insert(next(before));
                request.progress != before
            })
        });
        now
    }

    /// Follows the network events of any target of the context.
    pub fn hear(&self, event: &Event<'_>) {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct About {
            request_id: String,
            #[serde(default)]
            status_code: u32,
        }

        let next: fn(Progress, u32) -> Progress = match event.method {
            // Chrome reports a request's real headers when it has a connection to write them to.
            "Network.requestWillBeSentExtraInfo" => |progress, _| match progress {
                Progress::Leaving | Progress::Orphaned => Progress::Sent,
                Progress::NotSent => Progress::Lost,
                other => other,
            },
            // This comes before the stopped answer, for which Chrome may first read the start of the body.
            "Network.responseReceivedExtraInfo" => |progress, status| match progress {
                // Chrome may answer a challenge by sending the request again.
                Progress::Sent if status >= 200 && status != 401 => Progress::Answered(status),
                other => other,
            },
            "Network.loadingFailed" => {
                |progress, _| if progress.is_under_way() { Progress::Cancelled } else { progress }
            }
            _ => return,
        };
        if !self.0.list.borrow().requests.is_empty()
            && let Some(About { request_id, status_code }) = event.read()
        {
            self.advance(&request_id, |progress| next(progress, status_code));
        }
    }

    /// Takes note that the page of the target `sender` has gone.
    pub(crate) fn orphan(&self, sender: &str) {
        self.0.list.send_if_modified(|list| {
            let is_left = |it: &&mut UnsafeRequest| it.sender == sender && it.progress == Progress::Leaving;
            list.requests.iter_mut().filter(is_left).map(|it| it.progress = Progress::Orphaned).count() > 0
        });
    }

    /// Calls `announce` with the unanswered requests whenever they change, for ever. A new request is sent
    /// only when `announce` has returned.
    pub async fn keep_announced<F: Future<Output = ()>>(&self, announce: impl Fn(Vec<UnsafeRequest>) -> F) {
        let mut changes = self.0.list.subscribe();
        changes.mark_changed();
        while changes.changed().await.is_ok() {
            let serial = changes.borrow_and_update().last_serial;
            announce(self.under_way()).await;
            self.0.announced.send_replace(serial);
        }
    }

    pub fn under_way(&self) -> Vec<UnsafeRequest> {
        self.0.list.borrow().requests.iter().filter(|it| it.progress.is_under_way()).cloned().collect()
    }

    /// Marks the start of an action. Later requests count as that action's.
    pub fn begin_action(&self) {
        self.quietly(|list| list.before_action = list.last_serial);
    }

    /// The requests since the latest action began, without beacons.
    pub fn of_action(&self) -> Vec<UnsafeRequest> {
        let serial = self.0.list.borrow().before_action;
        self.since(serial)
    }

    /// Returns the serial of the latest request, for [`Self::since`].
    pub fn last_serial(&self) -> u64 {
        self.0.list.borrow().last_serial
    }

    /// Lists the requests after the one with that serial, without beacons.
    pub fn since(&self, serial: u64) -> Vec<UnsafeRequest> {
        let is_later = |it: &&UnsafeRequest| it.serial > serial && it.purpose != Purpose::Beacon;
        self.0.list.borrow().requests.iter().filter(is_later).cloned().collect()
    }

    /// The lost requests that the agent has not been told of and that `is_wanted`.
    pub fn take_lost(&self, is_wanted: impl Fn(&UnsafeRequest) -> bool) -> Vec<UnsafeRequest> {
        let mut lost = Vec::new();
        self.quietly(|list| {
            for request in list.requests.iter_mut().filter(|it| it.progress == Progress::Lost && !it.is_told)
            {
                if is_wanted(request) {
                    request.is_told = true;
                    lost.push(request.clone());
                }
            }
        });
        lost
    }

    /// Makes a change that is nothing to announce.
    fn quietly(&self, change: impl FnOnce(&mut List)) {
        self.0.list.send_if_modified(|list| {
            change(list);
            false
        });
    }
}
