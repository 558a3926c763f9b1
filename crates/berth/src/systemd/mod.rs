//! The daemons of a system install, which are systemd's to start and stop.

pub(crate) mod notify;
pub(crate) mod obstacles;

use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use berth_config::Paths;
use tokio::process::Command;
use tokio::time::timeout;

use crate::entry::ERROR_PREFIX;
use crate::operator::Operator;
use crate::poll::poll;

pub(crate) const TARGET: &str = "berth.target";
/// How long to wait for a command, which is longer than systemd waits for a unit.
const DEADLINE: Duration = Duration::from_secs(120);
const LINKING: Duration = Duration::from_secs(15);
/// The extra time that a unit gets if it was started a moment ago.
const STARTING: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct Unit {
    pub(crate) is_active: bool,
    pub(crate) pid: Option<u32>,
    pub(crate) restarts: u32,
}

/// Returns once agents can browse.
pub(crate) async fn up(paths: &Paths) -> anyhow::Result<()> {
    // Starting the target alone succeeds whatever its daemons do.
    if let Err(error) = run("systemctl", &["start", TARGET, "berth-egress", "berth-listener"]).await {
        if let Some(obstacle) = obstacles::find(paths).await.first() {
            return Err(anyhow!("berth-listener could not start. {obstacle}"));
        }
        for unit in ["berth-listener", "berth-key", "berth-egress"] {
            if let Some(words) = last_words(unit).await {
                return Err(anyhow!("{unit} could not start. {words}"));
            }
        }
        return Err(error);
    }
    let is_linked =
        async || Operator::connect(paths).await.ok()?.status().await.ok()?.egress_connected.then_some(());
    poll(LINKING, is_linked)
        .await
        .context("The daemons run, but do not answer. See `journalctl -u 'berth*'`.")
}

pub(crate) async fn down() -> anyhow::Result<()> {
    // Stopping the target alone returns before they have stopped.
    run("systemctl", &["stop", TARGET, "berth-*.service", "berth-*.timer"]).await.map(drop)
}

pub(crate) async fn restart(paths: &Paths) -> anyhow::Result<()> {
    run("systemctl", &["restart", TARGET]).await?;
    up(paths).await
}

/// Restarts the user unit, if that is what runs the supervisor `pid`.
pub(crate) async fn restart_user_unit(pid: u32) -> anyhow::Result<bool> {
    if !berth_sys::process::is_in_user_unit(pid, "berth.service") {
        return Ok(false);
    }
    let restarted = run("systemctl", &["--user", "restart", "berth"]).await;
    restarted.map(|_| true).context("Berth runs as a user unit, and `systemctl --user restart berth` failed")
}

/// Why the HTTP port is closed, if a system install is meant to have it open.
pub(crate) async fn http_trouble(paths: &Paths) -> Option<String> {
    if !paths.is_system() {
        return None;
    }
    run("systemctl", &["is-enabled", "berth-mcp"]).await.ok().filter(|state| state.starts_with("enabled"))?;
    if poll(STARTING, async || unit("berth-mcp").await.is_active.then_some(())).await.is_some() {
        return None;
    }
    let cause = last_words("berth-mcp").await.map(|words| format!(" {words}")).unwrap_or_default();
    Some(format!("berth-mcp is enabled, but not running.{cause} Its variables are in /etc/berth/mcp.env."))
}

/// Returns a unit's state. It counts as not active if systemd cannot be asked.
pub(crate) async fn unit(name: &str) -> Unit {
    let shown = run("systemctl", &["show", "--property=ActiveState,MainPID,NRestarts", name]).await;
    let shown = shown.unwrap_or_default();
    let value = |key: &str| shown.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('='));
    let number = |key| value(key)?.parse().ok();
    Unit {
        is_active: value("ActiveState") == Some("active"),
        pid: number("MainPID").filter(|pid| *pid != 0),
        restarts: number("NRestarts").unwrap_or(0),
    }
}

/// The error with which a unit's latest run ended, if this account may read the journal.
pub(crate) async fn last_words(unit: &str) -> Option<String> {
    // A unit that keeps failing may just have been started again, and have said nothing yet.
    let started = async || {
        let shown = run("systemctl", &["show", "--property=InvocationID,SubState", unit]).await;
        Some(shown.unwrap_or_default()).filter(|shown| !shown.contains("SubState=start"))
    };
    let shown = poll(STARTING, started).await?;
    let run_id = shown.lines().find_map(|line| line.strip_prefix("InvocationID="))?;
    let of_run = format!("_SYSTEMD_INVOCATION_ID={run_id}");
    let _ = run("journalctl", &["--sync"]).await;
    let lines = run("journalctl", &["--quiet", "--output=cat", "--lines=20", &of_run]).await.ok()?;
    lines.lines().rev().find_map(|line| line.strip_prefix(ERROR_PREFIX)).map(str::to_owned)
}

pub(crate) async fn run(program: &str, arguments: &[&str]) -> anyhow::Result<String> {
    let output = Command::new(program).args(arguments).stdin(Stdio::null()).kill_on_drop(true).output();
    let output = timeout(DEADLINE, output)
        .await
        .with_context(|| format!("{program} does not answer. See `systemctl list-jobs`"))?
        .with_context(|| format!("Cannot run {program}, which a system install needs"))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
