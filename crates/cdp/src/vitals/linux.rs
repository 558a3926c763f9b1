//! Finds Chrome's helpers in `/proc`, and hears of their deaths.

use std::fs::{self, File};
use std::io;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};
use std::os::unix::fs::FileExt;

use nix::libc;
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;

/// Far more than any wrapper script and sandbox put between Berth and a helper.
const MAX_DEPTH: usize = 16;

/// A process that need not be a child. Both descriptors stay with it if its id is used again.
pub(super) struct Watched {
    pidfd: AsyncFd<OwnedFd>,
    statm: File,
}

impl Watched {
    #[allow(unsafe_code, reason = "neither the standard library nor nix has pidfd_open")]
    pub(super) fn open(pid: u32) -> io::Result<Self> {
        let statm = File::open(format!("/proc/{pid}/statm"))?;
        // SAFETY: the call takes no pointer, and what it returns is a new descriptor that nothing else owns.
        let pidfd = unsafe {
            match libc::syscall(libc::SYS_pidfd_open, pid, 0) {
                ..0 => return Err(io::Error::last_os_error()),
                fd => OwnedFd::from_raw_fd(fd as RawFd),
            }
        };
        // SAFETY: the descriptor is owned, so it stays open and the same for as long as it is registered.
        let pidfd = unsafe { AsyncFd::register_with_interest(pidfd, Interest::READABLE)? };
        Ok(Self { pidfd, statm })
    }

    pub(super) async fn exited(&self) {
        let _ = self.pidfd.readable().await;
    }

    /// A dying process gives up its memory before its sockets, so this is false before any peer can know.
    pub(super) fn is_alive(&self) -> bool {
        let mut size = [0];
        match self.statm.read_at(&mut size, 0) {
            Ok(_) => size != *b"0",
            Err(error) => error.raw_os_error() != Some(libc::ESRCH),
        }
    }
}

/// Only the topmost. A zygote's new child looks like one for a moment, and in the sandbox the
/// outer one ends with the inner.
pub(super) fn zygotes_under(root: u32) -> Vec<u32> {
    let pids = fs::read_dir("/proc").into_iter().flatten().flatten();
    pids.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .filter(|&pid| is_under(pid, root) && is_zygote(pid))
        .filter(|&pid| parent(pid).is_some_and(|parent| !is_zygote(parent)))
        .collect()
}

pub(super) fn is_under(pid: u32, root: u32) -> bool {
    std::iter::successors(parent(pid), |&pid| parent(pid)).take(MAX_DEPTH).any(|ancestor| ancestor == root)
}

fn parent(pid: u32) -> Option<u32> {
    // The state and the parent follow the name, which may hold anything.
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    String::from_utf8_lossy(&stat).rsplit_once(") ")?.1.split(' ').nth(1)?.parse().ok()
}

/// Chrome rewrites its arguments as one, with spaces between.
fn is_zygote(pid: u32) -> bool {
    let line = fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    line.split(|byte| matches!(byte, 0 | b' ')).any(|argument| argument == b"--type=zygote")
}
