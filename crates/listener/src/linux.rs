//! What only Linux has: memory as its kernel counts it, and as its C library keeps it.

use std::fs;

use nix::unistd::{Pid, getpgid};

/// Gives freed memory back to the system. glibc would keep the most that the listener ever held.
pub(crate) fn release_free_memory() {
    #[cfg(target_env = "gnu")]
    #[allow(unsafe_code, reason = "malloc_trim takes no pointer and is safe on any thread")]
    unsafe {
        nix::libc::malloc_trim(0);
    }
}

/// The listener's own memory, with its share of what it has in common with others.
pub(crate) fn own_megabytes() -> u32 {
    (kilobytes("/proc/self/smaps_rollup", "Pss") / 1000) as u32
}

/// The same of all processes in a group.
pub(crate) fn megabytes_of_group(group: u32) -> u32 {
    let is_member =
        |pid: &i32| getpgid(Some(Pid::from_raw(*pid))).is_ok_and(|it| it.as_raw().unsigned_abs() == group);
    let pids = fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|it| it.file_name().to_str()?.parse().ok());
    // A process in Chrome's sandbox may show only the memory that is its alone.
    let size = |pid| match kilobytes(&format!("/proc/{pid}/smaps_rollup"), "Pss") {
        0 => kilobytes(&format!("/proc/{pid}/status"), "RssAnon"),
        share => share,
    };
    (pids.filter(is_member).map(size).sum::<u64>() / 1000) as u32
}

pub(crate) fn machine_megabytes(name: &str) -> u32 {
    (kilobytes("/proc/meminfo", name) / 1000) as u32
}

fn kilobytes(path: &str, name: &str) -> u64 {
    let text = fs::read_to_string(path).unwrap_or_default();
    let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
    value.and_then(|it| it.trim_end_matches("kB").trim().parse().ok()).unwrap_or_default()
}
