//! The supervisor: the process that starts the daemons, restarts them and outlasts them.

use std::pin::pin;
use std::sync::Arc;

use anyhow::{Context, bail};
use berth_config::{ConfigError, Paths, Settings, own_port_named};
use berth_sys::Directory;
use berth_sys::child;
use berth_sys::process::{self, Process, Stat};
use nix::sys::signal::Signal;
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use tokio::signal::unix::{self, SignalKind, signal};
use tokio::time::{Instant, sleep_until};

use super::lock::SupervisorLock;
use super::supervised::Supervised;
use super::watchdog::LOOK_EVERY;
use super::{Daemon, Log, ready, roster, stop};
use crate::entry::StopSignals;

/// Tells the supervisor to start now what is waiting out a pause, and to see whether the rest answer.
pub(super) const CHECK_NOW: Signal = Signal::SIGUSR1;

const DELETED: &str = "the state directory or its run directory was deleted";

struct Supervisor<'a> {
    paths: &'a Paths,
    log: Log,
    lock: SupervisorLock,
    /// The store's directory, which goes when the state directory is deleted, emptied or moved.
    store: Arc<Directory>,
    daemons: Vec<Supervised>,
    stop: StopSignals,
    child_ended: unix::Signal,
    check_now: unix::Signal,
}

/// Supervises until SIGTERM or SIGINT. Fails, leaving nothing running, if the daemons do not start.
pub(crate) async fn supervise(paths: &Paths, log: Log, on_ready: impl FnOnce()) -> anyhow::Result<()> {
    Settings::load(paths)?;
    // The handlers come first: others send signals as soon as they see the lock.
    let (stop, child_ended) = (StopSignals::listen()?, signal(SignalKind::child())?);
    let check_now = signal(SignalKind::from_raw(CHECK_NOW as i32))?;
    let lock = SupervisorLock::take(paths)?.context("Berth is already running. See `berth status`.")?;
    let store =
        Arc::new(Directory::open(paths.db()).map_err(|cause| ConfigError::state(&paths.db(), cause))?);
    let log = log.while_there(store.clone());
    child::adopt_orphans()?;
    stop::leftovers(paths).await?;
    roster::write(paths, Vec::new()).map_err(|cause| ConfigError::state(&paths.run_dir(), cause))?;
    let daemons =
        Daemon::ALL.iter().map(|daemon| Supervised::new(*daemon, &log)).collect::<Result<_, _>>()?;

    let mut supervisor = Supervisor { paths, log, lock, store, daemons, stop, child_ended, check_now };
    let outcome = supervisor.run(on_ready).await;
    supervisor.shut_down().await.and(outcome)
}

