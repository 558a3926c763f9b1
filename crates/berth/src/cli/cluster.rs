//! `berth cluster`, and the commands that use a cluster's store without a listener.

use std::time::Duration;

use anyhow::{Context, bail, ensure};
use berth_config::{ClusterSettings, Paths, Settings};
use berth_proto::v1::list_nodes_reply::Node;
use berth_proto::v1::nodes_client::NodesClient;
use berth_proto::v1::{DrainReply, DrainRequest, ListNodesReply, ListNodesRequest};
use berth_store::cluster::{Cluster, Imported, Role};
use clap::Subcommand;
use serde_json::json;

use super::Format;
use super::output::{self, count, say, warn};
use crate::account::{AsListener, need_root};
use crate::operator::{Operator, answer, answer_within, connect};
use crate::supervisor::{self, CommandLock};

/// The time for the moves that begin when a drain's own is up.
const LAST_MOVES: Duration = Duration::from_secs(120);

#[derive(Subcommand)]
pub(super) enum Command {
    /// Show the nodes with their leases and load, and warn if they differ (the default)
    Status,
    /// Move this node's sessions to the others, before you stop it; exit with 1 if any stays
    Drain {
        /// How long to wait for calls, approvals and people, such as 90s or 5m
        #[arg(long, value_name = "TIME", default_value = "5m", value_parser = berth_config::duration)]
        timeout: Duration,
    },
    /// Copy this machine's sessions, logins, tokens and files into the cluster
    Migrate,
}

pub(super) async fn run(paths: &Paths, command: Option<Command>, format: Format) -> anyhow::Result<()> {
    let nodes = async || anyhow::Ok(NodesClient::new(connect(paths, &paths.operator_socket()).await?));
    match command.unwrap_or(Command::Status) {
        Command::Status => show(answer(nodes().await?.list_nodes(ListNodesRequest {})).await?, format),
        Command::Drain { timeout } => {
            let request = DrainRequest { timeout_ms: timeout.as_millis() as u64 };
            tell_drained(answer_within(timeout + LAST_MOVES, nodes().await?.drain(request)).await?)
        }
        Command::Migrate => migrate(paths).await,
    }
}

fn show(reply: ListNodesReply, format: Format) -> anyhow::Result<()> {
    let ListNodesReply { nodes, warnings, sessions, blobs_problem } = reply;
    if format.json {
        let row = |Node { address, version, lease_ms, is_draining, awake, room, sessions, is_this }| {
            json!({
                "address": address, "version": version, "leaseMs": lease_ms, "isDraining": is_draining, "awake": awake,
                "room": room, "sessions": sessions, "isThis": is_this,
            })
        };
        output::json(&nodes.into_iter().map(row).collect::<Vec<_>>())?;
    } else {
        let cells = |node: Node| {
            let name = if node.is_this { format!("{} (this)", node.address) } else { node.address };
            if node.lease_ms == 0 {
                return [name, node.version, "gone".into(), "ended".into(), "-".into(), "-".into()];
            }
            let state = if node.is_draining { "draining" } else { "ready" };
            let lease = format!("{:.1} s", node.lease_ms as f64 / 1000.0);
            [name, node.version, state.into(), lease, node.awake.to_string(), node.room.to_string()]
        };
        output::table(["NODE", "VERSION", "STATE", "LEASE", "AWAKE", "ROOM"], nodes.into_iter().map(cells))?;
        say(&format!("The cluster has {}.", count(sessions as u32, "session")))?;
    }
    warnings.iter().chain(&blobs_problem).for_each(|warning| warn(warning));
    Ok(())
}

fn tell_drained(DrainReply { moved, stayed }: DrainReply) -> anyhow::Result<()> {
    say(&format!("Moved {}. This node takes no more until it is restarted.", count(moved, "session")))?;
    let lines: String = stayed.iter().map(|it| format!("\n  {}: {}", it.session_id, it.why)).collect();
    ensure!(
        stayed.is_empty(),
        "{} stayed. Drain again, or stop the node all the same:{lines}",
        count(stayed.len() as u32, "session")
    );
    Ok(())
}

/// Returns this machine's `[cluster]`, if it has one. Where no node has run, a mistake in the settings keeps nobody from
/// the store.
pub(super) fn settings(paths: &Paths) -> anyhow::Result<Option<ClusterSettings>> {
    match Settings::load(paths) {
        Err(_) if !paths.node_dir().exists() => Ok(None),
        loaded => Ok(loaded?.cluster),
    }
}

/// Does `work` as a member of the cluster that takes no sessions.
pub(super) async fn as_member<T>(
    settings: &ClusterSettings,
    paths: &Paths,
    work: impl AsyncFnOnce(&Cluster) -> Result<T, berth_store::Error>,
) -> Result<T, berth_store::Error> {
    let cluster = Cluster::join(settings, paths, Role::Command).await?;
    let result = work(&cluster).await;
    cluster.leave().await;
    result
}

async fn migrate(paths: &Paths) -> anyhow::Result<()> {
    need_root(paths, "move the store into a cluster")?;
    paths.check_vault()?;
    let settings = Settings::load(paths)?.cluster.with_context(|| {
        format!(
            "{} has no [cluster] section. Add one with `database` and `blobs`, then try again.",
            paths.config_file().display()
        )
    })?;
    ensure!(
        paths.holds_store(),
        "There is no store in {}, so there is nothing to move. Set STATE_DIR to the directory that Berth used.",
        paths.state_dir().display()
    );
    paths.create()?;
    let _turn = CommandLock::take(paths).await?;
    if supervisor::pid(paths).is_some() || Operator::connect(paths).await.is_ok() {
        bail!(
            "Berth is running in {}. Nothing was changed. Stop it with `berth down`, then try again.",
            paths.state_dir().display()
        );
    }
    let listener = AsListener::with_key(paths)?;
    match as_member(&settings, &listener.paths, async |cluster| cluster.import(&listener.paths).await).await?
    {
        Imported::Before => say("The cluster has this machine's state already. Nothing was changed."),
        Imported::Now(contents) => {
            contents.warning().iter().for_each(|warning| warn(warning));
            say(&format!(
                "Copied {contents} into the cluster. Start this node with `berth up --detach`.\n\
                 The store in {} stays as it is, and a node does not use it.",
                paths.state_dir().display()
            ))
        }
    }
}
