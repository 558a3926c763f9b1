//! Who is calling.

use std::fmt;

/// The party to whom sessions belong. It comes from the kernel, never from a request.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Principal {
    /// The account that runs the listener.
    Owner,
    /// Any other local account, by its name.
    User(String),
}

/// The form that settings and stored records use, so it never changes.
impl fmt::Display for Principal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Owner => f.write_str("owner"),
            Self::User(name) => write!(f, "user:{name}"),
        }
    }
}

/// From a stored record.
impl From<&str> for Principal {
    fn from(stored: &str) -> Self {
        if stored == "owner" {
            Self::Owner
        } else {
            Self::User(stored.strip_prefix("user:").unwrap_or(stored).into())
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
}
