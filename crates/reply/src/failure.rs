//! Why a call failed. Every error of a layer below gets its code here.

use std::fmt::Display;

use berth_files::FileError;
use berth_policy::{AddressError, Denied};
use berth_proto::v1::{self, ErrorCode};

#[derive(Clone, Debug)]
pub struct Failure {
    pub code: ErrorCode,
    /// What happened, then what to do next.
    pub message: String,
    /// The address of a failed navigation, for which the egress daemon may know a better reason than Chrome.
    pub failed_url: Option<String>,
    /// The held action that a person is yet to be asked about.
    pub held: Option<std::sync::Arc<berth_browser::Proposal>>,
}

impl Failure {
    pub fn new(code: ErrorCode, message: impl Display) -> Self {
        Self { code, message: message.to_string(), failed_url: None, held: None }
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(ErrorCode::InvalidArguments, message)
    }

    pub fn unavailable(message: impl Display) -> Self {
        Self::new(ErrorCode::BrowserUnavailable, message)
    }

    /// Adds `more` to the end of the message.
    pub fn followed_by(self, more: &str) -> Self {
        Self { message: self.message + more, ..self }
    }

    /// Puts `sentence` before the message.
    pub fn preceded_by(self, sentence: &str) -> Self {
        Self { message: format!("{sentence} {}", self.message), ..self }
    }

    /// Marks the failure as uncertain, for a request that changes something and may have arrived.
    pub fn may_have_acted(self) -> Self {
        let advice = " The site may have got the request, so check there before you send it again.";
        Self { code: ErrorCode::ResultUncertain, ..self.followed_by(advice) }
    }

    /// Makes the failure of a call that was cut short by `event`.
    pub fn uncertain(event: &str) -> Self {
        let message = format!(
            "{event} during the call, so it may or may not have taken effect. Check on the site before you \
             repeat it."
        );
        Self::new(ErrorCode::ResultUncertain, message)
    }
}

impl From<Failure> for v1::Failure {
    fn from(failure: Failure) -> Self {
        Self { code: failure.code.into(), message: failure.message }
    }
}

impl From<Denied> for Failure {
    fn from(denied: Denied) -> Self {
        Self::new(ErrorCode::Forbidden, denied)
    }
}

impl From<AddressError> for Failure {
    fn from(error: AddressError) -> Self {
        match error {
            AddressError::Scheme(_) => Self::new(ErrorCode::Forbidden, error),
            AddressError::Malformed { .. } => Self::invalid(error),
        }
    }
}

impl From<berth_store::Error> for Failure {
    fn from(error: berth_store::Error) -> Self {
        match error {
            berth_store::Error::Full(_) | berth_store::Error::TooLarge => {
                Self::new(ErrorCode::LimitReached, error)
            }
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
        Self::new(code, error)
    }
}

impl From<berth_browser::Error> for Failure {
    fn from(error: berth_browser::Error) -> Self {
        use berth_browser::Error as Page;
        let code = match &error {
            Page::InvalidArguments(_) => ErrorCode::InvalidArguments,
            Page::TabGone(_) => ErrorCode::TabGone,
            Page::NoSuchElement(_) => ErrorCode::NoSuchElement,
            Page::AmbiguousElement(_) => ErrorCode::AmbiguousElement,
            Page::StaleElement(_) => ErrorCode::StaleElement,
            Page::ElementNotInteractable(_) => ErrorCode::ElementNotInteractable,
            Page::DialogOpen(_) => ErrorCode::DialogOpen,
            Page::JavascriptError(_) => ErrorCode::JavascriptError,
            Page::Timeout(_) => ErrorCode::Timeout,
            Page::ResultUncertain(_) => ErrorCode::ResultUncertain,
            Page::ValueNotKept(_) => ErrorCode::ValueNotKept,
            Page::LimitReached(_) => ErrorCode::LimitReached,
            Page::NotFound(_) => ErrorCode::NotFound,
            Page::BrowserUnavailable(_) => ErrorCode::BrowserUnavailable,
            Page::Forbidden(_) => ErrorCode::Forbidden,
            Page::Held(_, proposal) => {
                return Self {
                    held: Some(proposal.clone()),
                    ..Self::new(ErrorCode::ApprovalRequired, &error)
                };
            }
            Page::Changed => {
                let message = format!(
                    "The user said yes, but {error}, so nothing was sent. Look at the page, and ask again if it is still wanted."
                );
                return Self::new(ErrorCode::ApprovalExpired, message);
            }
            Page::NavigationFailed { url, .. } => {
                return Self {
                    failed_url: Some(url.clone()),
                    ..Self::new(ErrorCode::NavigationFailed, &error)
                };
            }
        };
        Self::new(code, error)
    }
}
