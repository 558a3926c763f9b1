//! Root's part in a system install, where the data and the principal `owner` are the listener's account's.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

use anyhow::{Context, ensure};
use berth_config::Paths;
use nix::unistd::{Gid, Uid, getegid, geteuid, setegid, seteuid};

/// The most that is copied of a key file, which is more than any has.
const KEY_BYTES: u64 = 1 << 16;

/// `action` follows "Only root can".
pub(crate) fn need_root(paths: &Paths, action: &str) -> anyhow::Result<()> {
    ensure!(
        !paths.is_system() || geteuid().is_root(),
        "Only root can {action} in a system install. Run this with sudo."
    );
    Ok(())
}

/// A guard under which root acts as the listener's account. For any other account it changes nothing.
pub(crate) struct AsListener {
    /// The paths to use meanwhile. After [`Self::with_key`], they name a key that the listener's account can read.
    pub(crate) paths: Paths,
    roots_group: Option<Gid>,
    _key: Option<File>,
}

impl AsListener {
    pub(crate) fn new(paths: &Paths) -> anyhow::Result<Self> {
        Self::assume(paths, false)
    }

    /// Acts as the listener's account with access to the key, for work on the store. The key's copy is in memory
    /// only.
    pub(crate) fn with_key(paths: &Paths) -> anyhow::Result<Self> {
        Self::assume(paths, true)
    }

    fn assume(paths: &Paths, with_key: bool) -> anyhow::Result<Self> {
        if !paths.is_system() || !geteuid().is_root() {
            return Ok(Self { paths: paths.clone(), roots_group: None, _key: None });
        }
        let assume = || {
            let state = fs::metadata(paths.state_dir())?;
            let (mut paths, mut key) = (paths.clone(), None);
            if with_key {
                let (mut copy, path) = berth_sys::file::in_memory("berth-key")?;
                io::copy(&mut File::open(paths.key_file())?.take(KEY_BYTES), &mut copy)?;
                copy.set_permissions(Permissions::from_mode(0o400))?;
                fchown(&copy, Some(state.uid()), None)?;
                paths = paths.with_key_file(path);
                key = Some(copy);
            }
            let assumed = Self { paths, roots_group: Some(getegid()), _key: key };
            setegid(state.gid().into())?;
            seteuid(state.uid().into())?;
            io::Result::Ok(assumed)
        };
        assume().with_context(|| format!("Cannot act as the owner of {}", paths.state_dir().display()))
    }
}

impl Drop for AsListener {
    fn drop(&mut self) {
        if let Some(group) = self.roots_group {
            let _ = seteuid(Uid::from_raw(0)).and_then(|()| setegid(group));
        }
    }
}
