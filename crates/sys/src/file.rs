//! Extended attributes, and files that exist in memory only.

use std::fs::File;
use std::io;

use rustix::fs::{XattrFlags, fgetxattr, fsetxattr};

pub use crate::os::in_memory;

/// Reads an extended attribute into `value`, and returns its length.
pub fn attribute(file: &File, name: &str, value: &mut [u8]) -> io::Result<usize> {
    Ok(fgetxattr(file, name, value)?)
}

/// Creates or replaces an extended attribute.
pub fn set_attribute(file: &File, name: &str, value: &[u8]) -> io::Result<()> {
    Ok(fsetxattr(file, name, value, XattrFlags::empty())?)
}
