//! Extended attributes, private directories, files that exist in memory only, and files that have no name yet.

use std::fs::{DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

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

/// Makes what is missing of `path`, for this account alone.
pub fn make_private_dir(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Like [`make_private_dir`], but what it makes outlasts a power cut.
pub fn make_lasting_dir(path: &Path) -> io::Result<()> {
    let missing: Vec<_> = path.ancestors().take_while(|it| !it.exists()).collect();
    make_private_dir(path)?;
    missing.iter().filter_map(|made| made.parent()).try_for_each(|parent| File::open(parent)?.sync_all())
}
