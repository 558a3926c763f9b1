//! Reads Bitwarden's JSON, and turns its match rules into address patterns.

use berth_policy::AddressPattern;
use serde_json::Value;
use url::Url;

use super::{Entry, Error, Reader};
use crate::credentials::url_of;

/// Bitwarden's "URI match detection".
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Match {
    BaseDomain,
    Host,
    StartsWith,
    Exact,
    RegularExpression,
    Never,
    Unknown,
}

pub(super) fn read(export: &Value, reader: &mut Reader<'_>) -> Result<(), Error> {
    if export["encrypted"] == true {
        return Err(Error::Encrypted);
    }
    let items = export["items"].as_array().ok_or(Error::Unknown)?;
    let is_deleted = |item: &Value| !item["deletedDate"].is_null() && item["deletedDate"] != "";
    for item in items.iter().filter(|it| it["login"].is_object() && !is_deleted(it)) {
        let [username, password, totp] = ["username", "password", "totp"].map(|key| &item["login"][key]);
        let [title, username, password, totp] = &[&item["name"], username, password, totp].map(text_of);
        let mut entry = Entry { title, username, password, totp, ..Entry::default() };
        for uri in item["login"]["uris"].as_array().into_iter().flatten() {
            add_address(&mut entry, uri["uri"].as_str().unwrap_or_default(), Match::of(&uri["match"]));
        }
        let stored = item["login"]["fido2Credentials"].as_array().into_iter().flatten();
        entry.passkeys = stored.map(super::passkeys::of_bitwarden).collect();
        reader.add(entry);
    }
    Ok(())
}

/// A file that has been through another tool may have a number for a text, or a text for a number.
pub(super) fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

pub(super) fn add_address<'a>(entry: &mut Entry<'a>, address: &'a str, rule: Match) {
    match rule {
        Match::Never => {}
        Match::RegularExpression => {
            entry.loss = Some("has an address that is a regular expression, which was left out");
        }
        Match::Unknown => entry.loss = Some("has an address with an unknown match rule, which was left out"),
        _ => {
            entry.addresses.push(address);
            entry.patterns.extend(url_of(address).iter().flat_map(|url| rule.patterns(url)));
        }
    }
}

impl Match {
    /// Reads the number that an export has. Without one, Bitwarden's default is the base domain.
    fn of(value: &Value) -> Self {
        match text_of(value).trim().trim_end_matches(".0") {
            "" | "0" => Self::BaseDomain,
            "1" => Self::Host,
            "2" => Self::StartsWith,
            "3" => Self::Exact,
            "4" => Self::RegularExpression,
            "5" => Self::Never,
            _ => Self::Unknown,
        }
    }

    /// Unlike Bitwarden, these never let an entry for HTTPS into a page that came without it.
    fn patterns(self, url: &Url) -> Vec<AddressPattern> {
        let (origin, path) = (url.origin().ascii_serialization(), url.path().to_owned());
        match (self, AddressPattern::domain_of(url)) {
            (Self::BaseDomain, Some(domain)) => vec![domain],
            (Self::StartsWith, _) => vec![AddressPattern::PathPrefix { origin, path }],
            (Self::Exact, _) => vec![AddressPattern::Path { origin, path }],
            _ => {
                let secure = origin.replacen("http://", "https://", 1);
                vec![AddressPattern::Origin(origin), AddressPattern::Origin(secure)]
            }
        }
    }
}
