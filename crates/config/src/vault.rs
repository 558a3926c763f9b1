//! Whether the state directory is kept in gocryptfs, and whether that is open.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use crate::{ConfigError, Paths};

impl Paths {
    /// The encrypted files, beside the directory at which they are shown in the clear.
    pub fn vault_dir(&self) -> PathBuf {
        let mut path = self.state_dir().into_os_string();
        path.push(".vault");
        path.into()
    }

    /// Returns whether the state has a vault, or one is being made.
    pub fn has_vault(&self) -> bool {
        self.vault_dir().symlink_metadata().is_ok()
    }

    /// Whether another file system is mounted at the state directory, and answers.
    pub fn is_mounted(&self) -> bool {
        let device = |path: &std::path::Path| fs::metadata(path).ok().map(|it| it.dev());
        let state = self.state_dir();
        device(&state).is_some_and(|own| Some(own) != state.parent().and_then(device))
    }

    /// Whatever was written with the vault closed would lie beside it in the clear.
    pub fn check_vault(&self) -> Result<(), ConfigError> {
        if self.has_vault() && !self.is_mounted() {
            return Err(ConfigError::VaultClosed(self.vault_dir()));
        }
        Ok(())
    }
}
