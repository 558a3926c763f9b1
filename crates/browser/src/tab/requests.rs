//! A tab's requests in flight, and which of them an action started.

use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use berth_types::text::clipped;
use serde::Deserialize;
use tokio::time::Instant;

use super::sockets::Sockets;
use super::sought::{Body, Sought};
use crate::unsafe_requests::is_safe;

const MAX_TRACKED: usize = 2_000;
const MAX_SHARED_WORKERS: usize = 16;

/// A request seen this often with no action behind it is the page's own polling.
const POLL_SIGHTINGS: u8 = 2;

/// `Network.requestWillBeSent`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Sent {
    request_id: String,
    loader_id: String,
    frame_id: Option<String>,
    #[serde(rename = "type", default)]
    kind: String,
    request: Line,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line {
    method: String,
    url: String,
    #[serde(default)]
    has_post_data: bool,
    post_data: Option<String>,
}

struct Request {
    /// The address without its query, which may hold a secret.
    url: String,
    /// The request's place in the order of sending.
    serial: u64,
    loader: String,
    frame: Option<String>,
    /// A hash that is the same for each round of a poll.
    signature: u64,
    /// Whether a page can be expected to change when it ends.
    renders: bool,
    /// Whether it looked like the page's own polling when it was sent.
    routine: bool,
    /// Whether its method may change something at the site.
    is_unsafe: bool,
    is_answered: bool,
}

#[derive(Default)]
pub struct Requests {
    pub sockets: Sockets,
    sought: Sought,
    flying: HashMap<String, Request>,
    /// The latest shared workers, whose ids are those of the requests for their scripts.
    shared_workers: VecDeque<String>,
    sightings: HashMap<u64, u8>,
    /// Sightings since the running action began; `None` between actions.
    in_action: Option<HashMap<u64, u8>>,
    sent: u64,
    /// The serial of the last request before a person took the session over.
    before_takeover: u64,
    last_activity: Option<Instant>,
    /// The loader of the latest document that was asked for by POST.
    last_post: Option<String>,
    shows_answer_to_post: bool,
}

impl Requests {
    pub(super) fn start(&mut self, sent: Sent) {
        let Line { method, url, has_post_data, post_data } = sent.request;
        if matches!(sent.kind.as_str(), "Document" | "XHR" | "Fetch") {
            let absent = if has_post_data { Body::Unread } else { Body::None };
            let body = post_data.as_deref().map_or(absent, Body::Text);
            self.sought.hear(&url, body, sent.kind == "Document" || !is_safe(&method));
        }
        if sent.kind == "Document" {
            // A redirect may turn it into a GET.
            self.last_post.take_if(|loader| *loader == sent.loader_id);
            if method == "POST" {
                self.last_post = Some(sent.loader_id.clone());
            }
        }
        let endless =
            matches!(sent.kind.as_str(), "EventSource" | "WebSocket" | "Media" | "Ping" | "Preflight")
                || self.shared_workers.contains(&sent.request_id);
        // A redirect goes on under the same id.
        if endless || self.flying.len() >= MAX_TRACKED || self.flying.contains_key(&sent.request_id) {
            return;
        }
        let url = clipped(url.split(['?', '#']).next().unwrap_or_default(), 200);
        let is_unsafe = !is_safe(&method);
        let mut hasher = DefaultHasher::new();
        (method, &url).hash(&mut hasher);
        let signature = hasher.finish();
        let routine = self.sight(signature) && sent.kind != "Document";
        let renders = matches!(sent.kind.as_str(), "Document" | "XHR" | "Fetch" | "Script" | "Stylesheet");
        self.sent += 1;
        self.last_activity = Some(Instant::now());
        let (serial, loader, frame) = (self.sent, sent.loader_id, sent.frame_id);
        let request = Request {
            url,
            serial,
            loader,
            frame,
            signature,
            renders,
            routine,
            is_unsafe,
            is_answered: false,
        };
        self.flying.insert(sent.request_id, request);
    }

