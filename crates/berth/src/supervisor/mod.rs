//! Keeps one set of daemons running for a state directory, where systemd does not.

mod daemon;
mod detach;
mod lock;
mod log;
mod ready;
pub(crate) mod roster;
mod stop;
mod supervised;
mod watch;
mod watchdog;

use berth_config::Paths;
pub(crate) use daemon::{Daemon, sibling};
pub(crate) use detach::{Up, is_detached, supervise_detached, up, was_detached};
pub(crate) use lock::CommandLock;
pub(crate) use log::Log;
pub(crate) use stop::down;
pub(crate) use watch::supervise;

use crate::poll::poll;

/// The pid of the running supervisor.
pub(crate) fn pid(paths: &Paths) -> Option<u32> {
    lock::SupervisorLock::holder(paths)
}
