//! Text that must reach no log, error or result: a password, a token, or the key for one-time codes.

use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Deserializer, Serializer};

/// A [`SecretString`] that settings and stored records can hold: it can be compared, and read with serde.
///
/// It has no `Display` or `Serialize`, its debug form hides it, and its memory is wiped when it is dropped.
#[derive(Clone, Debug, Default)]
pub struct Secret(SecretString);

impl Secret {
    /// Returns the text, for the place where it is finally used.
    pub fn expose(&self) -> &str {
        self.0.expose_secret()
    }

    pub fn is_empty(&self) -> bool {
        self.expose().is_empty()
    }

    /// Writes the text in the clear. A field that must be stored or sent names this in `serialize_with`.
    pub fn serialize_exposed<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.expose())
    }
}

impl From<String> for Secret {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<&str> for Secret {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

/// The comparison is for noticing a change. Its time depends on the text, so it must not check a caller's guess.
impl PartialEq for Secret {
    fn eq(&self, other: &Self) -> bool {
        self.expose() == other.expose()
    }
}

impl Eq for Secret {}

impl<'de> Deserialize<'de> for Secret {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_stored_as_plain_text_and_never_printed() {
        let secret: Secret = serde_json::from_str(r#""hunter2""#).unwrap();
        assert_eq!(secret.serialize_exposed(serde_json::value::Serializer).unwrap(), "hunter2");
        assert!(!format!("{secret:?} {secret:#?}").contains("hunter2"));
    }
}
