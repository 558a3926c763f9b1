//! Gets a [`Connection`](crate::Connection): by launching Chrome, or by attaching to a running one.

mod attach;
mod error;
mod find;
mod flags;
mod launch;
mod own;
mod pipe;
mod revocations;
mod stderr;
mod version;

pub use attach::{Attached, Trust, attach};
pub use error::StartError;
pub use find::find;
pub use flags::SCREEN;
pub use launch::{LaunchOptions, Process, launch, launch_with};
pub use own::{OwnError, attach_own};
pub use revocations::RevocationList;
pub use version::MIN_CHROME_VERSION;

/// The longest message that is read from Chrome.
const MAX_MESSAGE_BYTES: usize = 256 << 20;
