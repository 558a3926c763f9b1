//! Why a call got no answer from the listener.

use berth_config::ConfigError;
use berth_proto::tools::{ArgumentError, Declaration};
use berth_proto::v1::{ErrorCode, Failure};

use crate::starter::StartError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum CallError {
    #[error(transparent)]
    Arguments(#[from] ArgumentError),

    #[error("{0}")]
    Usage(String),
    #[error("this client's BERTH_TOOLS leaves out {}. Ask the user to add it there, or its group `{}`.", .0.name, .0.group)]
    NotOffered(&'static Declaration),

    #[error("{0} calls are already running through this client. Wait for some of them, then call again.")]
    TooManyCalls(usize),

    #[error(transparent)]
    Paths(#[from] ConfigError),

    #[error("Berth's daemons did not start. {0}")]
    Start(#[from] StartError),

    #[error(
        "Berth's daemons do not answer ({0}). Call again; if that fails, ask the user to run `berth restart`."
    )]
    Unanswered(String),

    #[error(
        "Berth's listener does not answer ({0}). Ask the user to run `sudo berth up`, and `sudo berth doctor` if \
         that fails."
    )]
    SystemDown(String),

    #[error(
        "the connection to Berth's daemons was lost after {tool} was sent ({cause}), so it may or may not have \
         happened. Look at the session before you repeat it."
    )]
    Lost { tool: String, cause: String },

    #[error("{0}")]
    Unauthorized(String),

    /// The listener's own words on what its cluster lacks.
    #[error("{0}")]
    Cluster(String),

    #[error("the client cancelled the call. An action that had begun may have taken effect.")]
    Cancelled,
}

impl From<CallError> for Failure {
    fn from(error: CallError) -> Self {
        let code = match error {
            CallError::Arguments(_) | CallError::Usage(_) => ErrorCode::InvalidArguments,
            CallError::NotOffered(_) | CallError::Unauthorized(_) => ErrorCode::Forbidden,
            CallError::TooManyCalls(_) => ErrorCode::LimitReached,
            CallError::Paths(_)
            | CallError::Start(_)
            | CallError::Unanswered(_)
            | CallError::Cluster(_)
            | CallError::SystemDown(_) => ErrorCode::BrowserUnavailable,
            CallError::Lost { .. } | CallError::Cancelled => ErrorCode::ResultUncertain,
        };
        Self { code: code.into(), message: error.to_string(), refusal: None }
    }
}
