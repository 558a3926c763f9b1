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
use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, openat};

pub(crate) use self::removal::until_removed;
pub use self::timers::with_lazy_timers;

/// A sentence for each guard that is weaker here than on Linux.
pub const WEAKER_GUARDS: &[&str] = &[];

/// Creates a file that is on no disk, with the path by which this process can open it while the file is held.
pub fn in_memory(name: &str) -> io::Result<(File, PathBuf)> {
    let file = File::from(memfd_create(name, MFdFlags::MFD_CLOEXEC)?);
    let path = path_of(&file);
    Ok((file, path))
}

/// Creates a file in `folder` that is gone when it is closed, unless it has been [given a name](give_name).
/// Some file systems have no such files.
pub fn unnamed_in(folder: &File) -> io::Result<File> {
    let flags = OFlags::WRONLY | OFlags::TMPFILE | OFlags::CLOEXEC;
    let file = File::from(openat(folder, ".", flags, Mode::from_raw_mode(0o666))?);
    // Without `/proc` it could never get a name.
    path_of(&file).metadata().map(|_| file)
}

/// Gives a file from [`unnamed_in`] a name in `folder` that is not taken.
pub fn give_name(file: &File, folder: &File, name: &str) -> io::Result<()> {
    Ok(linkat(CWD, path_of(file), folder, name, AtFlags::SYMLINK_FOLLOW)?)
}

fn path_of(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}
