//! Holds Chrome and the store, and runs every call.

pub mod egress_link;
