//! Every call that differs between operating systems.
//!
//! The rest of Berth uses the standard library, tokio and what POSIX promises: signals, user ids, file modes and
//! locks. Anything else is behind a function here whose signature does not show how it is done.
//!
//! There are two implementations with the same names. `linux` reads `/proc` and control groups, and uses calls that only
//! Linux has. `portable` is what macOS runs. The feature `portable` selects it on Linux too, so that it can be tested
//! there: only `mac.rs`, and the branches on [`IS_MAC`], need a Mac.
//!
//! Nothing here decides anything. A function reports a fact about a process, a socket or the machine, or asks the
//! kernel for one thing, and the caller knows what that is for. A process may end at any moment, so a question about
//! one that has gone gets an empty answer rather than an error.

pub mod child;
pub mod descriptors;
pub mod desktop;
mod directory;
pub mod file;
pub mod install;
#[cfg_attr(target_os = "macos", path = "mac.rs")]
#[cfg_attr(not(target_os = "macos"), path = "linux/kernel.rs")]
mod kernel;
pub mod memory;
pub mod network;
#[cfg_attr(any(feature = "portable", target_os = "macos"), path = "portable/mod.rs")]
#[cfg_attr(not(any(feature = "portable", target_os = "macos")), path = "linux/mod.rs")]
mod os;
pub mod process;
mod silence;
pub mod socket;
#[cfg(test)]
mod tests;

pub use self::directory::Directory;
pub use self::memory::Memory;
pub use self::os::owners::PeerLookup;
pub use self::os::watched::Watched;
pub use self::os::{WEAKER_GUARDS, splice, with_lazy_timers};
pub use self::process::Activity;
pub use self::silence::Silence;

pub const IS_MAC: bool = cfg!(target_os = "macos");

/// Whether the portable implementation is in use, as it always is on a Mac.
pub const IS_PORTABLE: bool = IS_MAC || cfg!(feature = "portable");

/// Returns the time since the machine started, with any time that it slept. All its processes read the same clock.
pub fn uptime() -> std::time::Duration {
    #[cfg(target_os = "macos")]
    let clock = nix::time::ClockId::CLOCK_MONOTONIC;
    #[cfg(not(target_os = "macos"))]
    let clock = nix::time::ClockId::CLOCK_BOOTTIME;
    clock.now().map_or(std::time::Duration::MAX, Into::into)
}
