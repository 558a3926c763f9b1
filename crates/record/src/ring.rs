//! Lines in numbered files, of which the oldest are removed. They are read from the end.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

/// A ring gives up its oldest lines an eighth at a time.
const FILES: u64 = 8;
const CHUNK: u64 = 64 << 10;
/// Far above any that Berth writes.
const LONGEST_LINE: usize = 4 << 20;

pub(crate) struct Ring<'a> {
    pub(crate) directory: &'a Path,
    pub(crate) name: &'static str,
}

impl Ring<'_> {
    fn path(&self, number: u64) -> PathBuf {
        self.directory.join(format!("{}.{number:06}.jsonl", self.name))
    }

    /// The number and size of each, oldest first.
    fn files(&self) -> io::Result<Vec<(u64, u64)>> {
        let entries = match fs::read_dir(self.directory) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let numbered = |entry: fs::DirEntry| {
            let name = entry.file_name();
            let number = name.to_str()?.strip_prefix(self.name)?.strip_prefix('.')?.strip_suffix(".jsonl")?;
            Some((number.parse().ok()?, entry.metadata().ok()?.len()))
        };
        let mut files: Vec<_> = entries.flatten().filter_map(numbered).collect();
        files.sort_unstable();
        Ok(files)
    }

    /// Adds `lines`, which hold no line break. Returns how many old ones went to stay within `max_bytes`.
    pub(crate) fn append(&self, lines: &[Vec<u8>], max_bytes: u64) -> io::Result<u64> {
        let (mut number, mut size) = self.files()?.pop().unwrap_or((1, 0));
        let mut text = Vec::new();
        for line in lines {
            if size >= max_bytes / FILES {
                self.write(number, &std::mem::take(&mut text))?;
                (number, size) = (number + 1, 0);
            }
            text.extend(line.iter().chain(b"\n"));
            size += line.len() as u64 + 1;
        }
        self.write(number, &text)?;
        self.trim(max_bytes)
    }

    fn write(&self, number: u64, text: &[u8]) -> io::Result<()> {
        let mut file =
            OpenOptions::new().read(true).append(true).create(true).mode(0o600).open(self.path(number))?;
        let mut last = *b"\n";
        if let Some(end) = file.metadata()?.len().checked_sub(1) {
            file.read_exact_at(&mut last, end)?;
        }
        // A line that a crash tore must not spoil the next.
        if last != *b"\n" {
            file.write_all(b"\n")?;
        }
        file.write_all(text)
    }

    fn trim(&self, max_bytes: u64) -> io::Result<u64> {
        let files = self.files()?;
        let (mut total, mut lines) = (files.iter().map(|(_, size)| size).sum::<u64>(), 0);
        for (number, size) in files.iter().take(files.len().saturating_sub(1)) {
            if total <= max_bytes {
                break;
            }
            lines += count_lines(&self.path(*number))?;
            fs::remove_file(self.path(*number))?;
            total -= size;
        }
        Ok(lines)
    }

    /// Shows `see` each line, newest first, until it breaks off.
    pub(crate) fn backwards(&self, mut see: impl FnMut(&[u8]) -> ControlFlow<()>) -> io::Result<()> {
        for (number, mut end) in self.files()?.into_iter().rev() {
            let file = match File::open(self.path(number)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => break,
                file => file?,
            };
            // The part of a line whose start has not been read yet.
            let mut rest = Vec::new();
            while end > 0 {
                let start = end.saturating_sub(CHUNK);
                let mut text = vec![0; (end - start) as usize];
                file.read_exact_at(&mut text, start)?;
                text.extend(rest.iter().take(LONGEST_LINE));
                let mut lines = text.split(|byte| *byte == b'\n');
                rest = if start > 0 { lines.next().unwrap_or_default().to_vec() } else { Vec::new() };
                if lines.rev().filter(|line| !line.is_empty()).try_for_each(&mut see).is_break() {
                    return Ok(());
                }
                end = start;
            }
        }
        Ok(())
    }
}

pub(crate) fn count_lines(path: &Path) -> io::Result<u64> {
    Ok(fs::read(path)?.iter().filter(|byte| **byte == b'\n').count() as u64)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn all(ring: &Ring<'_>) -> Vec<Vec<u8>> {
        let mut lines = Vec::new();
        let keep = |line: &[u8]| {
            lines.insert(0, line.to_vec());
            ControlFlow::Continue(())
        };
        ring.backwards(keep).unwrap();
        lines
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 24, failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_newest_lines_stay_and_the_rest_are_counted(
            batches in prop::collection::vec(prop::collection::vec(prop_oneof![1_usize..200, 60_000_usize..70_000], 1..6), 1..8),
            max_bytes in 200_000_u64..2_000_000,
        ) {
            let directory = tempfile::tempdir().unwrap();
            let ring = Ring { directory: directory.path(), name: "test" };
            let (mut written, mut dropped) = (Vec::new(), 0);
            for lengths in batches {
                let lines: Vec<_> = lengths.iter().map(|length| vec![b'a' + (length % 26) as u8; *length]).collect();
                dropped += ring.append(&lines, max_bytes).unwrap() as usize;
                written.extend(lines);
                prop_assert!(ring.files().unwrap().iter().map(|(_, size)| size).sum::<u64>() <= max_bytes);
            }
            prop_assert!(all(&ring) == written[dropped..]);
        }
    }

    #[test]
    fn a_torn_line_does_not_spoil_the_next() {
        let directory = tempfile::tempdir().unwrap();
        let ring = Ring { directory: directory.path(), name: "test" };
        fs::write(ring.path(1), "one\ntw").unwrap();
        ring.append(&[b"three".to_vec()], 1000).unwrap();
        assert_eq!(all(&ring), [&b"one"[..], b"tw", b"three"]);
    }
}
