//! Has the kernel tie children to their parent.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use nix::libc;
use nix::sys::prctl;
use nix::sys::resource::Resource;
use nix::sys::signal::Signal;
use nix::unistd::{getpid, getppid};

/// The signal comes when the thread that spawned the child ends.
#[allow(unsafe_code, reason = "this can only be set between fork and exec")]
pub(crate) fn signal_at_parents_end(command: &mut Command, signal: Signal) {
    let parent = getpid();
    let prepare = move || {
        prctl::set_pdeathsig(signal)?;
        if getppid() == parent { Ok(()) } else { Err(nix::Error::ESRCH.into()) }
    };
    // SAFETY: `prepare` makes plain system calls, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(prepare) };
}

pub(crate) fn bind(command: &mut Command) -> io::Result<()> {
    signal_at_parents_end(command, Signal::SIGTERM);
    Ok(())
}

/// Has nothing to do, since the kernel sends the signal.
pub fn follow_parent() {}

/// Makes this process the parent of any descendant that loses its own.
pub fn adopt_orphans() -> io::Result<()> {
    Ok(prctl::set_child_subreaper(true)?)
}

#[allow(unsafe_code, reason = "this must not touch the parent's files")]
pub(crate) fn close_stray_files(command: &mut Command) {
    // SAFETY: the call only sets a flag on open files. Kernels before 5.11 refuse, and the files stay open.
    unsafe {
        command.pre_exec(|| {
            libc::syscall(libc::SYS_close_range, 3, libc::c_uint::MAX, libc::CLOSE_RANGE_CLOEXEC);
            Ok(())
        });
    }
}

pub(crate) fn limit_memory(bytes: u64) -> io::Result<()> {
    crate::child::lower(Resource::RLIMIT_AS, bytes)
}
