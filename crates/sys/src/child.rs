//! Starts child processes whose lives are tied to this one's, or freed from it.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;

use nix::libc;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::Signal;
use nix::unistd::setsid;

use crate::os::child as os;
pub use crate::os::child::{adopt_orphans, follow_parent};

/// The descriptors of the child's pipe. Chrome reads commands from the first and answers on the second.
const PIPE_FDS: [libc::c_int; 2] = [3, 4];

/// Gives the child `pipe`. Where the kernel can, it kills the child when the thread that spawns it ends; elsewhere Chrome
/// exits when the pipe closes.
#[allow(unsafe_code, reason = "the standard library sets up neither")]
pub fn bind_to_parent(command: &mut Command, pipe: OwnedFd) {
    let check = |result| if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) };
    os::signal_at_parents_end(command, Signal::SIGKILL);
    // SAFETY: between fork and exec the closure only makes system calls, on a descriptor that it owns.
    unsafe {
        command.pre_exec(move || {
            // From a higher number, since `dup2` onto itself would leave close-on-exec set.
            let spare = check(libc::fcntl(pipe.as_raw_fd(), libc::F_DUPFD_CLOEXEC, 5))?;
            PIPE_FDS.into_iter().try_for_each(|fd| check(libc::dup2(spare, fd)).map(drop))
        });
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lifetime {
    /// It gets SIGTERM when the process that started it ends. It must call [`follow_parent`], and has no standard input.
    Bound,
    /// It outlives the process that started it.
    Independent,
}

/// Frees the process from this one's terminal, process group, directory and stray file handles.
#[allow(unsafe_code, reason = "a session can only be begun between fork and exec")]
pub fn set_apart(command: &mut Command, lifetime: Lifetime) -> io::Result<()> {
    // SAFETY: the closure makes one system call, and neither allocates nor takes a lock.
    unsafe { command.current_dir("/").pre_exec(|| Ok(setsid().map(drop)?)) };
    os::close_stray_files(command);
    if lifetime == Lifetime::Bound { os::bind(command) } else { Ok(()) }
}

/// Limits this process's memory and processor time, and forbids it a core dump.
pub fn limit_this_process(memory_bytes: u64, processor_seconds: u64) -> io::Result<()> {
    lower(Resource::RLIMIT_CPU, processor_seconds)?;
    lower(Resource::RLIMIT_CORE, 0)?;
    os::limit_memory(memory_bytes)
}

pub(crate) fn lower(resource: Resource, most: u64) -> io::Result<()> {
    let most = most.min(getrlimit(resource)?.1);
    Ok(setrlimit(resource, most, most)?)
}

/// Lets this process have `wanted` open files, or as many as the system allows.
pub fn allow_open_files(wanted: u64) {
    /// macOS reports no upper limit, and may yet refuse more than this.
    const OPEN_MAX: u64 = 10_240;
    if let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE) {
        let raise = |most: u64| setrlimit(Resource::RLIMIT_NOFILE, most.max(soft).min(hard), hard);
        let _ = raise(wanted).or_else(|_| raise(OPEN_MAX));
    }
}
