//! `/mcp`. Each request stands alone, so that nothing is lost with this process.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::{FutureExt, Stream, StreamExt, stream};
use rmcp::model::{ClientJsonRpcMessage, ClientNotification, ClientRequest, ServerJsonRpcMessage};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::json;
use tokio::time::timeout;

use super::admit::Admitted;
use super::{Port, Visit, json, plain, read_body};
use crate::message::{self, Line};
use crate::server::{Client, Server, tool_changes};

const SESSION_ID: &str = "mcp-session-id";
const MAX_BODY_KIB: usize = 4096;
/// Proxies and clients give up on a response that has not begun, or that has fallen silent.
const BEGIN_AFTER: Duration = Duration::from_secs(4);
const SPEAK_EVERY: Duration = Duration::from_secs(15);
const COMMENT: Bytes = Bytes::from_static(b":\n\n");

pub(super) async fn serve(
    State(port): State<Arc<Port>>,
    Extension(admitted): Extension<Admitted>,
    request: Request,
) -> Response {
    match *request.method() {
        Method::POST => post(&port, admitted, request).await,
        Method::GET if request.headers().contains_key(SESSION_ID) => {
            let notification =
                json!({ "jsonrpc": "2.0", "method": "notifications/tools/list_changed" }).to_string();
            let changes = tool_changes(&admitted.listener).map(move |()| event(notification.as_bytes()));
            port.daemons.keep(admitted.listener);
            events(changes)
        }
        // A session id only tells one client's requests from another's, so DELETE has nothing to end.
        _ => (
            [(header::ALLOW, "POST")],
            plain(StatusCode::METHOD_NOT_ALLOWED, "This is Berth's MCP endpoint. Send it a POST."),
        )
            .into_response(),
    }
}

async fn post(port: &Port, Admitted { listener, place }: Admitted, request: Request) -> Response {
    let (mut head, body) = request.into_parts();
    let bytes = match read_body(body, MAX_BODY_KIB).await {
        Ok(bytes) => bytes,
        Err(refusal) => return *refusal,
    };
    let message = match message::parse(&bytes) {
        Line::Message(message) => *message,
        Line::Refused(error, id) => {
            return json(StatusCode::BAD_REQUEST, &json!(ServerJsonRpcMessage::error(error, id)));
        }
        Line::Ignored => {
            return plain(
                StatusCode::BAD_REQUEST,
                "The body is no request or notification of MCP. Send one.",
            );
        }
    };
    let asked = if let ClientJsonRpcMessage::Request(it) = &message { Some(&it.request) } else { None };
    let initializes = matches!(asked, Some(ClientRequest::InitializeRequest(_)));
    let begins = initializes || matches!(asked, Some(ClientRequest::DiscoverRequest(_)));
    if !matches!(asked, Some(ClientRequest::CallToolRequest(_) | ClientRequest::ListToolsRequest(_))) {
        port.daemons.keep(listener.clone());
    }

    let (principal, session) = (&listener.hello.principal, head.headers.get(SESSION_ID));
    // A client that starts over uses the same request ids again.
    let beginnings = port.limits.beginnings(principal, begins);
    let scope =
        session.map_or_else(|| format!("{principal} {beginnings}"), |id| format!("{principal} {id:?}"));
    let visit =
        Visit { scope, is_exact: session.is_some(), listener, running: port.running.clone(), _place: place };
    if let ClientJsonRpcMessage::Notification(it) = &message
        && let ClientNotification::CancelledNotification(it) = &it.notification
    {
        it.params.request_id.iter().for_each(|id| visit.cancel(id));
    }

    let server = Server::new(port.catalog.clone(), port.daemons.clone(), Client::Remote(visit));
    // The guard has checked the host.
    let config = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .with_legacy_session_mode(false)
        .with_json_response(true);
    let service = StreamableHttpService::new(
        move || Ok(server.clone()),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    // What `parse` has mended is sent on mended.
    let body =
        if bytes.windows(4).any(|it| it == b"null") { json!(message).to_string().into() } else { bytes };
    head.extensions.clear();
    let request = Request::from_parts(head, Body::from(body));
    let mut answering = Box::pin(async move { service.handle(request).await.map(Body::new) });
    let Ok(mut response) = timeout(BEGIN_AFTER, &mut answering).await else { return late(answering) };
    if initializes && let Some(id) = crate::random_word().ok().and_then(|it| it.parse().ok()) {
        response.headers_mut().insert(SESSION_ID, id);
    }
    response
}

/// Begins a stream for an answer that is not there yet.
fn late(answering: Pin<Box<impl Future<Output = Response> + Send + 'static>>) -> Response {
    let as_events = async |response: Response| {
        if response.headers().get(header::CONTENT_TYPE).is_some_and(|it| it == "application/json") {
            let whole = axum::body::to_bytes(response.into_body(), usize::MAX).await.unwrap_or_default();
            return stream::iter([event(&whole)]).boxed();
        }
        response.into_body().into_data_stream().filter_map(async |it| it.ok()).boxed()
    };
    events(answering.then(as_events).flatten_stream())
}

fn event(json: &[u8]) -> Bytes {
    [b"data: ", json, b"\n\n"].concat().into()
}

/// Each item is one or more whole events.
fn events(items: impl Stream<Item = Bytes> + Send + 'static) -> Response {
    let kept_alive = stream::unfold(Box::pin(items), async |mut items| {
        Some((timeout(SPEAK_EVERY, items.next()).await.unwrap_or(Some(COMMENT))?, items))
    });
    let body = Body::from_stream(stream::iter([COMMENT]).chain(kept_alive).map(Ok::<_, Infallible>));
    ([("content-type", "text/event-stream"), ("x-accel-buffering", "no")], body).into_response()
}
