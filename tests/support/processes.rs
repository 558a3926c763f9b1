//! Finds an installation's processes and what they hold. The latter needs Linux's `/proc`.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Process {
    pub pid: i32,
    /// The file name of its executable.
    pub program: String,
    /// Its arguments, joined by spaces.
    pub command_line: String,
}

impl Process {
    pub fn signal(&self, signal: Signal) {
        let _ = kill(Pid::from_raw(self.pid), signal);
    }

    pub fn kill(&self) {
        self.signal(Signal::SIGKILL);
    }

    /// A zombie is not alive.
    pub fn is_alive(&self) -> bool {
        let pid = sysinfo::Pid::from_u32(self.pid.cast_unsigned());
        look(ProcessesToUpdate::Some(&[pid]))
            .process(pid)
            .and_then(|it| it.exe())
            .is_some_and(|it| it.is_absolute())
    }

    pub fn open_files(&self) -> usize {
        fs::read_dir(format!("/proc/{}/fd", self.pid)).map_or(0, Iterator::count)
    }

    /// The most bytes that it has had in memory at once.
    pub fn peak_memory(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.pid)).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        line.map_or(0, |line| line.trim_end_matches("kB").trim().parse::<u64>().unwrap() << 10)
    }

    /// How many TCP sockets it listens on.
    pub fn listening_ports(&self) -> usize {
        let files = fs::read_dir(format!("/proc/{}/fd", self.pid)).unwrap().flatten();
        let files: Vec<_> = files.filter_map(|file| fs::read_link(file.path()).ok()).collect();
        let is_its_listener = |line: &&str| {
            let columns: Vec<_> = line.split_whitespace().collect();
            columns[3] == "0A" && files.contains(&format!("socket:[{}]", columns[9]).into())
        };
        fs::read_to_string(format!("/proc/{}/net/tcp", self.pid))
            .unwrap()
            .lines()
            .filter(is_its_listener)
            .count()
    }
}

fn look(which: ProcessesToUpdate<'_>) -> System {
    let always = UpdateKind::Always;
    let what =
        ProcessRefreshKind::nothing().without_tasks().with_exe(always).with_cmd(always).with_environ(always);
    let mut system = System::new().unwrap();
    system.refresh_processes_specifics(which, true, what);
    system
}

/// Berth's programs name `root` in their environment, and Chrome's in their arguments.
pub(super) fn processes_in(root: &Path) -> Vec<Process> {
    let root = root.to_string_lossy();
    let describe = |found: &sysinfo::Process| {
        let joined =
            |texts: &[OsString]| texts.iter().map(|it| format!("{} ", it.display())).collect::<String>();
        let (file, command_line) = (found.exe()?.file_name()?.to_str()?, joined(found.cmd()));
        let is_ours = command_line.contains(&*root)
            || (file.starts_with("berth") && joined(found.environ()).contains(&*root));
        // The supervisor has a name of its own, but runs from the reaper's file.
        let program = if command_line == "berth supervise " { "berth" } else { file }.to_owned();
        is_ours.then_some(Process { pid: found.pid().as_u32().cast_signed(), program, command_line })
    };
    let mut all: Vec<_> = look(ProcessesToUpdate::All).processes().values().filter_map(describe).collect();
    all.sort_by_key(|it| it.pid);
    all
}
