//! Makes a page's text safe to stand in Berth's own lines.

/// Returns at most `most` characters, with an ellipsis where the text was cut.
pub fn clipped(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", text.split_at(end).0),
        None => text.to_owned(),
    }
}

/// Quotes the first `most` characters as one line, so that they can end neither the quotes nor the line.
pub fn quoted(text: &str, most: usize) -> String {
    serde_json::Value::from(clipped(text, most).replace(['\u{85}', '\u{2028}', '\u{2029}'], "\n")).to_string()
}

/// Cuts an address short enough for a note. No value is cut in two, since half a secret cannot be recognised.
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
