//! What people do with an agent's session: approve its actions, take it over and watch it.
//!
//! When an action is held, [`Approvals`] keeps the request with a fingerprint of what would happen. Only the first
//! answer counts. A yes becomes an [`Approved`], which the listener runs like any other call, and the agent fetches
//! the result with `await_approval`. A request does not survive a restart, since its page does not.
//!
//! [`Takeovers`] makes one-time links. The person who claims one has the session until they hand it back: the
//! agent's calls are refused, nothing is recorded, and what they type as a secret is redacted from then on. The
//! web pages themselves are served by `berth_takeover`, which decides nothing.

mod approvals;
pub mod console;
pub mod permissions;
mod takeover;

pub use approvals::{Approvals, Approved, Asker};
pub use takeover::{Issued, Takeovers, USUAL_LIFE};
