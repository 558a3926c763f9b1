//! Extended attributes, and files that exist in memory only.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::PathBuf;

use nix::sys::memfd::{MFdFlags, memfd_create};
use rustix::fs::{XattrFlags, fgetxattr, fsetxattr};

/// Reads an extended attribute into `value`, and returns its length.
pub fn attribute(file: &File, name: &str, value: &mut [u8]) -> io::Result<usize> {
    Ok(fgetxattr(file, name, value)?)
}

/// Creates or replaces an extended attribute.
pub fn set_attribute(file: &File, name: &str, value: &[u8]) -> io::Result<()> {
    Ok(fsetxattr(file, name, value, XattrFlags::empty())?)
}

/// Creates a file that is on no disk, with the path by which this process can open it while the file is held.
pub fn in_memory(name: &str) -> io::Result<(File, PathBuf)> {
    let file = File::from(memfd_create(name, MFdFlags::MFD_CLOEXEC)?);
    let path = format!("/proc/self/fd/{}", file.as_raw_fd()).into();
    Ok((file, path))
}
