//! Starts Chrome and speaks the DevTools protocol to it.

mod command;
mod connection;
mod message;
mod start;
mod vitals;

pub use command::{AnyCommand, Command, protocol};
pub use connection::{Connection, REFUSED, Reply, Session};
pub use message::{Error, Event, Ignored, read as read_json};
pub use start::{
    Attached, LaunchOptions, MIN_CHROME_VERSION, OwnError, Process, RevocationList, SCREEN, StartError,
    Trust, attach, attach_own, find, launch, launch_with,
};
pub use vitals::{Helper, Vitals};
