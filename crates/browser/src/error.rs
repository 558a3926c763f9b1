//! Why an operation on a page failed.

use std::sync::Arc;

use berth_facts::{
    ActRefusal, BrowserRefusal, Circumstance, DataRefusal, Datum, DriverRefusal, ErrorCode, Proposed,
    Refusal, SeeRefusal, wire,
};
use berth_policy::judge::Reason;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refusal, which any cause of the page-level crates converts into.
#[derive(Clone, Debug)]
pub struct Error {
    pub refusal: Box<Refusal>,
    /// What a person is to be asked, if the action is held.
    pub proposal: Option<Arc<Proposal>>,
}

impl Error {
    pub fn held(proposal: Proposal) -> Self {
        Self { proposal: Some(Arc::new(proposal)), ..BrowserRefusal::Held(()).into() }
    }

    pub fn stale() -> Self {
        BrowserRefusal::ElementGone(()).into()
    }

    pub fn code(&self) -> ErrorCode {
        self.refusal.code()
    }

    pub fn is_stale(&self) -> bool {
        self.code() == ErrorCode::StaleElement
    }

    pub fn is_timeout(&self) -> bool {
        self.code() == ErrorCode::Timeout
    }

    /// Adds what had happened before the error.
    pub fn after(mut self, circumstance: Circumstance) -> Self {
        self.refusal.add(circumstance);
        self
    }

    /// Returns the cause alone, for a note or a step that tells of it.
    pub fn into_cause(self) -> wire::Cause {
        self.refusal.cause
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self { refusal: Box::new(refusal), proposal: None }
    }
}

macro_rules! from_causes {
    ($($cause:ty),*) => {$(
        impl From<$cause> for Error {
            fn from(cause: $cause) -> Self {
                Refusal::new(cause).into()
            }
        }
    )*};
}

from_causes!(BrowserRefusal, ActRefusal, SeeRefusal, DataRefusal, DriverRefusal);

impl From<berth_cdp::Error> for Error {
    fn from(error: berth_cdp::Error) -> Self {
        use berth_cdp::Error::{Closed, Crashed, Detached, Refused, Unreadable};
        Self::from(match error {
            Closed => BrowserRefusal::ChromeStopped(()),
            Detached => BrowserRefusal::TabClosed(()),
            Crashed => BrowserRefusal::TabCrashed(()),
            Refused { .. } | Unreadable { .. } => BrowserRefusal::CommandFailed(error.to_string()),
        })
    }
}

/// What a person is asked.
#[derive(Debug)]
pub struct Proposal {
    pub reason: Reason,
    pub origin: String,
    pub action: Proposed,
    /// What the action would send, with secrets hidden.
    pub data: Vec<Datum>,
    /// A JPEG in base64.
    pub picture: Option<String>,
    pub fingerprint: String,
    /// An address whose visit would do the same.
    pub address: Option<String>,
    pub rerun: Option<Rerun>,
}

/// The held action by itself, for when it came as one step of a tool. Elements are named by their refs.
#[derive(Clone, Debug)]
pub enum Rerun {
    Click(String),
    Enter(String),
    Select(String, Vec<String>),
    Visit(String),
}
