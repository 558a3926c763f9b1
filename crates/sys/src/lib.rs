//! Every call that differs between operating systems. Only Linux is supported, and a port would begin here.
//!
//! The rest of Berth uses the standard library, tokio and what POSIX promises: signals, user ids, file modes and
//! locks. Whatever reads `/proc` or control groups, or needs a call that only Linux or glibc has, is behind a
//! function here whose signature does not show how it is done.
//!
//! Nothing here decides anything. A function reports a fact about a process, a socket or the machine, or asks the
//! kernel for one thing, and the caller knows what that is for. A process may end at any moment, so a question about
//! one that has gone gets an empty answer rather than an error.

mod activity;
pub mod child;
pub mod descriptors;
mod desktop;
mod directory;
pub mod file;
pub mod memory;
mod memory_limit;
pub mod network;
mod owners;
pub mod process;
mod silence;
pub mod socket;
pub mod splice;
mod timers;
mod watched;

pub use self::activity::Activity;
pub use self::desktop::open_in_browser;
pub use self::directory::Directory;
pub use self::memory_limit::Memory;
pub use self::owners::PeerLookup;
pub use self::silence::Silence;
pub use self::timers::with_lazy_timers;
pub use self::watched::Watched;
