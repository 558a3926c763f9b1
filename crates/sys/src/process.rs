//! Finds processes and reads what the kernel knows of them.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, getpgid};
use serde::{Deserialize, Serialize};

pub use crate::os::process::{
    WORKING_DIRECTORY, all, boot_id, command_line, descriptors_path, is_in_user_unit, memory_path,
    own_program, program, program_was_replaced, take_name,
};
use crate::os::process::{all_stats, is_busy, is_stopped, stat, variables};

/// Far more generations than any wrapper script and sandbox put between Berth and one of Chrome's helpers.
const MAX_DEPTH: usize = 16;

/// Names one process for ever, which a pid alone does not: pids are reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Process {
    pub pid: u32,
    /// When the process started, in the system's own unit.
    pub(crate) started: u64,
}

/// A process and its place among the others.
pub struct Stat {
    pub process: Process,
    pub parent: u32,
    pub session: u32,
    pub(crate) has_ended: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// A signal such as SIGSTOP has stopped it. One that a debugger holds is not counted.
    Stopped,
    /// It runs, or waits for a processor or a disk.
    Busy,
    /// It sleeps, or has ended.
    Asleep,
}

impl Activity {
    pub fn of(pid: u32) -> Self {
        if is_stopped(pid) {
            Self::Stopped
        } else if is_busy(pid) {
            Self::Busy
        } else {
            Self::Asleep
        }
    }

    /// Answers with one read, where [`Self::of`] may make one for each thread.
    pub fn is_stopped(pid: u32) -> bool {
        is_stopped(pid)
    }
}

impl Process {
    pub fn of(pid: u32) -> Option<Self> {
        Some(stat(pid)?.process)
    }

    /// Names a child that has not been waited for. It may have ended, after which macOS tells nothing of it.
    pub fn of_child(pid: u32) -> Self {
        Self::of(pid).unwrap_or(Self { pid, started: 0 })
    }

    pub fn is_alive(self) -> bool {
        stat(self.pid).is_some_and(|now| now.process == self && !now.has_ended)
    }

    pub fn signal(self, signal: Signal) {
        if self.is_alive() {
            let _ = kill(Pid::from_raw(self.pid.cast_signed()), signal);
        }
    }

    /// Returns whether the process's command line contains `text`.
    pub fn was_given(self, text: &str) -> bool {
        String::from_utf8_lossy(&command_line(self.pid)).contains(text)
    }
}

/// Returns the living processes for which `is_root` holds, and all their descendants.
pub fn trees(is_root: impl Fn(&Stat) -> bool) -> Vec<Process> {
    let (mut generation, mut others): (Vec<_>, Vec<_>) =
        all_stats().into_iter().filter(|stat| !stat.has_ended).partition(is_root);
    let mut found = Vec::new();
    while !generation.is_empty() {
        found.extend(generation.iter().map(|stat| stat.process));
        let is_child = |stat: &mut Stat| generation.iter().any(|parent| parent.process.pid == stat.parent);
        generation = others.extract_if(.., is_child).collect();
    }
    found
}

/// Lists the members of a process group.
pub fn in_group(group: u32) -> impl Iterator<Item = u32> {
    let pid = |number: u32| Pid::from_raw(number.cast_signed());
    all().filter(move |&it| getpgid(Some(pid(it))) == Ok(pid(group)))
}

pub fn parent(pid: u32) -> Option<u32> {
    Some(stat(pid)?.parent)
}

/// Returns whether `pid` is a descendant of `root`.
pub fn is_under(pid: u32, root: u32) -> bool {
    std::iter::successors(parent(pid), |&pid| parent(pid)).take(MAX_DEPTH).any(|ancestor| ancestor == root)
}

/// Returns the variables with which a process of this account was started.
pub fn environment(pid: u32) -> Vec<(OsString, OsString)> {
    let split = |entry: &[u8]| {
        let (name, value) = entry.split_at(entry.iter().position(|it| *it == b'=')?);
        Some((OsStr::from_bytes(name).into(), OsStr::from_bytes(value.get(1..)?).into()))
    };
    variables(pid).split(|it| *it == 0).filter_map(split).collect()
}

/// Lists this process's groups. macOS may leave out those beyond the sixteenth.
pub fn own_groups() -> Vec<nix::unistd::Gid> {
    rustix::process::getgroups().unwrap_or_default().into_iter().map(|it| it.as_raw().into()).collect()
}
