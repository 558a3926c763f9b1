//! Reads a passkey as each format spells it. What is missing or damaged is found by `Passkey::check`.

use berth_passkeys::{Passkey, encode};
use serde_json::Value;

use super::bitwarden::text_of;

/// Makes a passkey from its site, id, user handle, user name and key. Password managers' passkeys have copies.
fn passkey([site, id, handle, user_name, key]: [String; 5]) -> Passkey {
    Passkey {
        site: site.trim().to_lowercase(),
        id: base64url(&id),
        user_handle: base64url(&handle),
        user_name: berth_types::text::clipped(user_name.trim(), 200),
        key: base64url(&key).into(),
        backup: (true, true),
        ..Passkey::default()
    }
}

/// Respells base64 of either alphabet, or the body of a PEM block.
fn base64url(text: &str) -> String {
    let body =
        text.split("-----").nth(2).filter(|_| text.trim_start().starts_with("-----BEGIN")).unwrap_or(text);
    body.replace('+', "-").replace('/', "_").replace(|it: char| it == '=' || it.is_whitespace(), "")
}

pub(super) fn of_bitwarden(stored: &Value) -> Passkey {
    let mut parts =
        ["rpId", "credentialId", "userHandle", "userName", "keyValue"].map(|key| text_of(&stored[key]));
    // An id is a GUID, unless it says otherwise.
    parts[1] = match parts[1].trim().strip_prefix("b64.") {
        Some(id) => id.into(),
        None => encode(hex::decode(parts[1].trim().replace('-', "")).unwrap_or_default()),
    };
    Passkey { counter: text_of(&stored["counter"]).trim().parse().unwrap_or(0), ..passkey(parts) }
}

pub(super) fn of_exchange(stored: &Value) -> Passkey {
    passkey(["rpId", "credentialId", "userHandle", "username", "key"].map(|key| text_of(&stored[key])))
}

/// Reads the file that KeePassXC's "Export passkey" writes.
pub(super) fn of_keepassxc_file(stored: &Value) -> Passkey {
    passkey(
        ["relyingParty", "credentialId", "userHandle", "username", "privateKey"]
            .map(|key| text_of(&stored[key])),
    )
}

/// Reads an entry's attributes. Strongbox has other names for two of them.
pub(super) fn of_keepassxc<'a>(get: impl Fn(&str) -> Option<&'a str>) -> Option<Passkey> {
    let own = |name: &str| get(&format!("KPEX_PASSKEY_{name}"));
    let parts = [
        own("RELYING_PARTY"),
        own("GENERATED_USER_ID").or(own("CREDENTIAL_ID")),
        own("USER_HANDLE"),
        get("KPXC_PASSKEY_USERNAME").or(own("USERNAME")),
        Some(own("PRIVATE_KEY_PEM")?),
    ];
    let flag = |name| !matches!(own(name).map(str::trim), Some("0" | "false"));
    Some(Passkey {
        backup: (flag("FLAG_BE"), flag("FLAG_BS")),
        ..passkey(parts.map(|it| it.unwrap_or_default().into()))
    })
}
