//! A page's request, who may make it, and its answer. The steps are those of WebAuthn Level 3, sections 5.1.3 and 5.1.4.

use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use url::Url;

use crate::key::{ES256, Key, generate, random};
use crate::{Passkey, decode, encode};

/// The flags of authenticator data.
const USER_PRESENT: u8 = 1;
const USER_VERIFIED: u8 = 1 << 2;
const BACKUP_ELIGIBLE: u8 = 1 << 3;
const BACKED_UP: u8 = 1 << 4;
const HAS_CREDENTIAL: u8 = 1 << 6;

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Get,
    Create,
}

/// What a page asks for, in its own words. `js/main/offer_passkeys.js` writes it. Lists are joined by commas.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Wish {
    /// Its place among its document's requests.
    pub number: u32,
    pub kind: Kind,
    /// Whether it only waits beside a field, as a conditional request does.
    pub is_quiet: bool,
    pub site: String,
    pub challenge: String,
    /// The ids that it allows, or for a new passkey those that it has already.
    pub ids: String,
    pub algorithms: String,
    pub user_handle: String,
    pub user_name: String,
    pub needs_device: bool,
    pub wants_properties: bool,
}

/// What Berth itself has found out of the document that asks.
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Asker {
    pub origin: String,
    /// The origins of the frames around it, the top one last.
    pub ancestors: Vec<String>,
    /// What its permissions policy allows.
    pub may_get: bool,
    pub may_create: bool,
}

/// A wish that its document may have.
#[derive(Clone)]
pub struct Request {
    wish: Wish,
    asker: Asker,
}

/// Why a page gets no passkey.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("The operation either timed out or was not allowed.")]
    NotAllowed,
    #[error("The relying party ID is not a registrable domain suffix of, nor equal to the current domain.")]
    Security,
    #[error("The authenticator already has one of the excluded credentials.")]
    InvalidState,
}

impl Refusal {
    /// Returns the name of the page's `DOMException`.
    pub fn name(self) -> String {
        format!("{self:?}Error")
    }
}

impl Request {
    /// Fails unless the asker may speak for the site that the wish names.
    pub fn new(mut wish: Wish, asker: Asker) -> Result<Self, Refusal> {
        let url = Url::parse(&asker.origin).map_err(|_| Refusal::NotAllowed)?;
        let host = url.domain().ok_or(Refusal::Security)?;
        if wish.site.is_empty() {
            wish.site = host.into();
        }
        let is_secure = url.scheme() == "https" || host == "localhost" || host.ends_with(".localhost");
        let is_parent = host.strip_suffix(&wish.site).is_some_and(|rest| rest.ends_with('.'))
            && psl::domain_str(&wish.site).is_some_and(|domain| psl::domain_str(host) == Some(domain));
        if !is_secure || !(host == wish.site || is_parent) {
            return Err(Refusal::Security);
        }
        let is_permitted = if wish.kind == Kind::Get { asker.may_get } else { asker.may_create };
        if !is_permitted || decode(&wish.challenge).is_none() {
            return Err(Refusal::NotAllowed);
        }
        Ok(Self { wish, asker })
    }

    pub fn wish(&self) -> &Wish {
        &self.wish
    }

    pub fn origin(&self) -> &str {
        &self.asker.origin
    }

    fn lists(&self, passkey: &Passkey) -> bool {
        self.wish.ids.split(',').any(|id| id == passkey.id)
    }

    /// Whether the page asks to be signed in to, and `passkey` would do.
    pub fn takes(&self, passkey: &Passkey) -> bool {
        self.wish.kind == Kind::Get
            && passkey.site == self.wish.site
            && (self.wish.ids.is_empty() || self.lists(passkey))
    }

    /// Fails unless the page asks for a new passkey of a kind that Berth makes, and has none of the `stored` ones.
    pub fn check_enrolment(&self, stored: &[Passkey]) -> Result<(), Refusal> {
        let Wish { kind, algorithms, needs_device, is_quiet, site, .. } = &self.wish;
        let has_algorithm = algorithms.is_empty() || algorithms.split(',').any(|it| it.parse() == Ok(ES256));
        if *kind != Kind::Create || *needs_device || *is_quiet || !has_algorithm {
            Err(Refusal::NotAllowed)
        } else if stored.iter().any(|it| it.site == *site && self.lists(it)) {
            Err(Refusal::InvalidState)
        } else {
            Ok(())
        }
    }

