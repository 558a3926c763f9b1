//! Chrome's processes that hang without dying. Chrome itself waits for them for ever.
//!
//! One that is killed here is dealt with as after any other death: a renderer takes only its pages with it,
//! and the storage process, a zygote or the main process takes the connection.

use std::collections::HashMap;
use std::future::pending;
use std::pin::pin;
use std::time::Duration;

use berth_sys::{Activity, Silence};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tokio::time::{sleep, timeout};

use super::{Vitals, linux};

const LOOK_EVERY: Duration = Duration::from_secs(2);
/// Half of a navigation's usual timeout, so that one which meets a stopped renderer still succeeds.
const STOPPED_PATIENCE: Duration = Duration::from_secs(14);

impl Vitals {
    /// Kills each process of a launched Chrome that stays stopped. It never resolves.
    pub async fn end_stopped_processes(&self) {
        let Some(group) = self.0.launched else { return pending().await };
        let mut silences = HashMap::<u32, Silence>::new();
        loop {
            sleep(LOOK_EVERY).await;
            let stopped = linux::stopped_in(group);
            silences.retain(|pid, _| stopped.contains(pid));
            for pid in stopped {
                if silences.entry(pid).or_default().add(LOOK_EVERY, Activity::Stopped) >= STOPPED_PATIENCE {
                    tracing::warn!(pid, "Chrome's {} process hangs, and is ended", linux::kind_of(pid));
                    let _ = kill(Pid::from_raw(pid.cast_signed()), Signal::SIGKILL);
                }
            }
        }
    }

    /// Returns the kind of a process of a launched Chrome that is stopped now, such as `renderer`.
    pub fn stopped_process(&self) -> Option<&'static str> {
        linux::stopped_in(self.0.launched?).into_iter().next().map(linux::kind_of)
    }

    /// Says whether `answer` arrives within `patience`, which is stretched while Chrome's main process or
    /// one of its services is busy.
    pub async fn answers(&self, answer: impl Future, patience: Duration) -> bool {
        let (mut answer, mut silence) = (pin!(answer), Silence::default());
        while timeout(LOOK_EVERY, &mut answer).await.is_err() {
            // The numbers of an attached Chrome's processes may mean others here.
            let services = self.services().into_iter().map(|service| service.id);
            let mut pids = self.0.launched.map(|main| services.chain([main])).into_iter().flatten();
            let is_busy = pids.any(|pid| Activity::of(pid) == Activity::Busy);
            if silence.add(LOOK_EVERY, if is_busy { Activity::Busy } else { Activity::Asleep }) >= patience {
                return false;
            }
        }
        true
    }
}
