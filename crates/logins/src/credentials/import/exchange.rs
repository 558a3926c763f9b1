//! Reads the FIDO Alliance's Credential Exchange Format, 1.0.

use serde_json::Value;

use super::bitwarden::text_of;
use super::keepass::query;
use super::{Entry, Reader, passkeys};

pub(super) fn read(accounts: &[Value], reader: &mut Reader<'_>) {
    for item in accounts.iter().flat_map(|account| list(&account["items"])) {
        let of_kind = |kind: &'static str| list(&item["credentials"]).filter(move |it| it["type"] == kind);
        let login = of_kind("basic-auth").next().unwrap_or(&Value::Null);
        let [title, username, password] =
            &[&item["title"], &login["username"]["value"], &login["password"]["value"]].map(text_of);
        let totp = &of_kind("totp").next().map(totp).unwrap_or_default();
        let addresses = list(&item["scope"]["urls"]).filter_map(Value::as_str).collect();
        let passkeys = of_kind("passkey").map(passkeys::of_exchange).collect();
        reader.add(Entry { title, addresses, username, password, totp, passkeys, ..Entry::default() });
    }
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn totp(stored: &Value) -> String {
    let [key, step, size, algorithm] =
        ["secret", "period", "digits", "algorithm"].map(|it| text_of(&stored[it]));
    let pairs = [("key", &key), ("step", &step), ("size", &size), ("algorithm", &algorithm)];
    query(pairs.map(|(name, value)| (name, Some(value.as_str()).filter(|it| !it.is_empty()))))
}
