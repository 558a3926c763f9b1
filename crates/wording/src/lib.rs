//! Puts facts into the sentences that agents and people read.
//!
//! This is the one place where an action, a refusal or a note gets its words, and so the only one that tells an agent
//! which tool to use next. Each function is pure, and each `match` is exhaustive, so a new fact does not compile until it
//! has a sentence.
//!
//! A message says what happened, then what to do next. Text from a page or an agent is quoted and cut, so that it can end
//! neither its quotes nor its line. Secrets are not known here: the reply is scrubbed afterwards.

mod action;
mod notes;
mod parts;
mod proposal;
mod refusal;
mod refusals;
mod stored;
pub mod story;
mod views;

pub use self::action::action;
pub use self::notes::note;
pub use self::parts::{counted, dialog};
pub use self::proposal::{datum, proposed};
pub use self::refusal::refusal;
pub use self::stored::{first_few, left_out};
pub use self::views::{caption, declined, gap, hint, omission, takeover_link};
