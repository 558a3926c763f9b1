//! Puts Chrome's events about requests together.
//!
//! One table serves the whole session, since a frame's or a worker's first request begins in its
//! parent and ends in itself.

use std::collections::{BTreeMap, HashMap, VecDeque};

use berth_cdp::Session;
use berth_types::text::clipped;
use serde::Deserialize;

use crate::entries::RAW_CHARS;
use crate::{Headers, Request, Timings};

/// Chrome does not always report the end of a request whose page went away, so the oldest are given up.
const MAX_OPEN: usize = 4000;
const MAX_UNMATCHED: usize = 500;
/// Chrome's ids are kept for this many of the latest requests, to ask for their bodies by.
const MAX_HANDLES: usize = 2000;

type RawHeaders = BTreeMap<String, String>;

/// The fields of all events about a request.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct News {
    request_id: String,
    pub(crate) loader_id: Option<String>,
    pub(crate) frame_id: Option<String>,
    #[serde(rename = "type")]
    pub(crate) kind: Option<String>,
    /// The time in seconds, from no particular moment.
    timestamp: Option<f64>,
    url: Option<String>,
    request: Option<Sent>,
    response: Option<Answer>,
    redirect_response: Option<Answer>,
    redirect_has_extra_info: Option<bool>,
    headers: Option<RawHeaders>,
    encoded_data_length: Option<f64>,
    #[serde(alias = "errorMessage")]
    error_text: Option<String>,
    blocked_reason: Option<String>,
    cors_error_status: Option<Cors>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Sent {
    url: String,
    method: String,
    headers: RawHeaders,
    post_data: Option<String>,
    has_post_data: bool,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Answer {
    status: u32,
    status_text: String,
    headers: RawHeaders,
    mime_type: String,
    protocol: String,
    from_disk_cache: bool,
    from_service_worker: bool,
    timing: Option<Phases>,
}

/// Milliseconds after `request_time`, or -1.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Phases {
    request_time: f64,
    connect_start: f64,
    connect_end: f64,
    ssl_start: f64,
    ssl_end: f64,
    send_start: f64,
    send_end: f64,
    receive_headers_end: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cors {
    cors_error: String,
}

/// Where Chrome has a request's bodies.
#[derive(Clone)]
pub(crate) struct Handle {
    pub(crate) session: Session,
    pub(crate) request_id: String,
    pub(crate) has_post_data: bool,
    pub(crate) is_script: bool,
    /// Chrome gives an empty body for what such a worker fetched.
    pub(crate) by_worker: bool,
}

#[derive(Default)]
pub(crate) struct Traffic {
    open: HashMap<String, Exchange>,
    /// Headers that came before their request.
    unmatched: VecDeque<(String, Side, Headers)>,
    handles: BTreeMap<u64, Handle>,
    /// The id and the address of the latest requests that Berth answered itself, each with what stood in for the site.
    stood_in: VecDeque<(String, String, &'static str)>,
}

/// A request with its redirects.
#[derive(Default)]
struct Exchange {
    hops: Vec<Hop>,
    /// The headers as they went over the wire, with cookies, for each hop that did.
    wire: [Vec<Headers>; 2],
}

struct Hop {
    request: Request,
    began: Option<f64>,
    used_wire: bool,
    is_written: bool,
}

#[derive(Clone, Copy)]
enum Side {
    Sent,
    Received,
}

impl News {
    pub(crate) fn address(&self) -> &str {
        self.request.as_ref().map_or(self.url.as_deref().unwrap_or_default(), |sent| &sent.url)
    }

    pub(crate) fn is_redirect(&self) -> bool {
        self.redirect_response.is_some()
    }
}

impl Traffic {
    /// A request, a further hop of one, or a WebSocket. `entry` has its number, visit and time.
    pub(crate) fn begin(&mut self, session: &Session, mut news: News, entry: Request) {
        let (url, sent) = (clipped(news.address(), RAW_CHARS), news.request.take().unwrap_or_default());
        if self.open.len() >= MAX_OPEN
            && let Some((oldest, _)) =
                self.open.iter().min_by_key(|(_, it)| it.hops.last().map(|it| it.request.n))
        {
            self.open.remove(&oldest.clone());
        }
        let exchange = self.open.entry(news.request_id.clone()).or_default();
        if let Some(last) = exchange.hops.last_mut() {
            // Two of a session's targets may announce the same request.
            let Some(answer) = news.redirect_response.take() else { return };
            last.answered(answer);
            last.ended(news.timestamp);
            last.used_wire = news.redirect_has_extra_info != Some(false);
            last.request.redirected_to = Some(url.clone());
            self.handles.remove(&last.request.n);
        }
        for (_, side, headers) in self.unmatched.iter().filter(|(id, ..)| *id == news.request_id) {
            exchange.wire[*side as usize].push(headers.clone());
        }
        self.unmatched.retain(|(id, ..)| *id != news.request_id);

        let (has_post_data, is_script) = (sent.has_post_data, news.kind.as_deref() == Some("Script"));
        self.handles.insert(
            entry.n,
            Handle {
                session: session.clone(),
                request_id: news.request_id,
                has_post_data,
                is_script,
                by_worker: entry.by_worker,
            },
        );
        if self.handles.len() > MAX_HANDLES {
            self.handles.pop_first();
        }
        let request = Request {
            kind: news.kind.map_or_else(|| "websocket".into(), |kind| kind.to_lowercase()),
            method: if sent.method.is_empty() { "GET".into() } else { sent.method },
            url,
            post_data: sent.post_data.map(|body| clipped(&body, RAW_CHARS)),
            request_headers: listed(sent.headers),
            ..entry
        };
        exchange.hops.push(Hop { request, began: news.timestamp, used_wire: true, is_written: false });
    }

    /// Any later event. Returns the request if this is the first to show that it failed.
    pub(crate) fn hear(&mut self, session: &Session, method: &str, news: News) -> Option<&Request> {
        if let Some(headers) = news.headers {
            let side =
                if method == "Network.requestWillBeSentExtraInfo" { Side::Sent } else { Side::Received };
            self.add_wire_headers(news.request_id, side, listed(headers));
            return None;
        }
        let hop = self.open.get_mut(&news.request_id)?.hops.last_mut()?;
        let had_failed = hop.request.has_failed();
        if let Some(handle) = self.handles.get_mut(&hop.request.n) {
            handle.session = session.clone();
        }
        hop.is_written = false;
        let stand_in = self.stood_in.iter().find(|it| it.0 == news.request_id && it.1 == hop.request.url);
        hop.request.served_by = stand_in.map(|it| it.2.into()).or(hop.request.served_by.take());
        news.response.into_iter().for_each(|answer| hop.answered(answer));
        match method {
            "Network.responseReceived" => {}
            "Network.requestServedFromCache" => hop.request.served_by = Some("cache".into()),
            "Network.webSocketWillSendHandshakeRequest" => {
                (hop.began, hop.request.request_headers) = (news.timestamp, listed(news.request?.headers));
            }
            _ if hop.request.ms.is_some() => {}
            _ => {
                let cause = news
                    .cors_error_status
                    .map(|it| format!("CORS: {}", it.cors_error))
                    .or(news.blocked_reason);
                hop.request.failure = match (news.error_text, cause) {
                    (Some(error), Some(cause)) if error.is_empty() => Some(format!("blocked: {cause}")),
                    (Some(error), Some(cause)) => Some(format!("{error} ({cause})")),
                    // A page need not read an answer, and one with no body has none to read.
                    (Some(error), None) if error == Request::CANCELLED && hop.request.status.is_some() => {
                        None
                    }
                    (error, _) => error,
                };
                hop.request.bytes = news.encoded_data_length.map(|bytes| bytes as u64);
                hop.ended(news.timestamp);
            }
        }
        Some(&hop.request).filter(|request| request.has_failed() && !had_failed)
    }

    fn add_wire_headers(&mut self, request_id: String, side: Side, headers: Headers) {
        if let Some(exchange) = self.open.get_mut(&request_id) {
            exchange.wire[side as usize].push(headers);
        } else {
            self.unmatched.truncate(MAX_UNMATCHED);
            self.unmatched.insert(0, (request_id, side, headers));
        }
    }

    /// The hops that have changed since the last time. Those of ended requests are then forgotten.
    pub(crate) fn take_changed(&mut self) -> Vec<Request> {
        let mut changed = Vec::new();
        self.open.retain(|id, Exchange { hops, wire: [sent, received] }| {
            let (mut sent, mut received) = (sent.iter(), received.iter());
            for hop in hops.iter_mut() {
                let wire = if hop.used_wire { [sent.next(), received.next()] } else { [None; 2] };
                if !std::mem::replace(&mut hop.is_written, true) {
                    let mut request = hop.request.clone();
                    if let Some((.., by)) = self.stood_in.iter().find(|it| it.0 == *id && it.1 == request.url)
                    {
                        request.served_by = Some((*by).into());
                    }
                    let known = [&mut request.request_headers, &mut request.response_headers];
                    known
                        .into_iter()
                        .zip(wire)
                        .for_each(|(known, wire)| wire.into_iter().for_each(|it| known.clone_from(it)));
                    changed.push(request);
                }
            }
            hops.last().is_some_and(|hop| hop.request.ms.is_none())
        });
        changed.sort_by_key(|request| request.n);
        changed
    }

    /// Chrome may stop a request before it announces it, so this is kept apart from the request.
    pub(crate) fn stand_in(&mut self, request_id: &str, url: &str, by: &'static str) {
        self.stood_in.truncate(MAX_OPEN);
        self.stood_in.push_front((request_id.into(), clipped(url, RAW_CHARS), by));
    }

    pub(crate) fn handle(&self, n: u64) -> Option<Handle> {
        self.handles.get(&n).cloned()
    }
}

impl Hop {
    fn answered(&mut self, answer: Answer) {
        let request = &mut self.request;
        (request.status, request.status_text) = (Some(answer.status), answer.status_text);
        (request.mime_type, request.protocol) = (answer.mime_type, answer.protocol);
        request.response_headers = listed(answer.headers);
        if answer.from_service_worker || answer.from_disk_cache {
            request.served_by =
                Some(if answer.from_service_worker { "service worker" } else { "cache" }.into());
        }
        request.timings = answer.timing.zip(self.began).and_then(|(phases, began)| phases.since(began));
        self.is_written = false;
    }

    fn ended(&mut self, at: Option<f64>) {
        self.request.ms =
            Some(at.zip(self.began).map_or(0.0, |(end, began)| span(began * 1000.0, end * 1000.0)));
    }
}

impl Phases {
    /// Returns the phases, or `None` for an answer from memory, which comes with the times of the request that fetched
    /// it.
    fn since(&self, began: f64) -> Option<Timings> {
        let if_any = |start: f64, end| if start < 0.0 { -1.0 } else { span(start, end) };
        let first = if self.connect_start < 0.0 { self.send_start } else { self.connect_start };
        (self.request_time >= began - 0.01 && self.send_start >= 0.0).then(|| Timings {
            blocked: span((began - self.request_time) * 1000.0, first),
            connect: if_any(self.connect_start, self.connect_end),
            ssl: if_any(self.ssl_start, self.ssl_end),
            send: span(self.send_start, self.send_end),
            wait: span(self.send_end, self.receive_headers_end),
        })
    }
}

pub(crate) fn span(start: f64, end: f64) -> f64 {
    ((end - start).max(0.0) * 10.0).round() / 10.0
}

/// Chrome joins the values of a repeated header with line breaks.
fn listed(headers: RawHeaders) -> Headers {
    let each = |(name, values): (String, String)| {
        values.split('\n').map(|value| (name.clone(), clipped(value, RAW_CHARS))).collect::<Vec<_>>()
    };
    headers.into_iter().flat_map(each).collect()
}
