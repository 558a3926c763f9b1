//! Versioned records in sled, and plain files beside them. A write is on disk when it returns.

mod error;
pub mod files;
mod record;
mod session;
mod store;

pub use error::Error;
pub use record::Record;
pub use session::{ExpiredRecord, SessionId, SessionRecord, Timestamp};
pub use store::{Loaded, Store};
