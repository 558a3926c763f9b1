//! The people who decide on held actions.

use berth_policy::Principal;
use berth_reply::Failure;

/// How a browser's own secret begins, and the fewest characters that it has.
const BROWSER_SECRET: (&str, usize) = ("browser_", 40);

/// A person who can answer: the operator, the person of one principal, or one who asked to on a takeover link.
#[derive(Clone, PartialEq, serde::Deserialize, serde::Serialize)]
pub enum Decider {
    Operator,
    PersonOf(Principal),
    /// The digest of the secret that a browser made for itself. Anyone can make one, so it counts only for the
    /// sessions that have it as their guardian.
    Browser(String),
}

impl Decider {
    /// Returns the person of `principal`, or the operator if that is blank.
    pub fn named(principal: &str) -> Result<Self, Failure> {
        if principal.trim().is_empty() {
            return Ok(Self::Operator);
        }
        principal.parse().map(Self::PersonOf).map_err(|problem| Failure::invalid(format!("{problem}.")))
    }

    /// Returns the person whose browser has `secret`, if that has the form of one.
    pub fn of_browser(secret: &str) -> Option<Self> {
        let (start, shortest) = BROWSER_SECRET;
        (secret.starts_with(start) && secret.len() >= shortest)
            .then(|| Self::Browser(crate::secret::digest(secret)))
    }

    pub fn answers_for(&self, principal: &Principal) -> bool {
        *self == Self::Operator || *self == Self::PersonOf(principal.clone())
    }

    /// Returns the name by which the journal and the stored passwords know the person.
    pub fn name(&self) -> String {
        match self {
            Self::Operator => "operator".into(),
            Self::PersonOf(principal) => format!("person:{principal}"),
            Self::Browser(_) => "link holder".into(),
        }
    }
}
