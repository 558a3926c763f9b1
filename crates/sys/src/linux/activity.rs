//! What a process is doing at this moment, read from `/proc`.

use std::fs;
use std::path::Path;

use super::process::directory;

pub(crate) fn is_busy(pid: u32) -> bool {
    let threads = fs::read_dir(directory(pid).join("task")).into_iter().flatten().flatten();
    threads.filter_map(|it| state(&it.path())).any(|it| matches!(it, b'R' | b'D'))
}

pub(crate) fn is_stopped(pid: u32) -> bool {
    state(&directory(pid)) == Some(b'T')
}

/// The state's letter follows the name, which is in brackets and may hold anything.
fn state(directory: &Path) -> Option<u8> {
    fs::read(directory.join("stat")).ok()?.rsplit(|byte| *byte == b')').next()?.get(1).copied()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_process_that_looks_at_itself_is_busy() {
        assert!(super::is_busy(std::process::id()));
    }
}
