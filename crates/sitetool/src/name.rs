//! The names of tools, parameters and fields.

use std::path::Path;

const LONGEST_NAME: usize = 64;

pub(crate) fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().trim().to_lowercase()
}

pub(crate) fn check_name(name: &str, of: &str) -> Result<(), String> {
    let is_plain = name.len() <= LONGEST_NAME
        && name.starts_with(|it: char| it.is_ascii_alphabetic())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
    if is_plain {
        return Ok(());
    }
    Err(format!("{name:?} is no name for {of}: it needs a letter, then up to 63 letters, digits, '_' or '-'"))
}
