//! `/files`: a principal's uploads or, with `?session=ID`, the artifacts of one of its sessions.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Path, RawQuery, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use berth_proto::v1::files_client::FilesClient;
use berth_proto::v1::{self, StoredFile};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::json;
use tonic::transport::Channel;
use tonic::{Code, Status};

use super::admit::Admitted;
use super::{Port, json, plain};
use crate::RemoteFile;

pub(super) fn client(admitted: &Admitted) -> FilesClient<Channel> {
    FilesClient::new(admitted.listener.channel.clone())
}

fn session(RawQuery(query): RawQuery) -> Option<String> {
    url::form_urlencoded::parse(query?.as_bytes())
        .find(|(name, _)| name == "session")
        .map(|(_, id)| id.into_owned())
}

fn entry(StoredFile { name, bytes, modified_at_ms }: StoredFile) -> RemoteFile {
    RemoteFile { name, bytes, modified_at_ms }
}

fn answer<T>(reply: Result<tonic::Response<T>, Status>, respond: impl FnOnce(T) -> Response) -> Response {
    let status = match reply {
        Ok(reply) => return respond(reply.into_inner()),
        Err(status) => status,
    };
    let code = match status.code() {
        Code::InvalidArgument | Code::Aborted => StatusCode::BAD_REQUEST,
        Code::Unauthenticated => StatusCode::UNAUTHORIZED,
        Code::PermissionDenied => StatusCode::FORBIDDEN,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::ResourceExhausted => StatusCode::PAYLOAD_TOO_LARGE,
        Code::FailedPrecondition => StatusCode::SERVICE_UNAVAILABLE,
        _ => return super::unavailable(&status),
    };
    plain(code, status.message())
}

pub(super) async fn list(
    State(port): State<Arc<Port>>,
    Extension(admitted): Extension<Admitted>,
    query: RawQuery,
) -> Response {
    let request = admitted.listener.bearer.sends(v1::ListFilesRequest { session_id: session(query) });
    let reply = client(&admitted).list_files(request).await;
    port.daemons.keep(admitted.listener);
    answer(reply, |it| json(StatusCode::OK, &json!(it.files.into_iter().map(entry).collect::<Vec<_>>())))
}

pub(super) async fn get(
    Extension(admitted): Extension<Admitted>,
    Path(name): Path<String>,
    query: RawQuery,
) -> Response {
    let request = admitted.listener.bearer.sends(v1::GetFileRequest { session_id: session(query), name });
    // A site wrote it, so no browser may show it as a page of this origin.
    let headers =
        [(header::CONTENT_TYPE, "application/octet-stream"), (header::CONTENT_DISPOSITION, "attachment")];
    answer(client(&admitted).get_file(request).await, |pieces| {
        (headers, Body::from_stream(pieces.map_ok(|it| it.data))).into_response()
    })
}

pub(super) async fn put(
    Extension(admitted): Extension<Admitted>,
    Path(name): Path<String>,
    body: Body,
) -> Response {
    // Without a last piece the listener keeps nothing, so a body that breaks off gets none.
    let pieces = body
        .into_data_stream()
        .map(|it| it.ok().map(|data| (data.to_vec(), false)))
        .chain(stream::iter([Some((Vec::new(), true))]));
    let pieces = pieces.scan(name, |name, piece| {
        std::future::ready(piece.map(|(data, last)| v1::PutFileRequest { name: name.clone(), data, last }))
    });
    let reply = client(&admitted).put_file(admitted.listener.bearer.sends(pieces)).await;
    answer(reply, |it| json(StatusCode::OK, &json!(entry(it.file.unwrap_or_default()))))
}

pub(super) async fn delete(
    Extension(admitted): Extension<Admitted>,
    Path(name): Path<String>,
    query: RawQuery,
) -> Response {
    let request = admitted.listener.bearer.sends(v1::DeleteFileRequest { session_id: session(query), name });
    answer(client(&admitted).delete_file(request).await, |_| StatusCode::NO_CONTENT.into_response())
}
