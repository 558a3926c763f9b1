//! The fixed places of a system install. `systemd/tmpfiles.conf` makes them.

use std::path::Path;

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
