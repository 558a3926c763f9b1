//! A web site on loopback that records what it is asked.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::serve::ListenerExt;
use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use parking_lot::{Condvar, Mutex};
use tokio::runtime::Runtime;
use tokio::sync::watch;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::Role;

use super::DEADLINE;

type Handler = Arc<dyn Fn(&Request) -> Response + Send + Sync>;

/// Answers 404 where nothing is routed, and echoes a WebSocket at any path. It is both
/// `127.0.0.1` and `localhost`, which are different sites to a browser.
pub struct Site {
    port: u16,
    shared: Arc<Shared>,
    _runtime: Runtime,
}

#[derive(Default)]
struct Shared {
    routes: Mutex<HashMap<String, Handler>>,
    holds: Mutex<HashMap<String, watch::Receiver<()>>>,
    requests: Mutex<Vec<Request>>,
    requested: Condvar,
    connections: AtomicUsize,
}

impl Site {
    pub fn new() -> Self {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let port = listener.local_addr().unwrap().port();
        let shared = Arc::new(Shared::default());
        let router = axum::Router::new().fallback(answer).with_state(shared.clone());
        let counting = shared.clone();
        let listener = listener.tap_io(move |_| {
            counting.connections.fetch_add(1, Ordering::SeqCst);
        });
        runtime.spawn(axum::serve(listener, router).into_future());
        Self { port, shared, _runtime: runtime }
    }

    /// How many it has accepted, with a request or without.
    pub fn connections(&self) -> usize {
        self.shared.connections.load(Ordering::SeqCst)
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// `127.0.0.1:PORT`
    pub fn host(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    /// Takes this site's port out of `text`, where its digits could pass for a secret's.
    pub fn without_port(&self, text: &str) -> String {
        text.replace(&self.host(), "127.0.0.1")
    }

    /// `localhost:PORT`
    pub fn cross_site_host(&self) -> String {
        format!("localhost:{}", self.port)
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.host())
    }

    pub fn cross_site_url(&self, path: &str) -> String {
        format!("http://{}{path}", self.cross_site_host())
    }

    pub fn ws_url(&self, path: &str) -> String {
        format!("ws://{}{path}", self.host())
    }

    /// Serves `html` at `path`, and gives its URL.
    pub fn page(&self, path: &str, html: impl AsRef<str>) -> String {
        self.serve(path, Response::html(html))
    }

    /// Serves the same `response` to every request for `path`, and gives its URL.
    pub fn serve(&self, path: &str, response: Response) -> String {
        self.route(path, move |_| response.clone())
    }

    /// Answers `path`, whatever the method and the query, and gives its URL.
    pub fn route(
        &self,
        path: &str,
        handler: impl Fn(&Request) -> Response + Send + Sync + 'static,
    ) -> String {
        self.shared.routes.lock().insert(path.to_owned(), Arc::new(handler));
        self.url(path)
    }

    /// Requests for `path` are recorded but not answered while the result is kept.
    #[must_use]
    pub fn hold(&self, path: &str) -> Hold {
        let (sender, receiver) = watch::channel(());
        self.shared.holds.lock().insert(path.to_owned(), receiver);
        Hold { _sender: sender }
    }

    /// Every request so far, oldest first.
    pub fn requests(&self) -> Vec<Request> {
        self.shared.requests.lock().clone()
    }

    pub fn requests_to(&self, path: &str) -> Vec<Request> {
        self.requests().into_iter().filter(|request| request.path == path).collect()
    }

    /// The first request for `path`, once there is one.
    #[track_caller]
    pub fn wait_for(&self, path: &str) -> Request {
        self.wait_for_count(path, 1).remove(0)
    }

    /// The requests for `path`, once there are at least `count`.
    #[track_caller]
    pub fn wait_for_count(&self, path: &str, count: usize) -> Vec<Request> {
        let deadline = Instant::now() + DEADLINE;
        let mut requests = self.shared.requests.lock();
        loop {
            let found: Vec<_> = requests.iter().filter(|request| request.path == path).cloned().collect();
            if found.len() >= count {
                return found;
            }
            if self.shared.requested.wait_until(&mut requests, deadline).timed_out() {
                let paths: Vec<_> = requests.iter().map(|request| &request.path).collect();
                panic!("gave up waiting for {count} of {path} among {paths:?}");
            }
        }
    }
}

/// Keeps responses back until it is released or dropped.
pub struct Hold {
    _sender: watch::Sender<()>,
}

impl Hold {
    pub fn release(self) {}
}

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub path: String,
    /// Without the `?`, and still percent-encoded.
    pub query: String,
    pub headers: HeaderMap,
    pub body: String,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// A decoded field of the query or of a posted form.
    pub fn field(&self, name: &str) -> Option<String> {
        let mut fields = [&self.query, &self.body]
            .into_iter()
            .flat_map(|text| url::form_urlencoded::parse(text.as_bytes()));
        fields.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    }
}

