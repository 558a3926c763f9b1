//! Reads what Chrome sends.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

/// The reply of a command whose content does not matter.
pub type Ignored = serde::de::IgnoredAny;

/// Why a command has no result.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("the connection to Chrome is closed")]
    Closed,
    #[error("the tab or frame is gone")]
    Detached,
    #[error("the tab crashed")]
    Crashed,
    #[error("Chrome refused {method}: {message}")]
    Refused { method: Cow<'static, str>, message: String },
    #[error("Chrome's answer to {method} could not be read: {message}")]
    Unreadable { method: Cow<'static, str>, message: String },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Envelope<'a> {
    pub(crate) id: Option<u64>,
    pub(crate) session_id: Option<&'a str>,
    pub(crate) method: Option<&'a str>,
    #[serde(borrow)]
    pub(crate) params: Option<&'a RawValue>,
    #[serde(borrow)]
    pub(crate) result: Option<&'a RawValue>,
    #[serde(borrow)]
    pub(crate) error: Option<&'a RawValue>,
}

/// Something that Chrome announced.
pub struct Event<'a> {
    pub method: &'a str,
    pub(crate) params: &'a str,
}

impl<'a> Event<'a> {
    /// Makes an event from one that was kept for later. `params` is JSON.
    pub fn new(method: &'a str, params: &'a str) -> Self {
        Self { method, params }
    }

    /// Whether `text` is anywhere in the JSON of its parameters.
    pub fn mentions(&self, text: &str) -> bool {
        self.params.contains(text)
    }

    /// The event's parameters. Those that do not fit `T` are logged and skipped, never fatal.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        read(self.params).inspect_err(|error| tracing::debug!(self.method, %error, "unreadable event")).ok()
    }
}

/// Parses JSON in which a page's text may hold half of a surrogate pair.
pub fn read<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    serde_json::from_str(json).or_else(|_| serde_json::from_str(&without_lone_surrogates(json)))
}

fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut repaired = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(backslash) = rest.find('\\') {
        let (before, escape) = rest.split_at(backslash);
        repaired.push_str(before);
        let (length, whole) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (12, true),
            (Some(0xD800..=0xDFFF), _) => (6, false),
            _ => (2, true),
        };
        let Some((taken, after)) = escape.split_at_checked(length) else { return json.to_owned() };
        repaired.push_str(if whole { taken } else { "\\ufffd" });
        rest = after;
    }
    repaired + rest
}

#[cfg(test)]
mod tests {
    #[test]
    fn half_a_surrogate_pair_becomes_a_replacement_character() {
        for (json, text) in [
            (r#""a\ud83d""#, "a\u{fffd}"),
            (r#""\ude00\ud83d\ude00""#, "\u{fffd}😀"),
            (r#""\ud83d\ud83d\ude00\n""#, "\u{fffd}😀\n"),
            (r#""\\ud83d\ud83d""#, "\\ud83d\u{fffd}"),
        ] {
            assert_eq!(super::read::<String>(json).unwrap(), text);
        }
    }
}
