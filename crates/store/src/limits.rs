//! How much one bundle may hold.

pub const MAX_BUNDLE_BYTES: u64 = 256_000_000;
pub const MAX_BLOBS: usize = 4096;
