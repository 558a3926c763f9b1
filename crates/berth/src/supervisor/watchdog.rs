//! Notices a daemon that hangs without ending.
//!
//! At each of the supervisor's looks, a daemon that owes an answer has its silence counted. An idle Berth is
//! asked nothing, so that its daemons can sleep: a question is put when a daemon starts, when the kernel says that
//! it is stopped, while Chrome runs, and when a client has found no answer.

use std::time::Duration;

use berth_config::{Paths, own_port};
use berth_sys::{Activity, Silence};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::task::JoinHandle;
use tokio::time::sleep;

use super::Daemon;
use crate::systemd::notify::Probe;

/// The pause between the supervisor's looks.
pub(super) const LOOK_EVERY: Duration = Duration::from_secs(5);
pub(super) const HANG_TIMEOUT: Duration = Duration::from_secs(20);
const ASK_AGAIN_AFTER: Duration = Duration::from_secs(1);

/// Watches one run of one daemon.
pub(super) struct Watchdog {
    paths: Paths,
    daemon: Daemon,
    pid: u32,
    /// Ends once the daemon has answered.
    question: Option<JoinHandle<()>>,
    has_answered: bool,
    silence: Silence,
}

impl Watchdog {
    pub(super) fn new(paths: &Paths, daemon: Daemon, pid: u32) -> Self {
        let (paths, silence) = (paths.clone(), Silence::default());
        let mut watchdog = Self { paths, daemon, pid, question: None, has_answered: false, silence };
        watchdog.ask();
        watchdog
    }

    /// Puts a question to the daemon, unless it still owes an answer.
    pub(super) fn ask(&mut self) {
        self.take_answer();
        let (paths, daemon, pid) = (self.paths.clone(), self.daemon, self.pid);
        self.question.get_or_insert_with(|| {
            tokio::spawn(async move {
                while !answers(&paths, daemon, pid).await {
                    sleep(ASK_AGAIN_AFTER).await;
                }
            })
        });
    }

    /// Takes one look, and says whether the daemon hangs.
    pub(super) fn look(&mut self, is_in_use: bool) -> bool {
        self.take_answer();
        if self.question.is_none() {
            if is_in_use || Activity::is_stopped(self.pid) {
                self.ask();
            }
            return false;
        }
        match Activity::of(self.pid) {
            // Recovering a large store takes as long as it takes.
            Activity::Busy if !self.has_answered => false,
            activity => self.silence.add(LOOK_EVERY, activity) >= HANG_TIMEOUT,
        }
    }

    fn take_answer(&mut self) {
        if self.question.take_if(|question| question.is_finished()).is_some() {
            (self.has_answered, self.silence) = (true, Silence::default());
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.question.iter().for_each(JoinHandle::abort);
    }
}

async fn answers(paths: &Paths, daemon: Daemon, pid: u32) -> bool {
    match daemon {
        Daemon::Listener => Probe::Listener.passes(paths).await,
        Daemon::Egress => Probe::Egress.passes(paths).await,
        Daemon::Takeover => serves_http(paths, pid).await.is_some(),
        // It serves nobody, so only the kernel can be asked.
        Daemon::Reaper => !Activity::is_stopped(pid),
    }
}

/// Asks for a page that does not exist, as the answer to any other would depend on the listener.
async fn serves_http(paths: &Paths, pid: u32) -> Option<u8> {
    let mut stream = TcpStream::connect(own_port(paths, pid)?).await.ok()?;
    stream.write_all(b"HEAD /watchdog HTTP/1.0\r\n\r\n").await.ok()?;
    stream.read_u8().await.ok()
}
