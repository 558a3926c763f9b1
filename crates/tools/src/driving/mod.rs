//! The operations behind WebDriver's commands.
//!
//! A driver is one WebDriver session: its current window and frame, its timeouts and its capabilities. It lives in one of
//! Berth's sessions, through hibernation but not through a restart of the listener. Each operation begins a `Command`,
//! which does what the specification asks before any: it finds the window, deals with a dialog that is in the way, and
//! waits for a page that is loading. `berth_act::driving` then works in the frame.

mod acting;
mod command;
mod cookies;
mod driver;
mod moving;
mod reading;
mod windows;

use berth_facts::DriverRefusal;
use berth_proto::socket::MAX_MESSAGE_BYTES;
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{Driven, Outcome};
use berth_reply::Failure;
use serde_json::Value;

pub use self::acting::{actions, click, file, navigate, prompt, script, type_keys};
pub use self::cookies::{cookies, delete_cookies};
pub use self::driver::{end, patience_for_person, release_input, start};
pub use self::moving::pack_drivers;
pub use self::reading::{find, log, print, read, screenshot};
pub use self::windows::{close_window, new_window, resize, switch};

/// This leaves room in a reply for its notes.
const MAX_RESULT_MB: usize = (MAX_MESSAGE_BYTES >> 20) - 2;

fn within_bounds(result: String) -> Result<String, Failure> {
    if result.len() > MAX_RESULT_MB * 1_000_000 {
        return Err(DriverRefusal::ResultTooLarge(MAX_RESULT_MB as u64).into());
    }
    Ok(result)
}

fn driven(value: impl Into<Value>) -> Result<Outcome, Failure> {
    let json = within_bounds(value.into().to_string())?;
    Ok(Outcome { data: Some(Data::Driven(Driven { json })), ..Outcome::default() })
}

fn done() -> Result<Outcome, Failure> {
    driven(Value::Null)
}
