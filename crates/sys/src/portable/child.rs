//! Ties children to their parent by a pipe, whose writing end closes when the parent ends.

use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use nix::libc;
use nix::sys::signal::{Signal, kill};
use nix::unistd::getpid;
use parking_lot::Mutex;

/// Tells a child that its standard input is such a pipe.
const IS_BOUND: &str = "BERTH_SUPERVISED";
const WEIGH_EVERY: Duration = Duration::from_millis(10);

pub(crate) fn signal_at_parents_end(_command: &mut Command, _signal: Signal) {}

pub(crate) fn bind(command: &mut Command) -> io::Result<()> {
    static LIFELINE: Mutex<Option<(PipeReader, PipeWriter)>> = Mutex::new(None);
    let mut lifeline = LIFELINE.lock();
    let pipe = lifeline.take().map_or_else(io::pipe, Ok)?;
    command.stdin(lifeline.insert(pipe).0.try_clone()?).env(IS_BOUND, "1");
    Ok(())
}

/// In a child that is bound, sees to it that SIGTERM comes when the parent ends.
pub fn follow_parent() {
    if std::env::var_os(IS_BOUND).is_some() {
        thread::spawn(|| {
            let _ = io::copy(&mut io::stdin(), &mut io::sink());
            kill(getpid(), Signal::SIGTERM)
        });
    }
}

/// Does nothing. Orphans go to the system's first process, and are known by their session.
pub fn adopt_orphans() -> io::Result<()> {
    Ok(())
}

#[allow(unsafe_code, reason = "this must not touch the parent's files")]
pub(crate) fn close_stray_files(command: &mut Command) {
    let entries = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<libc::c_int> = entries.filter_map(|it| it.file_name().to_str()?.parse().ok()).collect();
    // SAFETY: the calls only set a flag, and fail harmlessly for a file that has been closed since.
    unsafe {
        command.pre_exec(move || {
            for fd in open.iter().filter(|fd| **fd > libc::STDERR_FILENO) {
                libc::fcntl(*fd, libc::F_SETFD, libc::FD_CLOEXEC);
            }
            Ok(())
        });
    }
}

/// macOS does not keep a process to a limit on its address space, so a thread watches its size.
pub(crate) fn limit_memory(bytes: u64) -> io::Result<()> {
    let watch = move || {
        while super::memory::resident_bytes(std::process::id()) <= bytes {
            thread::sleep(WEIGH_EVERY);
        }
        kill(getpid(), Signal::SIGKILL)
    };
    thread::Builder::new().spawn(watch).map(drop)
}
