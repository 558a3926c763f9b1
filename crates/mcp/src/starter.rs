//! Starts the daemons through `berth up --detach`, whose lock lets only one set start.

use std::process::Stdio;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use tokio::process::Command;

/// Beyond the command's own deadlines, which give the better explanation.
const DEADLINE: Duration = Duration::from_secs(200);
const OFFER_UPGRADE_EVERY: Duration = Duration::from_secs(300);
const MAX_CAUSE_CHARS: usize = 4000;

/// The cause and the next step.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct StartError(String);

type Attempt = Shared<BoxFuture<'static, Result<(), StartError>>>;

/// Callers share one attempt, which goes on when they are cancelled.
#[derive(Default)]
pub(crate) struct Starter {
    attempt: Mutex<Option<Attempt>>,
    offered_upgrade: Mutex<Option<Instant>>,
}

impl Starter {
    /// The attempt under way, or a new one.
    pub(crate) fn start(&self) -> Attempt {
        let mut slot = self.attempt.lock();
        unfinished(slot.as_ref()).unwrap_or_else(|| {
            let attempt = slot.insert(berth_up().boxed().shared());
            tokio::spawn(attempt.clone());
            attempt.clone()
        })
    }

    pub(crate) fn under_way(&self) -> Option<Attempt> {
        unfinished(self.attempt.lock().as_ref())
    }

    /// The attempt under way, or a new one for the sake of an upgrade unless there was one lately.
    pub(crate) fn upgrade(&self) -> Option<Attempt> {
        let mut last = self.offered_upgrade.lock();
        if last.is_some_and(|it| it.elapsed() < OFFER_UPGRADE_EVERY) {
            return self.under_way();
        }
        *last = Some(Instant::now());
        Some(self.start())
    }
}

fn unfinished(attempt: Option<&Attempt>) -> Option<Attempt> {
    attempt.filter(|attempt| attempt.peek().is_none()).cloned()
}

async fn berth_up() -> Result<(), StartError> {
    let program = std::env::current_exe()
        .map_err(|error| {
            StartError(format!("Cannot tell where Berth is installed: {error}. Run `berth up`."))
        })?
        .with_file_name("berth");
    let mut command = Command::new(&program);
    // Its own process group, so that a client which ends ours does not leave half a start behind.
    command.args(["up", "--detach"]).process_group(0).stdin(Stdio::null()).stdout(Stdio::null());
    let run = async { command.stderr(Stdio::piped()).spawn()?.wait_with_output().await };

    let cause = match tokio::time::timeout(DEADLINE, run).await {
        Ok(Ok(output)) if output.status.success() => return Ok(()),
        Ok(Ok(output)) => {
            let said = String::from_utf8_lossy(&output.stderr);
            match said.split_once("error: ").map_or(&*said, |(_, error)| error).trim() {
                "" => format!("`berth up --detach` ended with {}. Run `berth up` to see why.", output.status),
                said => said.chars().take(MAX_CAUSE_CHARS).collect(),
            }
        }
        Ok(Err(error)) => format!(
            "Cannot run {}: {error}. Berth's seven programs must be in one directory: install them again.",
            program.display()
        ),
        Err(_) => "`berth up --detach` did not end. Run `berth status` to see what hangs.".to_owned(),
    };
    Err(StartError(cause))
}
