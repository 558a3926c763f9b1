//! Who may call, what they may do, and the journal of what they did.
//!
//! A [`Caller`] is a principal that the kernel or a bearer token vouches for. [`Access`] has the named tokens and
//! the OAuth grants, and keeps only their digests. People are not principals: a [`Decider`] is the operator or
//! one principal's person, and proves it with one of the [`Passwords`].
//!
//! [`Gates`] makes a principal's `Gate` anew for each question, from the settings and from what has happened since
//! they were read. The rules themselves are in `berth_policy`. Each call holds a [`JournalEntry`], which writes
//! its line to the [`Audit`] journal when it is dropped, so a cancelled call has a line too.

mod audit;
mod caller;
mod decider;
mod gates;
mod passwords;
mod request;
pub mod secret;
mod tokens;

pub use audit::{Audit, JournalEntry};
pub use caller::Caller;
pub use decider::Decider;
pub use gates::{Gates, SiteGrant, permission_for, withheld_tools};
pub use passwords::Passwords;
pub use request::{Requested, ToolRequest};
pub use tokens::{Access, Pass, Refusal};
