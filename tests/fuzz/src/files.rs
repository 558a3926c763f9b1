//! A place for the parsers that read from disk.

use std::path::PathBuf;
use std::{env, fs};

/// An empty directory. The same name gives the same one, emptied again.
pub fn directory(name: &str) -> PathBuf {
    let path = env::temp_dir().join(format!("berth-fuzz-{}", std::process::id())).join(name);
    let _ = fs::remove_dir_all(&path);
    fs::create_dir_all(&path).unwrap();
    path
}

pub fn holding(name: &str, bytes: &[u8]) -> PathBuf {
    let path = directory("input").join(name);
    fs::write(&path, bytes).unwrap();
    path
}
