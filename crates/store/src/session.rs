//! What is kept of a session.

use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Error, Record, Timestamp};

/// Crockford's base 32, which has no two letters that look alike.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
/// 100 bits. An agent repeats the id in every call, so it is no longer than it must be.
const ID_CHARS: usize = 20;

/// Opaque and unguessable. It never holds a `.`, which is kept for a node prefix: `NODE.ID`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SessionId(String);

impl SessionId {
    pub fn generate() -> Result<Self, Error> {
        let mut bytes = [0; ID_CHARS];
        getrandom::fill(&mut bytes).map_err(Error::NoRandomness)?;
        let letters = bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)]));
        // The prefix keeps a client from taking an id of digits for a number.
        Ok(Self("s_".chars().chain(letters).collect()))
    }

    /// Whether `text` has the form of an id.
    pub(crate) fn is_one(text: &str) -> bool {
        text.strip_prefix("s_")
            .is_some_and(|id| id.len() == ID_CHARS && id.bytes().all(|it| ALPHABET.contains(&it)))
    }

    pub fn as_str(&self) -> &str {
        &self.0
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SessionRecord {
    pub id: SessionId,
    pub principal: String,
    pub name: Option<String>,
    pub created_at: Timestamp,
    pub last_used_at: Timestamp,
    /// Width and height.
    pub viewport: (u32, u32),
    pub mobile: bool,
    /// No client has seen a ref of this number or above.
    pub refs_below: u64,
    pub emulation: Emulation,
    pub control: Control,
    pub terms: Terms,
}

/// What a session adds to its principal's rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// The host rules that it was opened with.
    pub allow: Option<Vec<String>>,
    /// The origins that a person has let it go to, and those that they have refused.
    pub granted: Vec<String>,
    pub refused: Vec<String>,
    /// Whether a person has let it run scripts.
    pub scripts: bool,
    /// Counted only under a ceiling.
    pub actions: u32,
    /// The names of the owner's logins and credentials that it has been given on loan. Version 3 lacks it.
    #[serde(default)]
    pub borrowed: BTreeSet<String>,
}

/// Who may use a session.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Control {
    #[default]
    Agent,
    /// By the operator.
    Paused,
    /// From a link's claim until the session is handed back, also after the link has expired.
    Human,
}

/// What is absent is as Chrome has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Emulation {
    pub device_scale: Option<f64>,
    pub locale: Option<String>,
    pub timezone: Option<String>,
    /// `light` or `dark`.
    pub color_scheme: Option<String>,
    pub geolocation: Option<Position>,
    pub offline: bool,
    pub stealth: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub latitude: f64,
    pub longitude: f64,
    /// In metres.
    pub accuracy: f64,
}

impl Record for SessionRecord {
    const KIND: &'static str = "sessions";
    const VERSION: u32 = 4;
}

/// Left by an expired session, so that its owner is told what became of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExpiredRecord {
    pub id: SessionId,
    pub principal: String,
    pub expired_at: Timestamp,
}

impl Record for ExpiredRecord {
    const KIND: &'static str = "expired";
    const VERSION: u32 = 1;
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::record::{decode, encode};

    #[test]
    fn ids_differ_and_leave_room_for_a_node() {
        let ids: HashSet<_> = (0..1000).map(|_| SessionId::generate().unwrap()).collect();
        assert_eq!(ids.len(), 1000);
        assert!(ids.iter().all(|id| id.as_str().len() == 22 && !id.as_str().contains('.')));
    }

    #[test]
    fn records_keep_their_stored_form() {
        fn check<R: Record>(stored: &str) {
            let record: R = decode(stored.as_bytes()).ok().unwrap();
            assert_eq!(encode(&record).unwrap(), stored.as_bytes());
        }
        check::<SessionRecord>(concat!(
            r#"{"version":4,"id":"s_1","principal":"owner","name":null,"created_at":1,"last_used_at":2,"#,
            r#""viewport":[1280,800],"mobile":false,"refs_below":1000,"emulation":{"device_scale":2.0,"#,
            r#""locale":"de-DE","timezone":null,"color_scheme":"dark","#,
            r#""geolocation":{"latitude":1.0,"longitude":2.0,"accuracy":3.0},"offline":false,"stealth":true},"#,
            r#""control":"human","terms":{"allow":["x.org"],"granted":[],"refused":[],"scripts":false,"actions":0,"#,
            r#""borrowed":["shop"]}}"#
        ));
        check::<ExpiredRecord>(r#"{"version":1,"id":"s_1","principal":"user:ada","expired_at":3}"#);
    }
}
