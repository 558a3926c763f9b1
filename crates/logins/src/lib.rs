//! What saved logins and credentials are, and how to read them from other programs' files.
//!
//! A [`Login`] is the result of signing in: cookies and site storage, which a new session can start with. [`import`]
//! reads one from a browser's or a tool's export, and a [`Site`] narrows it to what the operator chose.
//!
//! A [`credentials::Credential`] is the means of signing in: a user name, a password and perhaps a key for one-time
//! codes, with the pages that they may be filled into. [`credentials::import`] reads password managers' exports.
//!
//! This crate stores nothing and never speaks to Chrome. No error or warning made here holds a password, or the value
//! of a cookie or of a site's storage.

pub mod credentials;
pub mod import;
mod name;
mod site;

use std::collections::{BTreeMap, BTreeSet};

pub use berth_types::{Cookie, Part, Partition, Piece, StorageKey, web_origin};

pub use self::name::{BadName, LoginName};
pub use self::site::{BadSite, Site};

/// The size limit of a login's storage as JSON, and of a file to import.
pub const MAX_LOGIN_MIB: usize = 128;

/// The cookies and storage that keep someone signed in. It has no `Debug`, which would show their values.
#[derive(Clone, Default, PartialEq)]
pub struct Login {
    pub cookies: Vec<Cookie>,
    /// The site storage, as the JSON of each piece.
    pub storage: BTreeMap<Piece, String>,
    /// The guardians of the session that it was saved from, whom every session that loads it gets too.
    pub guardians: BTreeSet<String>,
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

    /// Returns the origins that have storage, in order.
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
    /// How many cookies were left out because they were bad or had expired.
    pub skipped_cookies: usize,
    /// What else the operator should know, in whole sentences.
    pub warnings: Vec<String>,
}
