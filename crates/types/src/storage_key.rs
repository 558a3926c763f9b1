//! Chrome's name for one store of site data: an origin, and the partition that it was used in.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Returns the origin of an HTTP or HTTPS address. No other address has storage worth keeping.
pub fn web_origin(url: &str) -> Option<String> {
    let url = url::Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    Some(url.origin().ascii_serialization())
}

/// Identifies the storage that a document can reach. Chrome gives a frame from another site storage
/// of its own for each site that embeds it.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct StorageKey {
    pub origin: String,
    pub partition: Partition,
}

#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Partition {
    /// The document is a tab's own, or only documents of its own site are around it.
    FirstParty,
    /// The document is embedded in a tab of this other site, such as `https://example.com`.
    Embedded(String),
    /// The document is of the tab's own site, but a frame from another site lies between them.
    Nested,
}

impl StorageKey {
    /// Returns the key that a tab has at `url`, if that is a web address.
    pub fn first_party(url: &str) -> Option<Self> {
        Some(Self { origin: web_origin(url)?, partition: Partition::FirstParty })
    }

    /// Reads Chrome's form or [`Self::stored`]. The key of a sandboxed or credentialless frame gives
    /// `None`, since no later document can have it again.
    pub fn parse(text: &str) -> Option<Self> {
        let (origin, partition) = match text.split_once('^') {
            None => (text, Partition::FirstParty),
            Some((origin, "31")) => (origin, Partition::Nested),
            Some((origin, site)) => (origin, Partition::Embedded(web_origin(site.strip_prefix('0')?)?)),
        };
        Some(Self { origin: web_origin(origin)?, partition })
    }

    pub fn is_first_party(&self) -> bool {
        self.partition == Partition::FirstParty
    }

    /// Returns the form that checkpoints and saved logins hold, in which a first party is its origin.
    pub fn stored(&self) -> String {
        if self.is_first_party() { self.origin.clone() } else { self.in_chrome() }
    }

    /// Returns the form that Chrome uses in CDP.
    pub fn in_chrome(&self) -> String {
        match &self.partition {
            Partition::FirstParty => format!("{}/", self.origin),
            Partition::Embedded(site) => format!("{}/^0{site}", self.origin),
            Partition::Nested => format!("{}/^31", self.origin),
        }
    }

    /// Returns the origins of the documents, outermost first, whose innermost has this key.
    pub fn ancestry(&self) -> Vec<String> {
        let origin = self.origin.clone();
        match &self.partition {
            Partition::FirstParty => vec![origin],
            Partition::Embedded(site) => vec![site.clone(), origin],
            Partition::Nested => {
                // A name under `localhost` is a secure context with either scheme. It is never dialled.
                let scheme = origin.split(':').next().unwrap_or_default();
                vec![origin.clone(), format!("{scheme}://berth-blank.localhost"), origin]
            }
        }
    }
}

impl fmt::Display for StorageKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.partition {
            Partition::FirstParty => write!(f, "{}", self.origin),
            Partition::Embedded(site) => write!(f, "{} (embedded in {site})", self.origin),
            Partition::Nested => write!(f, "{} (inside another site's frame)", self.origin),
        }
    }
}

impl Serialize for StorageKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.stored())
    }
}

impl<'de> Deserialize<'de> for StorageKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::parse(&text).ok_or_else(|| serde::de::Error::custom("not a storage key"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn keys_that_end_with_their_document_are_not_read() {
        for key in ["https://a.test/^112^234", "https://a.test/^412^534^6https://b.test", "file:///", ""] {
            assert_eq!(StorageKey::parse(key), None, "{key}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn both_forms_read_back(
            text in r"https?://([a-z]{1,5}\.test|\[::1\]|127\.0\.0\.1)(:81)?/(\^31|\^0https?://[a-z]{1,5}\.test)?",
        ) {
            let key = StorageKey::parse(&text).unwrap();
            prop_assert_eq!(key.in_chrome(), text);
            prop_assert_eq!(StorageKey::parse(&key.stored()), Some(key));
        }
    }
}
