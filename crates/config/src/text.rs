//! A settings file as editors really save it.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use crate::ConfigError;

const MAX_BYTES: u64 = 1 << 20;

/// A file's text with plain newlines, and how to save it again as it was.
#[derive(Default)]
pub(crate) struct Text {
    pub(crate) content: String,
    encoding: Encoding,
    bom: bool,
    crlf: bool,
}

#[derive(Clone, Copy, Default)]
enum Encoding {
    #[default]
    Utf8,
    Utf16Le,
    Utf16Be,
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
        Self::decode(&bytes).map_err(unreadable)
    }

    fn decode(bytes: &[u8]) -> Result<Self, String> {
        let encoding = match bytes {
            [0xff, 0xfe, ..] | [1..=255, 0, ..] => Encoding::Utf16Le,
            [0xfe, 0xff, ..] | [0, 1..=255, ..] => Encoding::Utf16Be,
            _ => Encoding::Utf8,
        };
        let text = match encoding {
            Encoding::Utf8 => str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
                let line = 1 + bytes.iter().take(error.valid_up_to()).filter(|byte| **byte == b'\n').count();
                format!("line {line} is not UTF-8, which is how the file must be saved")
            })?,
            Encoding::Utf16Le => utf16(bytes, u16::from_le_bytes)?,
            Encoding::Utf16Be => utf16(bytes, u16::from_be_bytes)?,
        };
        Ok(Self {
            content: text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"),
            encoding,
            bom: text.starts_with('\u{feff}'),
            crlf: text.contains("\r\n"),
        })
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let bom = if self.bom { "\u{feff}" } else { "" };
        let text = format!("{bom}{}", self.content.replace('\n', if self.crlf { "\r\n" } else { "\n" }));
        match self.encoding {
            Encoding::Utf8 => text.into_bytes(),
            Encoding::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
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

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, rest) = bytes.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
    String::from_utf16(&units)
        .ok()
        .filter(|text| rest.is_empty() && !text.contains('\0'))
        .ok_or_else(|| "it is neither UTF-8 nor UTF-16; save it as UTF-8".to_owned())
}
