//! The port that may be public. It serves MCP, the same tools as plain HTTP, WebDriver, OAuth and a principal's own files, and nothing else.

mod admit;
mod api;
mod connections;
mod cors;
mod delivery;
mod files;
mod guard;
mod limits;
mod oauth;
mod responses;
mod rpc;
mod visit;
mod webdriver;

use std::sync::Arc;

use anyhow::anyhow;
use axum::Router;
use axum::http::response::Parts;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use berth_config::{ConfigError, HttpSettings, OwnPort, Paths};
use berth_proto::access::Bearer;
use http_body_util::{BodyExt, Limited};
use serde_json::Value;
use tokio::net::TcpListener;

use self::admit::Admitted;
pub(crate) use self::visit::Visit;
use crate::catalog::Catalog;
use crate::daemons::{self, Daemons};
use crate::server::{Client, Server};

/// The most that the body of a call may have.
const MAX_BODY_KIB: usize = 4096;
/// A shorter one could be guessed.
const SOUND_TOKEN: usize = 20;

struct Port {
    settings: HttpSettings,
    catalog: Arc<Catalog>,
    daemons: Arc<Daemons>,
    limits: limits::Limits,
    running: Arc<visit::Running>,
    keys: api::Keys,
}

/// Serves until the future is dropped.
pub(crate) async fn serve(
    settings: HttpSettings,
    catalog: Arc<Catalog>,
    daemons: Arc<Daemons>,
) -> anyhow::Result<()> {
    let (bind, paths) = (settings.bind, Paths::from_env()?);
    let listener = (TcpListener::bind(bind).await).map_err(|cause| {
        anyhow!("Cannot listen on {bind}: {cause}. Set another address as MCP_HTTP_BIND.")
    })?;
    let address = listener.local_addr()?;
    // Under systemd the daemons start in any order.
    let greeted = if paths.is_system() { None } else { Some(daemons.reach(&Bearer::None).await?) };
    paths.check_access(&paths.agent_socket())?;
    let _closed_to_pages = OwnPort::announce(&paths, &format!("mcp-{}", address.port()), address)
        .map_err(|cause| ConfigError::state(&paths.ports_dir(), cause))?;

    let weak = (settings.token.as_ref().filter(|token| token.expose().len() < SOUND_TOKEN)).map(|_| {
        format!("MCP_HTTP_TOKEN is short enough to guess. Give it {SOUND_TOKEN} characters or more.")
    });
    let mismatch = greeted.and_then(|it| daemons::mismatch(&it.hello));
    for warning in [catalog.warning.clone(), mismatch, weak].into_iter().flatten() {
        tracing::warn!("{warning}");
    }
    let oauth =
        settings.public_url.as_ref().map_or("without OAuth".into(), |url| format!("with OAuth as {url}/mcp"));
    tracing::info!("serving http://{address}/mcp, {oauth}");

    let port = Arc::new(Port {
        settings,
        catalog,
        daemons,
        limits: Default::default(),
        running: Arc::default(),
        keys: Default::default(),
    });
    let routes = Router::new()
        .route("/mcp", any(rpc::serve))
        .route("/mcp/", any(rpc::serve))
        .route("/files", get(files::list))
        .route("/files/{name}", get(files::get).put(files::put).delete(files::delete))
        .merge(api::routes())
        .merge(webdriver::routes())
        .route_layer(from_fn_with_state(port.clone(), admit::check))
        .merge(webdriver::open_routes())
        .merge(oauth::routes(&port))
        .fallback(async || {
            plain(
                StatusCode::NOT_FOUND,
                "There is nothing here. Berth serves MCP at /mcp and WebDriver at /wd/hub, and /v1/openapi.json describes the rest.",
            )
        })
        .layer(from_fn_with_state(port.clone(), guard::check))
        .layer(from_fn(api::refusals_as_json))
        .layer(from_fn(webdriver::refusals_as_errors))
        .with_state(port);
    connections::accept(listener, routes).await
}

impl Port {
    /// Makes the server for one request that is not MCP's.
    fn server(&self, Admitted { listener, place }: Admitted) -> Server {
        let visit = Visit {
            listener,
            session: None,
            receipt: Default::default(),
            running: self.running.clone(),
            _place: place,
        };
        Server::new(self.catalog.clone(), self.daemons.clone(), Client::Remote(visit))
    }
}

/// Takes apart one of the port's own refusals, which are plain text, for a route that has its errors in another form.
async fn refusal_in_words(response: Response) -> (Parts, String) {
    /// Far more than any of them has.
    const MAX_BYTES: usize = 64 << 10;
    let (mut head, words) = response.into_parts();
    let words = axum::body::to_bytes(words, MAX_BYTES).await.unwrap_or_default();
    head.headers.remove(header::CONTENT_LENGTH);
    head.headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    (head, String::from_utf8_lossy(words.trim_ascii()).into())
}

fn plain(status: StatusCode, words: impl Into<String>) -> Response {
    (status, words.into() + "\n").into_response()
}

fn json(status: StatusCode, value: &Value) -> Response {
    (status, [(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))], value.to_string())
        .into_response()
}

/// The cause may name paths of this machine, so only the log has it.
fn unavailable(cause: &dyn std::fmt::Display) -> Response {
    tracing::warn!("{cause}");
    plain(
        StatusCode::SERVICE_UNAVAILABLE,
        "Berth's daemons do not answer. Try again, or run `berth status` on its machine.",
    )
}

/// Reads all of a request's body, or returns the refusal.
async fn read_body(mut body: axum::body::Body, most_kib: usize) -> Result<axum::body::Bytes, Box<Response>> {
    const BODY_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(30);
    const DRAIN_TIME: std::time::Duration = std::time::Duration::from_secs(5);
    let too_large = |mut rest: axum::body::Body| {
        // A client that is cut off while it still sends gets a broken pipe in place of the refusal.
        tokio::spawn(tokio::time::timeout(DRAIN_TIME, async move {
            while let Some(Ok(_)) = rest.frame().await {}
        }));
        plain(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("A request may have {most_kib} KiB. Send a smaller one."),
        )
    };
    if hyper::body::Body::size_hint(&body).lower() > (most_kib << 10) as u64 {
        return Err(too_large(body).into());
    }
    let read = tokio::time::timeout(BODY_TIMEOUT, Limited::new(&mut body, most_kib << 10).collect()).await;
    let read = read.map_err(|_| {
        plain(StatusCode::REQUEST_TIMEOUT, "The request took over 30 s to arrive. Send it again.")
    })?;
    Ok(read.map_err(|_| too_large(body))?.to_bytes())
}
