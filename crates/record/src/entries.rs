//! What is recorded, in the form in which it is stored.

use berth_types::Timestamp;
use berth_types::text::clipped;
use serde::{Deserialize, Serialize};

use crate::Redactor;

const URL_CHARS: usize = 2000;
const TEXT_CHARS: usize = 4000;
const HEADER_CHARS: usize = 1000;
const MAX_HEADERS: usize = 60;
/// The most characters of any text until it is redacted. That is more than is kept, so that no secret is met cut in
/// two.
pub(crate) const RAW_CHARS: usize = 16_000;

/// One page that a tab went to.
#[derive(Clone, Deserialize, Serialize)]
pub struct Visit {
    pub seq: u64,
    /// The `seq` of the tab's first visit.
    pub tab: u64,
    pub url: String,
    /// The time, like every one here in milliseconds since 1970.
    pub t: u64,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Message {
    /// The entry's place among the session's messages, requests and calls.
    pub n: u64,
    pub visit: u64,
    pub t: u64,
    #[serde(rename = "type")]
    pub kind: String,
    pub text: String,
    /// `url:line:column`
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
}

/// One step of a session's story: a call of its agent's, or something that a person did. It has no typed text.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct CallMade {
    pub n: u64,
    pub t: u64,
    /// The tool, or in brackets what a person did.
    pub tool: String,
    /// What was done and what came of it, in sentences for a person. An entry of format 4 has none.
    pub text: String,
    /// The address and the title of the page that the call found.
    pub url: String,
    pub title: String,
    /// The requests that the call set off and that may have changed something.
    pub requests: Vec<Exchange>,
    /// The number of the picture of the page afterwards, if the session was filmed.
    pub picture: Option<u64>,
    pub only_looks: bool,
    /// The error's code, if the call failed.
    pub error: Option<String>,
    pub ms: Option<f64>,
}

/// A request of a step, with the status of its answer if that came before the step ended.
#[derive(Clone, Deserialize, Serialize)]
pub struct Exchange {
    pub method: String,
    pub url: String,
    pub status: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Debug,
    Info,
    Warning,
    Error,
}

pub type Headers = Vec<(String, String)>;

/// One hop of a request. A later entry with the same `n` replaces it.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Request {
    pub n: u64,
    pub visit: u64,
    pub t: u64,
    /// The kind as Chrome names it, in lower case: `document`, `fetch`, `websocket`.
    #[serde(rename = "type")]
    pub kind: String,
    pub method: String,
    pub url: String,
    pub status: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redirected_to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub post_data: Option<String>,
    /// How long the request took, once it has ended.
    pub ms: Option<f64>,
    /// The size of the answer as it came over the network.
    pub bytes: Option<u64>,
    pub status_text: String,
    pub protocol: String,
    pub mime_type: String,
    /// Whether a service worker or a shared worker sent it, perhaps to pass on a page's request.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub by_worker: bool,
    /// `cache`, `service worker`, `mock` or `project`, if the site did not answer it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub served_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timings: Option<Timings>,
    pub request_headers: Headers,
    pub response_headers: Headers,
}

/// A request's phases in milliseconds, as HAR counts them: `connect` includes `ssl`, and -1 is a phase that did not
/// happen.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Timings {
    pub blocked: f64,
    pub connect: f64,
    pub ssl: f64,
    pub send: f64,
    pub wait: f64,
}

impl Visit {
    pub(crate) fn redact(&mut self, redactor: &Redactor) {
        self.url = clipped(&redactor.url(&self.url), URL_CHARS);
    }
}

impl CallMade {
    pub(crate) fn redact(&mut self, redactor: &Redactor) {
        for url in self.requests.iter_mut().map(|it| &mut it.url).chain([&mut self.url]) {
            *url = clipped(&redactor.url(url), 300);
        }
        self.title = clipped(&redactor.text(&self.title), 100);
        self.text = clipped(&redactor.text(&self.text), TEXT_CHARS);
    }
}

impl Message {
    pub(crate) const PAGE_ERROR: &str = "pageerror";

    pub fn level(&self) -> Level {
        match self.kind.as_str() {
            Self::PAGE_ERROR | "error" | "assert" => Level::Error,
            "warning" => Level::Warning,
            "debug" => Level::Debug,
            _ => Level::Info,
        }
    }

    pub(crate) fn redact(&mut self, redactor: &Redactor) {
        for text in [Some(&mut self.text), self.location.as_mut(), self.stack.as_mut()].into_iter().flatten()
        {
            *text = clipped(&redactor.text(text), TEXT_CHARS);
        }
    }
}

impl Request {
    pub(crate) const CANCELLED: &str = "net::ERR_ABORTED";

    pub fn has_failed(&self) -> bool {
        self.failure.is_some() || self.status.is_some_and(|status| status >= 400)
    }

    /// The status, the failure, or both.
    pub fn outcome(&self) -> String {
        match (self.status, &self.failure) {
            (Some(status), Some(failure)) => format!("{status}, then {failure}"),
            (Some(status), None) => status.to_string(),
            (None, Some(failure)) => failure.clone(),
            (None, None) => "no answer".into(),
        }
    }

    pub(crate) fn redact(&mut self, redactor: &Redactor) {
        for url in [Some(&mut self.url), self.redirected_to.as_mut()].into_iter().flatten() {
            *url = clipped(&redactor.url(url), URL_CHARS);
        }
        self.post_data = self.post_data.take().map(|body| clipped(&redactor.body(&body), TEXT_CHARS));
        let words = [&mut self.method, &mut self.status_text, &mut self.mime_type];
        for text in words.into_iter().chain(&mut self.failure) {
            *text = clipped(&redactor.text(text), HEADER_CHARS).replace(char::is_control, " ");
        }
        for headers in [&mut self.request_headers, &mut self.response_headers] {
            headers.truncate(MAX_HEADERS);
            for (name, value) in headers {
                (*value, *name) = (clipped(&redactor.header(name, value), HEADER_CHARS), clipped(name, 100));
            }
        }
    }
}

pub(crate) fn header<'a>(headers: &'a Headers, wanted: &str) -> Option<&'a str> {
    headers.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.as_str())
}

/// Writes a time in RFC 3339.
pub fn instant(t: u64) -> String {
    Timestamp(t).to_the_millisecond()
}
