//! Passkeys, and the answers that they give to a page's WebAuthn requests.
//!
//! Berth is both the WebAuthn client and the authenticator, as a password manager's extension is. So no key ever
//! reaches Chrome, and a page gets an answer only when Berth hands one over. Chrome's virtual authenticator would answer
//! every request in its tab, and would tell a site of a new key before that could be stored.
//!
//! A [`Request`] is a page's wish together with the origin that Berth found it at. [`Request::sign`] and
//! [`Request::enrol`] make the JSON form of a `PublicKeyCredential`. This crate stores nothing, and no error made here
//! holds a key.

mod key;
mod request;
#[cfg(test)]
mod tests;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use berth_types::Secret;
use serde::{Deserialize, Serialize};

pub use self::request::{Asker, Kind, Refusal, Request, Wish};

/// The longest credential id that WebAuthn allows, and the longest user handle.
const LONGEST: (usize, usize) = (1023, 64);

/// One account's key at one site. All bytes are in base64url.
#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
pub struct Passkey {
    pub name: String,
    /// The relying party's id: the domain at which, and under which, it signs.
    pub site: String,
    pub id: String,
    pub user_handle: String,
    pub user_name: String,
    /// The private key, as PKCS #8.
    #[serde(serialize_with = "Secret::serialize_exposed")]
    pub key: Secret,
    /// The count of its signatures. It stays 0 if it is 0, as for a passkey that has copies.
    pub counter: u32,
    /// Whether the site was told that it can be backed up, and that it is. Sites refuse a change of the first.
    pub backup: (bool, bool),
}

impl Passkey {
    /// Says why it cannot be used, in words that follow "its passkey".
    pub fn check(&self) -> Result<(), &'static str> {
        let length = |text: &str| decode(text).map(|it| it.len());
        if !matches!(url::Host::parse(&self.site), Ok(url::Host::Domain(it)) if it == self.site) {
            Err("names no site")
        } else if !length(&self.id).is_some_and(|it| (1..=LONGEST.0).contains(&it)) {
            Err("has no valid id")
        } else if length(&self.user_handle).is_none_or(|it| it > LONGEST.1) {
            Err("has no valid user handle")
        } else if self.key.is_empty() {
            Err("has no key")
        } else {
            key::Key::read(&self.key)
                .map(drop)
                .ok_or("has a key that is damaged, or none of ES256, EdDSA and RS256")
        }
    }
}

pub fn encode(bytes: impl AsRef<[u8]>) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(bytes)
}

fn decode(text: &str) -> Option<Vec<u8>> {
    BASE64_URL_SAFE_NO_PAD.decode(text).ok()
}
