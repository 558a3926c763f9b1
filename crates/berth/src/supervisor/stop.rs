//! Ends Berth's processes, and no others.

use std::time::Duration;

use anyhow::Context;
use berth_config::Paths;
use berth_sys::process::{self, Process};
use nix::sys::signal::Signal;

use super::lock::{CommandLock, SupervisorLock};
use super::{poll, roster};

/// How long a daemon has to stop cleanly.
pub(super) const GRACE: Duration = Duration::from_secs(10);
const KILL_DEADLINE: Duration = Duration::from_secs(10);

/// Stops the supervisor and all that it started. Returns whether anything was running.
pub(crate) async fn down(paths: &Paths, _: &CommandLock) -> anyhow::Result<bool> {
    let Some(pid) = SupervisorLock::holder(paths) else { return leftovers(paths).await };
    anyhow::ensure!(pid != 0, "Berth was started in another container or sandbox. Run `berth down` there.");
    let supervisor = Vec::from_iter(Process::of(pid));
    ask(&supervisor, GRACE + GRACE / 2).await;
    kill(|| process::trees(|stat| supervisor.contains(&stat.process))).await?;
    leftovers(paths).await?;
    Ok(true)
}

/// Ends what a supervisor that was killed left behind. Returns whether there was anything.
pub(super) async fn leftovers(paths: &Paths) -> anyhow::Result<bool> {
    let daemons: Vec<Process> = roster::read(paths).iter().filter_map(|entry| entry.process).collect();
    let profile = paths.chrome_dir().display().to_string();
    let is_ours = |stat: &process::Stat| {
        // Each daemon leads a session, which its orphans stay in. The number alone may have been reused,
        // so an orphan must also show that it is this state directory's Chrome.
        let is_chrome =
            || daemons.iter().any(|daemon| daemon.pid == stat.session) && stat.process.was_given(&profile);
        // Chrome's crash handlers leave the session.
        let is_crash_handler = || {
            !daemons.is_empty()
                && stat.process.was_given(&format!("--database={profile}/"))
                && stat.process.was_given("crashpad")
        };
        daemons.contains(&stat.process) || is_chrome() || is_crash_handler()
    };
    let found = process::trees(is_ours);
    ask(&daemons, GRACE).await;
    kill(|| process::trees(|stat| found.contains(&stat.process) || is_ours(stat))).await?;
    roster::remove(paths);
    Ok(!found.is_empty())
}

/// Asks `processes` to stop, and gives them `grace` to do it.
pub(super) async fn ask(processes: &[Process], grace: Duration) {
    for process in processes {
        process.signal(Signal::SIGTERM);
        // A suspended process would not see the request.
        process.signal(Signal::SIGCONT);
    }
    poll(grace, async || processes.iter().all(|process| !process.is_alive()).then_some(())).await;
}

/// Kills what `find` finds until all of it is gone, since a process may fork as it is killed.
pub(super) async fn kill(find: impl Fn() -> Vec<Process>) -> anyhow::Result<()> {
    let mut doomed = Vec::new();
    let attempt = async || {
        let fresh: Vec<Process> = find().into_iter().filter(|process| !doomed.contains(process)).collect();
        fresh.iter().for_each(|process| process.signal(Signal::SIGKILL));
        doomed.extend(fresh);
        doomed.retain(|process| process.is_alive());
        doomed.is_empty().then_some(())
    };
    poll(KILL_DEADLINE, attempt).await.with_context(|| {
        let pids: Vec<String> = doomed.iter().map(|process| process.pid.to_string()).collect();
        format!("These processes did not end, even when killed: {}. Look at them with `ps`.", pids.join(" "))
    })
}
