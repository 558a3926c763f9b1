//! Why a step of OAuth failed.

use std::fmt::Display;

use berth_proto::v1::ErrorCode;
use berth_reply::Failure;
use tonic::Status;
use tonic::metadata::MetadataValue;

#[derive(Debug)]
pub struct Refusal {
    /// The error code that OAuth has for the refusal.
    pub(super) error: &'static str,
    /// The cause and the next step. It holds no secret.
    pub(super) why: String,
}

pub(super) fn refuse<T>(error: &'static str, why: impl Display) -> Result<T, Refusal> {
    Err(Refusal { error, why: why.to_string() })
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        let (code, message) = (failure.code(), failure.message());
        let error = match code {
            ErrorCode::InvalidArguments => "invalid_request",
            ErrorCode::Forbidden => "access_denied",
            _ => "temporarily_unavailable",
        };
        Self { error, why: message }
    }
}

impl From<berth_store::Error> for Refusal {
    fn from(error: berth_store::Error) -> Self {
        // Its words name a path of this machine.
        tracing::warn!("OAuth cannot use the store: {error}");
        Self {
            error: "temporarily_unavailable",
            why: "Berth cannot store this now. Run `berth status` on its machine.".into(),
        }
    }
}

impl From<Refusal> for Status {
    fn from(Refusal { error, why }: Refusal) -> Self {
        let mut status = Self::failed_precondition(why);
        status.metadata_mut().insert(berth_proto::access::OAUTH_ERROR, MetadataValue::from_static(error));
        status
    }
}
