//! The name of a saved login.

use std::fmt;
use std::str::FromStr;

const MAX_CHARS: usize = 100;

#[derive(Clone, Debug, Eq, PartialEq)]
pub struct LoginName(String);

#[derive(Debug, thiserror::Error)]
#[error(
    "That is not a name for a saved login. Use up to {MAX_CHARS} letters, digits, '.', '_' and '-', and \
     start with a letter or a digit."
)]
pub struct BadName;

impl FromStr for LoginName {
    type Err = BadName;

    fn from_str(text: &str) -> Result<Self, BadName> {
        let name = text.trim();
        let is_valid = name.len() <= MAX_CHARS
            && name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || "._-".contains(it));
        is_valid.then(|| Self(name.into())).ok_or(BadName)
    }
}

impl fmt::Display for LoginName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_never_a_path() {
        for bad in ["", " ", "../x", "a/b", "a\\b", ".x", "-x", "a b", "a\nb", "a\0", "é", &"x".repeat(101)]
        {
            assert!(bad.parse::<LoginName>().is_err(), "{bad:?}");
        }
        assert_eq!(" Shop_2.eu-1\n".parse::<LoginName>().unwrap().to_string(), "Shop_2.eu-1");
    }
}
