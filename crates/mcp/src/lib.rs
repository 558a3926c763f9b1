//! Translates MCP to gRPC. It keeps nothing and decides nothing, so it may be killed at any time.

mod catalog;
mod daemons;
mod error;
mod order;
mod render;
mod server;
mod starter;
mod stdio;

use anyhow::Context;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use crate::catalog::Catalog;
use crate::daemons::Daemons;
use crate::server::Server;

/// Serves MCP on standard input and output, until the input ends.
///
/// Trouble with the state directory or the daemons does not end it: a client shows a tool's error
/// to the model, but seldom a server's last words to anyone.
pub async fn run() -> anyhow::Result<()> {
    let catalog = Catalog::select(&entries("BERTH_TOOLS"))?;
    let daemons = Daemons::new(entries("BERTH_ALLOW_PRIVATE"));
    daemons.warm_up();
    match Server::new(catalog, daemons)?.serve(stdio::Stdio::open()?).await {
        Ok(service) => service.waiting().await.map(drop).context("The MCP service failed"),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(error).context("The MCP handshake failed"),
    }
}

/// The list in an environment variable.
fn entries(variable: &str) -> Vec<String> {
    let list = std::env::var_os(variable).unwrap_or_default();
    let is_separator = |letter: char| letter == ',' || letter.is_whitespace();
    list.to_string_lossy().split(is_separator).filter(|entry| !entry.is_empty()).map(str::to_owned).collect()
}
