//! Attaches to someone else's Chrome through its debugging port.

use std::error::Error;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt, sink, stream};
use http_body_util::{BodyExt, Empty, Limited};
use hyper::body::Bytes;
use hyper_util::rt::TokioIo;
use serde::Deserialize;
use tokio::net::TcpStream;
use tokio::sync::Mutex;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_util::task::AbortOnDropHandle;
use url::{Position, Url};

use super::{MAX_MESSAGE_BYTES, StartError, version};
use crate::Connection;
use crate::protocol::browser;

pub(super) const ATTACH_TIMEOUT: Duration = Duration::from_secs(15);
/// After this much silence Chrome is pinged, and after as much again it counts as gone.
const SILENCE: Duration = Duration::from_secs(10);
const MAX_VERSION_BYTES: usize = 64 << 10;

pub(super) type Problem = Box<dyn Error + Send + Sync>;

pub struct Attached {
    pub connection: Connection,
    /// The debugging port, which no page may reach.
    pub address: SocketAddr,
}

/// What the operator has said that they accept of a debugging port.
#[derive(Clone, Copy, Default)]
pub struct Trust {
    pub allow_remote: bool,
    pub allow_other_account: bool,
}

/// `url` is the port's `http` address, or the browser's `ws` one.
pub async fn attach(
    url: &Url,
    Trust { allow_remote, allow_other_account }: Trust,
) -> Result<Attached, StartError> {
    // The rest of the address may hold a secret.
    let origin = url.origin().ascii_serialization();
    if !matches!(url.scheme(), "http" | "ws") {
        return Err(StartError::Tls(origin));
    }
    let failed =
        |problem: Problem| StartError::Attach { origin: origin.clone(), problem: problem.to_string() };
    let attaching = async {
        let host = format!("{}:{}", url.host_str().unwrap_or_default(), url.port().unwrap_or(80));
        let resolved = tokio::net::lookup_host(host).await.map_err(|error| failed(error.into()))?;
        let addresses: Vec<_> =
            resolved.filter(|address| allow_remote || address.ip().to_canonical().is_loopback()).collect();
        if addresses.is_empty() {
            return Err(StartError::Remote(origin.clone()));
        }
        let is_here = addresses.iter().any(|address| address.ip().to_canonical().is_loopback());
        for socket in
            berth_sys::socket::listening_on(url.port().unwrap_or(80)).into_iter().filter(|_| is_here)
        {
            if !socket.is_on_loopback && !allow_remote {
                return Err(StartError::Exposed(origin.clone()));
            } else if socket.uid != Some(nix::unistd::geteuid().as_raw()) && !allow_other_account {
                return Err(StartError::Foreign { origin: origin.clone(), uid: socket.uid });
            }
        }
        let attached = open(url, &addresses).await.map_err(failed)?;
        let closing = Closing(Some(attached.connection.clone()));
        let reported =
            attached.connection.root().send::<version::Reported>(browser::GetVersionParams::default());
        version::check(&origin, reported.await.map_err(|error| failed(error.into()))?.major())?;
        closing.cancel();
        Ok(attached)
    };
    let late = || failed(format!("no answer within {} s", ATTACH_TIMEOUT.as_secs()).into());
    timeout(ATTACH_TIMEOUT, attaching).await.map_err(|_| late())?
}

/// Closes a connection that is given up before anybody has it.
pub(super) struct Closing(pub(super) Option<Connection>);

impl Closing {
    pub(super) fn cancel(mut self) {
        self.0 = None;
    }
}

impl Drop for Closing {
    fn drop(&mut self) {
        self.0.iter().for_each(Connection::close);
    }
}

