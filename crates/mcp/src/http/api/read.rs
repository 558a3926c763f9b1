//! `/v1/read`: one rendered page, from a session that lasts for the request.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{RawQuery, State};
use axum::http::{HeaderName, HeaderValue, header};
use axum::response::{IntoResponse, Response};
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{self, ErrorCode};
use futures_util::TryStreamExt;
use serde_json::{Value, json};

use super::{ApiError, outcome_of};
use crate::http::admit::Admitted;
use crate::http::{Port, files, unavailable};
use crate::server::Server;

/// Each format, the default first, with its media type and the ending of its file. A page's markup names its own charset.
pub(super) const FORMATS: [(&str, &str, &str); 4] = [
    ("markdown", "text/markdown; charset=utf-8", "md"),
    ("html", "text/html", "html"),
    ("png", "image/png", "png"),
    ("pdf", "application/pdf", "pdf"),
];
const MAX_PAGE_MB: u64 = 64;

struct Wanted {
    url: String,
    state: Option<String>,
    format: (&'static str, &'static str, &'static str),
}

pub(super) async fn page(
    State(port): State<Arc<Port>>,
    Extension(admitted): Extension<Admitted>,
    RawQuery(query): RawQuery,
) -> Result<Response, ApiError> {
    let (wanted, server) = (Wanted::read(&query.unwrap_or_default())?, port.server(admitted.clone()));
    // In a task of its own, so that a caller who hangs up leaves no session.
    let reading = tokio::spawn(async move {
        let opening = json!({ "state": wanted.state, "observe": false });
        let Some(Data::Session(session)) = call(&server, "open_browser_session", opening).await? else {
            return Err(lost());
        };
        let read = read(&server, &admitted, &session.session_id, &wanted).await;
        call(&server, "close_browser_session", json!({ "sessionId": session.session_id })).await?;
        read
    });
    reading.await.unwrap_or_else(|cause| Ok(unavailable(&cause)))
}

impl Wanted {
    fn read(query: &str) -> Result<Self, ApiError> {
        let invalid = |message: String| ApiError::new(ErrorCode::InvalidArguments, message);
        let (mut url, mut state, mut format) = (None, None, FORMATS[0]);
        for (name, value) in
            url::form_urlencoded::parse(query.as_bytes()).filter(|(_, value)| !value.is_empty())
        {
            match &*name {
                "url" => url = Some(value.into_owned()),
                "state" => state = Some(value.into_owned()),
                "format" => {
                    let known = FORMATS.into_iter().find(|it| it.0.eq_ignore_ascii_case(&value));
                    format =
                        known.ok_or_else(|| invalid("`format` is markdown, html, png or pdf.".into()))?;
                }
                // Taken silently, it would be a part of the address that went missing.
                _ => {
                    return Err(invalid(format!(
                        "There is no parameter {:?}. Percent-encode the address in `url`.",
                        format!("{name:.40}")
                    )));
                }
            }
        }
        Ok(Self {
            url: url.ok_or_else(|| invalid("Give the page's address as `url`.".into()))?,
            state,
            format,
        })
    }
}

async fn read(
    server: &Server,
    admitted: &Admitted,
    session: &str,
    wanted: &Wanted,
) -> Result<Response, ApiError> {
    let (format, media_type, ending) = wanted.format;
    let visit = json!({ "sessionId": session, "url": wanted.url, "observe": false });
    let Some(Data::Navigated(arrived)) = call(server, "navigate", visit).await? else { return Err(lost()) };
    // An address that is a download leaves the tab blank.
    if !arrived.url.starts_with("http") {
        return Err(ApiError::new(
            ErrorCode::NavigationFailed,
            "That address shows no page. Get a file with the tool fetch.",
        ));
    }
    call(server, "save_page", json!({ "sessionId": session, "format": format })).await?;
    let bytes = take_file(admitted, session, ending).await;
    let bytes = bytes.map_err(|status| ApiError::new(ErrorCode::BrowserUnavailable, status.message()))?;

    // Every response of the port has a sandboxing policy too.
    let disposition = format!("attachment; filename=page.{ending}");
    let mut response =
        ([(header::CONTENT_TYPE, media_type), (header::CONTENT_DISPOSITION, &disposition)], bytes)
            .into_response();
    let facts = [
        ("berth-page-url", HeaderValue::try_from(arrived.url).ok()),
        ("berth-page-status", arrived.status.map(Into::into)),
    ];
    response
        .headers_mut()
        .extend(facts.into_iter().filter_map(|(name, value)| Some((HeaderName::from_static(name), value?))));
    Ok(response)
}

/// Reads the session's newest artifact with this ending, and deletes all of them, which would outlast it.
async fn take_file(admitted: &Admitted, session: &str, ending: &str) -> Result<Vec<u8>, tonic::Status> {
    let (mut client, bearer, session_id) =
        (files::client(admitted), &admitted.listener.bearer, Some(session.to_owned()));
    let listing = bearer.sends(v1::ListFilesRequest { session_id: session_id.clone() });
    let all = client.list_files(listing).await?.into_inner().files;
    let saved =
        all.iter().filter(|it| it.name.ends_with(&format!(".{ending}"))).max_by_key(|it| it.modified_at_ms);
    let reading = async {
        let too_large = || {
            tonic::Status::resource_exhausted(format!(
                "The page takes over {MAX_PAGE_MB} MB. Use save_page, and /files."
            ))
        };
        let name = saved.filter(|it| it.bytes <= MAX_PAGE_MB * 1_000_000).ok_or_else(too_large)?.name.clone();
        let pieces = client
            .get_file(bearer.sends(v1::GetFileRequest { session_id: session_id.clone(), name }))
            .await?;
        pieces.into_inner().map_ok(|it| it.data).try_concat().await
    };
    let bytes = reading.await;
    for file in all {
        // A principal that may only read cannot delete, and the reaper prunes those.
        let _ = client
            .delete_file(
                bearer.sends(v1::DeleteFileRequest { session_id: session_id.clone(), name: file.name }),
            )
            .await;
    }
    bytes
}

async fn call(server: &Server, tool: &str, arguments: Value) -> Result<Option<Data>, ApiError> {
    let arguments = serde_json::from_value(arguments).unwrap_or_default();
    Ok(outcome_of(server.call(tool, arguments, String::new()).await.reply, false)?.0.data)
}

fn lost() -> ApiError {
    ApiError::new(ErrorCode::BrowserUnavailable, "The daemons are of another version. Run `berth restart`.")
}
