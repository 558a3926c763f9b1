//! Starts a supervisor in the background, unless there is one.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use anyhow::{Context, anyhow, bail};
use berth_config::Paths;
use berth_sys::child::{self, Lifetime};
use berth_sys::process::{self, Process};
use nix::sys::signal::Signal;
use tokio::io::AsyncReadExt;
use tokio::time::timeout;

use super::lock::{CommandLock, SupervisorLock};
use super::watch::CHECK_NOW;
use super::{Daemon, Log, poll, ready, roster, sibling, stop, supervise};
use crate::entry::ERROR_PREFIX;
use crate::operator::Operator;

/// What a background supervisor says on its stderr, in place of an error, before it closes it.
const READY: &str = "ready\n";

/// What a background supervisor is started as. Its file is the reaper's, whose code is in memory anyway:
/// that of `berth` would take 5 MB more.
const COMMAND_LINE: [&str; 2] = ["berth", "supervise"];

#[derive(Clone, Copy)]
pub(crate) enum Up {
    Started,
    AlreadyRunning,
}

/// Returns once the daemons answer.
pub(crate) async fn up(paths: &Paths, _: &CommandLock) -> anyhow::Result<Up> {
    if join(paths).await? {
        return Ok(Up::AlreadyRunning);
    }
    stop::leftovers(paths).await?;
    // Daemons that someone started in another way are theirs to look after.
    if Operator::connect(paths).await.is_ok() {
        return Ok(Up::AlreadyRunning);
    }
    launch(paths).await.map(|()| Up::Started)
}

/// Waits for the daemons of a running supervisor. `false` if there is none, or it ends meanwhile.
async fn join(paths: &Paths) -> anyhow::Result<bool> {
    let before = roster::read(paths);
    // A client runs this when it gets no answer. The supervisor may be stopped, or a daemon may hang.
    if let Some(supervisor) = SupervisorLock::holder(paths).and_then(Process::of) {
        supervisor.signal(Signal::SIGCONT);
        supervisor.signal(CHECK_NOW);
    }
    let attempt = async || {
        let Some(pid) = SupervisorLock::holder(paths) else { return Some(Ok(false)) };
        let outcome = ready::look(paths, &before).await;
        let is_waiting = |entry: &roster::Entry| entry.daemon.is_essential() && entry.process.is_none();
        if outcome.is_none()
            && roster::read(paths).iter().any(is_waiting)
            && let Some(supervisor) = Process::of(pid)
        {
            supervisor.signal(CHECK_NOW);
        }
        outcome.map(|outcome| outcome.map(|()| true))
    };
    poll(ready::DEADLINE, attempt).await.with_context(|| ready::timed_out(paths))?
}

async fn launch(paths: &Paths) -> anyhow::Result<()> {
    let [name, argument] = COMMAND_LINE;
    let mut command = Command::new(sibling(&Daemon::Reaper.to_string())?);
    command.arg0(name).arg(argument).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    child::set_apart(&mut command, Lifetime::Independent)?;
    let mut child = tokio::process::Command::from(command).spawn().context("Cannot start the supervisor")?;
    let mut stderr = child.stderr.take().context("The supervisor has no output")?;

    let mut said = String::new();
    timeout(ready::DEADLINE + 2 * stop::GRACE, stderr.read_to_string(&mut said))
        .await
        .map_err(|_| anyhow!(ready::timed_out(paths)))??;
    if said.ends_with(READY) {
        return Ok(());
    }
    let status = child.wait().await?;
    match said.split_once(ERROR_PREFIX) {
        Some((_, error)) => bail!("{}", error.trim_end()),
        None => bail!("The supervisor ended ({status}). Run `berth up` without --detach to see why. {said}"),
    }
}

/// Whether [`launch`] started that supervisor.
pub(crate) fn was_detached(pid: u32) -> bool {
    process::command_line(pid).split(|it| *it == 0).take(2).eq(COMMAND_LINE.map(str::as_bytes))
}

/// Whether [`launch`] started this process.
pub(crate) fn is_detached() -> bool {
    std::env::args_os().eq(COMMAND_LINE)
}

/// The background supervisor's side of [`launch`].
pub(crate) async fn supervise_detached() -> anyhow::Result<()> {
    process::take_name(COMMAND_LINE[0]);
    let paths = &Paths::from_env()?;
    let null = File::options().write(true).open("/dev/null")?;
    let report_ready = || {
        // The command that waits for this may have been killed.
        let _ = io::stderr().write_all(READY.as_bytes());
        let _ = nix::unistd::dup2_stderr(&null);
    };
    supervise(paths, Log::file(paths.log_file())?, report_ready).await
}
