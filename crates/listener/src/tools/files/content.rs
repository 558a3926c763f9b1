//! What a file holds, going by its first bytes: its name and its server may both be wrong.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tools) enum Content {
    /// In the encoding that its byte order mark names, if it has one.
    Text(Option<&'static Encoding>),
    /// With its MIME type.
    Image(&'static str),
    Pdf,
    /// With a description.
    Binary(&'static str),
}

impl Content {
    pub(super) const HEAD_BYTES: usize = 8192;

    pub(in crate::tools) fn of(bytes: &[u8]) -> Self {
        let head = &bytes[..bytes.len().min(Self::HEAD_BYTES)];
        let is_odd = |byte: &&u8| byte.is_ascii_control() && !b"\t\n\r\x0b\x0c\x1b".contains(byte);
        match head {
            [0x89, b'P', b'N', b'G', ..] => Self::Image("image/png"),
            [0xff, 0xd8, 0xff, ..] => Self::Image("image/jpeg"),
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Self::Image("image/gif"),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Self::Image("image/webp"),
            [b'P', b'K', 3, 4, ..] => Self::Binary("a ZIP archive or an office document"),
            [0x1f, 0x8b, ..] => Self::Binary("gzip data"),
            _ if head.trim_ascii_start().starts_with(b"%PDF-") => Self::Pdf,
            _ => match Encoding::for_bom(head) {
                Some((encoding, _)) => Self::Text(Some(encoding)),
                None if head.contains(&0) || head.iter().filter(is_odd).count() > head.len() / 32 + 1 => {
                    Self::Binary("binary data")
                }
                None => Self::Text(None),
            },
        }
    }

    /// The text of about `most` bytes from the start of `bytes`, and how many it took. It ends with a
    /// whole character, and with a whole line where that costs little.
    pub(in crate::tools) fn decode(
        encoding: Option<&'static Encoding>,
        bytes: &[u8],
        most: usize,
    ) -> (String, usize) {
        let taken = &bytes[..if bytes.len() <= most { bytes.len() } else { boundary(encoding, bytes, most) }];
        // What old spreadsheets write has no mark. A stray byte does not make UTF-8 one of those.
        let is_legacy = || {
            let (wide, broken) = taken.utf8_chunks().fold((0, 0), |(wide, broken), chunk| {
                (
                    wide + chunk.valid().matches(|c: char| !c.is_ascii()).count(),
                    broken + chunk.invalid().len(),
                )
            });
            broken > wide
        };
        let encoding = encoding.unwrap_or_else(|| if is_legacy() { WINDOWS_1252 } else { UTF_8 });
        (encoding.decode_with_bom_removal(taken).0.into_owned(), taken.len())
    }
}

fn boundary(encoding: Option<&'static Encoding>, bytes: &[u8], most: usize) -> usize {
    if encoding == Some(UTF_16LE) || encoding == Some(UTF_16BE) {
        let end = most & !1;
        let high_byte = bytes[end - 1 - usize::from(encoding == Some(UTF_16BE))];
        return if high_byte & 0xfc == 0xd8 { end - 2 } else { end };
    }
    let line = (most * 3 / 4..=most).rfind(|end| bytes[end - 1] == b'\n');
    line.or_else(|| (most - 3..=most).rfind(|end| bytes[*end] & 0xc0 != 0x80)).unwrap_or(most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_of_any_size_join_to_the_whole_text() {
        let text = "a😀é\n日本語😀😀 z\r\n".repeat(9);
        let marked = format!("\u{feff}{text}");
        let files = [
            text.clone().into_bytes(),
            marked.clone().into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for (file, most) in files.iter().flat_map(|file| (8..60).map(move |most| (file, most))) {
            let Content::Text(encoding) = Content::of(file) else { panic!("not text") };
            let (mut joined, mut at) = (String::new(), 0);
            while at < file.len() {
                let (piece, taken) = Content::decode(encoding, &file[at..], most);
                (joined, at) = (joined + &piece, at + taken);
            }
            assert_eq!(joined, text);
        }
    }

    #[test]
    fn unmarked_text_is_legacy_only_when_it_is_hardly_utf_8() {
        assert_eq!(Content::decode(None, b"caf\xe9;\x80", 99).0, "café;€");
        assert_eq!(Content::decode(None, b"\xc3\xa9\xc3\xa9\xff", 99).0, "éé\u{fffd}");
    }
}
