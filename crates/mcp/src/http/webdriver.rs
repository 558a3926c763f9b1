//! `/wd/hub`: carries WebDriver's requests to `berth_webdriver`, and that crate's operations to the listener.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::Response;
use axum::routing::{any, get};
use axum::{Extension, Router};
use berth_webdriver::{Answer, ROOT};

use super::admit::Admitted;
use super::{MAX_BODY_KIB, Port, json, read_body, refusal_in_words, responses};

pub(super) fn routes() -> Router<Arc<Port>> {
    Router::new().route(&format!("{ROOT}/{{*command}}"), any(serve))
}

/// Returns the routes that need no token.
pub(super) fn open_routes() -> Router<Arc<Port>> {
    Router::new().route(&format!("{ROOT}/status"), get(async || respond(berth_webdriver::status())))
}

fn respond(Answer { status, body }: Answer) -> Response {
    json(StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR), &body)
}

async fn serve(
    State(port): State<Arc<Port>>,
    Extension(admitted): Extension<Admitted>,
    request: Request,
) -> Response {
    let (head, body) = request.into_parts();
    let path = head.uri.path();
    let most_kib = if path.ends_with("/file") { berth_webdriver::MAX_UPLOAD_KIB } else { MAX_BODY_KIB };
    let body = match read_body(body, most_kib).await {
        Ok(body) => body,
        Err(refusal) => return *refusal,
    };
    let server = port.server(admitted);
    let listener = |request| server.operate(request);
    respond(berth_webdriver::answer(head.method.as_str(), path, &body, listener).await)
}

/// Gives the port's own refusals the shape of WebDriver's errors.
pub(super) async fn refusals_as_errors(request: Request, next: Next) -> Response {
    let is_for_driver = request.uri().path().starts_with(ROOT);
    let response = next.run(request).await;
    if !is_for_driver || !responses::is_plain_refusal(&response) {
        return response;
    }
    let (head, words) = refusal_in_words(response).await;
    let body = berth_webdriver::refusal(head.status.as_u16(), words).to_string();
    Response::from_parts(head, body.into())
}
