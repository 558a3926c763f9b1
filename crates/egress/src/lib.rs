//! Chrome's only way out.
//!
//! A SOCKS5 server on ports that the listener hands over. For each connection it checks who is calling,
//! resolves the host, judges the addresses, and dials one that it judged.

mod connection;
mod dial;
mod failure;
mod lease;
mod port;
mod relay;
mod reports;
mod resend;
mod route;
mod rules;
mod service;
mod socks;
mod upstream;

use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use berth_config::Paths;
use berth_proto::socket;
use berth_proto::v1::egress_server::EgressServer;
use tokio::signal::unix::{SignalKind, signal};
use tonic::transport::Server;

use port::Ports;
use service::Service;

/// Serves until SIGTERM or SIGINT.
pub async fn run(paths: Paths) -> anyhow::Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    paths.create()?;
    let listen =
        |path: &Path| socket::listen(path).with_context(|| format!("Cannot listen on {}", path.display()));
    let calls = listen(&paths.egress_socket())?;
    let leases = listen(&paths.egress_ports_socket())?;
    let ports = Arc::new(Ports::new(paths));
    tokio::select! {
        served = Server::builder().serve_with_incoming(EgressServer::new(Service(ports.clone())), calls) => Ok(served?),
        () = lease::accept(leases.into_inner(), ports) => Ok(()),
        _ = terminate.recv() => Ok(()),
        _ = interrupt.recv() => Ok(()),
    }
}
