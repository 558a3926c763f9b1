//! Finds an installation's processes in `/proc`.

use std::fs;
use std::path::Path;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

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
        fs::read_link(format!("/proc/{}/exe", self.pid)).is_ok()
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

/// Berth's programs name `root` in their environment, and Chrome's in their arguments.
pub(super) fn processes_in(root: &Path) -> Vec<Process> {
    let root = root.to_string_lossy();
    let berth = super::binary("berth");
    let describe = |entry: fs::DirEntry| {
        let pid = entry.file_name().to_str()?.parse().ok()?;
        let read =
            |name| Some(String::from_utf8_lossy(&fs::read(entry.path().join(name)).ok()?).replace('\0', " "));
        let executable = fs::read_link(entry.path().join("exe")).ok()?;
        let command_line = read("cmdline")?;
        let is_ours = command_line.contains(&*root)
            || (executable.parent() == berth.parent() && read("environ")?.contains(&*root));
        // The supervisor has a name of its own, but runs from the reaper's file.
        let program = match read("comm")?.trim_end() {
            name @ "berth" => name.to_owned(),
            _ => executable.file_name()?.to_str()?.trim_end_matches(" (deleted)").to_owned(),
        };
        is_ours.then_some(Process { pid, program, command_line })
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(describe).collect()
}
