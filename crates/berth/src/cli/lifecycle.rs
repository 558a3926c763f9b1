//! `berth up`, `down` and `restart`.

use anyhow::{bail, ensure};
use berth_config::{Paths, Settings};
use tonic::transport::Channel;

use super::output::{say, warn};
use super::status;
use crate::operator::{Operator, connect};
use crate::supervisor::{self, Log, Turn, Up, roster};

pub(super) async fn up(paths: &Paths) -> anyhow::Result<()> {
    let turn = turn(paths).await?;
    supervisor::supervise(paths, Log::Stderr, || drop(turn)).await
}

pub(super) async fn up_detached(paths: &Paths) -> anyhow::Result<()> {
    let outcome = supervisor::up(paths, &turn(paths).await?).await?;
    report(paths, outcome).await
}

pub(super) async fn down(paths: &Paths) -> anyhow::Result<()> {
    let was_running = paths.run_dir().exists() && stop(paths, &Turn::take(paths).await?).await?;
    say(if was_running { "Berth has stopped." } else { "Berth was not running." })
}

pub(super) async fn restart(paths: &Paths) -> anyhow::Result<()> {
    // Daemons that work are not given up for ones that cannot start.
    if let Err(error) = Settings::load(paths) {
        bail!("{error} Nothing was restarted.");
    } else if let Err(error) = berth_store::check_key(paths) {
        bail!("{error} Nothing was restarted.");
    }
    let turn = turn(paths).await?;
    stop(paths, &turn).await?;
    report(paths, supervisor::up(paths, &turn).await?).await
}

/// The agents' socket, for a command that should work before any agent has started the daemons.
pub(super) async fn connect_or_start(paths: &Paths) -> anyhow::Result<Channel> {
    if let Ok(channel) = connect(paths, &paths.agent_socket()).await {
        return Ok(channel);
    }
    supervisor::up(paths, &turn(paths).await?).await?;
    connect(paths, &paths.agent_socket()).await
}

async fn turn(paths: &Paths) -> anyhow::Result<Turn> {
    paths.create()?;
    Turn::take(paths).await
}

pub(super) async fn stop(paths: &Paths, turn: &Turn) -> anyhow::Result<bool> {
    let was_running = supervisor::down(paths, turn).await?;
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
