//! Extended attributes, files that exist in memory only, and files that have no name yet.

use std::fs::File;
use std::io;

use rustix::fs::{XattrFlags, fgetxattr, fsetxattr};

pub use crate::os::{give_name, in_memory, unnamed_in};

/// Reads an extended attribute into `value`, and returns its length.
pub fn attribute(file: &File, name: &str, value: &mut [u8]) -> io::Result<usize> {
    Ok(fgetxattr(file, name, value)?)
}

/// Creates or replaces an extended attribute.
pub fn set_attribute(file: &File, name: &str, value: &[u8]) -> io::Result<()> {
    Ok(fsetxattr(file, name, value, XattrFlags::empty())?)
}
