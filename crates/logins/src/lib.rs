//! What saved logins and credentials are, and how to get them from another program's file.
//!
//! No error or warning made here holds the value of a cookie or of a site's storage.

pub mod credentials;
pub mod import;
mod name;
mod site;

use std::collections::BTreeMap;

pub use berth_types::{Cookie, Part, Partition, Piece, StorageKey, web_origin};

pub use self::name::{BadName, LoginName};
pub use self::site::{BadSite, Site};

/// Of a login's storage as JSON, and of a file to import.
pub const MAX_LOGIN_MIB: usize = 128;

/// Has no `Debug`, which would show its values.
#[derive(Clone, Default, PartialEq)]
pub struct Login {
    pub cookies: Vec<Cookie>,
    /// Each piece's JSON.
    pub storage: BTreeMap<Piece, String>,
}

impl Login {
    pub fn is_empty(&self) -> bool {
        self.cookies.is_empty() && self.storage.is_empty()
    }

    /// Returns the keys under which it has storage, in order.
    pub fn keys(&self) -> Vec<&StorageKey> {
        let mut keys: Vec<_> = self.storage.keys().map(|piece| &piece.key).collect();
        keys.dedup();
        keys
    }

    /// Those that have storage, in order.
    pub fn origins(&self) -> Vec<&str> {
        let mut origins: Vec<_> = self.storage.keys().map(|piece| piece.key.origin.as_str()).collect();
        origins.dedup();
        origins
    }
}

/// A login from elsewhere, and what did not come along.
#[derive(Default)]
pub struct Imported {
    pub login: Login,
    /// Bad or expired.
    pub skipped_cookies: usize,
    /// Whole sentences.
    pub warnings: Vec<String>,
}
