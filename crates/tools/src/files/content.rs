//! What a file holds, going by its first bytes: its name and its media type may both be wrong.

use std::io::{self, Read};

use berth_record::Scrubber;
use berth_text::Charset;

/// A part is scrubbed together with this much on either side.
const MARGIN: u64 = Scrubber::OVERLAP as u64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Content {
    /// The file is text, with its charset if the site or the text itself declares one.
    Text(Option<Charset>),
    /// The file is an image of this MIME type.
    Image(&'static str),
    Pdf,
    /// The file is something else, which the words describe.
    Binary(&'static str),
}

/// A part of a text. Positions count bytes of the text as UTF-8, whatever its file has.
pub(crate) struct Excerpt {
    pub(crate) text: String,
    pub(crate) end: u64,
    pub(crate) total: u64,
}

impl Content {
    pub(super) const HEAD_BYTES: usize = 8192;

    pub(crate) fn of(bytes: &[u8], declared: Option<Charset>) -> Self {
        let head = &bytes[..bytes.len().min(Self::HEAD_BYTES)];
        let is_odd = |byte: &&u8| byte.is_ascii_control() && !b"\t\n\r\x0b\x0c\x1b".contains(byte);
        let charset = Charset::in_mark(head).or(declared).or_else(|| Charset::in_document(head));
        match head {
            [0x89, b'P', b'N', b'G', ..] => Self::Image("image/png"),
            [0xff, 0xd8, 0xff, ..] => Self::Image("image/jpeg"),
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Self::Image("image/gif"),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Self::Image("image/webp"),
            [b'P', b'K', 3, 4, ..] => Self::Binary("a ZIP archive or an office document"),
            [0x1f, 0x8b, ..] => Self::Binary("gzip data"),
            _ if head.trim_ascii_start().starts_with(b"%PDF-") => Self::Pdf,
            _ if charset.is_some_and(Charset::is_utf_16) => Self::Text(charset),
            _ if head.contains(&0) || head.iter().filter(is_odd).count() > head.len() / 32 + 1 => {
                Self::Binary("binary data")
            }
            _ => Self::Text(charset),
        }
    }
}

impl Excerpt {
    /// Reads about `most` bytes from `position` on. It ends with a whole character, and with a whole line
    /// where that costs little. `scrub` overwrites secrets before one can be cut in two.
    ///
    /// The file is always decoded from its start, as in most charsets there is no other place to begin.
    pub(crate) fn read(
        file: impl Read,
        charset: Option<Charset>,
        (position, most): (u64, usize),
        scrub: impl FnOnce(&mut Vec<u8>),
    ) -> io::Result<Self> {
        let (mut text, mut window) = (berth_text::reader(file, charset), Vec::new());
        let skipped = io::copy(&mut text.by_ref().take(position.saturating_sub(MARGIN)), &mut io::sink())?;
        text.by_ref().take(2 * MARGIN + most as u64).read_to_end(&mut window)?;
        let total = skipped + window.len() as u64 + io::copy(&mut text, &mut io::sink())?;
        scrub(&mut window);
        let rest = window.get((position - skipped) as usize..).unwrap_or_default();
        let taken = if rest.len() <= most { rest } else { &rest[..boundary(rest, most)] };
        let end = position.saturating_add(taken.len() as u64);
        Ok(Self { text: String::from_utf8_lossy(taken).into_owned(), end, total })
    }

    /// Says whether some bytes had no meaning in the charset that they were read in.
    pub(crate) fn is_garbled(&self) -> bool {
        self.text.contains('\u{fffd}')
    }
}

fn boundary(bytes: &[u8], most: usize) -> usize {
    let line = (most * 3 / 4..=most).rfind(|end| bytes[end - 1] == b'\n');
    line.or_else(|| (most - 3..=most).rfind(|end| bytes[*end] & 0xc0 != 0x80)).unwrap_or(most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_of_any_size_join_to_the_whole_text() {
        let text = "a😀é\n日本語😀😀 z\r\n";
        let marked = format!("\u{feff}{text}");
        let files = [
            (text.into(), None, text),
            (marked.clone().into_bytes(), Some("gbk"), text),
            (marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), None, text),
            (text.encode_utf16().flat_map(u16::to_be_bytes).collect(), Some("utf-16be"), text),
            (b"\x93\xfa\x96\x7b\x8c\xea\x95\x5c z".to_vec(), Some("shift_jis"), "日本語表 z"),
            (b"\x1b$BF|K\\8lF|K\\8l\x1b(B z".to_vec(), Some("iso-2022-jp"), "日本語日本語 z"),
        ];
        for ((file, label, text), most) in files.iter().flat_map(|it| (8..40).map(move |most| (it, most))) {
            let Content::Text(charset) = Content::of(file, label.and_then(Charset::named)) else {
                panic!("no text")
            };
            let mut joined = String::new();
            while joined.len() < text.len() {
                let part = Excerpt::read(&file[..], charset, (joined.len() as u64, most), |_| ()).unwrap();
                joined += &part.text;
                assert_eq!((part.end, part.total), (joined.len() as u64, text.len() as u64));
            }
            assert_eq!(joined, *text);
        }
    }
}
