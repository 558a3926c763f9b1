//! Pure rules: who may do what, which sites and addresses a page may reach, and what waits for a person.
//!
//! A [`Principal`] is who calls, and [`PrincipalRules`] are what the settings say of it. A [`Gate`] holds an
//! operation against those rules and the session's terms. It answers with a [`Permit`] or a reason, and nothing else
//! can make a permit for an agent.
//!
//! [`SiteRules`] say which hosts a session may be on. [`network`] judges the addresses that a host resolved to, which
//! keeps pages off private networks. [`judge`] guesses from what a page shows whether an action needs a person's
//! approval.
//!
//! Nothing here reads a file, looks up a name or opens a socket. Callers bring the facts, so the rules can be tested
//! as tables.

mod address;
mod gate;
pub mod judge;
pub mod network;
mod pattern;
mod rate;
mod rules;
mod sites;

pub use address::{Address, AddressError};
pub use berth_types::Principal;
pub use gate::{Denied, Gate, Permission, Permit, SessionTerms, Yes};
pub use network::{HostRule, Opening};
pub use pattern::AddressPattern;
pub use rate::{Rate, Window};
pub use rules::PrincipalRules;
pub use sites::{AllowList, OWN_BROWSER, SiteRefusal, SiteRules};

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
