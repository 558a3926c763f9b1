//! The launchd job that `brew services start berth` makes, which runs `berth up`.

use std::time::Duration;

use anyhow::Context;
use berth_config::Paths;

use crate::operator::Operator;
use crate::poll::poll;
use crate::systemd::run;

const LABEL: &str = "homebrew.mxcl.berth";
const START_DEADLINE: Duration = Duration::from_secs(60);

pub(crate) struct Service;

/// Returns the job, if that is what runs this supervisor.
pub(crate) async fn service_of(supervisor: Option<u32>) -> Option<Service> {
    let line = format!("\"PID\" = {};", supervisor?);
    run("launchctl", &["list", LABEL]).await.ok()?.lines().any(|it| it.trim() == line).then_some(Service)
}

impl Service {
    /// Starts the job again after its supervisor has ended, and waits for the listener.
    pub(crate) async fn start(self, paths: &Paths) -> anyhow::Result<()> {
        let failed = "launchd did not start Berth again. Run `brew services restart berth`";
        run("launchctl", &["start", LABEL]).await.context(failed)?;
        let answers = async || {
            Operator::connect(paths).await.ok()?.status().await.ok().filter(|it| it.egress_connected)
        };
        poll(START_DEADLINE, answers).await.map(drop).context(failed)
    }
}
