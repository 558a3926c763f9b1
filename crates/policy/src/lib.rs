//! Pure rules: who may do what, and which addresses a page may reach.

mod address;
mod gate;
pub mod network;
mod principal;

pub use address::{Address, AddressError};
pub use gate::{Denied, Gate, Grants, Permission, Permit};
pub use network::{HostRule, Opening};
pub use principal::Principal;
