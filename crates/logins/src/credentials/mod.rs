//! Names and passwords that Berth fills in for an agent. No error made here holds one.

pub mod import;
mod totp;

use berth_policy::AddressPattern;
use berth_types::Secret;
use serde::{Deserialize, Serialize};
use url::Url;

pub use self::totp::{BadTotp, Totp};
use crate::{LoginName, web_origin};

pub const LONGEST_VALUE: usize = 1024;
const MOST_ORIGINS: usize = 20;

/// A site's user name, password and key for one-time codes. A value that is empty is absent.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Credential {
    pub name: String,
    pub origins: Vec<String>,
    /// Where it may be filled in, by the rules of the password manager that it came from. Without any, that
    /// is exactly its origins.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub patterns: Vec<AddressPattern>,
    pub username: String,
    #[serde(serialize_with = "Secret::serialize_exposed")]
    pub password: Secret,
    /// A key in base 32, or an `otpauth://` address.
    #[serde(serialize_with = "Secret::serialize_exposed")]
    pub totp: Secret,
}

impl Credential {
    /// Names the fields that have a value.
    pub fn fields(&self) -> Vec<&'static str> {
        let all = [
            ("username", self.username.as_str()),
            ("password", self.password.expose()),
            ("totp", self.totp.expose()),
        ];
        all.into_iter().filter(|(_, value)| !value.is_empty()).map(|(name, _)| name).collect()
    }

    /// Returns the patterns of the pages that it may be filled into.
    pub fn scope(&self) -> Vec<AddressPattern> {
        if self.patterns.is_empty() {
            self.origins.iter().cloned().map(AddressPattern::Origin).collect()
        } else {
            self.patterns.clone()
        }
    }

    /// Says whether it is a later state of `old`: the same user at the same origins, and perhaps at more.
    pub fn succeeds(&self, old: &Self) -> bool {
        self.username == old.username && old.origins.iter().all(|origin| self.origins.contains(origin))
    }

    /// Why it cannot be kept, as words that follow its name.
    pub fn check(&self) -> Result<(), String> {
        let values = [self.username.as_str(), self.password.expose(), self.totp.expose()];
        let is_origin = |it: &String| web_origin(it).as_ref() == Some(it);
        Err(match () {
            _ if self.name.parse::<LoginName>().is_err() => {
                "needs a name of letters, digits, '.', '_' and '-'".into()
            }
            _ if self.origins.is_empty() || !self.origins.iter().all(is_origin) => {
                "has no http or https address".into()
            }
            _ if self.origins.len() > MOST_ORIGINS || self.patterns.len() > 2 * MOST_ORIGINS => {
                format!("has more than {MOST_ORIGINS} addresses")
            }
            _ if self.password.is_empty() && self.totp.is_empty() => "has no password".into(),
            _ if values.iter().any(|it| it.len() > LONGEST_VALUE) => {
                format!("has a value of over {LONGEST_VALUE} bytes")
            }
            _ if values.iter().any(|it| it.contains(['\n', '\r'])) => "has a line break in a value".into(),
            _ if self.totp.is_empty() => return Ok(()),
            _ => {
                return self
                    .totp
                    .expose()
                    .parse::<Totp>()
                    .map(drop)
                    .map_err(|problem| format!("has {problem}"));
            }
        })
    }
}

/// The origin of an address as people and password managers write it, where no scheme means HTTPS.
pub fn origin_of(address: &str) -> Option<String> {
    Some(url_of(address)?.origin().ascii_serialization())
}

fn url_of(address: &str) -> Option<Url> {
    let address = address.trim();
    let web = |text: &str| Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let has_host = address.contains(['.', ':']) && !address.contains(' ') && !address.contains("://");
    // In `ada@mail.example` or `mailto:ada@mail.example`, what follows the `@` is no site to sign in to.
    web(address)
        .or_else(|| web(&format!("https://{address}")).filter(|url| has_host && url.username().is_empty()))
}
