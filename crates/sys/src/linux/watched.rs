//! Hears of the death of a process that is not a child of this one.

use std::fs::File;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};
use std::os::unix::fs::FileExt;

use nix::libc;
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;

/// A process that need not be a child. Both descriptors stay with it if its id is used again.
pub struct Watched {
    pidfd: AsyncFd<OwnedFd>,
    status: File,
}

impl Watched {
    /// Whether [`Self::is_alive`] is false before any of the process's peers can know of its death.
    pub const IS_PROMPT: bool = true;

    #[allow(unsafe_code, reason = "neither the standard library nor nix has pidfd_open")]
    pub fn open(pid: u32) -> io::Result<Self> {
        let status = File::open(format!("/proc/{pid}/status"))?;
        // SAFETY: the call takes no pointer, and what it returns is a new descriptor that nothing else owns.
        let pidfd = unsafe {
            match libc::syscall(libc::SYS_pidfd_open, pid, 0) {
                ..0 => return Err(io::Error::last_os_error()),
                fd => OwnedFd::from_raw_fd(fd as RawFd),
            }
        };
        // SAFETY: the descriptor is owned, so it stays open and the same for as long as it is registered.
        let pidfd = unsafe { AsyncFd::register_with_interest(pidfd, Interest::READABLE)? };
        Ok(Self { pidfd, status })
    }

    pub async fn exited(&self) {
        let _ = self.pidfd.readable().await;
    }

    pub fn is_alive(&self) -> bool {
        let mut status = [0; 8192];
        match self.status.read_at(&mut status, 0) {
            Ok(length) => {
                length == status.len() || tells_of_life(&String::from_utf8_lossy(&status[..length]))
            }
            Err(error) => error.raw_os_error() != Some(libc::ESRCH),
        }
    }
}

/// A killed process has the signal pending until it runs again, and gives up its memory before its sockets.
fn tells_of_life(status: &str) -> bool {
    let field = |name: &str| status.lines().find_map(|line| line.strip_prefix(name));
    let pending = |name| field(name).and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    let signals = pending("SigPnd:").unwrap_or(0) | pending("ShdPnd:").unwrap_or(0);
    field("VmSize:").is_some() && signals & 1 << (libc::SIGKILL - 1) == 0
}
