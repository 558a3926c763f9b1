//! What a process is doing at this moment, read from `/proc`.

use std::fs;
use std::path::Path;

use crate::process::directory;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// A signal such as SIGSTOP has stopped it. One that a debugger holds is not counted.
    Stopped,
    /// One of its threads runs, or waits for a processor or a disk.
    Busy,
    /// All its threads sleep, or it has ended.
    Asleep,
}

impl Activity {
    pub fn of(pid: u32) -> Self {
        let threads = fs::read_dir(directory(pid).join("task")).into_iter().flatten().flatten();
        if Self::is_stopped(pid) {
            Self::Stopped
        } else if threads.filter_map(|it| state(&it.path())).any(|it| matches!(it, b'R' | b'D')) {
            Self::Busy
        } else {
            Self::Asleep
        }
    }

    /// Answers with one read, where [`Self::of`] makes one for each thread.
    pub fn is_stopped(pid: u32) -> bool {
        state(&directory(pid)) == Some(b'T')
    }
}

/// The state's letter follows the name, which is in brackets and may hold anything.
fn state(directory: &Path) -> Option<u8> {
    fs::read(directory.join("stat")).ok()?.rsplit(|byte| *byte == b')').next()?.get(1).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_that_looks_at_itself_is_busy() {
        assert_eq!(Activity::of(std::process::id()), Activity::Busy);
    }
}
