//! One daemon under the supervisor: starting it, and when to start it again.

use std::io;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use berth_config::Paths;
use berth_sys::Activity;
use berth_sys::child::{self, Lifetime};
use berth_sys::process::Process;
use nix::sys::signal::Signal;
use nix::sys::wait::WaitStatus;
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout};

use super::roster::Entry;
use super::watchdog::{HANG_TIMEOUT, Watchdog};
use super::{Daemon, Log, sibling, stop};

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// A daemon that ran this long was not failing to start, so its pause begins again.
const STEADY: Duration = Duration::from_secs(10);
/// How long a dead daemon's output may take to drain.
const DRAIN: Duration = Duration::from_secs(2);

pub(super) struct Supervised {
    pub(super) entry: Entry,
    /// When the daemon is to be started, or `None` while it runs.
    pub(super) due: Option<Instant>,
    program: PathBuf,
    started: Instant,
    pause: Duration,
    last_words: Option<JoinHandle<Option<String>>>,
    log: Log,
    health: Health,
}

enum Health {
    Down,
    Watched(Box<Watchdog>),
    /// The daemon was found to hang. If it was asked to stop, it has until the given time.
    Hung(Option<Instant>),
}

impl Supervised {
    pub(super) fn new(daemon: Daemon, log: &Log) -> anyhow::Result<Self> {
        Ok(Self {
            entry: Entry { daemon, process: None, is_ending: false, exits: 0, last_exit: None },
            due: Some(Instant::now()),
            program: sibling(&daemon.to_string())?,
            started: Instant::now(),
            pause: FIRST_PAUSE,
            last_words: None,
            log: log.clone(),
            health: Health::Down,
        })
    }

    pub(super) fn pid(&self) -> Option<u32> {
        self.entry.process.map(|process| process.pid)
    }

    pub(super) fn start(&mut self, paths: &Paths) {
        self.started = Instant::now();
        match self.spawn() {
            Ok(process) => {
                self.log.note(&format!("started {} (pid {})", self.entry.daemon, process.pid));
                (self.entry.process, self.due) = (Some(process), None);
                self.health = Health::Watched(Box::new(Watchdog::new(paths, self.entry.daemon, process.pid)));
            }
            Err(cause) => self.retry_later(format!("Cannot run {}: {cause}.", self.program.display())),
        }
    }

    /// Starts it at once if it is waiting out a pause, and otherwise has it show that it answers.
    pub(super) fn check_now(&mut self) {
        self.due = self.due.map(|_| Instant::now());
        if let Health::Watched(watchdog) = &mut self.health {
            watchdog.ask();
        }
    }

    /// Takes one look at the daemon, and says whether that has found it to hang.
    pub(super) fn look(&mut self, is_in_use: bool) -> bool {
        let hangs = match &mut self.health {
            Health::Watched(watchdog) => watchdog.look(is_in_use),
            _ => false,
        };
        if hangs {
            self.log.note(&format!("{} hangs, and is ended", self.entry.daemon));
            (self.health, self.entry.is_ending) = (Health::Hung(None), true);
        }
        hangs
    }

    /// Ends a daemon that was found to hang. It is then started again as after any other end.
    pub(super) fn end_if_hung(&mut self) {
        let (Health::Hung(deadline), Some(process)) = (&mut self.health, self.entry.process) else { return };
        // A listener that is merely stopped can still take its last checkpoints.
        if deadline.is_none() && self.entry.daemon == Daemon::Listener && Activity::is_stopped(process.pid) {
            process.signal(Signal::SIGTERM);
            process.signal(Signal::SIGCONT);
            *deadline = Some(Instant::now() + stop::GRACE);
        } else if deadline.is_none_or(|deadline| deadline <= Instant::now()) {
            process.signal(Signal::SIGKILL);
        }
    }

    fn spawn(&mut self) -> io::Result<Process> {
        let (output, input) = io::pipe()?;
        let mut command = Command::new(&self.program);
        command.stdin(Stdio::null()).stdout(input.try_clone()?).stderr(input);
        // These belong to whichever client or unit happened to start the daemons.
        for name in berth_config::CLIENT_VARIABLES.into_iter().chain(["NOTIFY_SOCKET"]) {
            command.env_remove(name);
        }
        child::set_apart(&mut command, Lifetime::Bound)?;
        // The supervisor waits for all its children at once, adopted ones too.
        let pid = command.spawn()?.id();

        let (log, name) = (self.log.clone(), self.entry.daemon.name());
        self.last_words = Some(tokio::task::spawn_blocking(move || log.copy(name, output)));
        Ok(Process::of_child(pid))
    }

    pub(super) async fn exited(&mut self, status: WaitStatus) {
        let has_hung = matches!(std::mem::replace(&mut self.health, Health::Down), Health::Hung(_));
        let reason = match (status, self.drain().await) {
            _ if has_hung => format!("It did not answer for {} s, and was ended.", HANG_TIMEOUT.as_secs()),
            (WaitStatus::Signaled(_, signal, _), _) => format!("It was ended by {signal}."),
            (_, Some(last_words)) => last_words,
            (WaitStatus::Exited(_, code), None) => format!("It exited with status {code}."),
            _ => "It stopped.".to_owned(),
        };
        self.retry_later(reason);
    }

    /// Waits for the rest of an ended daemon's output.
    pub(super) async fn drain(&mut self) -> Option<String> {
        timeout(DRAIN, self.last_words.take()?).await.ok()?.ok()?
    }

    fn retry_later(&mut self, reason: String) {
        if self.started.elapsed() >= STEADY {
            self.pause = FIRST_PAUSE;
        }
        let pause = humantime::format_duration(self.pause);
        self.log.note(&format!("{} is down, next try in {pause}: {reason}", self.entry.daemon));
        (self.entry.process, self.entry.is_ending) = (None, false);
        self.entry.exits = self.entry.exits.saturating_add(1);
        self.entry.last_exit = Some(reason);
        self.due = Some(Instant::now() + self.pause);
        self.pause = (self.pause * 2).min(LONGEST_PAUSE);
    }
}
