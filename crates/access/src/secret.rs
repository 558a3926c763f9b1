//! The random words that stand for a link, a claim or a sign-in. Berth keeps only their digests.

use berth_reply::Failure;
use sha2::{Digest, Sha256};

/// Returns 128 random bits, in hexadecimal.
pub fn generate() -> Result<String, Failure> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|cause| Failure::unavailable(format!("The system gives no random numbers: {cause}.")))?;
    Ok(hex::encode(bytes))
}

pub fn digest(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}
