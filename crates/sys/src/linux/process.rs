//! Reads what `/proc` knows of processes.

use std::path::PathBuf;
use std::{fs, io};

pub(crate) use super::activity::{is_busy, is_stopped};
use crate::process::{Process, Stat};

/// A short name for a process's working directory, however long its path.
pub const WORKING_DIRECTORY: &str = "/proc/self/cwd";

/// Returns a path that stays with the running program after an upgrade has replaced its file.
pub fn own_program() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub(crate) fn stat(pid: u32) -> Option<Stat> {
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

pub(crate) fn all_stats() -> Vec<Stat> {
    all().filter_map(stat).collect()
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

pub(crate) fn variables(pid: u32) -> Vec<u8> {
    fs::read(directory(pid).join("environ")).unwrap_or_default()
}

/// Returns the file that a process was started from.
pub fn program(pid: u32) -> Option<PathBuf> {
    fs::read_link(directory(pid).join("exe")).ok()
}

/// Returns a process's arguments, each ended by a zero byte, or nothing if it has gone.
pub fn command_line(pid: u32) -> Vec<u8> {
    fs::read(directory(pid).join("cmdline")).unwrap_or_default()
}

/// Returns whether the file that a process was started from has since been deleted or replaced.
pub fn program_was_replaced(pid: u32) -> bool {
    program(pid).is_some_and(|it| it.to_string_lossy().ends_with(" (deleted)"))
}

/// Returns whether a process runs in the systemd user unit of this name.
pub fn is_in_user_unit(pid: u32, unit: &str) -> bool {
    let groups = fs::read_to_string(directory(pid).join("cgroup")).unwrap_or_default();
    groups.lines().any(|line| line.contains("/user@") && line.ends_with(&format!("/{unit}")))
}

/// Returns the directory of links to the files that a process has open, each named by its descriptor.
pub fn descriptors_path(pid: u32) -> Option<PathBuf> {
    Some(directory(pid).join("fd"))
}

/// Returns the file through which a process's memory can be read.
pub fn memory_path(pid: u32) -> Option<PathBuf> {
    Some(directory(pid).join("mem"))
}

pub(crate) fn directory(pid: u32) -> PathBuf {
    PathBuf::from(format!("/proc/{pid}"))
}
