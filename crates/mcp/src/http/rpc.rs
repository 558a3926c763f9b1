//! `/mcp`. Each request stands alone, so that nothing is lost with this process.

use std::sync::Arc;

use axum::Extension;
use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, StreamExt, stream};
use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, RequestId, ServerJsonRpcMessage};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::json;
use tokio::time::timeout;

use super::admit::Admitted;
use super::connections::Connection;
use super::delivery::Outbox;
use super::responses::{self, BEGIN_AFTER, Message, events, messages_in};
use super::visit::ReceiptSlot;
use super::{MAX_BODY_KIB, Port, Visit, json, plain, read_body};
use crate::batches::cancelled_by;
use crate::message::{self, BATCH_VERSION, Line};
use crate::server::{Client, Server, tool_changes};

const SESSION_ID: &str = "mcp-session-id";
const PROTOCOL_VERSION: &str = "mcp-protocol-version";

pub(super) async fn serve(
    State(port): State<Arc<Port>>,
    Extension(admitted): Extension<Admitted>,
    Extension(connection): Extension<Connection>,
    request: Request,
) -> Response {
    match *request.method() {
        Method::POST => post(&port, admitted, request, connection.outbox).await,
        Method::GET if request.headers().contains_key(SESSION_ID) => {
            let notification =
                json!({ "jsonrpc": "2.0", "method": "notifications/tools/list_changed" }).to_string();
            let changes = tool_changes(&admitted.listener).map(move |()| Message::new(notification.clone()));
            port.daemons.keep(admitted.listener);
            events(changes, connection.outbox)
        }
        // A session id only tells one client's requests from another's, so DELETE has nothing to end.
        _ => (
            [(header::ALLOW, "POST")],
            plain(StatusCode::METHOD_NOT_ALLOWED, "This is Berth's MCP endpoint. Send it a POST."),
        )
            .into_response(),
    }
}

async fn post(port: &Port, admitted: Admitted, request: Request, outbox: Outbox) -> Response {
    let (mut head, body) = request.into_parts();
    head.extensions.clear();
    let bytes = match read_body(body, MAX_BODY_KIB).await {
        Ok(bytes) => bytes,
        Err(refusal) => return *refusal,
    };
    let message = match message::parse(&bytes) {
        Line::Message(message) => *message,
        Line::Batch(members) => return batch(port, admitted, &head, members, outbox).await,
        Line::Refused(error, id) => return refuse(error, id),
        Line::Answer(_) | Line::Ignored => {
            return plain(
                StatusCode::BAD_REQUEST,
                "The body is no request or notification of MCP. Send one.",
            );
        }
    };
    let asked = if let ClientJsonRpcMessage::Request(it) = &message { Some(&it.request) } else { None };
    let initializes = matches!(asked, Some(ClientRequest::InitializeRequest(_)));
    if !matches!(asked, Some(ClientRequest::CallToolRequest(_) | ClientRequest::ListToolsRequest(_))) {
        port.daemons.keep(admitted.listener.clone());
    }
    // What `parse` has mended is sent on mended.
    let body =
        if bytes.windows(4).any(|it| it == b"null") { json!(message).to_string().into() } else { bytes };

    let (mut answering, slot) = begin(port, admitted, head, &message, body);
    let mut response = match timeout(BEGIN_AFTER, &mut answering).await {
        Ok(response) if responses::is_stream(&response) => events(messages_in(response, slot), outbox),
        Ok(response) => {
            outbox.add(slot.take());
            response
        }
        Err(_) => events(answering.map(|response| messages_in(response, slot)).flatten_stream(), outbox),
    };
    if initializes && let Some(id) = crate::random_word().ok().and_then(|it| it.parse().ok()) {
        response.headers_mut().insert(SESSION_ID, id);
    }
    response
}

/// Serves each message as if it had come alone, under the same limits.
async fn batch(
    port: &Port,
    admitted: Admitted,
    head: &Parts,
    members: Vec<Line>,
    outbox: Outbox,
) -> Response {
    // The header came with the version after the one that has batches.
    let version = head.headers.get(PROTOCOL_VERSION).map_or(BATCH_VERSION, |it| it.to_str().unwrap_or("?"));
    if let Err(error) = message::check_batch_version(version) {
        return refuse(error, None);
    }
    let places = members.iter().skip(1).map(|_| port.limits.admit(&admitted.listener.hello.principal));
    let places = match places.map(|place| place.map(Arc::new)).collect::<Result<Vec<_>, _>>() {
        Ok(places) => [admitted.place].into_iter().chain(places),
        Err(refusal) => return *refusal,
    };
    let serve = |(member, place)| match member {
        Line::Message(message) => {
            let admitted = Admitted { listener: admitted.listener.clone(), place };
            member_of_batch(port, admitted, head.clone(), &message)
        }
        Line::Refused(error, id) => stream::iter([refusal(error, id)]).boxed(),
        Line::Batch(_) | Line::Answer(_) | Line::Ignored => stream::empty().boxed(),
    };
    let messages = stream::select_all(members.into_iter().zip(places).map(serve)).boxed();
    responses::of_batch(messages, outbox).await
}

fn member_of_batch(
    port: &Port,
    admitted: Admitted,
    head: Parts,
    message: &ClientJsonRpcMessage,
) -> BoxStream<'static, Message> {
    let id = if let ClientJsonRpcMessage::Request(it) = message { Some(it.id.clone()) } else { None };
    let (answering, slot) = begin(port, admitted, head, message, json!(message).to_string().into());
    let messages = async move {
        let response = answering.await;
        if id.is_none() || !responses::is_plain_refusal(&response) {
            return messages_in(response, slot);
        }
        let words = axum::body::to_bytes(response.into_body(), MAX_BODY_KIB << 10).await.unwrap_or_default();
        let error = ErrorData::invalid_request(String::from_utf8_lossy(&words).into_owned(), None);
        stream::iter([refusal(error, id)]).boxed()
    };
    messages.flatten_stream().boxed()
}

/// Hands one message to rmcp. If it is an action, the slot gets its receipt before the answer comes.
fn begin(
    port: &Port,
    Admitted { listener, place }: Admitted,
    head: Parts,
    message: &ClientJsonRpcMessage,
    body: Bytes,
) -> (BoxFuture<'static, Response>, ReceiptSlot) {
    let session = head.headers.get(SESSION_ID).map(|id| String::from_utf8_lossy(id.as_bytes()).into_owned());
    let slot = ReceiptSlot::default();
    let visit =
        Visit { session, listener, receipt: slot.clone(), running: port.running.clone(), _place: place };
    if let Some(id) = cancelled_by(message) {
        visit.cancel(id);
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
    let request = Request::from_parts(head, Body::from(body));
    (async move { service.handle(request).await.map(Body::new) }.boxed(), slot)
}

fn refuse(error: ErrorData, id: Option<RequestId>) -> Response {
    json(StatusCode::BAD_REQUEST, &json!(ServerJsonRpcMessage::error(error, id)))
}

fn refusal(error: ErrorData, id: Option<RequestId>) -> Message {
    Message::new(json!(ServerJsonRpcMessage::error(error, id)).to_string())
}
