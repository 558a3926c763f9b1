//! Accepts connections, so that no number of idle or slow ones keeps a caller out.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;

use super::delivery::{Delivering, Outbox};

const MAX_CONNECTIONS: usize = 1000;
pub(super) const MAX_HEAD_BYTES: usize = 32 << 10;
/// How long to wait for a request's head, from the end of the last response.
const HEAD_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a client has to take what it has been sent.
const UNREAD_MS: u32 = 60_000;

/// What the requests of one connection share. It is kept in each request's extensions.
#[derive(Clone)]
pub(super) struct Connection {
    pub(super) peer: IpAddr,
    pub(super) outbox: Outbox,
    /// Its requests that a token has let in, and that are not answered yet.
    admitted: Arc<AtomicUsize>,
    closed: CancellationToken,
}

/// Keeps a connection from being closed for another's sake.
pub(super) struct InUse(Arc<AtomicUsize>);

impl Connection {
    pub(super) fn keep_open(&self) -> InUse {
        self.admitted.fetch_add(1, Ordering::Relaxed);
        InUse(self.admitted.clone())
    }
}

impl Drop for InUse {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

pub(super) async fn accept(listener: TcpListener, routes: Router) -> ! {
    let mut open = VecDeque::<Connection>::new();
    loop {
        let accepted = listener.accept().await;
        open.retain(|it| !it.closed.is_cancelled());
        if open.len() >= MAX_CONNECTIONS || accepted.is_err() {
            let oldest_idle = open.iter().position(|it| it.admitted.load(Ordering::Relaxed) == 0);
            oldest_idle.and_then(|index| open.remove(index)).inspect(|it| it.closed.cancel());
        }
        match accepted {
            Ok((stream, peer)) if open.len() < MAX_CONNECTIONS => {
                let connection = Connection {
                    peer: peer.ip().to_canonical(),
                    outbox: Outbox::default(),
                    admitted: Arc::default(),
                    closed: CancellationToken::new(),
                };
                open.push_back(connection.clone());
                tokio::spawn(serve(stream, connection, routes.clone()));
                // A burst of connections must not starve those that it has just pushed forward.
                tokio::task::yield_now().await;
            }
            Ok(_) => tracing::warn!("a connection was turned away: {MAX_CONNECTIONS} are in use"),
            Err(error) => {
                tracing::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

async fn serve(stream: TcpStream, connection: Connection, routes: Router) {
    let _ = stream.set_nodelay(true);
    let _ = berth_sys::socket::set_unacknowledged_timeout(&stream, UNREAD_MS);
    let (closed, _ended) = (connection.closed.clone(), connection.closed.clone().drop_guard());
    let stream = Delivering::new(stream, connection.outbox.clone(), connection.peer.is_loopback());
    let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(connection.clone());
        routes.clone().oneshot(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIMEOUT).max_buf_size(MAX_HEAD_BYTES);
    closed.run_until_cancelled(http.serve_connection(TokioIo::new(stream), service)).await;
}
