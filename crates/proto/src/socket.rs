//! gRPC over Unix sockets.

use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use hyper_util::rt::TokioIo;
use tokio::net::{UnixListener, UnixStream};
use tokio_stream::wrappers::UnixListenerStream;
use tonic::transport::server::UdsConnectInfo;
use tonic::transport::{Channel, Endpoint};

/// The largest message either way. A screenshot outgrows gRPC's default of 4 MiB.
pub const MAX_MESSAGE_BYTES: usize = 32 << 20;
/// The most of a project's file in one message. Both ends of a stream keep room for its largest message in each
/// direction, and a project's stream lasts as long as its client.
pub const PROJECT_PIECE_BYTES: u64 = 64 << 10;

const ADDRESS: &str = "http://berth";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// Connects to the daemon at `path`. The channel notices a peer that has stopped answering.
pub async fn connect(path: &Path) -> Result<Channel, tonic::transport::Error> {
    let endpoint = Endpoint::from_static(ADDRESS)
        .http2_keep_alive_interval(Duration::from_secs(10))
        .keep_alive_timeout(Duration::from_secs(20));
    dial(endpoint, path).await
}

/// Like [`connect`], but sends no pings, which would wake both ends for as long as a stream is open.
pub async fn connect_quietly(path: &Path) -> Result<Channel, tonic::transport::Error> {
    dial(Endpoint::from_static(ADDRESS), path).await
}

async fn dial(endpoint: Endpoint, path: &Path) -> Result<Channel, tonic::transport::Error> {
    let path = path.to_owned();
    endpoint
        .connect_timeout(CONNECT_TIMEOUT)
        .connect_with_connector(tower::service_fn(move |_| {
            let path = path.clone();
            async move { UnixStream::connect(path).await.map(TokioIo::new) }
        }))
        .await
}

/// Listens at `path`, in place of a socket that a dead daemon left there.
pub fn listen(path: &Path) -> io::Result<UnixListenerStream> {
    if std::os::unix::net::UnixStream::connect(path).is_ok() {
        return Err(io::Error::new(io::ErrorKind::AddrInUse, "another daemon answers there"));
    }
    match std::fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    let listener = UnixListener::bind(path)?;
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o660))?;
    Ok(UnixListenerStream::new(listener))
}

/// The account that sent `request`, as the kernel tells it.
pub fn peer_uid<T>(request: &tonic::Request<T>) -> Option<u32> {
    Some(request.extensions().get::<UdsConnectInfo>()?.peer_cred?.uid())
}
