//! Text from pages and agents, made safe to show in a terminal or a log.

/// Spells out the characters that would move the cursor, break the line or reverse the text.
pub(crate) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// Quotes a path as one word for a shell.
pub(crate) fn shell_word(path: &std::path::Path) -> String {
    let text = path.display().to_string();
    if text.chars().all(|it| it.is_ascii_alphanumeric() || "/._-".contains(it)) {
        text
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
