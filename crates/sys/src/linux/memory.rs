//! Memory as `/proc` counts it.

use std::fs;

use crate::process;

/// Returns this process's own memory, with its share of what it has in common with others.
pub fn own_megabytes() -> u32 {
    (kilobytes("/proc/self/smaps_rollup", "Pss") / 1000) as u32
}

/// Returns the memory of all processes in a group, counted as in [`own_megabytes`].
pub fn megabytes_of_group(group: u32) -> u32 {
    // A process in Chrome's sandbox may show only the memory that is its alone.
    let size = |pid| match kilobytes(&format!("/proc/{pid}/smaps_rollup"), "Pss") {
        0 => kilobytes(&format!("/proc/{pid}/status"), "RssAnon"),
        share => share,
    };
    (process::in_group(group).map(size).sum::<u64>() / 1000) as u32
}

/// Returns how much of the machine's memory could be used without swapping.
pub fn available_megabytes() -> u32 {
    (kilobytes("/proc/meminfo", "MemAvailable") / 1000) as u32
}

/// Returns how much memory the machine has.
pub fn total_megabytes() -> u32 {
    (kilobytes("/proc/meminfo", "MemTotal") / 1000) as u32
}

fn kilobytes(path: &str, name: &str) -> u64 {
    let text = fs::read_to_string(path).unwrap_or_default();
    let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
    value.and_then(|it| it.trim_end_matches("kB").trim().parse().ok()).unwrap_or_default()
}
