//! The one place where bytes from a user or a site become text.
//!
//! `encoding_rs` does the work, as the Encoding Standard lays down: a byte order mark decides, then the
//! charset that was declared, and with neither the text is UTF-8. Nothing is guessed.

mod charset;

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

pub use self::charset::Charset;

/// The file is neither UTF-8 nor UTF-16 with a byte order mark.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line} is not UTF-8 text")]
pub struct NotText {
    pub line: usize,
}

/// Decodes a file that a user gave, and drops its byte order mark. One wrong byte fails it, since that
/// byte could be part of a password or a rule.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    let Some((before, _)) = text.split_once(|it| it == '\0' || (is_malformed && it == '\u{fffd}')) else {
        return Ok(text);
    };
    Err(NotText { line: 1 + before.matches('\n').count() })
}

/// Gives what a site sent as UTF-8, without its byte order mark. A wrong byte becomes U+FFFD.
pub fn reader(source: impl Read, declared: Option<Charset>) -> impl Read {
    let encoding = declared.map_or(UTF_8, |charset| charset.0);
    DecodeReaderBytesBuilder::new().encoding(Some(encoding)).bom_override(true).strip_bom(true).build(source)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "é😀\r\n日本語 \u{fffd}";

    #[test]
    fn a_byte_order_mark_decides_whatever_was_declared() {
        let marked = format!("\u{feff}{TEXT}");
        let files: [Vec<u8>; 3] = [
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into(),
        ];
        for file in files {
            assert_eq!(decode(&file).unwrap(), TEXT);
            for declared in [None, Charset::named("gbk")] {
                assert_eq!(std::io::read_to_string(reader(&file[..], declared)).unwrap(), TEXT);
            }
        }
    }

    #[test]
    fn anything_else_is_refused_at_its_line() {
        for (bytes, line) in [(&b"a\r\nb\ncaf\xe9\n"[..], 3), (b"a\0b\0", 1), (b"\xff\xfea\0\n\0b", 2)] {
            assert_eq!(decode(bytes), Err(NotText { line }));
        }
    }
}
