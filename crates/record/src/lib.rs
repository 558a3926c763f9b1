//! A session's console and network records: hearing, redacting, storing and reading them.
//!
//! A [`Source`] turns one tab's events into entries. The session's [`Recorder`] queues them, redacts
//! them and appends them to its [`Logs`], which can be read with no browser.

mod allowance;
mod bodies;
mod console;
mod entries;
pub mod har;
mod logs;
mod network;
mod recorder;
mod redact;
mod remote;
mod ring;
mod source;
mod troubles;

pub use bodies::Body;
pub use entries::{CallMade, Headers, Level, Message, Request, Timings, Visit, instant};
pub use logs::{Dropped, Found, Logs, Query};
pub use recorder::{Explainer, Recorder, WeakRecorder};
pub use redact::{MARK, Redactor, Scrubber};
pub use source::{Heard, Source};

/// At most `most` characters, with an ellipsis where it was cut.
pub fn clipped(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", text.split_at(end).0),
        None => text.to_owned(),
    }
}

/// Page text as one line, which can end neither its quotes nor the line that it stands in.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text.replace(['\u{85}', '\u{2028}', '\u{2029}'], "\n")).to_string()
}
