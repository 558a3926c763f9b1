//! Memory as `sysinfo` counts it. What processes have in common is counted in each.

use sysinfo::{MemoryRefreshKind, System};

use super::process::{ask, basics};
use crate::{Memory, process};

impl Memory {
    /// Reads the machine's memory, since no process has a limit of its own.
    pub fn of(_pid: Option<i32>) -> Option<Self> {
        let mut system = System::new().ok()?;
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        // What macOS calls available includes what programs are using, since it could compress that.
        let total = system.total_memory();
        (total > 0).then(|| Self { total, available: total.saturating_sub(system.used_memory()) })
    }
}

pub(super) fn resident_bytes(pid: u32) -> u64 {
    ask(pid, basics().with_memory(), sysinfo::Process::memory).unwrap_or_default()
}

fn megabytes(bytes: u64) -> u32 {
    (bytes / 1_024_000) as u32
}

pub fn own_megabytes() -> u32 {
    megabytes(resident_bytes(std::process::id()))
}

/// Returns the memory of all processes in a group.
pub fn megabytes_of_group(group: u32) -> u32 {
    megabytes(process::in_group(group).map(resident_bytes).sum())
}

/// Returns how much of the machine's memory could be used without swapping or compressing.
pub fn available_megabytes() -> u32 {
    Memory::of(None).map_or(0, |it| megabytes(it.available))
}

/// Returns how much memory the machine has.
pub fn total_megabytes() -> u32 {
    Memory::of(None).map_or(0, |it| megabytes(it.total))
}
