//! Keeps one set of daemons running for a state directory, where systemd does not.

mod daemon;
mod detach;
mod linux;
mod lock;
mod log;
mod post;
mod ready;
pub(crate) mod roster;
mod stop;
mod watch;

use std::time::Duration;

use berth_config::Paths;
pub(crate) use daemon::{Daemon, sibling};
pub(crate) use detach::{Up, supervise_detached, up};
pub(crate) use lock::Turn;
pub(crate) use log::Log;
pub(crate) use stop::down;
pub(crate) use watch::supervise;

/// The pid of the running supervisor.
pub(crate) fn pid(paths: &Paths) -> Option<u32> {
    lock::Office::holder(paths)
}

/// Repeats `attempt` until it gives a value. For short waits on other processes, which send no event.
async fn poll<T>(deadline: Duration, mut attempt: impl AsyncFnMut() -> Option<T>) -> Option<T> {
    let attempts = async {
        let mut pause = Duration::from_millis(2);
        loop {
            if let Some(value) = attempt().await {
                return value;
            }
            tokio::time::sleep(pause).await;
            pause = (pause + pause / 2).min(Duration::from_millis(25));
        }
    };
    tokio::time::timeout(deadline, attempts).await.ok()
}
