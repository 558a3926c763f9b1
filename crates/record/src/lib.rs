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
pub use entries::{CallMade, Exchange, Headers, Level, Message, Request, Timings, Visit, instant};
pub use logs::{Dropped, Found, Logs, Query};
pub use recorder::{Explainer, Recorder, WeakRecorder};
pub use redact::{MARK, Redactor, Scrubber};
pub use source::{Heard, Source};
