//! Why an operation failed.

use berth_policy::judge::Reason;

pub type Result<T, E = Error> = std::result::Result<T, E>;

const TRY_AGAIN: &str = " Try again.";

/// One variant for each error code. A message says what happened, then what to do next.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    InvalidArguments(String),
    #[error("{0}")]
    TabGone(String),
    #[error("{0}")]
    NoSuchElement(String),
    #[error("{0}")]
    AmbiguousElement(String),
    #[error("{0}")]
    StaleElement(String),
    #[error("{0}")]
    ElementNotInteractable(String),
    #[error("{0}")]
    DialogOpen(String),
    #[error("{url} did not load: {reason}. Check the address, or try again.")]
    NavigationFailed { url: String, reason: String },
    #[error("{0}")]
    JavascriptError(String),
    #[error("{0}")]
    Timeout(String),
    #[error("{0}")]
    ResultUncertain(String),
    #[error("{0}")]
    ValueNotKept(String),
    #[error("{0}")]
    LimitReached(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    BrowserUnavailable(String),
    #[error("{0}")]
    Forbidden(String),
    /// With what was done before it.
    #[error("{0}")]
    Held(String, std::sync::Arc<Proposal>),
    #[error("the page, the element or the data is no longer what the user was shown")]
    Changed,
}

impl Error {
    /// The same error, told after `sentence`.
    pub fn after(mut self, sentence: &str) -> Self {
        use Error::*;
        match &mut self {
            NavigationFailed { .. } | Changed => {}
            InvalidArguments(message)
            | TabGone(message)
            | NoSuchElement(message)
            | AmbiguousElement(message)
            | StaleElement(message)
            | ElementNotInteractable(message)
            | DialogOpen(message)
            | JavascriptError(message)
            | Timeout(message)
            | ResultUncertain(message)
            | ValueNotKept(message)
            | LimitReached(message)
            | NotFound(message)
            | Forbidden(message)
            | Held(message, _)
            | BrowserUnavailable(message) => *message = format!("{sentence} {message}"),
        }
        self
    }

    /// For a `failure` that came after an action had gone out, when trying again could do it twice.
    pub fn after_acting(failure: &str) -> Self {
        Self::ResultUncertain(format!(
            "The action was sent, and may have had its effect. {} Look at the page before you repeat it.",
            failure.trim_end_matches(TRY_AGAIN)
        ))
    }

    pub fn stale() -> Self {
        Self::StaleElement("The element is no longer in the page. Take a new snapshot.".into())
    }
}

impl From<berth_cdp::Error> for Error {
    fn from(error: berth_cdp::Error) -> Self {
        use berth_cdp::Error::{Closed, Crashed, Detached, Refused, Unreadable};
        match error {
            Closed => Self::BrowserUnavailable("Chrome has stopped. The next call starts it again.".into()),
            Detached => Self::TabGone("The tab was closed. Use list_pages to see the others.".into()),
            Crashed => Self::TabGone("The tab crashed. Use navigate to load a page in it again.".into()),
            Refused { .. } | Unreadable { .. } => Self::BrowserUnavailable(format!("{error}.{TRY_AGAIN}")),
        }
    }
}

/// What a person is asked.
#[derive(Debug)]
pub struct Proposal {
    pub reason: Reason,
    pub origin: String,
    /// Such as `Click button "Pay"`.
    pub action: String,
    /// Names and values, with secrets hidden.
    pub data: Vec<(String, String)>,
    /// A JPEG in base64.
    pub picture: Option<String>,
    pub fingerprint: String,
    /// A visit to this would do the same.
    pub address: Option<String>,
    /// The action by itself, for when it came as one step of a tool.
    pub step: Option<Step>,
}

/// Elements are named by their refs.
#[derive(Clone, Debug)]
pub enum Step {
    Click(String),
    Enter(String),
    Select(String, Vec<String>),
    Visit(String),
}
