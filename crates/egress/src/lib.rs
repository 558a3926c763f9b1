//! Chrome's only way out.
