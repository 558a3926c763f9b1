//! Finds processes and reads what the kernel knows of them.

use std::fs;
use std::path::PathBuf;

use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, getpgid};
use serde::{Deserialize, Serialize};

/// A path that stays with the running program after an upgrade has replaced its file.
pub const OWN_PROGRAM: &str = "/proc/self/exe";

/// A short name for a process's working directory, however long its path.
pub const WORKING_DIRECTORY: &str = "/proc/self/cwd";

/// Far more generations than any wrapper script and sandbox put between Berth and one of Chrome's helpers.
const MAX_DEPTH: usize = 16;

/// Names one process for ever, which a pid alone does not: pids are reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Process {
    pub pid: u32,
    /// When the process started, in clock ticks since boot.
    started: u64,
}

/// A process and its place among the others.
pub struct Stat {
    pub process: Process,
    pub parent: u32,
    pub session: u32,
    has_ended: bool,
}

impl Process {
    pub fn of(pid: u32) -> Option<Self> {
        Some(stat(pid)?.process)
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

/// Returns the living processes for which `is_root` holds, and all their descendants.
pub fn trees(is_root: impl Fn(&Stat) -> bool) -> Vec<Process> {
    let living = all().filter_map(stat);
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

/// Returns a text that differs after a reboot, when pids and start times begin again.
pub fn boot_id() -> String {
    fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default().trim().to_owned()
}

/// Sets what `ps` and `pkill` know this process by, which is otherwise its file's name.
pub fn take_name(name: &str) {
    let _ = fs::write("/proc/self/comm", name);
}

/// Lists the ids of all processes that this one can see.
pub fn all() -> impl Iterator<Item = u32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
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

/// Returns a process's arguments, each ended by a zero byte, or nothing if it has gone.
pub fn command_line(pid: u32) -> Vec<u8> {
    fs::read(directory(pid).join("cmdline")).unwrap_or_default()
}

/// Returns whether the file that a process was started from has since been deleted or replaced.
pub fn program_was_replaced(pid: u32) -> bool {
    fs::read_link(directory(pid).join("exe")).is_ok_and(|it| it.to_string_lossy().ends_with(" (deleted)"))
}

/// Returns whether a process runs in the systemd user unit of this name.
pub fn is_in_user_unit(pid: u32, unit: &str) -> bool {
    let groups = fs::read_to_string(directory(pid).join("cgroup")).unwrap_or_default();
    groups.lines().any(|line| line.contains("/user@") && line.ends_with(&format!("/{unit}")))
}

/// Returns the directory of links to the files that a process has open, each named by its descriptor.
pub fn descriptors_path(pid: u32) -> PathBuf {
    directory(pid).join("fd")
}

/// Returns the file through which a process's memory can be read.
pub fn memory_path(pid: u32) -> PathBuf {
    directory(pid).join("mem")
}

pub(crate) fn directory(pid: u32) -> PathBuf {
    PathBuf::from(format!("/proc/{pid}"))
}
