//! One-time codes from a shared key (RFC 6238).

use std::str::FromStr;

use secrecy::{ExposeSecret, SecretSlice};
use totp_rs::{Algorithm, Secret, TOTP};

/// A key, with the settings by which codes are made from it.
pub struct Totp {
    key: SecretSlice<u8>,
    algorithm: Algorithm,
    digits: usize,
    /// How many seconds each code holds.
    step: u64,
}

/// Why a key for one-time codes cannot be used, in words that follow "NAME has ".
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadTotp {
    #[error("a key for one-time codes that is neither base 32 nor an otpauth://totp address")]
    Key,
    #[error("a key for Steam's own kind of one-time codes")]
    Steam,
    #[error("a key for one-time codes of a length, period or algorithm that Berth does not make")]
    Settings,
}

impl Totp {
    /// The code at that many seconds since 1970, and for how many more it holds.
    pub fn at(&self, seconds: u64) -> (String, u64) {
        let Self { key, algorithm, digits, step } = self;
        let generator = TOTP::new_unchecked(*algorithm, *digits, 0, *step, key.expose_secret().to_vec());
        (generator.generate(seconds), step - seconds % step)
    }
}

impl FromStr for Totp {
    type Err = BadTotp;

    fn from_str(text: &str) -> Result<Self, BadTotp> {
        // KeePass's first plugin wrote `key=…&step=…&size=…`.
        let text = text.trim();
        let query = text.strip_prefix("otpauth://totp").and_then(|rest| Some(rest.split_once('?')?.1));
        let query = query.or(text.contains("key=").then_some(text));
        let parameter = |names: &[&str]| {
            let mut pairs = url::form_urlencoded::parse(query?.as_bytes());
            pairs
                .find(|(name, _)| names.contains(&&*name.to_lowercase()))
                .map(|(_, value)| value.to_uppercase())
        };
        let number = |names, usual, most| match parameter(names) {
            Some(text) => {
                text.parse().ok().filter(|number| (6..=most).contains(number)).ok_or(BadTotp::Settings)
            }
            None => Ok(usual),
        };
        let algorithm = match parameter(&["algorithm", "otphashmode"]).as_deref() {
            _ if parameter(&["encoder"]).is_some() || text.starts_with("steam://") => {
                return Err(BadTotp::Steam);
            }
            None | Some("SHA1") => Algorithm::SHA1,
            Some("SHA256") => Algorithm::SHA256,
            Some("SHA512") => Algorithm::SHA512,
            Some(_) => return Err(BadTotp::Settings),
        };
        let key =
            parameter(&["secret", "key"]).unwrap_or_else(|| text.to_uppercase()).replace([' ', '-', '='], "");
        let key = Secret::Encoded(key).to_bytes().ok().filter(|key| key.len() >= 10).ok_or(BadTotp::Key)?;
        let (digits, step) = (number(&["digits", "size"], 6, 9)?, number(&["period", "step"], 30, 3600)?);
        Ok(Self { key: key.into(), algorithm, digits: digits as usize, step })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_those_of_rfc_6238_however_the_key_is_written() {
        const KEY: &str = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";
        for (text, code) in [
            (KEY.to_owned(), "287082"),
            (" gezd gnbv gy3t qojq gezd gnbv gy3t qojq\r\n".into(), "287082"),
            (format!("otpauth://totp/Shop:ada?issuer=Shop&secret={KEY}&digits=8"), "94287082"),
            (format!("key={KEY}&size=8&step=30"), "94287082"),
        ] {
            assert_eq!(text.parse::<Totp>().unwrap().at(59), (code.into(), 1));
        }
        for bad in [
            "",
            "123456",
            "steam://GEZDGNBVGY3TQOJQ",
            "otpauth://hotp/a?secret=GEZDGNBVGY3TQOJQ",
            "key=GEZDGNBVGY3TQOJQ&step=0",
        ] {
            assert!(bad.parse::<Totp>().is_err(), "{bad}");
        }
    }
}
