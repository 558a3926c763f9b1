//! Holds up another process as it opens a file.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::path::Path;

use nix::libc;

/// Whoever opens the file waits until this is dropped.
pub(super) struct Lease(File);

impl Lease {
    pub(super) fn on(path: &Path) -> Self {
        let lease = Self(File::open(path).unwrap());
        assert_eq!(lease.control(libc::F_SETLEASE, libc::F_WRLCK), 0, "{}", std::io::Error::last_os_error());
        // With an owner, the kernel would end the tests with SIGIO.
        assert_eq!(lease.control(libc::F_SETOWN, 0), 0);
        lease
    }

    pub(super) fn is_waited_for(&self) -> bool {
        self.control(libc::F_GETLEASE, 0) != libc::F_WRLCK
    }

    #[allow(unsafe_code, reason = "nix has no leases")]
    fn control(&self, command: libc::c_int, argument: libc::c_int) -> libc::c_int {
        // SAFETY: the descriptor is open, and none of these commands takes a pointer.
        unsafe { libc::fcntl(self.0.as_raw_fd(), command, argument) }
    }
}
