//! Which addresses a page may reach. Nothing here looks up a name or opens a socket.

mod class;
mod guard;
mod host;
mod rule;
#[cfg(test)]
mod tests;

pub use class::AddressClass;
pub use guard::{Destination, Machine, NetworkRules, Reach, Refusal, RefusalReason};
pub use host::{Host, InvalidHost};
pub use rule::{HostRule, InvalidRule, Opening};
