//! Directories that only Berth's account can enter.

use std::fs::{self, Metadata, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use berth_sys::file::make_private_dir;
use nix::unistd::{AccessFlags, access, geteuid};

use crate::ConfigError;

const PRIVATE: u32 = 0o700;

/// Makes `path` if it is missing, and checks that it can be written.
pub(crate) fn make(path: &Path) -> Result<(), ConfigError> {
    make_private_dir(path)
        .and_then(|()| Ok(access(path, AccessFlags::W_OK | AccessFlags::X_OK)?))
        .map_err(|cause| ConfigError::state(path, cause))
}

/// Closes `path` to other accounts, if it belongs to this one.
pub(crate) fn tighten(path: &Path) -> Result<(), ConfigError> {
    let metadata = fs::metadata(path).map_err(|cause| ConfigError::state(path, cause))?;
    if is_mine(&metadata) && is_open(&metadata) {
        fs::set_permissions(path, Permissions::from_mode(PRIVATE))
            .map_err(|cause| ConfigError::state(path, cause))?;
    }
    Ok(())
}

/// Refuses a directory that another account could have prepared, or can enter.
pub(crate) fn check(path: &Path) -> Result<(), ConfigError> {
    let inspect = |result: std::io::Result<Metadata>| result.map_err(|cause| ConfigError::state(path, cause));
    let (link, directory) = (inspect(fs::symlink_metadata(path))?, inspect(fs::metadata(path))?);
    let problem = if !is_mine(&link) || !is_mine(&directory) {
        "it belongs to another account"
    } else if is_open(&directory) {
        "other accounts can enter it"
    } else {
        return Ok(());
    };
    Err(ConfigError::NotPrivate { path: path.to_owned(), problem })
}

fn is_mine(metadata: &Metadata) -> bool {
    metadata.uid() == geteuid().as_raw()
}

fn is_open(metadata: &Metadata) -> bool {
    metadata.mode() & 0o077 != 0
}
