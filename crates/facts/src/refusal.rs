//! Makes refusals, each with the code that its cause declares.

use std::fmt::Display;

use crate::{
    ActRefusal, Asked, BrowserRefusal, Cause, Circumstance, DataRefusal, DriverRefusal, ErrorCode,
    PeopleRefusal, Refusal, SeeRefusal, SessionRefusal, SiteToolRefusal, ToolRefusal,
};

/// A cause that declares its error code in the proto.
pub trait Coded: Into<Cause> {
    fn code(&self) -> ErrorCode;
}

include!(concat!(env!("OUT_DIR"), "/codes.rs"));

impl ErrorCode {
    /// Returns the code as agents see it, such as `no_such_session`.
    pub fn label(self) -> String {
        self.as_str_name().trim_start_matches("ERROR_CODE_").to_ascii_lowercase()
    }
}

impl Refusal {
    pub fn new(cause: impl Coded) -> Self {
        Self { code: cause.code().into(), cause: cause.into().into(), ..Self::default() }
    }

    /// Makes the refusal for an error that has a message of its own.
    pub fn stated(code: ErrorCode, error: impl Display) -> Self {
        Self { code: code.into(), cause: Cause::Stated(error.to_string()).into(), ..Self::default() }
    }

    /// Adds a circumstance. If that says that something went out, trying again could do it twice, so the code changes.
    pub fn add(&mut self, circumstance: Circumstance) {
        if matches!(circumstance, Circumstance::ActionWasSent(()) | Circumstance::RequestMayHaveArrived(())) {
            self.set_code(ErrorCode::ResultUncertain);
        }
        self.circumstances.push(circumstance.into());
    }

    /// Returns the request for approval that this tells of.
    pub fn asked(&self) -> Option<&Asked> {
        let Some(Cause::People(refusal)) = &self.cause.kind else { return None };
        if let Some(PeopleRefusal::Asked(asked)) = &refusal.kind { Some(asked) } else { None }
    }

    /// Returns the address that did not load and Chrome's reason, which may be empty, if that is the cause.
    pub fn failed_load(&self) -> Option<(&str, &str)> {
        match self.cause.kind.as_ref()? {
            Cause::Browser(browser) => match browser.kind.as_ref()? {
                BrowserRefusal::NotLoaded(it) => Some((&it.url, &it.reason)),
                BrowserRefusal::AnswerBrokeOff(it) => Some((&it.url, "")),
                _ => None,
            },
            Cause::Act(act) => match act.kind.as_ref()? {
                ActRefusal::NoWholeAnswer(it) => Some((&it.url, &it.reason)),
                _ => None,
            },
            _ => None,
        }
    }
}
