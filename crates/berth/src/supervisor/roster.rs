//! What the supervisor writes down about its daemons: for `berth status`, and for whoever cleans up
//! after it if it is killed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use berth_config::Paths;
use berth_sys::process::{self, Process};
use serde::{Deserialize, Serialize};

use super::Daemon;

const VERSION: u32 = 1;
/// The file is padded to this size, so that it can be rewritten in place on a full disk.
const RESERVED_BYTES: usize = 16 << 10;

#[derive(Serialize, Deserialize)]
struct Roster {
    version: u32,
    boot_id: String,
    daemons: Vec<Entry>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) daemon: Daemon,
    /// The daemon's process, which is absent while it waits to be started again.
    pub(crate) process: Option<Process>,
    /// Whether it was found to hang and is being ended. It may answer again for a moment.
    #[serde(default)]
    pub(crate) is_ending: bool,
    pub(crate) exits: u32,
    /// Why it last ended.
    pub(crate) last_exit: Option<String>,
}

/// Nothing, if the file is missing, damaged or from before a reboot.
pub(crate) fn read(paths: &Paths) -> Vec<Entry> {
    let roster = fs::read(path(paths)).ok().and_then(|bytes| serde_json::from_slice::<Roster>(&bytes).ok());
    roster
        .filter(|roster| roster.boot_id == process::boot_id())
        .map(|roster| roster.daemons)
        .unwrap_or_default()
}

pub(super) fn write(paths: &Paths, daemons: Vec<Entry>) -> io::Result<()> {
    let mut bytes = serde_json::to_vec(&Roster { version: VERSION, boot_id: process::boot_id(), daemons })?;
    bytes.resize(bytes.len().max(RESERVED_BYTES), b' ');
    let replace = || {
        let mut draft = tempfile::NamedTempFile::new_in(paths.run_dir())?;
        draft.write_all(&bytes)?;
        draft.persist(path(paths))?;
        io::Result::Ok(())
    };
    replace().or_else(|cause| {
        File::options()
            .write(true)
            .open(path(paths))
            .and_then(|mut file| file.write_all(&bytes))
            .map_err(|_| cause)
    })
}

pub(super) fn remove(paths: &Paths) {
    let _ = fs::remove_file(path(paths));
}

fn path(paths: &Paths) -> PathBuf {
    paths.run_dir().join("daemons.json")
}
