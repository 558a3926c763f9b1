//! The gRPC messages between Berth's processes, and the tool declarations.

pub mod access;
pub mod delivery;
pub mod handover;
pub mod json;
pub mod socket;
pub mod strings;
pub mod tools;

/// The code generated from `proto/berth/v1`.
#[allow(clippy::all, clippy::string_slice, unreachable_pub, reason = "generated code")]
pub mod v1 {
    pub use berth_facts::ErrorCode;

    include!(concat!(env!("OUT_DIR"), "/berth.v1.rs"));
}

/// The version on which clients and daemons shake hands.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
