//! Chooses which sessions to expire.
