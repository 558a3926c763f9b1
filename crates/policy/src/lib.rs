//! Pure rules: who may do what, which sites and addresses a page may reach, and what waits for a person.

mod address;
mod gate;
pub mod judge;
pub mod network;
mod pattern;
mod principal;
mod rate;
mod rules;
mod sites;

pub use address::{Address, AddressError};
pub use gate::{Denied, Gate, Permission, Permit, SessionTerms, Yes};
pub use network::{HostRule, Opening};
pub use pattern::AddressPattern;
pub use principal::Principal;
pub use rate::{Rate, Window};
pub use rules::PrincipalRules;
pub use sites::{AllowList, SiteRefusal, SiteRules};

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
