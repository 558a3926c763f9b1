//! A settings file as editors really save it.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use crate::ConfigError;

const MAX_BYTES: u64 = 1 << 20;

/// A file's text with plain newlines, and which newlines it had.
#[derive(Default)]
pub(crate) struct Text {
    pub(crate) content: String,
    crlf: bool,
}

impl Text {
    /// A missing file is an empty one.
    pub(crate) fn read(path: &Path) -> Result<Self, ConfigError> {
        let unreadable = |problem: String| ConfigError::Unreadable { path: path.to_owned(), problem };
        let bytes = match read_bounded(path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            Err(error) => return Err(unreadable(error.to_string())),
        };
        let text = berth_text::decode(&bytes);
        let text =
            text.map_err(|error| unreadable(format!("{error}, which is how the file must be saved")))?;
        Ok(Self { content: text.replace("\r\n", "\n").replace('\r', "\n"), crlf: text.contains("\r\n") })
    }

    /// Returns the text as UTF-8, with the file's own newlines.
    pub(crate) fn encode(&self) -> Vec<u8> {
        self.content.replace('\n', if self.crlf { "\r\n" } else { "\n" }).into_bytes()
    }
}

fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a named pipe would wait for ever.
    if !fs::metadata(path)?.is_file() && path != Path::new("/dev/null") {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(io::Error::other("it is larger than 1 MiB"));
    }
    Ok(bytes)
}
