//! The people who have a password, and who decide on held actions.

use berth_policy::Principal;
use berth_reply::Failure;

/// A person who can sign in: the operator, or the person who answers for one principal.
#[derive(Clone, PartialEq)]
pub enum Decider {
    Operator,
    PersonOf(Principal),
}

impl Decider {
    /// Returns the person of `principal`, or the operator if that is blank.
    pub fn named(principal: &str) -> Result<Self, Failure> {
        if principal.trim().is_empty() {
            return Ok(Self::Operator);
        }
        principal.parse().map(Self::PersonOf).map_err(|problem| Failure::invalid(format!("{problem}.")))
    }

    pub fn answers_for(&self, principal: &Principal) -> bool {
        *self == Self::Operator || *self == Self::PersonOf(principal.clone())
    }

    /// Returns the name by which the journal and the stored passwords know the person.
    pub fn name(&self) -> String {
        match self {
            Self::Operator => "operator".into(),
            Self::PersonOf(principal) => format!("person:{principal}"),
        }
    }
}
