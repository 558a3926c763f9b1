//! What a call reports: its failure, its notes, its redaction and its bounds.
//!
//! Every part of the listener fails with a [`Failure`], which holds a typed refusal. Errors
//! of the layers below become one in one place, by conversion into it. What happens beside a call waits in
//! [`Notes`] until a result can carry it.
//!
//! A reply passes two filters on its way out. [`scrubbed`] takes the principal's secrets out of every text, and
//! then [`bounds::fit`] cuts it to what a model can take, and says what it cut. [`waiting_for`] is the one thing
//! that a call reports to the log rather than to its caller.

pub mod bounds;
mod failure;
mod notes;
mod scrubbers;
mod waiting;

pub use bounds::{DATA_CHARS, shorten};
pub use failure::Failure;
pub use notes::{Notes, add_note};
pub use scrubbers::{Scrubbers, scrubbed};
pub use waiting::waiting_for;
