//! Versioned records in sled.
