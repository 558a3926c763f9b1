//! The name of a file in a folder, which cannot name anything outside it.

use std::fmt;

use crate::FileError;

const MAX_BYTES: usize = 255;
/// The longest stem of a name that a page suggests. It is short because an agent has to repeat it.
const STEM_BYTES: usize = 100;
const EXTENSION_BYTES: usize = 16;

/// One path component that does not start with a dot and shows as what it is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileName(String);

impl FileName {
    pub fn parse(text: &str) -> Result<Self, FileError> {
        let name = text.trim();
        if name.is_empty() || name.len() > MAX_BYTES || name.starts_with('.') || name.contains(is_unsafe) {
            return Err(FileError::BadName(text.chars().take(100).collect()));
        }
        Ok(Self(name.into()))
    }

    /// The nearest name to one that a page or a server suggests.
    pub fn like(suggestion: &str) -> Self {
        let plain = suggestion.replace(|c| is_unsafe(c) || "\"<>|:*?[]`$".contains(c), "_");
        let plain = plain.split_whitespace().collect::<Vec<_>>().join(" ");
        let (stem, extension) = split(plain.trim_start_matches(['.', '-', ' ']).trim_end_matches(['.', ' ']));
        let stem = stem.split_at(stem.floor_char_boundary(STEM_BYTES)).0.trim_end();
        Self(format!("{}{extension}", if stem.is_empty() { "file" } else { stem }))
    }

    /// `report.pdf` as `report (2).pdf`.
    pub(crate) fn numbered(&self, number: u64) -> Self {
        let (stem, extension) = split(&self.0);
        Self(format!("{stem} ({number}){extension}"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// A name is shown in quotes, as a sentence has it.
impl fmt::Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.0.replace('"', "\\\""))
    }
}

/// A separator, or a character that hides, reorders or breaks the text around it.
fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '/' | '\\' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
}

/// The stem, and the extension with its dot.
fn split(name: &str) -> (&str, &str) {
    let dot = name.rfind('.').filter(|dot| name.len() - dot <= EXTENSION_BYTES);
    let (stem, _) = name.split_at(dot.unwrap_or(name.len()));
    name.split_at(stem.strip_suffix(".tar").unwrap_or(stem).len())
}
