//! `berth up`, `down` and `restart`.

use std::path::Path;
use std::time::Duration;

use anyhow::{bail, ensure};
use berth_config::{Paths, Settings};
use berth_proto::v1::PrepareToStopReply;
use berth_proto::v1::prepare_to_stop_reply::Loss;
use tokio::time::timeout;
use tonic::transport::Channel;

use super::output::{say, warn};
use super::{status, upgrade};
use crate::account::need_root;
use crate::operator::{Operator, connect};
use crate::supervisor::{self, CommandLock, Log, Up, roster};
use crate::systemd::notify::{Probe, reporting};
use crate::text::printable;
use crate::{launchd, systemd};

/// How long a listener may take to show that it is not hung.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(3);
const UNDER_SYSTEMD: &str = "Berth is running. For its log: journalctl -u 'berth*'";

pub(super) async fn up(paths: &Paths, detach: bool) -> anyhow::Result<()> {
    need_root(paths, "start Berth")?;
    if paths.is_system() {
        systemd::up(paths).await?;
        return say(UNDER_SYSTEMD);
    }
    if detach {
        upgrade::offer(paths).await?;
    }
    let command_lock = command_lock(paths).await?;
    if detach {
        let outcome = supervisor::up(paths, &command_lock).await?;
        drop(command_lock);
        return report(paths, outcome).await;
    }
    reporting(Probe::Listener, supervisor::supervise(paths, Log::Stderr, || drop(command_lock))).await
}

pub(super) async fn down(paths: &Paths, force: bool) -> anyhow::Result<()> {
    need_root(paths, "stop Berth")?;
    if !force {
        save_sessions(paths, "berth down").await?;
    }
    let was_running = if paths.is_system() {
        let was_running =
            systemd::unit(systemd::TARGET).await.is_active || Operator::connect(paths).await.is_ok();
        systemd::down().await.map(|()| was_running)?
    } else {
        paths.run_dir().exists() && stop(paths, &CommandLock::take(paths).await?).await?
    };
    say(if was_running { "Berth has stopped." } else { "Berth was not running." })
}

pub(super) async fn restart(paths: &Paths, force: bool) -> anyhow::Result<()> {
    need_root(paths, "restart Berth")?;
    // Daemons that work are not given up for ones that cannot start.
    if let Err(error) = Settings::load(paths) {
        bail!("{error} Nothing was restarted.");
    } else if let Some(obstacle) = systemd::obstacles::find(paths).await.first() {
        bail!("{obstacle} Nothing was restarted.");
    } else if !paths.is_system()
        && let Err(error) = berth_store::check_key(paths)
    {
        bail!("{error} Nothing was restarted.");
    } else if !force {
        save_sessions(paths, "berth restart").await?;
    }
    if paths.is_system() {
        systemd::restart(paths).await?;
        return say(UNDER_SYSTEMD);
    } else if let Some(pid) = supervisor::pid(paths)
        && systemd::restart_user_unit(pid).await?
    {
        return say("Berth is running. For its log: journalctl --user -u berth");
    }
    let service = launchd::service_of(supervisor::pid(paths)).await;
    let command_lock = command_lock(paths).await?;
    stop(paths, &command_lock).await?;
    if let Some(service) = service {
        drop(command_lock);
        service.start(paths).await?;
        return say("Berth is running. For its log: brew services info --verbose berth");
    }
    report(paths, supervisor::up(paths, &command_lock).await?).await
}

/// Has every session saved, and fails if the disk refuses one: a stop would drop what it stored last, which
/// may be a login. `command` is the one that stops Berth with `--force`.
pub(super) async fn save_sessions(paths: &Paths, command: &str) -> anyhow::Result<()> {
    // A listener that does not answer can save nothing, and stopping it is the remedy.
    let prepared = async {
        let mut operator = timeout(ANSWER_TIMEOUT, Operator::connect(paths)).await.ok()?.ok()?;
        timeout(ANSWER_TIMEOUT, operator.sessions()).await.ok()?.ok()?;
        operator.prepare_to_stop().await.ok()
    };
    let PrepareToStopReply { unsaved, unsavable, .. } = prepared.await.unwrap_or_default();
    if let Some(Loss { what, .. }) = unsaved.first() {
        let ids: Vec<_> = unsaved.iter().map(|loss| loss.session_id.as_str()).collect();
        bail!(
            "Berth keeps running, because stopping would lose the latest logins and other changes of {}. {} \
             `{command} --force` gives those changes up.",
            ids.join(", "),
            printable(what)
        );
    }
    for Loss { session_id, what } in unsavable {
        warn(&format!("Session {session_id} loses what Berth cannot save: {}.", printable(&what)));
    }
    Ok(())
}

/// Connects to the listener, and first starts the daemons if they are down and this is no system install.
pub(super) async fn connect_or_start(paths: &Paths, socket: &Path) -> anyhow::Result<Channel> {
    match connect(paths, socket).await {
        Err(_) if !paths.is_system() => {
            supervisor::up(paths, &command_lock(paths).await?).await?;
            connect(paths, socket).await
        }
        outcome => outcome,
    }
}

async fn command_lock(paths: &Paths) -> anyhow::Result<CommandLock> {
    paths.create()?;
    CommandLock::take(paths).await
}

pub(super) async fn stop(paths: &Paths, command_lock: &CommandLock) -> anyhow::Result<bool> {
    let was_running = supervisor::down(paths, command_lock).await?;
    ensure!(
        Operator::connect(paths).await.is_err(),
        "A listener is running that `berth up` did not start. Stop it the way it was started; \
         `berth status` shows its pid."
    );
    Ok(was_running)
}

async fn report(paths: &Paths, outcome: Up) -> anyhow::Result<()> {
    for entry in roster::read(paths).iter().filter(|entry| entry.process.is_none()) {
        warn(&format!("{} is not running. {}", entry.daemon, entry.last_exit.as_deref().unwrap_or_default()));
    }
    match outcome {
        Up::Started => say(&format!("Berth is running. Its log is {}", paths.log_file().display())),
        Up::AlreadyRunning => {
            status::warn_of_other_settings(paths).await;
            say("Berth is already running.")
        }
    }
}
