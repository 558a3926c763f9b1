//! Versioned records in sled. A write is on disk when it returns.

mod error;
mod record;
mod session;
mod store;

pub use error::Error;
pub use record::Record;
pub use session::{ExpiredRecord, SessionId, SessionRecord, Timestamp};
pub use store::{Loaded, Store};
