//! Tunnels through the operator's own HTTP or SOCKS5 proxy.

use std::io;
use std::net::SocketAddr;

use base64::prelude::{BASE64_STANDARD, Engine};
use berth_policy::network::{Destination, Host};
use berth_types::Secret;
use percent_encoding::percent_decode_str;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_socks::TargetAddr;
use tokio_socks::tcp::Socks5Stream;
use url::Url;

use crate::failure::plain;

const MAX_HEAD_BYTES: usize = 16 << 10;

/// The operator's proxy, and how to sign in to it.
#[derive(Clone, PartialEq)]
pub(crate) struct Upstream {
    pub(crate) address: Destination,
    /// Whether it is given names rather than the addresses that were judged.
    pub(crate) resolves: bool,
    protocol: Protocol,
    credentials: Option<(String, Secret)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Protocol {
    Http,
    Socks5,
}

/// Why the upstream proxy failed, in words that complete "the upstream proxy …". No variant repeats the proxy's own
/// words, which may echo the password.
#[derive(Debug, thiserror::Error)]
pub(crate) enum UpstreamError {
    #[error("failed ({})", plain(.0))]
    Io(#[from] io::Error),
    #[error("did not answer in time")]
    Silent,
    #[error("did not accept the user name and password, or wants them")]
    Credentials,
    #[error("answered with status {0}")]
    Status(u16),
    #[error("did not answer as an HTTP proxy")]
    NotHttp,
    #[error("failed ({0})")]
    Socks(tokio_socks::Error),
}

impl Upstream {
    pub(crate) fn read(url: &str, resolves: bool) -> Option<Self> {
        let url = Url::parse(url).ok()?;
        let protocol = match url.scheme() {
            "http" => Protocol::Http,
            "socks5" | "socks5h" => Protocol::Socks5,
            _ => return None,
        };
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let credentials = (decode(url.username()), Secret::from(decode(url.password().unwrap_or_default())));
        Some(Self {
            address: Destination {
                host: url.host_str()?.parse().ok()?,
                port: url.port_or_known_default().unwrap_or(1080),
            },
            resolves: resolves || url.scheme() == "socks5h",
            protocol,
            credentials: Some(credentials).filter(|credentials| *credentials != Default::default()),
        })
    }

    /// Afterwards `stream` is a connection to `target`.
    pub(crate) async fn open_tunnel(
        &self,
        stream: &mut TcpStream,
        target: &Destination,
    ) -> Result<(), UpstreamError> {
        match self.protocol {
            Protocol::Http => self.http_connect(stream, target).await,
            Protocol::Socks5 => self.socks_connect(stream, target).await,
        }
    }

    async fn http_connect(&self, stream: &mut TcpStream, target: &Destination) -> Result<(), UpstreamError> {
        let authorization = self.credentials.as_ref().map_or(String::new(), |(user, password)| {
            format!(
                "Proxy-Authorization: Basic {}\r\n",
                BASE64_STANDARD.encode(format!("{user}:{}", password.expose()))
            )
        });
        let request = format!("CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n{authorization}\r\n");
        stream.write_all(request.as_bytes()).await?;
        loop {
            match read_status(stream).await? {
                100..200 => {}
                200..300 => return Ok(()),
                407 => return Err(UpstreamError::Credentials),
                status => return Err(UpstreamError::Status(status)),
            }
        }
    }

    async fn socks_connect(&self, stream: &mut TcpStream, target: &Destination) -> Result<(), UpstreamError> {
        use tokio_socks::Error::{AuthorizationRequired, NoAcceptableAuthMethods, PasswordAuthFailure};
        let target = match &target.host {
            Host::Address(address) => TargetAddr::Ip(SocketAddr::new(*address, target.port)),
            Host::Name(name) => TargetAddr::Domain(name.into(), target.port),
        };
        let tunnel = match &self.credentials {
            Some((user, password)) => {
                Socks5Stream::connect_with_password_and_socket(stream, target, user, password.expose()).await
            }
            None => Socks5Stream::connect_with_socket(stream, target).await,
        };
        tunnel.map(drop).map_err(|error| match error {
            AuthorizationRequired | NoAcceptableAuthMethods | PasswordAuthFailure(_) => {
                UpstreamError::Credentials
            }
            tokio_socks::Error::Io(cause) => UpstreamError::Io(cause),
            other => UpstreamError::Socks(other),
        })
    }
}

/// Reads one response head and no more: what follows it is the site's.
async fn read_status(stream: &mut TcpStream) -> Result<u16, UpstreamError> {
    let mut head = Vec::new();
    let mut chunk = [0; 1024];
    while head.len() < MAX_HEAD_BYTES {
        let (before, waiting) = (head.len(), stream.peek(&mut chunk).await?);
        head.extend(&chunk[..waiting]);
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut response = httparse::Response::new(&mut headers);
        match response.parse(&head) {
            Ok(httparse::Status::Complete(length)) => {
                stream.read_exact(&mut chunk[..length - before]).await?;
                return response.code.ok_or(UpstreamError::NotHttp);
            }
            Ok(httparse::Status::Partial) if waiting > 0 => stream.read_exact(&mut chunk[..waiting]).await?,
            _ => break,
        };
    }
    Err(UpstreamError::NotHttp)
}
