//! Bundles: the named, sealed blobs of a session's checkpoint or of a saved login.
//!
//! A write puts new files on disk, then points the bundle's record to them, then removes the files
//! that it replaced. So a kill at any moment leaves the old bundle or the new one, and perhaps some
//! files for the next start to sweep.

#[cfg(test)]
mod kill_test;
mod manifest;
mod pins;
#[cfg(test)]
pub(crate) mod tests;
mod vault;

use std::collections::BTreeMap;

use berth_types::Principal;
use serde_json::{Value, json};

use crate::{Error, SessionId, Timestamp};

pub(crate) use self::manifest::{Index, Manifest};
pub(crate) use self::vault::{Base, Vault, check_bounds};

pub type Blobs = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Owner {
    Session(SessionId),
    /// The bundle of a session's headers, logins, init script and mocks.
    Kit(SessionId),
    /// The bundle of what was done in a session.
    Steps(SessionId),
    Login {
        principal: Principal,
        name: String,
    },
    /// The bundle that holds the credentials of every principal.
    Credentials,
}

#[derive(Clone, Debug)]
pub struct Bundle {
    /// The names of the bundle's blobs, sorted.
    pub names: Vec<String>,
    /// A description of the login. It is not sealed, so it holds nothing secret.
    pub summary: Value,
    pub bytes: u64,
    pub written_at: Timestamp,
}

/// One whose record is damaged has a null summary, and is listed so that it can be deleted.
#[derive(Clone, Debug)]
pub struct Login {
    pub principal: Principal,
    pub name: String,
    pub summary: Value,
    pub bytes: u64,
    pub written_at: Timestamp,
}

impl Owner {
    /// Returns the key of the bundle's record.
    pub(crate) fn key(&self) -> String {
        match self {
            Self::Session(id) => json!(["session", id]),
            Self::Kit(id) => json!(["kit", id]),
            Self::Steps(id) => json!(["steps", id]),
            Self::Login { principal, name } => json!(["login", principal, name]),
            Self::Credentials => json!(["credentials"]),
        }
        .to_string()
    }

    pub(crate) fn session(&self) -> Option<&SessionId> {
        match self {
            Self::Session(id) | Self::Kit(id) | Self::Steps(id) => Some(id),
            Self::Login { .. } | Self::Credentials => None,
        }
    }

    pub(crate) fn damaged(&self) -> Error {
        Error::Damaged(match self {
            Self::Session(id) => format!("The checkpoint of session {id}"),
            Self::Kit(id) => format!("The kit of session {id}"),
            Self::Steps(id) => format!("The steps of session {id}"),
            Self::Login { name, .. } => format!("The saved login {name:?}"),
            Self::Credentials => "The list of credentials".into(),
        })
    }
}