    /// Counts a request, and says whether it has been seen often enough to be a poll.
    fn sight(&mut self, signature: u64) -> bool {
        let seen = |table: &HashMap<u64, u8>| table.get(&signature).is_some_and(|&n| n >= POLL_SIGHTINGS);
        let routine = seen(&self.sightings) || self.in_action.as_ref().is_some_and(seen);
        let table = self.in_action.as_mut().unwrap_or(&mut self.sightings);
        if table.len() >= MAX_TRACKED {
            table.clear();
        }
        let count = table.entry(signature).or_default();
        *count = count.saturating_add(1);
        routine
    }

    /// Notes that the headers of a request's response have come.
    pub(super) fn answer(&mut self, request_id: &str) {
        self.flying.get_mut(request_id).into_iter().for_each(|request| request.is_answered = true);
    }

    pub(crate) fn begin_takeover(&mut self) {
        self.before_takeover = self.sent;
    }

    fn unanswered_since_takeover(&self) -> impl Iterator<Item = &Request> {
        self.flying.values().filter(|it| it.serial > self.before_takeover && it.renders && !it.is_answered)
    }

    /// Whether a request that may change something, sent since the takeover, waits for its answer.
    pub fn is_sending(&self) -> bool {
        self.unanswered_since_takeover().any(|it| it.is_unsafe)
    }

    /// Whether any request since the takeover waits for its answer, other than the page's own polling.
    pub fn is_fetching(&self) -> bool {
        self.unanswered_since_takeover().any(|it| !it.routine)
    }

    pub(super) fn finish(&mut self, request_id: &str) {
        if self.flying.remove(request_id).is_some() {
            self.last_activity = Some(Instant::now());
        }
    }

    /// The page that asks for a shared worker's script is never told of that request's end.
    pub(crate) fn hand_to_shared_worker(&mut self, id: &str) {
        self.finish(id);
        self.shared_workers.truncate(MAX_SHARED_WORKERS);
        self.shared_workers.push_front(id.into());
    }

    /// Chrome does not always report the end of a request whose document went away.
    pub(super) fn keep_only(&mut self, loader: &str) {
        self.flying.retain(|_, request| request.loader == loader);
        self.sightings.clear();
        self.sockets.forget_all();
        self.shows_answer_to_post = self.last_post.as_deref() == Some(loader);
    }

    pub fn shows_answer_to_post(&self) -> bool {
        self.shows_answer_to_post
    }

    pub(super) fn drop_frame(&mut self, frame: &str) {
        self.flying.retain(|_, request| request.frame.as_deref() != Some(frame));
    }

    /// Marks the start of an action, and returns the serial of the last request before it.
    pub fn begin_action(&mut self) -> u64 {
        // What is already in flight may be a long poll, which is sent again when it ends.
        let waiting = self.flying.values().map(|request| (request.signature, POLL_SIGHTINGS));
        self.in_action = Some(waiting.collect());
        self.sockets.set_in_action(true);
        self.sent
    }

    pub fn end_action(&mut self) {
        self.in_action = None;
        self.sought = Sought::default();
        self.sockets.set_in_action(false);
    }

    pub(super) fn seek<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) {
        self.sought = Sought::new(texts);
    }

    /// The places, among the texts given to [`Tab::seek_in_requests`](super::Tab::seek_in_requests), of those that a
    /// form has gone without.
    pub fn left_out(&self) -> Vec<usize> {
        self.sought.left_out()
    }

    /// The serial and address of the oldest unfinished request sent after `since` that the page may be waiting on. One that looks
    /// like polling counts only if `certain` says that the action sent it.
    pub fn awaited(&self, since: u64, certain: impl Fn(&str) -> bool) -> Option<(u64, &str)> {
        let caused = |it: &&Request| it.serial > since && it.renders && (!it.routine || certain(&it.url));
        self.flying.values().filter(caused).min_by_key(|it| it.serial).map(|it| (it.serial, it.url.as_str()))
    }

    pub fn has_ended(&self, serial: u64) -> bool {
        self.flying.values().all(|request| request.serial != serial)
    }

    /// Returns since when nothing has been in flight, or else the address of a request that still is.
    pub(crate) fn idle_since(&self) -> Result<Option<Instant>, &str> {
        match self.flying.values().min_by_key(|request| request.serial) {
            Some(request) => Err(&request.url),
            None => Ok(self.last_activity),
        }
    }
}
