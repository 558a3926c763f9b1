//! Keeps secrets out of what is read from a page.

use berth_record::{MARK, Scrubber};
use serde_json::Value;

const MAX_FIELD_SECRETS: usize = 100;

/// Takes known secrets, and the values of secret fields, out of a result.
pub(crate) struct ResultFilter {
    scrubbers: [Scrubber; 2],
    /// The values that are too short for a scrubber, such as a card's security code.
    short: Vec<String>,
}

impl ResultFilter {
    pub(crate) fn new(known: Scrubber, mut values: Vec<String>) -> Self {
        let of_fields = Scrubber::default();
        values.truncate(MAX_FIELD_SECRETS);
        values.iter().for_each(|value| of_fields.learn(value, true));
        values.retain(|value| !value.is_empty() && !of_fields.knows(value));
        Self { scrubbers: [known, of_fields], short: values }
    }

    pub(crate) fn text(&self, mut text: String) -> String {
        if self.short.contains(&text) {
            return MARK.into();
        }
        self.scrubbers.iter().for_each(|scrubber| scrubber.text(&mut text));
        // One or two characters are found in any text.
        let is_secret = |word: &str| word.len() > 2 && self.short.iter().any(|it| it == word);
        let redact = |piece: &str| {
            let word = piece.trim_end_matches(|it: char| !it.is_alphanumeric());
            if is_secret(word) { piece.replacen(word, MARK, 1) } else { piece.into() }
        };
        text.split_inclusive(|it: char| !it.is_alphanumeric()).map(redact).collect()
    }

    /// Filters each string and number by itself, so that the result stays JSON.
    pub(crate) fn json(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.text(text).into(),
            Value::Number(number) => {
                let digits = number.to_string();
                if digits.len() > 2 && self.text(digits.clone()) != digits {
                    MARK.into()
                } else {
                    number.into()
                }
            }
            Value::Array(items) => items.into_iter().map(|item| self.json(item)).collect(),
            Value::Object(members) => {
                members.into_iter().map(|(name, member)| (self.text(name), self.json(member))).collect()
            }
            Value::Null | Value::Bool(_) => value,
        }
    }
}
