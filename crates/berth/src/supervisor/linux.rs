//! Watching, finding and ending processes: the part of supervision that only Linux can do this way.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Command;

use nix::libc;
use nix::sys::prctl;
use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, getpid, getppid, setsid};
use serde::{Deserialize, Serialize};

/// Names one process for ever, which a pid alone does not: pids are reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Process {
    pub(crate) pid: u32,
    /// In clock ticks since boot.
    started: u64,
}

pub(crate) struct Stat {
    pub(crate) process: Process,
    pub(crate) parent: u32,
    pub(crate) session: u32,
    has_ended: bool,
}

impl Process {
    pub(crate) fn of(pid: u32) -> Option<Self> {
        Some(stat(pid)?.process)
    }

    pub(crate) fn is_alive(self) -> bool {
        stat(self.pid).is_some_and(|now| now.process == self && !now.has_ended)
    }

    pub(crate) fn signal(self, signal: Signal) {
        if self.is_alive() {
            let _ = kill(Pid::from_raw(self.pid.cast_signed()), signal);
        }
    }

    pub(crate) fn was_given(self, text: &str) -> bool {
        fs::read(format!("/proc/{}/cmdline", self.pid))
            .is_ok_and(|line| String::from_utf8_lossy(&line).contains(text))
    }

    pub(crate) fn is_crash_handler_for(self, profile: &str) -> bool {
        self.was_given(&format!("--database={profile}/")) && self.was_given("crashpad")
    }
}

fn stat(pid: u32) -> Option<Stat> {
    let line = fs::read(format!("/proc/{pid}/stat")).ok()?;
    let line = String::from_utf8_lossy(&line);
    // The name, in brackets, may hold anything. proc_pid_stat(5) numbers the fields after it from 3.
    let fields: Vec<&str> = line.rsplit_once(')')?.1.split_whitespace().collect();
    let field = |number: usize| fields.get(number - 3).copied();
    Some(Stat {
        process: Process { pid, started: field(22)?.parse().ok()? },
        parent: field(4)?.parse().ok()?,
        session: field(6)?.parse().ok()?,
        // A zombie whose other threads are still ending has not yet let go of its locks.
        has_ended: matches!(field(3)?, "Z" | "X") && matches!(field(20)?, "0" | "1"),
    })
}

/// The living processes for which `is_root` holds, and all their descendants.
pub(crate) fn trees(is_root: impl Fn(&Stat) -> bool) -> Vec<Process> {
    let pids = fs::read_dir("/proc").into_iter().flatten().flatten();
    let living = pids.filter_map(|entry| stat(entry.file_name().to_str()?.parse().ok()?));
    let (mut generation, mut others): (Vec<_>, Vec<_>) =
        living.filter(|stat| !stat.has_ended).partition(is_root);
    let mut found = Vec::new();
    while !generation.is_empty() {
        found.extend(generation.iter().map(|stat| stat.process));
        let is_child = |stat: &mut Stat| generation.iter().any(|parent| parent.process.pid == stat.parent);
        generation = others.extract_if(.., is_child).collect();
    }
    found
}

/// Differs after a reboot, when pids and start times begin again.
pub(crate) fn boot_id() -> String {
    fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default().trim().to_owned()
}

/// Sets what `ps` and `pkill` know this process by, which is otherwise its file's name.
pub(crate) fn take_name(name: &str) {
    let _ = fs::write("/proc/self/comm", name);
}

/// Makes this process the parent of any descendant that loses its own.
pub(crate) fn adopt_orphans() -> nix::Result<()> {
    prctl::set_child_subreaper(true)
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lifetime {
    /// It gets SIGTERM when the thread that started it ends.
    Bound,
    Independent,
}

/// Frees the process from this one's terminal, process group, directory and stray file handles.
#[allow(unsafe_code, reason = "these settings can only be made between fork and exec")]
pub(crate) fn set_apart(command: &mut Command, lifetime: Lifetime) {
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
