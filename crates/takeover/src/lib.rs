//! Serves people over HTTP.

mod health;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::anyhow;
use axum::Router;
use axum::http::{HeaderValue, header};
use axum::middleware::map_response;
use axum::response::Response;
use axum::routing::get;
use berth_config::{ConfigError, OwnPort, Paths, Settings};
use tokio::net::TcpSocket;

/// Serves until the future is dropped.
pub async fn run(paths: Paths) -> anyhow::Result<()> {
    let bind = Settings::load(&paths)?.takeover.bind;
    paths.create()?;
    let socket = bound(bind).map_err(|cause| cannot_listen(bind, &cause))?;
    let address = socket.local_addr()?;
    // Announced before it accepts, so that no page can get in between.
    let _closed_to_pages = OwnPort::announce(&paths, "takeover", address)
        .map_err(|cause| ConfigError::state(&paths.ports_dir(), cause))?;
    let listener = socket.listen(128).map_err(|cause| cannot_listen(bind, &cause))?;
    tracing::info!("serving http://{address}/");

    let routes = Router::new()
        .route("/", get(health::page))
        .route("/healthz", get(health::line))
        .layer(map_response(protect))
        .with_state(Arc::new(paths));
    Ok(axum::serve(listener, routes).await?)
}

fn bound(address: SocketAddr) -> io::Result<TcpSocket> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    Ok(socket)
}

fn cannot_listen(address: SocketAddr, cause: &io::Error) -> anyhow::Error {
    let cause = match cause.kind() {
        io::ErrorKind::AddrInUse => "another program has that port".to_owned(),
        _ => cause.to_string(),
    };
    anyhow!("Cannot listen on {address}: {cause}. Set another as `bind` under [takeover], or TAKEOVER_BIND.")
}

async fn protect(mut response: Response) -> Response {
    let policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'";
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
