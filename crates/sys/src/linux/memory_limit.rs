//! How much memory is left: the least that any control group above a process, or the machine, allows.

use std::fs;
use std::path::Path;

use crate::Memory;

/// What each version of control groups calls things.
struct Layout {
    mount: &'static str,
    /// The controller's name, in the second field of a line of `/proc/PID/cgroup`.
    controller: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
    /// The keys in `memory.stat` of cached files, which the kernel gives up by itself.
    cache: [&'static str; 2],
}

const LAYOUTS: [Layout; 2] = [
    Layout {
        mount: "sys/fs/cgroup",
        controller: "",
        limits: &["memory.max", "memory.high"],
        usage: "memory.current",
        cache: ["inactive_file", "active_file"],
    },
    Layout {
        mount: "sys/fs/cgroup/memory",
        controller: "memory",
        limits: &["memory.limit_in_bytes"],
        usage: "memory.usage_in_bytes",
        cache: ["total_inactive_file", "total_active_file"],
    },
];

impl Memory {
    /// Reads the tightest limit on a process, or on this one if that process cannot be seen.
    pub fn of(pid: Option<i32>) -> Option<Self> {
        read(Path::new("/"), pid)
    }
}

fn read(root: &Path, pid: Option<i32>) -> Option<Memory> {
    let groups_of = |process: &str| fs::read_to_string(root.join("proc").join(process).join("cgroup")).ok();
    let groups = pid.and_then(|pid| groups_of(&pid.to_string())).or_else(|| groups_of("self"));
    let mut found = Vec::from_iter(of_machine(root));
    for line in groups.unwrap_or_default().lines() {
        let [_, controllers, path] = line.splitn(3, ':').collect::<Vec<_>>()[..] else { continue };
        for layout in LAYOUTS.iter().filter(|it| controllers.split(',').any(|name| name == it.controller)) {
            // In a container the path may be the host's, and only the mount's own root exists.
            let above = Path::new(path.trim_start_matches('/')).ancestors();
            found.extend(above.filter_map(|group| layout.of_group(&root.join(layout.mount).join(group))));
        }
    }
    found.into_iter().min_by_key(|memory| memory.available)
}

fn of_machine(root: &Path) -> Option<Memory> {
    let text = fs::read_to_string(root.join("proc/meminfo")).ok()?;
    let bytes = |key| Some(field(&text, key)?.saturating_mul(1024));
    Some(Memory { total: bytes("MemTotal:")?, available: bytes("MemAvailable:")? })
}

impl Layout {
    /// Reads one group's memory, or returns `None` if it has no limit.
    fn of_group(&self, group: &Path) -> Option<Memory> {
        let number = |name: &str| fs::read_to_string(group.join(name)).ok()?.trim().parse::<u64>().ok();
        let total = self.limits.iter().filter_map(|name| number(name)).min()?;
        let stat = fs::read_to_string(group.join("memory.stat")).unwrap_or_default();
        let cached = self.cache.iter().filter_map(|key| field(&stat, key));
        let used = cached.fold(number(self.usage)?, u64::saturating_sub);
        Some(Memory { total, available: total.saturating_sub(used) })
    }
}

fn field(text: &str, key: &str) -> Option<u64> {
    text.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        (words.next()? == key).then(|| words.next()?.parse().ok())?
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks the memory of process 7, on a machine with 8,000 KiB of which half is free. `G/` is the control groups'
    /// mount.
    #[track_caller]
    fn check(files: &[(&str, &str)], total: u64, available: u64) {
        let root = tempfile::tempdir().unwrap();
        let machine = ("proc/meminfo", "MemTotal:  8000 kB\nMemFree: 10 kB\nMemAvailable:    4000 kB\n");
        for (name, content) in files.iter().chain([&machine]) {
            let path = root.path().join(name.replace("G/", "sys/fs/cgroup/"));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        assert_eq!(read(root.path(), Some(7)), Some(Memory { total, available }));
    }

    #[test]
    fn without_a_limit_the_machine_counts() {
        check(&[], 8_192_000, 4_096_000);
        let unlimited =
            [("proc/7/cgroup", "junk\n0::/a\n"), ("G/a/memory.max", "max\n"), ("G/a/memory.current", "5\n")];
        check(&unlimited, 8_192_000, 4_096_000);
    }

    #[test]
    fn the_tightest_group_above_the_listener_counts_and_its_cache_is_free() {
        let files = [
            ("proc/self/cgroup", "0::/other\n"),
            ("proc/7/cgroup", "0::/slice/unit\n"),
            ("G/slice/unit/memory.max", "900\n"),
            ("G/slice/unit/memory.current", "100\n"),
            ("G/slice/memory.max", "2000\n"),
            ("G/slice/memory.high", "1000\n"),
            ("G/slice/memory.current", "950\n"),
            ("G/slice/memory.stat", "file 500\ninactive_file 200\nactive_file 30\n"),
        ];
        check(&files, 1000, 280);
    }

    #[test]
    fn version_one_in_a_container_that_sees_only_its_own_group() {
        let files = [
            ("proc/self/cgroup", "5:cpu:/x\n4:blkio,memory:/docker/abc\n0::/\n"),
            ("G/memory/memory.limit_in_bytes", "1000\n"),
            ("G/memory/memory.usage_in_bytes", "1100\n"),
            ("G/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 150\n"),
        ];
        check(&files, 1000, 50);
    }
}
