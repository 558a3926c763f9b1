//! Names and passwords that Berth fills in for an agent. No error made here holds one.

pub mod import;
mod totp;

use serde::{Deserialize, Serialize};

pub use self::totp::{BadTotp, Totp};
use crate::{LoginName, web_origin};

pub const LONGEST_VALUE: usize = 1024;
const MOST_ORIGINS: usize = 20;

/// Has no `Debug`, which would show its values. One that is empty is absent.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Credential {
    pub name: String,
    pub origins: Vec<String>,
    pub username: String,
    pub password: String,
    /// A key in base 32, or an `otpauth://` address.
    pub totp: String,
}

impl Credential {
    /// Those that it has.
    pub fn fields(&self) -> Vec<&'static str> {
        let all = [("username", &self.username), ("password", &self.password), ("totp", &self.totp)];
        all.into_iter().filter(|(_, value)| !value.is_empty()).map(|(name, _)| name).collect()
    }

    /// Why it cannot be kept, as words that follow its name.
    pub fn check(&self) -> Result<(), String> {
        let values = [&self.username, &self.password, &self.totp];
        let is_origin = |it: &String| web_origin(it).as_ref() == Some(it);
        Err(match () {
            _ if self.name.parse::<LoginName>().is_err() => {
                "needs a name of letters, digits, '.', '_' and '-'".into()
            }
            _ if self.origins.is_empty() || !self.origins.iter().all(is_origin) => {
                "has no http or https address".into()
            }
            _ if self.origins.len() > MOST_ORIGINS => format!("has more than {MOST_ORIGINS} addresses"),
            _ if self.password.is_empty() && self.totp.is_empty() => "has no password".into(),
            _ if values.iter().any(|it| it.len() > LONGEST_VALUE) => {
                format!("has a value of over {LONGEST_VALUE} bytes")
            }
            _ if values.iter().any(|it| it.contains(['\n', '\r'])) => "has a line break in a value".into(),
            _ if !self.totp.is_empty() && self.totp.parse::<Totp>().is_err() => format!("has {BadTotp}"),
            _ => return Ok(()),
        })
    }
}

/// The origin of an address as people and password managers write it, where no scheme means HTTPS.
pub fn origin_of(address: &str) -> Option<String> {
    let address = address.trim();
    let has_host = address.contains(['.', ':']) && !address.contains(' ');
    web_origin(address).or_else(|| {
        web_origin(&format!("https://{address}")).filter(|_| has_host && !address.contains("://"))
    })
}
