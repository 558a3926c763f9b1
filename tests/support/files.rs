use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Every plain file under `root`, by its path from there.
pub fn files_in(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(root).into_iter().flatten().flatten() {
        let (name, kind) = (PathBuf::from(entry.file_name()), entry.file_type());
        if kind.as_ref().is_ok_and(|kind| kind.is_dir()) {
            files.extend(files_in(&entry.path()).into_iter().map(|(path, bytes)| (name.join(path), bytes)));
        } else if kind.is_ok_and(|kind| kind.is_file()) {
            files.extend(fs::read(entry.path()).map(|bytes| (name, bytes)));
        }
    }
    files
}
