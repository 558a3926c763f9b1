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

/// Lists the phrases of all that is missing.
pub fn phrases(missing: &Missing) -> Vec<String> {
    missing.values().flatten().cloned().collect()
}
