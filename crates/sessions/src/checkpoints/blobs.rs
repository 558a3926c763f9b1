//! The names of the blobs that a checkpoint or a saved login is made of.

use std::collections::BTreeMap;

use berth_sitedata::{Part, Piece, StorageKey};

/// A JSON list of [`berth_sitedata::Cookie`].
pub const COOKIES: &str = "cookies";
/// The blob that holds [`berth_sitedata::SavedTabs`] as JSON. A saved login has none.
pub const TABS: &str = "tabs";
/// The blob that holds [`Missing`] as JSON.
pub const MISSING: &str = "missing";

/// What could not be exported, as phrases, by the name of the blob that lacks it.
pub type Missing = BTreeMap<String, Vec<String>>;

pub fn name_of(piece: &Piece) -> String {
    format!("{} {}", piece.part.name(), piece.key.stored())
}

pub fn piece_of(name: &str) -> Option<Piece> {
    let (part, key) = name.split_once(' ')?;
    Some(Piece { key: StorageKey::parse(key)?, part: Part::ALL.into_iter().find(|it| it.name() == part)? })
}

/// Names the first few things that are missing, to go in a sentence.
pub fn describe(missing: &Missing) -> Option<String> {
    const SHOWN: usize = 3;
    let phrases: Vec<_> = missing.values().flatten().map(String::as_str).collect();
    match phrases.len() {
        0 => None,
        1..=SHOWN => Some(phrases.join("; ")),
        count => Some(format!("{}; and {} more", phrases[..SHOWN].join("; "), count - SHOWN)),
    }
}