impl Supervisor<'_> {
    async fn run(&mut self, on_ready: impl FnOnce()) -> anyhow::Result<()> {
        let ready = ready::wait(self.paths, &[]);
        let log = self.log.clone();
        let mut watching = pin!(self.watch());
        tokio::select! {
            biased;
            () = &mut watching => bail!("Berth was stopped while it was starting."),
            outcome = ready => outcome?,
        }
        log.note("ready");
        on_ready();
        watching.await;
        Ok(())
    }

    async fn watch(&mut self) {
        let store = self.store.clone();
        let (mut store_lost, mut next_look) = (pin!(store.lost()), Instant::now() + LOOK_EVERY);
        loop {
            if store.is_lost() || self.lock.is_lost() {
                return self.log.note(DELETED);
            }
            if next_look <= Instant::now() {
                let is_in_use = self.is_in_use();
                if self
                    .daemons
                    .iter_mut()
                    .map(|supervised| supervised.look(is_in_use))
                    .filter(|hangs| *hangs)
                    .count()
                    > 0
                {
                    self.record();
                }
                self.daemons.iter_mut().for_each(Supervised::end_if_hung);
                next_look = Instant::now() + LOOK_EVERY;
            }
            self.start_due();
            let wake = self.daemons.iter().filter_map(|supervised| supervised.due).fold(next_look, Ord::min);
            tokio::select! {
                biased;
                () = &mut store_lost => return self.log.note(DELETED),
                () = self.stop.received() => return,
                _ = self.child_ended.recv() => self.reap().await,
                _ = self.check_now.recv() => self.daemons.iter_mut().for_each(Supervised::check_now),
                () = sleep_until(wake) => {}
            }
        }
    }

    /// Says whether the listener has a Chrome, launched or attached.
    fn is_in_use(&self) -> bool {
        std::fs::read_dir(self.paths.chrome_dir()).is_ok_and(|mut files| files.next().is_some())
            || own_port_named(self.paths, "chrome").is_some()
    }

    fn start_due(&mut self) {
        for index in 0..self.daemons.len() {
            if self.daemons[index].due.is_some_and(|due| due <= Instant::now()) {
                self.daemons[index].start(self.paths);
                self.record();
            }
        }
    }

    async fn reap(&mut self) {
        while let Some((pid, status)) = ended_child() {
            let Some(index) = self.daemons.iter().position(|supervised| supervised.pid() == Some(pid)) else {
                continue;
            };
            // Only the listener has children. Its Chrome must be gone before the next listener starts one.
            if self.daemons[index].entry.daemon == Daemon::Listener
                && let Err(error) = stop::kill(|| self.strays(pid)).await
            {
                self.log.note(&error.to_string());
            }
            self.daemons[index].exited(status).await;
            self.record();
        }
    }

    /// What has been adopted from daemons or is left in the session of the `ended` one, and its descendants.
    fn strays(&self, ended: u32) -> Vec<Process> {
        let is_daemon = |pid| self.daemons.iter().any(|supervised| supervised.pid() == Some(pid));
        let is_adopted = |stat: &Stat| stat.parent == std::process::id() && !is_daemon(stat.process.pid);
        process::trees(|stat| is_adopted(stat) || stat.session == ended)
    }

    fn record(&self) {
        if self.lock.is_lost() {
            return;
        }
        if let Err(cause) = roster::write(
            self.paths,
            self.daemons.iter().map(|supervised| supervised.entry.clone()).collect(),
        ) {
            self.log.note(&ConfigError::state(&self.paths.run_dir(), cause).to_string());
        }
    }

    async fn ask_to_stop(&self) {
        // The listener goes first: it has work to save, and would report the others as lost.
        for (is_listener, grace) in [(true, stop::GRACE), (false, stop::GRACE / 5)] {
            let daemons = self
                .daemons
                .iter()
                .filter(|supervised| (supervised.entry.daemon == Daemon::Listener) == is_listener);
            stop::ask(&daemons.filter_map(|supervised| supervised.entry.process).collect::<Vec<_>>(), grace)
                .await;
        }
    }

    async fn shut_down(&mut self) -> anyhow::Result<()> {
        // Whatever a daemon saved or tidied away without its store would be in the next Berth's directory.
        if !self.store.is_lost() {
            tokio::select! {
                () = self.ask_to_stop() => {}
                () = self.store.lost() => {}
            }
        }
        // A daemon's id names its session, and is not given out again before the daemon has been waited for.
        let sessions: Vec<_> = self.daemons.iter().filter_map(Supervised::pid).collect();
        stop::kill(|| {
            process::trees(|stat| stat.parent == std::process::id() || sessions.contains(&stat.session))
        })
        .await?;
        while ended_child().is_some() {}
        for supervised in &mut self.daemons {
            supervised.drain().await;
        }
        // Whatever has that name now belongs to a new supervisor.
        if !self.lock.is_lost() {
            roster::remove(self.paths);
        }
        self.log.note("stopped");
        Ok(())
    }
}

fn ended_child() -> Option<(u32, WaitStatus)> {
    let status = waitpid(None, Some(WaitPidFlag::WNOHANG)).ok()?;
    Some((status.pid()?.as_raw().cast_unsigned(), status))
}
