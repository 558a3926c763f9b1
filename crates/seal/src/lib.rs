//! Authenticated encryption under one key: XChaCha20-Poly1305 with random nonces.
//!
//! A message is sealed in a context, such as its owner and name, and opens only in the same one. So a sealed file
//! cannot be moved into another's place. A key has an id, by which a wrong key is told from damaged data.
//!
//! This is a crate of its own so that debug builds can optimise it, and nothing else.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use chacha20poly1305::{AeadInOut, KeyInit, XChaCha20Poly1305};
use secrecy::{ExposeSecret, ExposeSecretMut, SecretBox, SecretSlice, SecretString};

const KEY_BYTES: usize = 32;
const NONCE_BYTES: usize = 24;
const TAG_BYTES: usize = 16;
/// What sealing adds to a message.
pub const OVERHEAD: usize = TAG_BYTES + NONCE_BYTES;

/// Tells keys apart, and says nothing else about them.
pub type KeyId = [u8; TAG_BYTES];

/// The sealing key. It can be neither printed nor read back, and is wiped when it is dropped.
pub struct Key {
    cipher: XChaCha20Poly1305,
    id: KeyId,
}

impl Key {
    /// Makes the contents of a new key file.
    pub fn generate() -> Result<SecretString, getrandom::Error> {
        let mut bytes = SecretBox::<[u8; KEY_BYTES]>::default();
        getrandom::fill(bytes.expose_secret_mut())?;
        Ok((hex::encode(bytes.expose_secret()) + "\n").into())
    }

    /// Reads 32 bytes in hex or base64, however an editor saved them, or the bare bytes.
    pub fn parse(file: &[u8]) -> Option<Self> {
        let bytes = match berth_text::decode(file).ok().filter(|text| text.is_ascii()) {
            Some(text) => {
                let text: String = text.split_ascii_whitespace().collect();
                let unpadded = text.strip_suffix('=').unwrap_or(&text);
                hex::decode(&text).ok().or_else(|| STANDARD_NO_PAD.decode(unpadded).ok())?
            }
            None => file.to_vec(),
        };
        let bytes = SecretSlice::from(bytes);
        let cipher = XChaCha20Poly1305::new_from_slice(bytes.expose_secret()).ok()?;
        let id =
            cipher.encrypt_inout_detached(&[0; NONCE_BYTES].into(), b"berth key id", (&mut [][..]).into());
        Some(Self { id: id.ok()?.into(), cipher })
    }

    pub fn id(&self) -> KeyId {
        self.id
    }

    /// Derives a secret for another use. It is the key's stream under the nonce `label`, which no random nonce equals.
    pub fn derive(&self, label: &[u8; NONCE_BYTES]) -> SecretBox<[u8; KEY_BYTES]> {
        let mut secret = SecretBox::<[u8; KEY_BYTES]>::default();
        self.cipher
            .encrypt_inout_detached(&(*label).into(), &[], secret.expose_secret_mut().as_mut_slice().into())
            .expect("32 bytes are far below the cipher's 256 GiB");
        secret
    }

    /// Gives the ciphertext, the tag and the nonce. It opens only in the same `context`.
    pub fn seal(&self, context: &[&[u8]], mut message: Vec<u8>) -> Result<Vec<u8>, getrandom::Error> {
        let mut nonce = [0; NONCE_BYTES];
        getrandom::fill(&mut nonce)?;
        let tag = self
            .cipher
            .encrypt_inout_detached(&nonce.into(), &joined(context), message.as_mut_slice().into())
            .expect("a message in memory is far below the cipher's 256 GiB");
        message.reserve_exact(OVERHEAD);
        message.extend(tag.iter().chain(&nonce));
        Ok(message)
    }

    /// `None` if it was altered, or sealed with another key or in another context.
    pub fn open(&self, context: &[&[u8]], mut sealed: Vec<u8>) -> Option<Vec<u8>> {
        let (rest, nonce) = sealed.split_last_chunk_mut::<NONCE_BYTES>()?;
        let (message, tag) = rest.split_last_chunk_mut::<TAG_BYTES>()?;
        self.cipher
            .decrypt_inout_detached(&(*nonce).into(), &joined(context), message.into(), &(*tag).into())
            .ok()?;
        sealed.truncate(sealed.len() - OVERHEAD);
        Some(sealed)
    }
}

/// Each part after its length, so that no two contexts read the same.
fn joined(context: &[&[u8]]) -> Vec<u8> {
    context
        .iter()
        .flat_map(|part| (part.len() as u64).to_be_bytes().into_iter().chain(part.iter().copied()))
        .collect()
}

#[cfg(test)]
mod tests {
    use base64::engine::general_purpose::STANDARD;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn key() -> Key {
        Key::parse(Key::generate().unwrap().expose_secret().as_bytes()).unwrap()
    }

    #[test]
    fn a_key_reads_the_same_however_it_was_saved() {
        let bytes: Vec<u8> = (200..232).collect();
        let text = hex::encode(&bytes);
        let windows = format!("\u{feff} {}\r\n\r\n", text.to_uppercase());
        let files: [Vec<u8>; 6] = [
            format!("{text}\n").into(),
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            windows.into(),
            format!("{}\n", STANDARD.encode(&bytes)).into(),
            bytes,
        ];
        for file in files {
            assert_eq!(Key::parse(&file).unwrap().id(), Key::parse(text.as_bytes()).unwrap().id());
        }
        for length in 0..text.len() {
            assert!(Key::parse(&text.as_bytes()[..length]).is_none(), "the first {length} digits are no key");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn only_what_was_sealed_opens(message: Vec<u8>, at: prop::sample::Index, flip in 1..=255u8) {
            let (ours, context): (_, &[&[u8]]) = (key(), &[b"ab", b"c"]);
            let sealed = ours.seal(context, message.clone()).unwrap();
            prop_assert_ne!(&sealed, &ours.seal(context, message.clone()).unwrap());
            prop_assert_eq!(ours.open(context, sealed.clone()), Some(message));
            prop_assert_eq!(key().open(context, sealed.clone()), None);
            prop_assert_eq!(ours.open(&[b"a", b"bc"], sealed.clone()), None);
            let (at, mut altered) = (at.index(sealed.len()), sealed.clone());
            altered[at] ^= flip;
            prop_assert_eq!(ours.open(context, altered), None);
            prop_assert_eq!(ours.open(context, sealed[..at].to_vec()), None);
        }
    }
}
