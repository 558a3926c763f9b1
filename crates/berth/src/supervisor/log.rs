//! Where the daemons' output goes: the terminal, or a file of bounded size.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use berth_config::ConfigError;
use berth_sys::Directory;
use parking_lot::Mutex;

use crate::entry::ERROR_PREFIX;
use crate::text::printable;

/// The size limit of the log file, and of the one older file that is kept.
const MAX_FILE_BYTES: u64 = 4 << 20;
/// A longer line is broken up.
const MAX_LINE_BYTES: u64 = 8 << 10;
const MAX_LAST_WORDS_BYTES: usize = 3000;

#[derive(Clone)]
pub(crate) enum Log {
    Stderr,
    File { path: Arc<Mutex<PathBuf>>, beside: Option<Arc<Directory>> },
}

impl Log {
    pub(crate) fn file(path: PathBuf) -> Result<Self, ConfigError> {
        open(&path).map_err(|cause| ConfigError::state(&path, cause))?;
        Ok(Self::File { path: Arc::new(Mutex::new(path)), beside: None })
    }

    /// Makes a file take no more lines once `directory` is lost. Made anew, the file would keep `rm -r` from
    /// removing the state directory.
    pub(super) fn while_there(self, directory: Arc<Directory>) -> Self {
        match self {
            Self::File { path, .. } => Self::File { path, beside: Some(directory) },
            Self::Stderr => Self::Stderr,
        }
    }

    /// Something that the supervisor itself has to say.
    pub(super) fn note(&self, text: &str) {
        self.line("berth", &format!("{} {text}", humantime::format_rfc3339_micros(SystemTime::now())));
    }

    /// Copies a daemon's output until it ends, and returns the error with which it gave up, if any.
    pub(super) fn copy(&self, source: &str, output: impl Read) -> Option<String> {
        let (mut output, mut bytes) = (BufReader::new(output), Vec::new());
        let mut last_words = None;
        while output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).is_ok_and(|read| read > 0) {
            let line = String::from_utf8_lossy(&bytes);
            self.line(source, line.trim_end());
            if let Some(error) = line.trim_end().strip_prefix(ERROR_PREFIX) {
                let mut error = printable(error);
                error.truncate(error.floor_char_boundary(MAX_LAST_WORDS_BYTES));
                last_words = Some(error);
            }
            bytes.clear();
        }
        last_words
    }

    /// A line that cannot be written is dropped: a full disk must not block a daemon on its output.
    fn line(&self, source: &str, text: &str) {
        let line = format!("{source:<8} {}\n", printable(text));
        let _ = match self {
            Self::Stderr => io::stderr().write_all(line.as_bytes()),
            Self::File { beside: Some(directory), .. } if directory.is_lost() => Ok(()),
            Self::File { path, .. } => append(&path.lock(), &line),
        };
    }
}

/// Opens the file each time, so that deleting it frees its space and the log starts again.
fn append(path: &Path, line: &str) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|metadata| metadata.len() + line.len() as u64 > MAX_FILE_BYTES) {
        fs::rename(path, path.with_added_extension("1"))?;
    }
    open(path)?.write_all(line.as_bytes())
}

fn open(path: &Path) -> io::Result<File> {
    File::options().append(true).create(true).mode(0o600).open(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_keeps_two_bounded_files_and_the_newest_lines() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("berth.log");
        let flood = io::repeat(b'x').take(2 * MAX_FILE_BYTES + 100_000);
        let output = flood.chain(&b"\nerror: no \x1b[2Jroom \xff\n"[..]);

        let last_words = Log::file(path.clone()).unwrap().copy("listener", output);

        assert_eq!(last_words.unwrap(), "no \\u{1b}[2Jroom \u{fffd}");
        assert!(fs::read_to_string(path).unwrap().ends_with("listener error: no \\u{1b}[2Jroom \u{fffd}\n"));
        let sizes: Vec<_> =
            fs::read_dir(&directory).unwrap().map(|entry| entry.unwrap().metadata().unwrap().len()).collect();
        assert!(sizes.len() == 2 && sizes.iter().all(|size| *size <= MAX_FILE_BYTES), "{sizes:?}");
    }
}
