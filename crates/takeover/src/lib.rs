//! Serves people over HTTP: the one-time link with its live view, and the operator's console.
//!
//! The pages are the static files in `web/`. Their calls are relayed to the listener, with the link's ticket or the
//! console's sign-in, and the listener decides what each may do. The live view is a WebSocket joined to a gRPC
//! stream.
//!
//! This daemon faces the network, so it keeps nothing and has a socket that offers less than the operator's. It also
//! answers health checks, and runs the operator's command when an action waits for approval.

mod assets;
mod console;
mod guard;
mod health;
mod link;
mod listener;
mod live;
mod notify;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::anyhow;
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::from_fn_with_state;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use berth_config::{ConfigError, LiveSettings, OwnPort, Paths, TakeoverSettings};
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Semaphore;

const MAX_BODY_BYTES: usize = 16 << 10;
const MAX_WATCHERS: usize = 16;

struct Server {
    paths: Paths,
    settings: LiveSettings,
    watchers: Arc<Semaphore>,
}

/// Serves until the future is dropped.
pub async fn run(paths: Paths) -> anyhow::Result<()> {
    paths.create()?;
    let settings = LiveSettings::open(&paths)?;
    let (listener, _closed_to_pages) = listen(&paths, &settings.current().takeover)?;
    tracing::info!("serving http://{}/", listener.local_addr()?);

    let server = Arc::new(Server { paths, settings, watchers: Arc::new(Semaphore::new(MAX_WATCHERS)) });
    tokio::spawn(notify::follow(server.clone(), listener.local_addr()?));
    let routes = Router::new()
        .route("/", get(health::page))
        .route("/watch", get(axum::response::Html(include_str!("../web/watch.html"))))
        .route("/metrics", get(health::metrics))
        .route("/assets/{name}", get(assets::serve))
        .route("/console/{call}", post(console::call))
        .route("/console/live", get(console::watch))
        .route("/takeover/{token}", get(link::page))
        .route("/takeover/{token}/", get(link::without_slash))
        .route("/takeover/{token}/choose", post(link::choose))
        .route("/takeover/{token}/link", get(link::peek))
        .route("/takeover/{token}/claim", post(link::claim))
        .route("/takeover/{token}/done", post(link::hand_back))
        .route("/takeover/{token}/live", get(link::view))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(from_fn_with_state(server.clone(), guard::check))
        // Monitors may know the machine by any name.
        .route("/healthz", get(health::line))
        .route("/readyz", get(health::readiness))
        .with_state(server);
    // A key press is a small packet, which must not wait for company.
    Ok(axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), routes).await?)
}

fn listen(paths: &Paths, settings: &TakeoverSettings) -> anyhow::Result<(TcpListener, OwnPort)> {
    let try_on = |address: SocketAddr| -> io::Result<anyhow::Result<_>> {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        // Announced before it accepts, so that no page can get in between.
        Ok(match OwnPort::announce(paths, "takeover", socket.local_addr()?) {
            Ok(announced) => Ok((socket.listen(128)?, announced)),
            Err(cause) => Err(ConfigError::state(&paths.ports_dir(), cause).into()),
        })
    };
    let bind = settings.bind;
    // A port that was chosen, or that a proxy leads to, cannot be swapped for another.
    let is_free_to_move = bind == TakeoverSettings::DEFAULT_BIND && settings.base_url.is_none();
    let listening = try_on(bind).or_else(|cause| {
        if !is_free_to_move || cause.kind() != io::ErrorKind::AddrInUse {
            return Err(cause);
        }
        tracing::warn!("another program has {bind}, so another port is taken");
        try_on(SocketAddr::new(bind.ip(), 0))
    });
    listening.map_err(|cause| cannot_listen(bind, &cause))?
}

fn cannot_listen(address: SocketAddr, cause: &io::Error) -> anyhow::Error {
    let cause = match cause.kind() {
        io::ErrorKind::AddrInUse => "another program has that port".to_owned(),
        _ => cause.to_string(),
    };
    anyhow!("Cannot listen on {address}: {cause}. Set another as `bind` under [takeover], or TAKEOVER_BIND.")
}
