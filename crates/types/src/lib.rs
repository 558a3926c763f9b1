//! Plain data that several layers share: a moment, a principal, a session's id, its emulation, a secret, and the units of
//! site data.
//!
//! A type belongs here when two crates must agree on it and neither should depend on the other. The store writes a
//! [`Timestamp`] that a page's records also carry, and an importer makes the [`Cookie`]s that Chrome is given.
//! Nothing here knows of Chrome, files or the store.
//!
//! Most of these types are stored, so their serialized form is part of the format in docs/storage.md.

mod cookie;
pub mod driving;
mod emulation;
mod kit;
mod piece;
mod principal;
pub mod project;
mod secret;
mod session_id;
pub mod steps;
mod storage_key;
pub mod text;
mod time;

pub use self::cookie::{Cookie, PartitionKey};
pub use self::emulation::{Emulation, Network, Position};
pub use self::kit::{HttpAuth, Kit, Mock, MockAnswer};
pub use self::piece::{Exported, LeftOut, MAX_DATABASE_MIB, Part, Piece};
pub use self::principal::Principal;
pub use self::secret::Secret;
pub use self::session_id::SessionId;
pub use self::storage_key::{Partition, StorageKey, web_origin};
pub use self::time::Timestamp;