pub(super) async fn open(url: &Url, addresses: &[SocketAddr]) -> Result<Attached, Problem> {
    let mut stream = TcpStream::connect(addresses).await?;
    // Chrome refuses a `Host` that is a name, so requests name the address.
    let address = stream.peer_addr()?;
    let mut endpoint = url.clone();
    if url.scheme() == "http" || (url.path() == "/" && url.query().is_none()) {
        endpoint = discover(stream, address).await?;
        stream = TcpStream::connect(address).await?;
    }
    stream.set_nodelay(true)?;
    let request = format!("ws://{address}{}", &endpoint[Position::BeforePath..Position::AfterQuery]);
    let limit = Some(MAX_MESSAGE_BYTES);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
    let (socket, _) = tokio_tungstenite::client_async_with_config(request, stream, Some(config)).await?;
    Ok(Attached { connection: connect(socket, SILENCE), address })
}

/// Asks the port for the browser's WebSocket address.
async fn discover(stream: TcpStream, address: SocketAddr) -> Result<Url, Problem> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Version {
        web_socket_debugger_url: String,
    }
    let (mut sender, driver) = hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
    let _driver = AbortOnDropHandle::new(tokio::spawn(driver));
    let request = hyper::Request::get("/json/version").header("host", address.to_string());
    let response = sender.send_request(request.body(Empty::<Bytes>::new())?).await?;
    let status = response.status();
    let body = Limited::new(response.into_body(), MAX_VERSION_BYTES).collect().await?.to_bytes();
    let version: Version = serde_json::from_slice(&body)
        .map_err(|_| format!("what answers there ({status}) is not a debugging port"))?;
    Ok(Url::parse(&version.web_socket_debugger_url)?)
}

fn connect<S: Transport>(socket: WebSocketStream<S>, silence: Duration) -> Connection {
    let (writer, reader) = socket.split();
    let writer = Arc::new(Mutex::new(writer));
    let incoming = stream::unfold((reader, writer.clone()), move |(mut reader, writer)| async move {
        Some((next_message(&mut reader, &writer, silence).await?, (reader, writer)))
    });
    let outgoing = sink::unfold(writer, |writer, message: Vec<u8>| async move {
        writer.lock().await.send(Message::Text(message.try_into()?)).await?;
        Ok::<_, tungstenite::Error>(writer)
    });
    Connection::over(incoming, outgoing)
}

trait Transport: tokio::io::AsyncRead + tokio::io::AsyncWrite + Unpin + Send + 'static {}
impl<S: tokio::io::AsyncRead + tokio::io::AsyncWrite + Unpin + Send + 'static> Transport for S {}

async fn next_message<S: Transport>(
    reader: &mut SplitStream<WebSocketStream<S>>,
    writer: &Mutex<SplitSink<WebSocketStream<S>, Message>>,
    silence: Duration,
) -> Option<Vec<u8>> {
    loop {
        let message = match timeout(silence, reader.next()).await {
            Ok(message) => message,
            Err(_) => {
                let probe = async {
                    writer.lock().await.send(Message::Ping(Bytes::new())).await.ok()?;
                    reader.next().await
                };
                timeout(silence, probe).await.ok()?
            }
        };
        match message?.ok()? {
            Message::Text(text) => return Some(Bytes::from(text).into()),
            Message::Close(_) => return None,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio_tungstenite::tungstenite::protocol::Role;

    use super::*;

    #[tokio::test]
    async fn a_quiet_peer_is_kept_and_a_vanished_one_is_noticed() {
        let (ours, theirs) = tokio::io::duplex(1024);
        let connection =
            connect(WebSocketStream::from_raw_socket(ours, Role::Client, None).await, Duration::from_secs(1));
        let mut peer = WebSocketStream::from_raw_socket(theirs, Role::Server, None).await;

        for _ in 0..2 {
            assert!(peer.next().await.unwrap().unwrap().is_ping());
            // This sends the pong.
            peer.flush().await.unwrap();
        }
        assert!(timeout(Duration::from_secs(60), connection.closed()).await.is_ok());
    }

    #[tokio::test]
    async fn tls_is_refused_without_showing_the_secret() {
        let url = Url::parse("wss://127.0.0.1:1/devtools?token=secret").unwrap();
        let message = attach(&url, Trust::default()).await.err().unwrap().to_string();
        assert!(message.contains("TLS") && !message.contains("secret"), "{message}");
    }
}
