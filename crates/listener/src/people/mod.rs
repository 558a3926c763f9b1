//! People: the links by which they take a session over, their view of it, and the operator's console.

pub(crate) mod console;
pub(crate) mod control;
mod door;
mod finishing;
mod input;
pub(crate) mod secret;
mod tickets;
pub(crate) mod tools;
pub(crate) mod view;

use berth_policy::{Gate, Permission, Permit, SessionTerms};

pub(crate) use self::door::Door;
pub(crate) use self::tickets::Tickets;
use crate::failure::Failure;

/// A link or the operator's password has let the person in, so no rule for agents binds them.
fn permit() -> Result<Permit, Failure> {
    Ok(Gate::of_person().admit(Permission::Act, &SessionTerms::default(), None)?)
}
