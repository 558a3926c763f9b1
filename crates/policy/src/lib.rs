//! Pure rules: who may do what, and which addresses a page may reach.

mod address;
mod gate;
mod principal;

pub use address::{Address, AddressError};
pub use gate::{Denied, Gate, Grants, Permission, Permit};
pub use principal::Principal;
