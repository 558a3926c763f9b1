//! The parts of launching that only Linux has.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use nix::libc;
use tokio::process::Command;

/// A short name for a process's working directory, however long its path.
pub(super) const WORKING_DIRECTORY: &str = "/proc/self/cwd";

/// Chrome reads commands from the first and answers on the second.
const PIPE_FDS: [libc::c_int; 2] = [3, 4];

/// Gives the child `pipe`, and has the kernel kill it when the thread that spawns it ends.
#[allow(unsafe_code, reason = "the standard library sets up neither")]
pub(super) fn bind_to_parent(command: &mut Command, pipe: OwnedFd) {
    let check = |result| if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) };
    // SAFETY: between fork and exec the closure only makes system calls, on a descriptor that it owns.
    unsafe {
        command.pre_exec(move || {
            check(libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL))?;
            // From a higher number, since `dup2` onto itself would leave close-on-exec set.
            let spare = check(libc::fcntl(pipe.as_raw_fd(), libc::F_DUPFD_CLOEXEC, 5))?;
            PIPE_FDS.into_iter().try_for_each(|fd| check(libc::dup2(spare, fd)).map(drop))
        });
    }
}
