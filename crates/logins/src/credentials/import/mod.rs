//! Reads the exports of password managers: Bitwarden's JSON, KeePass's XML, FIDO's exchange format, and any CSV whose heading
//! names its columns, as those of Bitwarden, Chrome, KeePass and KeePassXC do.
//!
//! Each format's module finds [`Entry`]s, which the [`Reader`] checks and names.

mod bitwarden;
mod exchange;
mod keepass;
mod padding;
mod passkeys;
mod table;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use berth_passkeys::Passkey;
use berth_policy::AddressPattern;
use berth_types::Secret;

use super::{Credential, Totp, origin_of};

/// Why credentials cannot be imported, in words that follow "Cannot import FILE: ".
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("it is a KeePass database. Export it as XML.")]
    Database,
    #[error("it is empty. Export it again.")]
    Empty,
    #[error("{0}. Save it as UTF-8 (in Excel, \"CSV UTF-8\"), or if it is an archive, unpack it.")]
    NotText(#[from] berth_text::NotText),
    #[error("it is an encrypted export. Export it again without encryption.")]
    Encrypted,
    #[error("it is cut short or malformed at line {0}. Export it again.")]
    Malformed(usize),
    #[error("its heading, at line {line}, has no column named {column}. Add or rename that column.")]
    MissingColumn { line: usize, column: &'static str },
    #[error(
        "it is no export of Bitwarden, Chrome or KeePass, not in FIDO's exchange format, and no CSV with columns named url and password."
    )]
    Unknown,
}

#[derive(Default)]
pub struct Found {
    pub credentials: Vec<Credential>,
    pub passkeys: Vec<Passkey>,
    /// A sentence for each entry that was left out or lost a part.
    pub warnings: Vec<String>,
}

/// A login as its password manager wrote it. A value that is empty is absent.
#[derive(Default)]
struct Entry<'a> {
    title: &'a str,
    addresses: Vec<&'a str>,
    /// Where the password manager's own rules would fill it in, if the format has such rules.
    patterns: Vec<AddressPattern>,
    username: &'a str,
    password: &'a str,
    totp: &'a str,
    /// Its passkeys, which have no names yet.
    passkeys: Vec<Passkey>,
    /// What is known not to come along, as words that follow the entry's name.
    loss: Option<&'static str>,
}

struct Reader<'a> {
    found: Found,
    is_wanted: &'a dyn Fn(&Credential) -> bool,
    names: HashSet<String>,
}

/// Takes the entries that are wanted. Notes, cards and deleted entries are passed over.
pub fn read(bytes: &[u8], is_wanted: &dyn Fn(&Credential) -> bool) -> Result<Found, Error> {
    if bytes.starts_with(&[0x03, 0xd9, 0xa2, 0x9a]) {
        return Err(Error::Database);
    }
    let text = berth_text::decode(bytes)?.replace("\r\n", "\n").replace('\r', "\n");
    let mut reader = Reader { found: Found::default(), is_wanted, names: HashSet::new() };
    match text.trim_start().chars().next() {
        Some('{') => read_json(&text, &mut reader),
        Some('<') => keepass::read(text.trim_start(), &mut reader),
        Some(_) => table::read(&text, &mut reader),
        None => Err(Error::Empty),
    }?;
    Ok(reader.found)
}

fn read_json(text: &str, reader: &mut Reader<'_>) -> Result<(), Error> {
    let export: serde_json::Value =
        serde_json::from_str(text).map_err(|error| Error::Malformed(error.line()))?;
    if let Some(accounts) = export["accounts"].as_array() {
        exchange::read(accounts, reader);
    } else if export["items"][0]["credentials"].is_array() {
        exchange::read(&[export], reader);
    } else if export["relyingParty"].is_string() {
        reader.add(Entry { passkeys: vec![passkeys::of_keepassxc_file(&export)], ..Entry::default() });
    } else {
        bitwarden::read(&export, reader)?;
    }
    Ok(())
}

