//! The fixed places of a system install. `systemd/tmpfiles.conf` makes them.

use std::io::ErrorKind;
use std::path::Path;

use crate::{ConfigError, Paths};

pub(crate) const RUN: &str = "/run/berth";
/// A link, so that clients need not be told when the state is kept elsewhere.
pub(crate) const STATE: &str = "/run/berth/state";
pub(crate) const CONFIG: &str = "/etc/berth";

pub(crate) fn is_installed() -> bool {
    Path::new(RUN).join("agent").is_dir()
}

pub(crate) fn is_state_dir(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|path| Path::new(STATE).canonicalize().is_ok_and(|state| state == path))
}

impl Paths {
    /// Fails when a system install keeps this account from `socket`.
    pub fn check_access(&self, socket: &Path) -> Result<(), ConfigError> {
        if self.is_system() && socket.metadata().is_err_and(|it| it.kind() == ErrorKind::PermissionDenied) {
            return Err(ConfigError::NotInGroup(if socket == self.agent_socket() {
                "berth"
            } else {
                "berth-admin"
            }));
        }
        Ok(())
    }

    /// Whether a system install keeps this account from the settings.
    pub fn hides_settings(&self) -> bool {
        self.is_system()
            && self.config_file().metadata().is_err_and(|it| it.kind() == ErrorKind::PermissionDenied)
    }
}
