//! How names are spelled in JSON, and which one a caller may have meant.

use prost_reflect::EnumValueDescriptor;

/// `WAIT_UNTIL_LOAD` of `WaitUntil` is `load`.
pub(super) fn of_enum_value(value: &EnumValueDescriptor, is_snake_case: bool) -> String {
    let prefix_words = value.parent_enum().name().chars().filter(char::is_ascii_uppercase).count();
    let mut name = String::new();
    for (index, word) in value.name().split('_').skip(prefix_words).enumerate() {
        let mut letters = word.chars();
        if index > 0 {
            name.extend(if is_snake_case { Some('_') } else { letters.next() });
        }
        name.extend(letters.map(|letter| letter.to_ascii_lowercase()));
    }
    name
}

/// A name without its case and separators.
pub(super) fn folded(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The candidate that `given` most likely is a slip for.
pub(super) fn closest<'a>(given: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let given: String = folded(given).chars().take(64).collect();
    let scored = candidates.iter().map(|name| (strsim::jaro_winkler(&given, &folded(name)), *name));
    scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}
