//! What Berth keeps across restarts. A write is on disk when it returns.
//!
//! Small facts are [`Record`]s: JSON objects with a version, in one sled tree for each kind. sled locks its
//! directory, so only one process has a [`Store`] open. A record from a newer Berth stops the store from opening
//! rather than being misread.
//!
//! Site data and credentials are bundles: named blobs, each sealed in a file that never changes, and one record that
//! points to them. Changing that record is the only step that counts, so a kill leaves the old bundle or the new one.
//!
//! In a [`cluster`], the same records are rows in PostgreSQL, and the same blobs are objects in S3.
//!
//! Beside these are the journal of calls and decisions in [`audit`], the marks of undelivered answers in
//! [`requests`], and [`backup`], which puts the state into one sealed file. docs/storage.md has the formats.

pub mod audit;
pub mod backup;
mod blob;
mod bundle;
pub mod cluster;
mod database;
mod disk;
mod error;
mod key;
mod limits;
mod local;
mod mirrored;
mod opening;
mod record;
pub mod requests;
mod session;
mod store;

// The types of its records' fields.
pub use berth_types::{Emulation, Position, SessionId, Timestamp};
pub use bundle::{Blobs, Bundle, Login, Owner};
pub use error::{ClusterError, Error, KeyError, Sealed};
pub use key::{check_key, make_key};
pub use limits::{MAX_BLOBS, MAX_BUNDLE_BYTES};
pub use mirrored::Mirrored;
pub use record::{Loaded, Record};
pub use session::{Control, ExpiredRecord, SessionRecord, Terms};
pub use store::Store;
