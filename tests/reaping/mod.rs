//! The reaper: resting sessions, pruning files, closing orphan tabs.

mod orphans;
mod pruning;
mod resting;

use crate::support::*;

/// Runs `berth reaper --once` with `[reaper]` settings that the running reaper does not see.
#[track_caller]
pub fn reap_once(berth: &Berth, settings: &str) {
    let file = berth.dir().join("once.toml");
    std::fs::write(&file, format!("[reaper]\n{settings}\n")).unwrap();
    berth.env("BERTH_CONFIG", file).ok(&["reaper", "--once"]);
}

/// The first letter of each session's status, oldest session first.
#[track_caller]
pub fn statuses(berth: &Berth) -> String {
    let sessions = berth.json(&["sessions"]);
    sessions.as_array().unwrap().iter().filter_map(|row| row["status"].as_str()?.chars().next()).collect()
}
