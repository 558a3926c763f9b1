//! Lists the journal, and checks its chain.

use std::path::Path;
use std::{fs, io};

use super::{Entry, HEAD, Head, segments, whole_lines};

#[derive(Debug, Default, PartialEq)]
pub struct Verified {
    pub entries: u64,
    pub last: u64,
    /// The hash of the last entry.
    pub hash: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Broken {
    #[error("line {line} of {file} was changed")]
    Changed { file: String, line: usize },
    #[error("line {line} of {file} does not follow entry {after}: entries were removed, added or reordered")]
    Gap { file: String, line: usize, after: u64 },
    #[error("it should begin at entry {0}, and its oldest entries were removed")]
    Start(u64),
    #[error("it went as far as entry {0}, and its newest entries were removed or replaced")]
    End(u64),
    #[error("{HEAD} is missing or unreadable, so a cut at either end would not show")]
    NoHead,
    #[error("it cannot be read: {0}")]
    Unreadable(#[from] io::Error),
}

/// The newest `limit` entries that are `wanted`, oldest first. Lines that were changed are left out.
pub fn newest(directory: &Path, limit: usize, wanted: impl Fn(&Entry) -> bool) -> io::Result<Vec<Entry>> {
    let mut found = Vec::new();
    for (_, path) in segments(directory)?.iter().rev() {
        if found.len() >= limit {
            break;
        }
        let bytes = unless_rotated(fs::read(path))?;
        found.extend(
            whole_lines(&bytes).rev().filter_map(Entry::read).filter(&wanted).take(limit - found.len()),
        );
    }
    found.reverse();
    Ok(found)
}

pub fn verify(directory: &Path) -> Result<Verified, Broken> {
    // First, since the journal may grow meanwhile.
    let head = Head::read(directory);
    let (mut so_far, mut first, mut met_head) = (Verified::default(), None, false);
    for (_, path) in segments(directory)? {
        let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        for (line, bytes) in (1..).zip(whole_lines(&unless_rotated(fs::read(&path))?)) {
            let Some(entry) = Entry::read(bytes) else { return Err(Broken::Changed { file, line }) };
            if first.is_some() && (entry.seq != so_far.last + 1 || entry.prev != so_far.hash) {
                return Err(Broken::Gap { file, line, after: so_far.last });
            }
            first.get_or_insert(entry.seq);
            met_head |= head.as_ref().is_some_and(|head| match entry.seq.checked_sub(head.last) {
                Some(0) => head.hash == entry.hash,
                Some(1) => head.hash == entry.prev,
                _ => false,
            });
            so_far = Verified { entries: so_far.entries + 1, last: entry.seq, hash: entry.hash };
        }
    }
    match head.zip(Head::read(directory)) {
        None if first.is_some() => Err(Broken::NoHead),
        Some((_, now)) if first.is_some_and(|first| first > now.first) => Err(Broken::Start(now.first)),
        Some((head, _)) if head.last > 0 && !met_head => Err(Broken::End(head.last)),
        _ => Ok(so_far),
    }
}

fn unless_rotated(read: io::Result<Vec<u8>>) -> io::Result<Vec<u8>> {
    read.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(Vec::new()) } else { Err(error) })
}
