//! The implementation that needs nothing of Linux. Where Linux would send an event, this looks again and again.

pub(crate) mod child;
pub(crate) mod memory;
pub(crate) mod owners;
pub(crate) mod process;
pub(crate) mod watched;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

const LOOK_EVERY: Duration = Duration::from_millis(250);

/// A sentence for each guard that is weaker here than on Linux.
pub const WEAKER_GUARDS: &[&str] = &[
    "There is no system install: the daemons are not confined, and an agent with a shell can do all that you can.",
    "Other accounts' sockets cannot be seen. Berth refuses them all, so it cannot attach to another account's Chrome.",
    "A hung Chrome outlives a killed listener if the supervisor is killed too. The next start ends it.",
    "A deleted state directory is noticed within 0.25 s, and not at once. Run `berth down` before you delete it.",
    "The memory of the process that reads a PDF is checked every 10 ms, so it can briefly pass its limit.",
    "An HTTP client that stays connected but stops reading is not cut off by the kernel.",
];

async fn until(is_so: impl Fn() -> bool) {
    while !is_so() {
        tokio::time::sleep(LOOK_EVERY).await;
    }
}

pub(crate) async fn until_removed(_path: &Path, is_lost: impl Fn() -> bool) -> io::Result<()> {
    until(is_lost).await;
    Ok(())
}

/// Fails. Only a system install needs a file that is on no disk.
pub fn in_memory(_name: &str) -> io::Result<(File, PathBuf)> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "a system install needs Linux"))
}

/// Fails. Only Linux can make a file that has no name yet.
pub fn unnamed_in(_folder: &File) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Fails, since [`unnamed_in`] makes no file here.
pub fn give_name(_file: &File, _folder: &File, _name: &str) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Runs `work`. No thread's timers can be made lazy here.
pub fn with_lazy_timers<T>(work: impl FnOnce() -> T) -> T {
    work()
}

pub mod splice {
    use tokio::net::TcpStream;

    /// Returns at once, so that the caller copies the bytes itself.
    pub async fn while_it_flows(
        _from: &TcpStream,
        _to: &TcpStream,
        _may_go_unseen: impl Fn() -> bool,
    ) -> std::io::Result<()> {
        Ok(())
    }
}