impl Reader<'_> {
    fn add_passkey(&mut self, title: &str, mut passkey: Passkey) {
        let origins = vec![format!("https://{}", passkey.site)];
        if !(self.is_wanted)(&Credential { origins, ..Credential::default() }) {
            return;
        }
        passkey.name = slug(title).or_else(|| slug(&passkey.site)).unwrap_or_else(|| "entry".into());
        match passkey.check() {
            Ok(()) => self.found.passkeys.push(passkey),
            Err(problem) => {
                let user =
                    Some(&passkey.user_name).filter(|it| !it.is_empty()).map(|it| format!(" for {it:?}"));
                self.warn(format!(
                    "The passkey of {}{} was left out: it {problem}.",
                    passkey.name,
                    user.unwrap_or_default()
                ));
            }
        }
    }

    fn add(&mut self, mut entry: Entry<'_>) {
        let has_passkey = !entry.passkeys.is_empty();
        std::mem::take(&mut entry.passkeys).into_iter().for_each(|it| self.add_passkey(entry.title, it));
        let mut credential = entry.to_credential();
        // A note or a row of totals has nothing that could be lost.
        let is_note = (credential.origins.is_empty() || has_passkey)
            && entry.password.is_empty()
            && credential.totp.is_empty();
        if is_note || !(self.is_wanted)(&credential) {
            return;
        }
        let stem = credential.name.clone();
        if [entry.username, entry.password].iter().any(|it| it.to_uppercase().contains("{REF:")) {
            let why = "it refers to another KeePass entry. Add it with `berth credential add`";
            return self.warn(format!("{stem} was left out: {why}."));
        }
        if let Some(loss) = entry.loss {
            self.warn(format!("{stem} {loss}."));
        }
        if let Some(Err(problem)) =
            (!credential.totp.is_empty()).then(|| credential.totp.expose().parse::<Totp>())
        {
            self.warn(format!("{stem} has {problem}, which was left out."));
            credential.totp = Secret::default();
        }
        if let Err(problem) = credential.check() {
            return self.warn(format!("{stem} was left out: it {problem}."));
        }
        let mut numbers = 2..;
        while !self.names.insert(credential.name.clone()) {
            credential.name = format!("{stem}-{}", numbers.next().unwrap_or(self.found.credentials.len()));
        }
        self.found.credentials.push(credential);
    }

    fn warn(&mut self, sentence: String) {
        self.found.warnings.push(sentence);
    }
}

impl Entry<'_> {
    fn to_credential(&self) -> Credential {
        let origins = sorted(self.addresses.iter().filter_map(|it| origin_of(it)).collect());
        let host = origins.first().and_then(|it| Some(it.split_once("://")?.1.trim_start_matches("www.")));
        // An app's address ends in its name.
        let app = || slug(self.addresses.first()?.rsplit_once('@')?.1);
        Credential {
            name: slug(self.title).or_else(|| slug(host?)).or_else(app).unwrap_or_else(|| "entry".into()),
            origins,
            patterns: sorted(self.patterns.clone()),
            username: self.username.trim().into(),
            password: self.password.into(),
            totp: self.totp.trim().into(),
        }
    }
}

fn sorted<T: Ord>(mut list: Vec<T>) -> Vec<T> {
    list.sort();
    list.dedup();
    list
}

fn slug(title: &str) -> Option<String> {
    let words: Vec<_> = title
        .split(|it: char| !it.is_ascii_alphanumeric() && it != '.')
        .filter(|it| !it.is_empty())
        .collect();
    let slug: String = words.join("-").to_lowercase().trim_matches(['.', '-']).chars().take(60).collect();
    // An accent may be part of its letter, or follow it.
    let is_lost = |it: char| (!it.is_ascii() && it.is_alphabetic()) || matches!(it, '\u{300}'..='\u{36f}');
    (!slug.is_empty() && !title.contains(is_lost)).then_some(slug)
}
