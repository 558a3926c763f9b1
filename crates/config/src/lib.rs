//! Where Berth keeps things, and its settings.
//!
//! [`Paths`] names every directory, socket and file of one Berth. They follow from the state directory, or are the
//! fixed places of a system install, so every process finds the same ones without asking another.
//!
//! [`Settings`] come from three layers: the environment beats `berth.toml`, which beats the defaults. Nothing is
//! required. A daemon holds [`LiveSettings`], which follow edits to the file.
//!
//! Errors are written for the person who edits the file. They name the line or the variable, and never quote a line,
//! which may hold a password.

mod cluster;
mod edit;
mod environment;
mod error;
mod file;
mod http;
mod live;
mod load;
mod own_ports;
mod package;
mod paths;
mod principals;
mod private_dir;
mod settings;
mod source;
mod system;
#[cfg(test)]
mod tests;
mod text;
mod values;
mod vault;

pub use cluster::{ClusterSettings, DatabaseSettings};
pub use edit::{Edit, allow_private, trust};
pub use environment::{CLIENT_VARIABLES, Environment};
pub use error::ConfigError;
pub use http::HttpSettings;
pub use live::{LiveSettings, Stamp, check_not_emptied};
pub use load::differences;
pub use own_ports::{OwnPort, live_ports, own_port, own_port_named, own_ports};
pub use package::{Package, version};
pub use paths::{Paths, without_links};
pub use settings::{
    ApprovalSettings, ChromeSettings, EgressSettings, Limits, ReaperSettings, Settings, TakeoverSettings,
};
pub use source::read_toml;
pub use values::{duration, trusted_host};
