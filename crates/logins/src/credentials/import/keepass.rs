//! Reads the XML of KeePass 2 and KeePassXC.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use roxmltree::{Document, Node};
use totp_rs::Secret;
use url::form_urlencoded;

use super::{Entry, Error, Reader};

/// KeePassXC and Keepass2Android keep an entry's further addresses under keys that begin with this.
const MORE_ADDRESSES: &str = "KP2A_URL";

/// An entry's keys and their values, without those that are empty.
struct Fields<'a>(Vec<(&'a str, &'a str)>);

pub(super) fn read(text: &str, reader: &mut Reader<'_>) -> Result<(), Error> {
    let document = Document::parse(text).map_err(|error| Error::Malformed(error.pos().row as usize))?;
    if !document.root_element().has_tag_name("KeePassFile") {
        return Err(Error::Unknown);
    }
    let bin = document.descendants().find_map(|it| child(it, "RecycleBinUUID")).map(str::trim);
    let is_past = |it: Node<'_, '_>| {
        it.has_tag_name("History") || (bin.is_some() && child(it, "UUID").map(str::trim) == bin)
    };
    for entry in document.descendants().filter(|it| it.has_tag_name("Entry") && !it.ancestors().any(is_past))
    {
        if entry.descendants().any(|it| it.attribute("Protected") == Some("True")) {
            return Err(Error::Encrypted);
        }
        let strings = entry.children().filter(|it| it.has_tag_name("String"));
        let fields =
            Fields(strings.filter_map(|it| Some((child(it, "Key")?, child(it, "Value")?))).collect());
        let addresses = fields.0.iter().filter(|(key, _)| *key == "URL" || key.starts_with(MORE_ADDRESSES));
        let [title, username, password] =
            ["Title", "UserName", "Password"].map(|key| fields.get(key).unwrap_or_default());
        let (addresses, totp) = (addresses.map(|(_, it)| *it).collect(), fields.totp().unwrap_or_default());
        let lacks_key = totp.is_empty() && fields.get("TOTP Settings").is_some();
        let loss = lacks_key.then_some("has settings for one-time codes, but no key for them");
        let passkeys = super::passkeys::of_keepassxc(|key| fields.get(key)).into_iter().collect();
        reader.add(Entry {
            title,
            addresses,
            username,
            password,
            totp: &totp,
            passkeys,
            loss,
            ..Entry::default()
        });
    }
    Ok(())
}

fn child<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    node.children().find(|it| it.has_tag_name(name))?.text()
}

impl<'a> Fields<'a> {
    fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|(known, _)| *known == key).map(|(_, value)| *value)
    }

    /// Returns the key for one-time codes with its settings. Of the ways to store them, it prefers the
    /// one that KeePassXC does.
    fn totp(&self) -> Option<String> {
        let seed = self.get("TOTP Seed");
        match (self.get("TOTP Settings").map(str::trim), seed) {
            (Some(whole), _) if whole.contains('=') => Some(whole.into()),
            (Some(settings), Some(seed)) => {
                let mut parts = settings.split(';').map(str::trim);
                Some(match (parts.next(), parts.next()) {
                    (_, Some("S")) => query([("key", Some(seed)), ("encoder", Some("steam"))]),
                    (step, size @ Some(_)) => query([("key", Some(seed)), ("step", step), ("size", size)]),
                    _ => seed.into(),
                })
            }
            _ => self.get("otp").or(seed).map(Into::into).or_else(|| self.native_totp()),
        }
    }

    /// Reads the fields of KeePass 2 itself, which has four spellings of the key.
    fn native_totp(&self) -> Option<String> {
        let key = self.0.iter().find_map(|(name, value)| {
            let bytes = match name.strip_prefix("TimeOtp-Secret")? {
                "-Base32" => return Some(value.to_string()),
                "-Base64" => BASE64_STANDARD.decode(value.trim()).unwrap_or_default(),
                "-Hex" => hex::decode(value.replace(' ', "")).unwrap_or_default(),
                _ => value.as_bytes().to_vec(),
            };
            Some(Secret::Raw(bytes).to_encoded().to_string())
        })?;
        let hash = self.get("TimeOtp-Algorithm").map(|it| it.replace("HMAC", "").replace('-', ""));
        Some(query([
            ("key", Some(&key)),
            ("size", self.get("TimeOtp-Length")),
            ("step", self.get("TimeOtp-Period")),
            ("algorithm", hash.as_deref()),
        ]))
    }
}

pub(super) fn query<const N: usize>(pairs: [(&str, Option<&str>); N]) -> String {
    let given = pairs.into_iter().filter_map(|(name, value)| Some((name, value?.trim())));
    form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish()
}
