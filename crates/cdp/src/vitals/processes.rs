//! Tells Chrome's helper processes apart by their command lines.

use berth_sys::Activity;
use berth_sys::process::{self, parent};

/// Lists the topmost zygotes under `root`. A zygote's new child looks like one for a moment, and in the sandbox the
/// outer one ends with the inner.
pub(super) fn zygotes_under(root: u32) -> Vec<u32> {
    (process::trees(|it| it.parent == root).into_iter().map(|it| it.pid))
        .filter(|&pid| is_zygote(pid))
        .filter(|&pid| parent(pid).is_some_and(|parent| !is_zygote(parent)))
        .collect()
}

/// Lists the members of a process group that a signal has stopped.
pub(super) fn stopped_in(group: u32) -> Vec<u32> {
    process::in_group(group).filter(|&pid| Activity::is_stopped(pid)).collect()
}

fn is_zygote(pid: u32) -> bool {
    kind_of(pid) == "zygote"
}

/// Names what one of Chrome's processes is for.
pub(super) fn kind_of(pid: u32) -> &'static str {
    let line = process::command_line(pid);
    // Chrome rewrites its arguments as one, with spaces between.
    let kind = line.split(|byte| matches!(byte, 0 | b' ')).find_map(|argument| match argument {
        b"--type=zygote" => Some("zygote"),
        b"--type=renderer" => Some("renderer"),
        b"--type=gpu-process" => Some("graphics"),
        b"--utility-sub-type=storage.mojom.StorageService" => Some("storage"),
        b"--remote-debugging-pipe" if !line.windows(7).any(|it| it == b"--type=") => Some("main"),
        _ => None,
    });
    kind.unwrap_or("helper")
}
