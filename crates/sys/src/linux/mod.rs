//! The implementation for Linux.

mod activity;
pub(crate) mod child;
pub(crate) mod memory;
mod memory_limit;
pub(crate) mod owners;
pub(crate) mod process;
mod removal;
pub mod splice;
mod timers;
pub(crate) mod watched;

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::PathBuf;

use nix::sys::memfd::{MFdFlags, memfd_create};

pub(crate) use self::removal::until_removed;
pub use self::timers::with_lazy_timers;

/// A sentence for each guard that is weaker here than on Linux.
pub const WEAKER_GUARDS: &[&str] = &[];

/// Creates a file that is on no disk, with the path by which this process can open it while the file is held.
pub fn in_memory(name: &str) -> io::Result<(File, PathBuf)> {
    let file = File::from(memfd_create(name, MFdFlags::MFD_CLOEXEC)?);
    let path = format!("/proc/self/fd/{}", file.as_raw_fd()).into();
    Ok((file, path))
}
