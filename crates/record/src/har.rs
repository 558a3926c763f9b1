//! Writes requests as HAR 1.2.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::entries::header;
use crate::network::span;
use crate::{Body, Headers, Request, Timings, Visit, instant};

#[derive(Serialize)]
struct Archive<'a> {
    log: Log<'a>,
}

#[derive(Serialize)]
struct Log<'a> {
    version: &'static str,
    creator: Value,
    pages: Value,
    entries: Entries<'a>,
    comment: &'static str,
}

/// Made one at a time, since as a `Value` an entry takes twenty times the room of its text.
struct Entries<'a> {
    visits: &'a [Visit],
    requests: &'a [(Request, Option<Body>)],
}

impl Serialize for Entries<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.requests.iter().map(|(request, received)| {
            let mut entry = entry(request, received.as_ref());
            if self.visits.iter().any(|visit| visit.seq == request.visit) {
                entry["pageref"] = page_id(request.visit).into();
            }
            entry
        }))
    }
}

/// Writes the archive. With each request comes what Chrome still had of its answer.
pub fn archive(visits: &[Visit], requests: &[(Request, Option<Body>)]) -> serde_json::Result<Vec<u8>> {
    let page = |visit: &Visit| json!({ "id": page_id(visit.seq), "startedDateTime": instant(visit.t), "title": visit.url, "pageTimings": {} });
    let log = Log {
        version: "1.2",
        creator: json!({ "name": "Berth", "version": env!("CARGO_PKG_VERSION") }),
        pages: visits.iter().map(page).collect(),
        entries: Entries { visits, requests },
        comment: "Cookies, authorization, passwords, tokens and card numbers are redacted.",
    };
    serde_json::to_vec(&Archive { log })
}

fn page_id(seq: u64) -> String {
    format!("visit_{seq}")
}

fn entry(request: &Request, received: Option<&Body>) -> Value {
    let total = request.ms.unwrap_or_default();
    let unknown = Timings { blocked: -1.0, connect: -1.0, ssl: -1.0, send: 0.0, wait: total };
    let Timings { blocked, connect, ssl, send, wait } = request.timings.unwrap_or(unknown);
    let before_body = blocked.max(0.0) + connect.max(0.0) + send + wait;
    let receive = span(before_body, total);
    let version = request.protocol.to_uppercase();
    let query = url::Url::parse(&request.url).map(|url| url.query_pairs().into_owned().collect());

    let mut entry = json!({
        "startedDateTime": instant(request.t),
        "time": span(0.0, before_body + receive),
        "request": {
            "method": request.method, "url": request.url, "httpVersion": version, "cookies": [],
            "headers": pairs(&request.request_headers), "queryString": pairs(&query.unwrap_or_default()),
            "headersSize": -1, "bodySize": if request.post_data.is_some() { -1 } else { 0 },
        },
        "response": {
            "status": request.status.unwrap_or_default(), "statusText": request.status_text,
            "httpVersion": version, "cookies": [], "headers": pairs(&request.response_headers),
            "content": content(request, received),
            "redirectURL": request.redirected_to.as_deref().unwrap_or_default(),
            "headersSize": -1, "bodySize": -1, "_transferSize": request.bytes, "_error": request.failure,
        },
        "cache": {},
        "timings": { "blocked": blocked, "dns": -1, "connect": connect, "ssl": ssl, "send": send, "wait": wait, "receive": receive },
        "_resourceType": request.kind,
    });
    if let Some(by) = &request.served_by {
        entry["_servedBy"] = by.as_str().into();
    }
    if let Some(text) = &request.post_data {
        let mime_type = header(&request.request_headers, "content-type").unwrap_or_default();
        entry["request"]["postData"] = json!({ "mimeType": mime_type, "text": text });
    }
    entry
}

fn content(request: &Request, received: Option<&Body>) -> Value {
    let mime_type = &request.mime_type;
    match received {
        Some(Body::Text(text)) => json!({ "size": text.len(), "mimeType": mime_type, "text": text }),
        Some(Body::Binary(size)) => json!({ "size": size, "mimeType": mime_type }),
        None => json!({ "size": 0, "mimeType": mime_type }),
    }
}

fn pairs(pairs: &Headers) -> Value {
    pairs.iter().map(|(name, value)| json!({ "name": name, "value": value })).collect()
}