#[derive(Clone, Debug)]
pub struct Response {
    status: u16,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
}

impl Response {
    pub fn new(content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: 200, headers: Vec::new(), body: body.into() }.header("content-type", content_type)
    }

    /// Adds a doctype where there is none, so that the page is not in quirks mode.
    pub fn html(html: impl AsRef<str>) -> Self {
        let html = html.as_ref();
        let doctype = if html.trim_start().starts_with("<!") { "" } else { "<!doctype html>" };
        Self::new("text/html; charset=utf-8", format!("{doctype}{html}"))
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::new("text/plain; charset=utf-8", text.into())
    }

    pub fn redirect(to: &str) -> Self {
        Self::text("").status(302).header("location", to)
    }

    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }
}

async fn answer(
    State(shared): State<Arc<Shared>>,
    request: axum::extract::Request,
) -> axum::response::Response {
    let (mut head, body) = request.into_parts();
    let body = axum::body::to_bytes(body, usize::MAX).await.unwrap_or_default();
    let request = Request {
        method: head.method.to_string(),
        path: head.uri.path().to_owned(),
        query: head.uri.query().unwrap_or_default().to_owned(),
        headers: head.headers,
        body: String::from_utf8_lossy(&body).into_owned(),
    };
    shared.requests.lock().push(request.clone());
    shared.requested.notify_all();

    let hold = shared.holds.lock().get(&request.path).cloned();
    if let Some(mut hold) = hold {
        // Nothing is ever sent: this ends when the sender is dropped.
        let _ = hold.changed().await;
    }

    let handler = shared.routes.lock().get(&request.path).cloned();
    let response = match (request.headers.get(header::SEC_WEBSOCKET_KEY), head.extensions.remove(), handler) {
        (Some(key), Some(upgrade), _) => {
            tokio::spawn(echo(upgrade, request.path.clone()));
            let accept = derive_accept_key(key.as_bytes());
            let switching = Response::text("").status(101).header("sec-websocket-accept", &accept);
            switching.header("connection", "upgrade").header("upgrade", "websocket")
        }
        (_, _, Some(handler)) => handler(&request),
        _ => Response::text("Nothing here").status(404),
    };
    let builder = axum::response::Response::builder().status(response.status);
    let builder = response.headers.iter().fold(builder, |builder, (name, value)| builder.header(name, value));
    builder.body(Body::from(response.body)).unwrap()
}

/// At `/mute` nothing comes back. At `/slow` a message that starts with a capital takes a while.
async fn echo(upgrade: OnUpgrade, path: String) {
    let Ok(stream) = upgrade.await else { return };
    let socket = WebSocketStream::from_raw_socket(TokioIo::new(stream), Role::Server, None).await;
    let (replies, mut socket) = socket.split();
    let replies = Arc::new(tokio::sync::Mutex::new(replies));
    while let Some(Ok(message)) = socket.next().await {
        if path == "/mute" || !(message.is_text() || message.is_binary()) {
            continue;
        }
        let is_slow = path == "/slow" && message.to_text().is_ok_and(|it| it.starts_with(char::is_uppercase));
        let replies = replies.clone();
        let reply = async move { drop(replies.lock().await.send(message).await) };
        if is_slow {
            tokio::spawn(async {
                tokio::time::sleep(std::time::Duration::from_millis(300)).await;
                reply.await;
            });
        } else {
            reply.await;
        }
    }
}
