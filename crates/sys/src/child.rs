//! Starts child processes whose lives are tied to this one's, or freed from it.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;

use nix::libc;
use nix::sys::prctl;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::Signal;
use nix::unistd::{getpid, getppid, setsid};

/// The descriptors of the child's pipe. Chrome reads commands from the first and answers on the second.
const PIPE_FDS: [libc::c_int; 2] = [3, 4];

/// Gives the child `pipe`, and has the kernel kill it when the thread that spawns it ends.
#[allow(unsafe_code, reason = "the standard library sets up neither")]
pub fn bind_to_parent(command: &mut Command, pipe: OwnedFd) {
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

/// Makes this process the parent of any descendant that loses its own.
pub fn adopt_orphans() -> nix::Result<()> {
    prctl::set_child_subreaper(true)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lifetime {
    /// It gets SIGTERM when the thread that started it ends.
    Bound,
    /// It outlives the process that started it.
    Independent,
}

/// Frees the process from this one's terminal, process group, directory and stray file handles.
#[allow(unsafe_code, reason = "these settings can only be made between fork and exec")]
pub fn set_apart(command: &mut Command, lifetime: Lifetime) {
    let parent = getpid();
    let prepare = move || {
        setsid()?;
        // SAFETY: it only sets a flag on open files. Kernels before 5.11 refuse, and the files stay open.
        unsafe { libc::syscall(libc::SYS_close_range, 3, libc::c_uint::MAX, libc::CLOSE_RANGE_CLOEXEC) };
        if lifetime == Lifetime::Bound {
            prctl::set_pdeathsig(Signal::SIGTERM)?;
            if getppid() != parent {
                return Err(nix::Error::ESRCH.into());
            }
        }
        Ok(())
    };
    // SAFETY: `prepare` makes plain system calls, and neither allocates nor takes a lock.
    unsafe { command.current_dir("/").pre_exec(prepare) };
}

/// Limits this process's address space and processor time, and forbids it a core dump.
pub fn limit_this_process(memory_bytes: u64, processor_seconds: u64) -> nix::Result<()> {
    let limits = [
        (Resource::RLIMIT_AS, memory_bytes),
        (Resource::RLIMIT_CPU, processor_seconds),
        (Resource::RLIMIT_CORE, 0),
    ];
    limits.into_iter().try_for_each(|(resource, most)| {
        let most = most.min(getrlimit(resource)?.1);
        setrlimit(resource, most, most)
    })
}
