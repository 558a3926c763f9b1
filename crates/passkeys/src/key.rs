//! The kinds of private key that password managers make. Berth itself makes only ES256.

use berth_types::Secret;
use p256::ecdsa::signature::Signer;
use p256::ecdsa::{DerSignature, SigningKey};
use p256::pkcs8::{DecodePrivateKey, EncodePrivateKey, EncodePublicKey};
use ring::rand::SystemRandom;
use ring::signature::{Ed25519KeyPair, RSA_PKCS1_SHA256, RsaKeyPair};

use crate::{decode, encode};

/// COSE's number for ES256.
pub(crate) const ES256: i64 = -7;

pub(crate) enum Key {
    /// `ring` refuses such a key without its public half, which some programs leave out.
    Es256(SigningKey),
    EdDsa(Ed25519KeyPair),
    Rs256(RsaKeyPair),
}

/// A new key, with its public half in the two forms that a site is given.
pub(crate) struct NewKey {
    pub(crate) private: Secret,
    pub(crate) spki: Vec<u8>,
    pub(crate) cose: Vec<u8>,
}

impl Key {
    pub(crate) fn read(pkcs8: &Secret) -> Option<Self> {
        let der = decode(pkcs8.expose())?;
        (SigningKey::from_pkcs8_der(&der).ok().map(Self::Es256))
            .or_else(|| Ed25519KeyPair::from_pkcs8_maybe_unchecked(&der).ok().map(Self::EdDsa))
            .or_else(|| RsaKeyPair::from_pkcs8(&der).ok().map(Self::Rs256))
    }

    pub(crate) fn sign(&self, message: &[u8]) -> Option<Vec<u8>> {
        match self {
            Self::Es256(key) => {
                Signer::<DerSignature>::try_sign(key, message).ok().map(|it| it.as_bytes().to_vec())
            }
            Self::EdDsa(key) => Some(key.sign(message).as_ref().to_vec()),
            Self::Rs256(key) => {
                let mut signature = vec![0; key.public().modulus_len()];
                key.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), message, &mut signature)
                    .ok()
                    .map(|()| signature)
            }
        }
    }
}

pub(crate) fn generate() -> Option<NewKey> {
    let key = p256::SecretKey::from_slice(&random::<32>()?).ok()?;
    let point = SigningKey::from(&key).verifying_key().to_encoded_point(false);
    // The CBOR of {kty: EC2, alg: ES256, crv: P-256, x, y}.
    let cose =
        [b"\xa5\x01\x02\x03\x26\x20\x01\x21\x58\x20", &point.x()?[..], b"\x22\x58\x20", &point.y()?[..]]
            .concat();
    Some(NewKey {
        private: encode(key.to_pkcs8_der().ok()?.as_bytes()).into(),
        spki: key.public_key().to_public_key_der().ok()?.into_vec(),
        cose,
    })
}

pub(crate) fn random<const N: usize>() -> Option<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).ok().map(|()| bytes)
}
