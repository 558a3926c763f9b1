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

use super::{STORAGE, Vitals, processes};

const LOOK_EVERY: Duration = Duration::from_secs(2);
/// Half of a navigation's usual timeout, so that one which meets a stopped renderer still succeeds.
const STOPPED_TIMEOUT: Duration = Duration::from_secs(14);

impl Vitals {
    /// Kills each process of a launched Chrome that stays stopped. It never resolves.
    pub async fn end_stopped_processes(&self) {
        let Some(group) = self.0.launched else { return pending().await };
        let mut silences = HashMap::<u32, Silence>::new();
        loop {
            sleep(LOOK_EVERY).await;
            let stopped = processes::stopped_in(group);
            silences.retain(|pid, _| stopped.contains(pid));
            for pid in stopped {
                if silences.entry(pid).or_default().add(LOOK_EVERY, Activity::Stopped) >= STOPPED_TIMEOUT {
                    tracing::warn!(pid, "Chrome's {} process hangs, and is ended", processes::kind_of(pid));
                    let _ = kill(Pid::from_raw(pid.cast_signed()), Signal::SIGKILL);
                }
            }
        }
    }

    /// Says whether Chrome's main process gives `answer` within `patience`, which is stretched while it is busy.
    pub async fn browser_answers(&self, answer: impl Future, patience: Duration) -> bool {
        arrives(answer, patience, self.0.launched).await
    }

    /// Says whether the storage process gives `answer` within `patience`, which is stretched while it is busy.
    pub async fn storage_answers(&self, answer: impl Future, patience: Duration) -> bool {
        let storage = self.services().into_iter().find(|service| service.kind == STORAGE);
        // The numbers of an attached Chrome's processes may mean others here.
        arrives(answer, patience, self.0.launched.and(storage).map(|service| service.id)).await
    }
}

async fn arrives(answer: impl Future, patience: Duration, from: Option<u32>) -> bool {
    let (mut answer, mut silence) = (pin!(answer), Silence::default());
    while timeout(LOOK_EVERY, &mut answer).await.is_err() {
        if silence.add(LOOK_EVERY, from.map_or(Activity::Asleep, Activity::of)) >= patience {
            return false;
        }
    }
    true
}
