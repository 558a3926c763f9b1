//! Where Berth keeps things, and its settings.
//!
//! The environment beats `berth.toml`, which beats the defaults. Nothing is required.

mod edit;
mod environment;
mod error;
mod file;
mod http;
mod live;
mod own_ports;
mod paths;
mod principals;
mod private_dir;
mod settings;
mod system;
#[cfg(test)]
mod tests;
mod text;
mod values;
mod vault;

pub use edit::{Edit, allow_private};
pub use environment::{CLIENT_VARIABLES, Environment, differences};
pub use error::ConfigError;
pub use file::read_toml;
pub use http::HttpSettings;
pub use live::{LiveSettings, Stamp, check_not_emptied};
pub use own_ports::{OwnPort, live_ports, own_port, own_port_named, own_ports};
pub use paths::Paths;
pub use settings::{
    ApprovalSettings, ChromeSettings, EgressSettings, Limits, ReaperSettings, Settings, TakeoverSettings,
};
