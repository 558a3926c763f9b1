//! `/v1`: the tools as plain HTTP and JSON. Each request becomes calls that the listener judges like any other.

mod errors;
mod keys;
mod openapi;
mod read;

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use berth_proto::tools;
use berth_proto::v1::{CallReply, ErrorCode, Lane, Outcome, Permission, call_reply};
use rmcp::model::JsonObject;
use serde_json::json;

use self::errors::ApiError;
pub(super) use self::errors::refusals_as_json;
pub(super) use self::keys::Keys;
use super::admit::Admitted;
use super::{MAX_BODY_KIB, Port, json, read_body};
use crate::render;

const REPLAYED: &str = "idempotent-replayed";

pub(super) fn routes() -> Router<Arc<Port>> {
    Router::new()
        .route("/v1/tools/{name}", post(call))
        .route("/v1/read", get(read::page))
        .route("/v1/whoami", get(whoami))
        .route("/v1/openapi.json", get(describe))
}

async fn call(
    State(port): State<Arc<Port>>,
    Extension(admitted): Extension<Admitted>,
    Path(name): Path<String>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Response> {
    let (bytes, hello) =
        (read_body(body, MAX_BODY_KIB).await.map_err(|it| *it)?, admitted.listener.hello.clone());
    if tools::find(&name).is_none() && !hello.site_tools.iter().any(|it| it.name == name) {
        return Err(ApiError::new(ErrorCode::NotFound, port.catalog.unknown(&name, &hello)).into_response());
    }
    let malformed = |problem| {
        ApiError::new(
            ErrorCode::InvalidArguments,
            format!("The body is no JSON object ({problem}). Send the tool's arguments as one."),
        )
    };
    let arguments = match bytes.trim_ascii() {
        [] => JsonObject::new(),
        json => serde_json::from_slice(json).map_err(|it| malformed(it).into_response())?,
    };
    let call_id = port
        .keys
        .call_id(&hello.principal, &headers, &name, &arguments)
        .map_err(IntoResponse::into_response)?;

    let (server, tool, has_key) = (port.server(admitted), tools::find(&name), call_id.is_some());
    let sends = tool.is_none_or(|it| it.needs != Permission::Read || it.lane == Lane::Steps);
    let calling = async move { server.call(&name, arguments, call_id.unwrap_or_default()).await };
    // With a key, an action outlasts its connection. Its receipt is never confirmed, so the listener keeps the answer for a retry.
    let answered = if has_key {
        tokio::spawn(calling).await.map_err(|it| super::unavailable(&it))?
    } else {
        calling.await
    };
    let mut response = match outcome_of(answered.reply, sends) {
        Ok((Outcome { text, page, image, data, .. }, notes)) => {
            let data = data.and_then(|data| render::structured(tool, data, page.as_deref(), &notes));
            let parts: Vec<_> = [text].into_iter().chain(page).filter(|it| !it.is_empty()).collect();
            let mut body = json!({ "text": parts.join("\n"), "notes": notes });
            data.into_iter().for_each(|it| body["data"] = it.into());
            image
                .into_iter()
                .for_each(|it| body["image"] = json!({ "mimeType": it.mime_type, "base64": it.base64 }));
            json(StatusCode::OK, &body)
        }
        Err(error) => error.into_response(),
    };
    response.headers_mut().extend(
        answered
            .is_repeat
            .then(|| (axum::http::HeaderName::from_static(REPLAYED), HeaderValue::from_static("true"))),
    );
    Ok(response)
}

fn outcome_of(
    CallReply { result, notes, .. }: CallReply,
    sends: bool,
) -> Result<(Outcome, Vec<String>), ApiError> {
    match result {
        Some(call_reply::Result::Outcome(outcome)) => Ok((outcome, notes)),
        Some(call_reply::Result::Failure(failure)) => Err(ApiError::of(failure, notes, sends)),
        None => Err(ApiError::new(
            ErrorCode::ResultUncertain,
            "The daemons' reply cannot be read. Run `berth restart`.",
        )),
    }
}

async fn whoami(State(port): State<Arc<Port>>, Extension(admitted): Extension<Admitted>) -> Response {
    let hello = admitted.listener.hello.clone();
    port.daemons.keep(admitted.listener);
    let tools: Vec<_> = port.catalog.list(&hello).into_iter().map(|it| it.name).collect();
    json(StatusCode::OK, &json!({ "principal": hello.principal, "version": hello.version, "tools": tools }))
}

async fn describe(State(port): State<Arc<Port>>, Extension(admitted): Extension<Admitted>) -> Response {
    let tools = port.catalog.list(&admitted.listener.hello);
    port.daemons.keep(admitted.listener);
    json(StatusCode::OK, &openapi::document(&tools))
}
