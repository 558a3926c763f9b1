//! A cookie, in the form that CDP, checkpoints and saved logins share.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A cookie as CDP writes and reads it. A `domain` with no leading dot means that host alone.
#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Cookie {
    pub name: String,
    pub value: String,
    pub domain: String,
    pub path: String,
    /// When the cookie expires, in seconds since 1970. A session cookie has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires: Option<f64>,
    pub http_only: bool,
    pub secure: bool,
    /// `Strict`, `Lax` or `None`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_site: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_scheme: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_port: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partition_key: Option<PartitionKey>,
    /// Its partition is a sandboxed frame's, which nothing will have again.
    #[serde(skip_serializing)]
    pub partition_key_opaque: bool,
}

#[derive(Clone, Debug, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PartitionKey {
    pub top_level_site: String,
    pub has_cross_site_ancestor: bool,
}

impl Cookie {
    /// Returns a copy that CDP will accept. A page on `http://localhost` may set a secure cookie, but CDP
    /// refuses one that says so.
    pub fn settable(&self) -> Self {
        Self { source_scheme: self.source_scheme.clone().filter(|_| !self.secure), ..self.clone() }
    }

    /// Returns what identifies the cookie: two with the same identity replace each other.
    pub fn identity(&self) -> (String, &str, &str, &Option<PartitionKey>) {
        let domain = self.domain.trim_start_matches('.').to_lowercase();
        (domain, if self.path.is_empty() { "/" } else { &self.path }, &self.name, &self.partition_key)
    }
}

/// The debug form leaves out the cookie's value.
impl fmt::Debug for Cookie {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Cookie({} on {}{})", self.name, self.domain, self.path)
    }
}
