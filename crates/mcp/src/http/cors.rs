//! Lets the scripts of an allowed origin call the port. They send a token like any client, so no cookie is allowed.

use axum::extract::Request;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

/// The pages on which the operator signs in and consents are for no script.
const PAGES: [&str; 2] = ["/oauth/authorize", "/oauth/answer"];
const EXPOSED: &str = "Mcp-Session-Id, Mcp-Protocol-Version, WWW-Authenticate, Retry-After, \
    Idempotent-Replayed, Berth-Page-Url, Berth-Page-Status";

/// Serves a request whose origin the guard has let pass.
pub(super) async fn serve(request: Request, next: Next) -> Response {
    let origin = request.headers().get(header::ORIGIN).filter(|_| !PAGES.contains(&request.uri().path()));
    let Some(origin) = origin.cloned() else { return next.run(request).await };
    let is_preflight = request.method() == Method::OPTIONS
        && request.headers().contains_key(header::ACCESS_CONTROL_REQUEST_METHOD);
    let mut response = if is_preflight { preflight(&request) } else { next.run(request).await };
    let headers = response.headers_mut();
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static(EXPOSED));
    headers.append(header::VARY, HeaderValue::from_static("Origin"));
    response
}

/// A browser sends no token with a preflight. MCP's headers have no fixed list, so all that are asked for pass.
fn preflight(request: &Request) -> Response {
    let fixed = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT, DELETE"),
        (header::ACCESS_CONTROL_MAX_AGE, "600"),
    ];
    let mut response = (StatusCode::NO_CONTENT, fixed).into_response();
    if let Some(asked) = request.headers().get(header::ACCESS_CONTROL_REQUEST_HEADERS) {
        response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_HEADERS, asked.clone());
    }
    response
}
