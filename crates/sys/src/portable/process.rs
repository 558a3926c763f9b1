//! Asks `sysinfo` about processes.

use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use crate::process::{Process, Stat};

/// A short name for a process's working directory, however long its path.
pub const WORKING_DIRECTORY: &str = ".";

/// Returns the path of the running program.
pub fn own_program() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub(super) fn basics() -> ProcessRefreshKind {
    ProcessRefreshKind::nothing().without_tasks()
}

fn read(which: ProcessesToUpdate<'_>, what: ProcessRefreshKind) -> Option<System> {
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(which, true, what);
    Some(system)
}

pub(super) fn ask<T>(
    pid: u32,
    what: ProcessRefreshKind,
    answer: impl FnOnce(&sysinfo::Process) -> T,
) -> Option<T> {
    let pid = Pid::from_u32(pid);
    read(ProcessesToUpdate::Some(&[pid]), what)?.process(pid).map(answer)
}

fn stat_of(found: &sysinfo::Process) -> Stat {
    let pid = found.pid().as_u32();
    Stat {
        process: Process { pid, started: found.start_time() },
        parent: found.parent().map_or(0, Pid::as_u32),
        session: found.session_id().map_or(0, Pid::as_u32),
        has_ended: matches!(found.status(), ProcessStatus::Zombie | ProcessStatus::Dead),
    }
}

pub(crate) fn stat(pid: u32) -> Option<Stat> {
    ask(pid, basics(), stat_of)
}

pub(crate) fn all_stats() -> Vec<Stat> {
    read(ProcessesToUpdate::All, basics())
        .iter()
        .flat_map(|it| it.processes().values())
        .map(stat_of)
        .collect()
}

/// Lists the ids of all processes that this one can see.
pub fn all() -> impl Iterator<Item = u32> {
    all_stats().into_iter().map(|it| it.process.pid)
}

pub(crate) fn is_stopped(pid: u32) -> bool {
    ask(pid, basics(), sysinfo::Process::status) == Some(ProcessStatus::Stop)
}

/// macOS calls nearly every process running, so this looks at whether it uses the processor.
pub(crate) fn is_busy(pid: u32) -> bool {
    static SEEN: parking_lot::Mutex<Vec<(u32, u64)>> = parking_lot::Mutex::new(Vec::new());
    const MOST_SEEN: usize = 64;
    /// Timers alone use less between two looks.
    const LEAST_MS: u64 = 10;
    let Some(used) = ask(pid, basics().with_cpu(), sysinfo::Process::accumulated_cpu_time) else {
        return false;
    };
    let mut seen = SEEN.lock();
    let before = seen.iter().position(|it| it.0 == pid).map(|at| seen.remove(at).1);
    seen.insert(0, (pid, used));
    seen.truncate(MOST_SEEN);
    before.is_some_and(|before| used >= before + LEAST_MS)
}

/// Start times are dates here, so they do not begin again after a reboot.
pub fn boot_id() -> String {
    String::new()
}

/// Does nothing: `ps` shows the first argument.
pub fn take_name(_name: &str) {}

fn each_ended(texts: &[OsString]) -> Vec<u8> {
    texts.iter().flat_map(|it| it.as_bytes().iter().copied().chain([0])).collect()
}

/// Returns a process's arguments, each ended by a zero byte, or nothing if it has gone.
pub fn command_line(pid: u32) -> Vec<u8> {
    ask(pid, basics().with_cmd(UpdateKind::Always), |it| each_ended(it.cmd())).unwrap_or_default()
}

pub(crate) fn variables(pid: u32) -> Vec<u8> {
    ask(pid, basics().with_environ(UpdateKind::Always), |it| each_ended(it.environ())).unwrap_or_default()
}

/// Returns the file that a process was started from.
pub fn program(pid: u32) -> Option<PathBuf> {
    ask(pid, basics().with_exe(UpdateKind::Always), |it| it.exe().map(PathBuf::from))?
}

/// Returns whether the file that a process was started from has since been deleted or written anew.
pub fn program_was_replaced(pid: u32) -> bool {
    let Some((path, stat)) = program(pid).zip(stat(pid)) else { return false };
    // A start time may be rounded down by as much as two seconds.
    !path.metadata().is_ok_and(|it| it.mtime().unsigned_abs() <= stat.process.started + 2)
}

/// There are no systemd units here.
pub fn is_in_user_unit(_pid: u32, _unit: &str) -> bool {
    false
}

/// No directory has a process's open files.
pub fn descriptors_path(_pid: u32) -> Option<PathBuf> {
    None
}

/// No file has a process's memory.
pub fn memory_path(_pid: u32) -> Option<PathBuf> {
    None
}
