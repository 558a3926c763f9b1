//! Who is calling.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const LONGEST_NAME: usize = 64;
const SITE_TOOLS: &str = "site:tools";

/// The party to whom sessions belong. It comes from the kernel or a token, never from a request.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(from = "String", into = "String")]
pub enum Principal {
    /// The account that runs the listener.
    Owner,
    /// Any other local account, by its name.
    User(String),
    /// The holder of the token of that name, or an OAuth client that the operator gave it to.
    Named(String),
    /// The principal that has the sessions of site tools. Nobody can call as it, or write its name.
    SiteTools,
}

impl Principal {
    /// Returns the principal's section of the settings, as an error names it.
    pub fn section(&self) -> String {
        let name = self.to_string();
        let quote = if name.contains([':', '.']) { "\"" } else { "" };
        format!("[principals.{quote}{name}{quote}]")
    }
}

/// The form that settings and stored records use, so it never changes.
impl fmt::Display for Principal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Owner => f.write_str("owner"),
            Self::User(name) => write!(f, "user:{name}"),
            Self::Named(name) => f.write_str(name),
            Self::SiteTools => f.write_str(SITE_TOOLS),
        }
    }
}

/// Reads a principal from a stored record.
impl From<&str> for Principal {
    fn from(stored: &str) -> Self {
        match stored.strip_prefix("user:") {
            Some(name) => Self::User(name.into()),
            None if stored == "owner" => Self::Owner,
            None if stored == SITE_TOOLS => Self::SiteTools,
            None => Self::Named(stored.into()),
        }
    }
}

impl From<String> for Principal {
    fn from(stored: String) -> Self {
        stored.as_str().into()
    }
}

impl From<Principal> for String {
    fn from(principal: Principal) -> Self {
        principal.to_string()
    }
}

/// Reads a principal as a person writes it. Only an account's name has letter case.
impl FromStr for Principal {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_name = |name: &str, signs: &str| {
            (1..=LONGEST_NAME).contains(&name.len())
                && name.chars().all(|it| it.is_ascii_alphanumeric() || signs.contains(it))
                && !name.starts_with(['.', '-'])
        };
        match text.split_once(':').map(|(kind, name)| (kind.trim(), name.trim())) {
            Some((kind, name)) if kind.eq_ignore_ascii_case("user") && is_name(name, "._-@$") => {
                Ok(Self::User(name.into()))
            }
            None if is_name(text.trim(), "._-") => Ok(text.trim().to_ascii_lowercase().as_str().into()),
            _ => Err(format!(
                "{} is not a principal; write owner, user:ACCOUNT, or a name of letters, digits, '.', '_' and '-'",
                crate::text::quoted(text, 80)
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_account_named_owner_is_not_the_owner() {
        assert_eq!(Principal::Owner.to_string(), "owner");
        assert_eq!(Principal::User("owner".into()).to_string(), "user:owner");
        assert_eq!(Principal::from("user:owner"), Principal::User("owner".into()));
    }

    #[test]
    fn a_name_is_read_as_people_write_it_and_is_never_a_path() {
        for (text, read) in [(" Owner ", "owner"), ("User: Ada", "user:Ada"), ("Research", "research")] {
            assert_eq!(text.parse::<Principal>().unwrap().to_string(), read);
        }
        for bad in ["", "..", "a/b", "user:", "site:tools", "a b"] {
            assert!(bad.parse::<Principal>().is_err(), "{bad:?}");
        }
    }
}
