//! Finds Chrome's helpers in `/proc`, and hears of their deaths.

use std::fs::{self, File};
use std::io;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};
use std::os::unix::fs::FileExt;

use berth_sys::Activity;
use nix::libc;
use nix::unistd::{Pid, getpgid};
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;

/// Far more than any wrapper script and sandbox put between Berth and a helper.
const MAX_DEPTH: usize = 16;

/// A process that need not be a child. Both descriptors stay with it if its id is used again.
pub(super) struct Watched {
    pidfd: AsyncFd<OwnedFd>,
    status: File,
}

impl Watched {
    #[allow(unsafe_code, reason = "neither the standard library nor nix has pidfd_open")]
    pub(super) fn open(pid: u32) -> io::Result<Self> {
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

    pub(super) async fn exited(&self) {
        let _ = self.pidfd.readable().await;
    }

    /// False before any peer can know of its death.
    pub(super) fn is_alive(&self) -> bool {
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

/// Only the topmost. A zygote's new child looks like one for a moment, and in the sandbox the
/// outer one ends with the inner.
pub(super) fn zygotes_under(root: u32) -> Vec<u32> {
    all_pids()
        .filter(|&pid| is_under(pid, root) && is_zygote(pid))
        .filter(|&pid| parent(pid).is_some_and(|parent| !is_zygote(parent)))
        .collect()
}

/// Lists the members of a process group that a signal has stopped.
pub(super) fn stopped_in(group: u32) -> Vec<u32> {
    let pid = |number: u32| Pid::from_raw(number.cast_signed());
    all_pids().filter(|&it| getpgid(Some(pid(it))) == Ok(pid(group)) && Activity::is_stopped(it)).collect()
}

fn all_pids() -> impl Iterator<Item = u32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

pub(super) fn is_under(pid: u32, root: u32) -> bool {
    std::iter::successors(parent(pid), |&pid| parent(pid)).take(MAX_DEPTH).any(|ancestor| ancestor == root)
}

fn parent(pid: u32) -> Option<u32> {
    // The state and the parent follow the name, which may hold anything.
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    String::from_utf8_lossy(&stat).rsplit_once(") ")?.1.split(' ').nth(1)?.parse().ok()
}

fn is_zygote(pid: u32) -> bool {
    kind_of(pid) == "zygote"
}

/// Names what one of Chrome's processes is for.
pub(super) fn kind_of(pid: u32) -> &'static str {
    let line = fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    // Chrome rewrites its arguments as one, with spaces between.
    let kind = line.split(|byte| matches!(byte, 0 | b' ')).find_map(|argument| match argument {
        b"--type=zygote" => Some("zygote"),
        b"--type=renderer" => Some("renderer"),
        b"--type=gpu-process" => Some("graphics"),
        b"--utility-sub-type=storage.mojom.StorageService" => Some("storage"),
        b"--remote-debugging-pipe" if !line.windows(7).any(|it| it == b"--type=") => Some("main"),
        _ => None,
    });
    kind.unwrap_or("helper")
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[tokio::test]
    async fn a_process_is_dead_from_the_moment_that_it_is_killed() {
        for _ in 0..20 {
            let mut child = Command::new("sleep").arg("60").spawn().unwrap();
            let watched = Watched::open(child.id()).unwrap();
            assert!(watched.is_alive());
            child.kill().unwrap();
            assert!(!watched.is_alive());
            child.wait().unwrap();
            assert!(!watched.is_alive());
        }
    }
}
