//! An error as JSON, with the status that suits its code.

use axum::extract::Request;
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use berth_proto::v1::{ErrorCode, Failure};
use serde_json::{Value, json};

pub(super) struct ApiError {
    pub(super) status: StatusCode,
    body: Value,
}

impl ApiError {
    pub(super) fn new(code: ErrorCode, message: impl ToString) -> Self {
        Self { status: status_of(code), body: body(&code.label(), &message.to_string()) }
    }

    /// `sends` says that the tool sends input, a script or a request.
    pub(super) fn of(failure: Failure, notes: Vec<String>, sends: bool) -> Self {
        let mut error = Self::new(failure.code(), &failure.message);
        // Clients retry by themselves after a 5xx or a 429, so a call that may have done something gets neither.
        let invites_retry = error.status.is_server_error() || error.status == StatusCode::TOO_MANY_REQUESTS;
        let had_begun = failure.refusal.as_ref().is_some_and(|it| !it.circumstances.is_empty());
        if invites_retry && sends && (had_begun || failure.code() == ErrorCode::Timeout) {
            error.status = StatusCode::FAILED_DEPENDENCY;
        }
        (failure.refusal.iter().filter_map(|it| it.asked()))
            .for_each(|it| error.body["error"]["approvalId"] = it.id.as_str().into());
        error.body["notes"] = notes.into();
        error
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        crate::http::json(self.status, &self.body)
    }
}

fn body(code: &str, message: &str) -> Value {
    json!({ "error": { "code": code, "message": message }, "notes": [] })
}

fn status_of(code: ErrorCode) -> StatusCode {
    use ErrorCode::*;
    match code {
        InvalidArguments => StatusCode::BAD_REQUEST,
        Forbidden | ApprovalDenied => StatusCode::FORBIDDEN,
        NoSuchSession | NotFound => StatusCode::NOT_FOUND,
        ResultUncertain | DialogOpen | PageReloaded | TabGone | ApprovalRequired | ApprovalPending => {
            StatusCode::CONFLICT
        }
        SessionExpired | ApprovalExpired => StatusCode::GONE,
        NoSuchElement
        | AmbiguousElement
        | StaleElement
        | ElementNotInteractable
        | JavascriptError
        | ValueNotKept => StatusCode::UNPROCESSABLE_ENTITY,
        HumanInControl => StatusCode::LOCKED,
        LimitReached => StatusCode::TOO_MANY_REQUESTS,
        NavigationFailed => StatusCode::BAD_GATEWAY,
        BrowserUnavailable => StatusCode::SERVICE_UNAVAILABLE,
        Timeout => StatusCode::GATEWAY_TIMEOUT,
    }
}

/// Gives the port's own refusals under `/v1`, which are plain text, the shape of every other error there.
pub(in crate::http) async fn refusals_as_json(request: Request, next: Next) -> Response {
    let is_for_api = request.uri().path().starts_with("/v1/");
    let response = next.run(request).await;
    if !is_for_api || !crate::http::responses::is_plain_refusal(&response) {
        return response;
    }
    let (head, words) = crate::http::refusal_in_words(response).await;
    let code = match head.status.as_u16() {
        401 => "unauthorized".into(),
        403 => ErrorCode::Forbidden.label(),
        404 => ErrorCode::NotFound.label(),
        429 => ErrorCode::LimitReached.label(),
        500.. => ErrorCode::BrowserUnavailable.label(),
        _ => ErrorCode::InvalidArguments.label(),
    };
    let message =
        if words.is_empty() { "That method is not served here. See /v1/openapi.json." } else { &words };
    Response::from_parts(head, body(&code, message).to_string().into())
}
