//! Chrome's only way out: a SOCKS5 server with one port for each session.
//!
//! The listener binds a port and hands its socket over, then sends that session's rules by gRPC. A port accepts
//! nothing until it has rules, and closes when the listener's connection ends. So without either daemon, pages have
//! no network.
//!
//! For each connection the daemon checks who is calling, resolves the host once, has `berth_policy` judge the
//! addresses, and dials one that was judged, directly or through the operator's proxy. An open connection is judged
//! again when the rules change. Each refusal is kept for the listener to tell the agent.
//!
//! The daemon never opens TLS. It only relays bytes, and `resend` explains how it still keeps Chrome from sending an
//! unsafe request twice.

mod connection;
mod deadline;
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
