//! Why a call failed. Every error of a layer below becomes a refusal here.

use std::fmt::Display;
use std::sync::Arc;

use berth_browser::Proposal;
use berth_facts::{
    Circumstance, Coded, DataRefusal, DriverRefusal, ErrorCode, PeopleRefusal, Refusal, SessionRefusal,
    SiteToolRefusal, ToolRefusal, wire,
};
use berth_files::FileError;
use berth_policy::{AddressError, Denied};
use berth_proto::v1;

#[derive(Clone, Debug)]
pub struct Failure {
    pub refusal: Box<Refusal>,
    /// The held action that a person is yet to be asked about.
    pub held: Option<Arc<Proposal>>,
}

impl Failure {
    pub fn new(cause: impl Coded) -> Self {
        Refusal::new(cause).into()
    }

    /// Makes the failure for an error that has its own message, or for a message that no agent gets.
    pub fn stated(code: ErrorCode, error: impl Display) -> Self {
        Refusal::stated(code, error).into()
    }

    pub fn invalid(error: impl Display) -> Self {
        Self::stated(ErrorCode::InvalidArguments, error)
    }

    pub fn unavailable(error: impl Display) -> Self {
        Self::stated(ErrorCode::BrowserUnavailable, error)
    }

    pub fn code(&self) -> ErrorCode {
        self.refusal.code()
    }

    /// Says what happened, then what to do next.
    pub fn message(&self) -> String {
        berth_wording::refusal(&self.refusal)
    }

    /// Returns the cause alone, for a note that tells of it.
    pub fn cause(&self) -> wire::Cause {
        self.refusal.cause.clone()
    }

    /// Adds what had happened before the failure, or what follows from it.
    pub fn amid(mut self, circumstance: Circumstance) -> Self {
        self.refusal.add(circumstance);
        self
    }

    /// Puts `self` in the place of the cause of `other`, whose circumstances still hold.
    pub fn in_place_of(self, other: &Self) -> Self {
        let circumstances = other.refusal.circumstances.iter().filter_map(|it| it.kind.clone());
        circumstances.fold(self, Self::amid)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self { refusal: Box::new(refusal), held: None }
    }
}

macro_rules! from_causes {
    ($($cause:ty),*) => {$(
        impl From<$cause> for Failure {
            fn from(cause: $cause) -> Self {
                Self::new(cause)
            }
        }
    )*};
}

from_causes!(DriverRefusal, DataRefusal, SessionRefusal, PeopleRefusal, ToolRefusal, SiteToolRefusal);

impl From<berth_browser::Error> for Failure {
    fn from(berth_browser::Error { refusal, proposal }: berth_browser::Error) -> Self {
        Self { refusal, held: proposal }
    }
}

impl From<Failure> for v1::Failure {
    fn from(failure: Failure) -> Self {
        Self { code: failure.refusal.code, message: failure.message(), refusal: Some(*failure.refusal) }
    }
}

impl From<v1::Failure> for Failure {
    fn from(failure: v1::Failure) -> Self {
        let code = failure.code();
        failure.refusal.map_or_else(|| Self::stated(code, failure.message), Self::from)
    }
}

impl From<Denied> for Failure {
    fn from(denied: Denied) -> Self {
        Self::stated(ErrorCode::Forbidden, denied)
    }
}

impl From<AddressError> for Failure {
    fn from(error: AddressError) -> Self {
        match error {
            AddressError::Scheme(_) => Self::stated(ErrorCode::Forbidden, error),
            AddressError::Malformed { .. } => Self::invalid(error),
        }
    }
}

impl From<berth_store::Error> for Failure {
    fn from(error: berth_store::Error) -> Self {
        match error {
            berth_store::Error::Full(_) | berth_store::Error::TooLarge => {
                Self::stated(ErrorCode::LimitReached, error)
            }
            berth_store::Error::Cluster(error) => SessionRefusal::ClusterStore(error.to_string()).into(),
            _ => Self::unavailable(error),
        }
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        let code = match error {
            FileError::BadName(_) => ErrorCode::InvalidArguments,
            FileError::Missing(_) => ErrorCode::NotFound,
            FileError::NotPlain(_) => ErrorCode::Forbidden,
            FileError::TooLarge(_) | FileError::NoRoom(_) | FileError::TooMany(_) | FileError::DiskFull => {
                ErrorCode::LimitReached
            }
            FileError::Unusable(_) => ErrorCode::BrowserUnavailable,
        };
        Self::stated(code, error)
    }
}
