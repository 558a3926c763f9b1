//! Versioned records in sled, and sealed and plain files beside them. A write is on disk when it returns.

pub mod audit;
pub mod backup;
mod bundle;
mod database;
mod disk;
mod error;
mod key;
mod record;
pub mod requests;
mod session;
mod store;

// The types of its records' fields.
pub use berth_types::{Emulation, Position, SessionId, Timestamp};
pub use bundle::{Blobs, Bundle, Login, MAX_BLOBS, MAX_BUNDLE_BYTES, Owner};
pub use error::Error;
pub use key::{KeyError, Sealed, check_key, make_key};
pub use record::Record;
pub use session::{Control, ExpiredRecord, SessionRecord, Terms};
pub use store::{Loaded, Store};
