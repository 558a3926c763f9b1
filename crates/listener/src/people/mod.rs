//! People: the links by which they take a session over, their view of it, and the operator's console.

pub(crate) mod console;
pub(crate) mod control;
mod door;
mod input;
mod secret;
mod tickets;
pub(crate) mod tools;
pub(crate) mod view;

use berth_policy::{Gate, Grants, Permission, Permit, Principal};

pub(crate) use self::door::Door;
pub(crate) use self::tickets::Tickets;
use crate::failure::Failure;

/// A link or the operator's password has let the person in, so no rule for agents binds them.
fn permit() -> Result<Permit, Failure> {
    Ok(Gate::new(Principal::Owner, Grants::ALL).admit(Permission::Act)?)
}
