//! Starts Chrome and speaks the DevTools protocol to it.

mod connection;
mod message;

pub use connection::{Connection, Reply, Session};
pub use message::{Error, Event, Ignored};
