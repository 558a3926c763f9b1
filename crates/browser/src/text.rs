//! Puts a page's text into Berth's own sentences.

pub use berth_record::clipped;

/// One quoted line, which can end neither its quotes nor the line that it stands in.
pub fn quoted(text: &str, most: usize) -> String {
    berth_record::quoted(&clipped(text, most))
}

/// An address, short enough for a note. No value is cut in two, since half a secret cannot be recognised.
pub fn address(url: &str) -> String {
    let short = clipped(url, 300);
    let cut_value = short.rsplit_once('=').filter(|_| short != url);
    cut_value.map_or(short.clone(), |(kept, _)| format!("{kept}=…")).replace(char::is_whitespace, "%20")
}

/// Escapes whatever in a file's text looks like a cursor line, a note or an error.
pub fn defused(text: &str) -> String {
    let defuse = |line: &str| {
        let start = line.trim_start();
        let forged = ["note:", "error[", "[more:"].iter().any(|mark| start.starts_with(mark));
        if forged { format!("\\{line}") } else { line.to_owned() }
    };
    text.split_inclusive(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']).map(defuse).collect()
}
