//! Translates MCP into calls to the listener, from standard input or from HTTP.
//!
//! `server` has the MCP methods, which both transports share. It checks a call's arguments against the tool's
//! declaration, sends the operation through `daemons`, and has `render` make the result. `stdio` serves the one
//! client that started this process, and `http` serves clients with a token, together with OAuth and file transfer.
//! `remote` is the other end of that: the client of another machine's Berth.
//!
//! A client on standard input has more. `project` reads and writes its files for the listener, and `questions` asks it for
//! its roots, or asks its person whether to allow a private address. `shell` is `berth-do`, the same calls as commands.
//!
//! Sessions, tokens and permissions are all the listener's. This process keeps only its rate limits' counts and the
//! calls that are under way, so it may be killed at any time. It tells the listener which answers were delivered, by
//! which a retry is known from a new call.

mod allowing;
mod approving;
mod batches;
mod call_ids;
mod catalog;
mod daemons;
mod error;
mod http;
mod message;
mod order;
mod output;
mod project;
mod questions;
mod receipts;
mod remote;
mod render;
mod running;
mod server;
pub mod shell;
mod starter;
mod stdio;

use std::sync::Arc;

use anyhow::Context;
use berth_config::{Environment, HttpSettings};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use crate::catalog::Catalog;
use crate::daemons::Daemons;
pub use crate::remote::{Remote, RemoteFile};
use crate::server::{Client, Server};

/// Serves MCP as `environment` says: on HTTP until the future is dropped, or else on standard input and output
/// until the input ends.
///
/// There, trouble with the state directory or the daemons does not end it: a client shows a tool's error
/// to the model, but seldom a server's last words to anyone.
pub async fn run(environment: &Environment) -> anyhow::Result<()> {
    if let Some(remote) = Remote::named_in(environment)? {
        return remote::bridge(remote).await;
    }
    let (catalog, http) =
        (Arc::new(Catalog::select(&entries("BERTH_TOOLS"))?), HttpSettings::resolve(environment)?);
    let daemons = Daemons::new(entries("BERTH_ALLOW_PRIVATE"));
    if let Some(settings) = http {
        return http::serve(settings, catalog, daemons).await;
    }
    daemons.warm_up();
    match Server::new(catalog, daemons, Client::local()?).serve(stdio::Stdio::open()?).await {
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

/// 128 bits, in hexadecimal.
fn random_word() -> anyhow::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|error| anyhow::anyhow!("The system gives no random numbers: {error}"))?;
    Ok(format!("{:032x}", u128::from_ne_bytes(bytes)))
}
