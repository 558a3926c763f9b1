//! The id by which clients and stored records refer to a session.

use std::borrow::Borrow;
use std::fmt;

use serde::{Deserialize, Serialize};

/// Crockford's base 32, which has no two letters that look alike.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
/// An id has 100 bits. An agent repeats the id in every call, so it is no longer than it must be.
const ID_CHARS: usize = 20;

/// A session's id, which is opaque and unguessable. It names no node.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SessionId(String);

impl SessionId {
    pub fn generate() -> Result<Self, getrandom::Error> {
        let mut bytes = [0; ID_CHARS];
        getrandom::fill(&mut bytes)?;
        let letters = bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)]));
        // The prefix keeps a client from taking an id of digits for a number.
        Ok(Self("s_".chars().chain(letters).collect()))
    }

    /// Whether `text` has the form of an id.
    pub fn is_well_formed(text: &str) -> bool {
        text.strip_prefix("s_")
            .is_some_and(|id| id.len() == ID_CHARS && id.bytes().all(|it| ALPHABET.contains(&it)))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Takes an id that Berth has stored.
impl From<String> for SessionId {
    fn from(id: String) -> Self {
        Self(id)
    }
}

impl Borrow<str> for SessionId {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for SessionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn ids_differ_and_are_short() {
        let ids: HashSet<_> = (0..1000).map(|_| SessionId::generate().unwrap()).collect();
        assert_eq!(ids.len(), 1000);
        assert!(ids.iter().all(|id| id.as_str().len() == 22));
    }
}
