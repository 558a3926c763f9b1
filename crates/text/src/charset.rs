//! The ways in which a site declares the encoding of a text.

use std::sync::LazyLock;

use encoding_rs::Encoding;
use regex::bytes::Regex;

/// HTML requires a declaration to lie within this many bytes of the start.
const DECLARATION_BYTES: usize = 1024;

/// An encoding of the Encoding Standard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Charset(pub(crate) &'static Encoding);

impl Charset {
    /// Finds the charset for a label such as `gb2312` or `Shift_JIS`.
    pub fn named(label: &str) -> Option<Self> {
        Encoding::for_label_no_replacement(label.as_bytes()).map(Self)
    }

    /// Finds the charset that a `Content-Type` header declares.
    pub fn in_content_type(header: &str) -> Option<Self> {
        // Servers put spaces around the separators, which `mime` does not take.
        let header: String = header.split_whitespace().collect();
        let media_type: mime::Mime = header.trim_end_matches(';').parse().ok()?;
        Self::named(media_type.get_param(mime::CHARSET)?.as_str())
    }

    /// Finds the charset of the byte order mark that `bytes` begin with.
    pub fn in_mark(bytes: &[u8]) -> Option<Self> {
        Encoding::for_bom(bytes).map(|(encoding, _)| Self(encoding))
    }

    /// Finds the charset that an XML, HTML or CSS document declares in its first bytes.
    pub fn in_document(bytes: &[u8]) -> Option<Self> {
        static DECLARATION: LazyLock<Option<Regex>> = LazyLock::new(|| {
            let forms = r"<\?xml\s[^>]*encoding\s*=|(?:<.*?)??<meta\s[^>]*charset\s*=|@charset";
            Regex::new(&format!(r#"(?is-u)^\s*(?:{forms})\s*["']?([\w:.-]+)"#)).ok()
        });
        let found = DECLARATION.as_ref()?.captures(bytes.get(..DECLARATION_BYTES).unwrap_or(bytes))?;
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        Some(Self(Encoding::for_label_no_replacement(&found[1])?.output_encoding()))
    }

    /// Returns the label that [`Self::named`] takes.
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// Says whether zero bytes are part of ordinary text in it.
    pub fn is_utf_16(self) -> bool {
        self.0.output_encoding() != self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_declares_it_in_any_spelling() {
        for (header, name) in [
            ("text/csv;charset=gb2312", Some("GBK")),
            ("Text/HTML ; Charset = \"Shift_JIS\" ;", Some("Shift_JIS")),
            ("text/csv; header=present; charset=ISO-8859-1", Some("windows-1252")),
            ("text/csv; charset=nonsense", None),
            ("text/csv", None),
        ] {
            assert_eq!(Charset::in_content_type(header).map(Charset::name), name, "{header}");
        }
    }

    #[test]
    fn only_markup_and_style_sheets_declare_it_themselves() {
        for (document, name) in [
            ("<?xml version='1.0' encoding='GBK'?><a/>", Some("GBK")),
            ("\n<!doctype html>\n<html><META CHARSET=sjis><meta charset=gbk>", Some("Shift_JIS")),
            ("<meta http-equiv=content-type content='text/html; charset=euc-kr'>", Some("EUC-KR")),
            ("<meta charset=utf-16>", Some("UTF-8")),
            ("@charset \"big5\";", Some("Big5")),
            ("{\"html\": \"<meta charset=gbk>\"}", None),
        ] {
            assert_eq!(Charset::in_document(document.as_bytes()).map(Charset::name), name, "{document}");
        }
    }
}