    pub fn sign(&self, passkey: &Passkey) -> Result<Value, Refusal> {
        let key = Key::read(&passkey.key).filter(|_| self.takes(passkey)).ok_or(Refusal::NotAllowed)?;
        let (client, data) = (self.client_data("webauthn.get"), authenticator_data(passkey, 0));
        let signature =
            key.sign(&[&data[..], &Sha256::digest(&client)].concat()).ok_or(Refusal::NotAllowed)?;
        let mut response = json!({ "clientDataJSON": encode(client), "authenticatorData": encode(data), "signature": encode(signature) });
        if !passkey.user_handle.is_empty() {
            response["userHandle"] = json!(passkey.user_handle);
        }
        Ok(credential(passkey, response, json!({})))
    }

    /// Makes a passkey, which has no name yet, and the answer for the page. The page must get that only once the
    /// passkey is stored.
    pub fn enrol(&self) -> Result<(Passkey, Value), Refusal> {
        self.check_enrolment(&[])?;
        let (key, id) = generate().zip(random::<16>()).ok_or(Refusal::NotAllowed)?;
        let passkey = Passkey {
            name: String::new(),
            site: self.wish.site.clone(),
            id: encode(id),
            user_handle: self.wish.user_handle.clone(),
            user_name: berth_types::text::clipped(&self.wish.user_name, 200),
            key: key.private,
            counter: 0,
            backup: (true, true),
        };
        passkey.check().map_err(|_| Refusal::NotAllowed)?;
        // After the flags and the counter come an AAGUID of zeros, the id with its length, and the public key.
        let data = [
            &authenticator_data(&passkey, HAS_CREDENTIAL)[..],
            &[0; 16],
            &[0, id.len() as u8],
            &id,
            &key.cose,
        ]
        .concat();
        // The CBOR of {fmt: "none", attStmt: {}, authData}.
        let attestation =
            [&b"\xa3\x63fmt\x64none\x67attStmt\xa0\x68authData\x58"[..], &[data.len() as u8], &data].concat();
        let response = json!({
            "clientDataJSON": encode(self.client_data("webauthn.create")),
            "attestationObject": encode(attestation),
            "authenticatorData": encode(data),
            "publicKey": encode(key.spki),
            "publicKeyAlgorithm": ES256,
            "transports": ["internal"],
        });
        let extensions =
            if self.wish.wants_properties { json!({ "credProps": { "rk": true } }) } else { json!({}) };
        let answer = credential(&passkey, response, extensions);
        Ok((passkey, answer))
    }

    fn client_data(&self, kind: &str) -> String {
        let Asker { origin, ancestors, .. } = &self.asker;
        let is_framed = ancestors.iter().any(|it| it != origin);
        let mut data = json!({ "type": kind, "challenge": self.wish.challenge, "origin": origin, "crossOrigin": is_framed });
        if is_framed {
            data["topOrigin"] = json!(ancestors.last());
        }
        data.to_string()
    }
}

fn authenticator_data(passkey: &Passkey, more_flags: u8) -> Vec<u8> {
    let backup = match passkey.backup {
        (true, true) => BACKUP_ELIGIBLE | BACKED_UP,
        (true, false) => BACKUP_ELIGIBLE,
        (false, _) => 0,
    };
    let flags = USER_PRESENT | USER_VERIFIED | backup | more_flags;
    [&Sha256::digest(&passkey.site)[..], &[flags], &passkey.counter.to_be_bytes()].concat()
}

fn credential(passkey: &Passkey, response: Value, extensions: Value) -> Value {
    json!({
        "id": passkey.id,
        "rawId": passkey.id,
        "type": "public-key",
        "authenticatorAttachment": "platform",
        "response": response,
        "clientExtensionResults": extensions,
    })
}
