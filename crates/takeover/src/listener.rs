//! The way to the listener, and its answers as HTTP.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use berth_proto::{json, socket};
use tonic::transport::Channel;
use tonic::{Code, Status};

use crate::Server;

const NOT_ANSWERING: &str =
    "Berth is not answering. Try again in a moment, or run `berth status` on its machine.";

/// A refused request's status, and a text for the person to read.
pub(crate) struct Refusal(pub(crate) StatusCode, pub(crate) String);

impl Server {
    /// A connection of its own for each request, so that none is ever stale.
    pub(crate) async fn listener(&self) -> Result<Channel, Refusal> {
        socket::connect(&self.paths.people_socket())
            .await
            .map_err(|_| Refusal(StatusCode::SERVICE_UNAVAILABLE, NOT_ANSWERING.into()))
    }
}

impl From<Status> for Refusal {
    fn from(status: Status) -> Self {
        let code = match status.code() {
            Code::InvalidArgument => StatusCode::BAD_REQUEST,
            Code::Unauthenticated => StatusCode::UNAUTHORIZED,
            Code::PermissionDenied => StatusCode::FORBIDDEN,
            Code::NotFound => StatusCode::NOT_FOUND,
            Code::ResourceExhausted => StatusCode::TOO_MANY_REQUESTS,
            _ => StatusCode::SERVICE_UNAVAILABLE,
        };
        // A status with a cause was made on this side, when the connection broke.
        let is_listeners = std::error::Error::source(&status).is_none() && !status.message().is_empty();
        Self(code, if is_listeners { status.message() } else { NOT_ANSWERING }.into())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}

pub(crate) fn parsed<T: prost::Message + Default>(name: &str, body: &[u8]) -> Result<T, Refusal> {
    json::read(name, body).ok_or_else(|| {
        Refusal(StatusCode::BAD_REQUEST, "The request cannot be read. Reload the page.".into())
    })
}

pub(crate) fn as_json(name: &str, message: &impl prost::Message) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], json::write(name, message)).into_response()
}
