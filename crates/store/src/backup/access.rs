//! Keeps a restore from undoing what the operator has taken away since the backup.
//!
//! The state directory that is replaced has the last word on who may call. Its store lacks what was revoked, and its
//! journal names revoked tokens even when the store is empty or damaged.

use std::collections::{HashMap, HashSet};
use std::fmt;

use berth_config::Paths;
use serde::Deserialize;
use sled::{Db, IVec};

use crate::audit;

const TOKENS: &str = "tokens";
const OAUTH_GRANTS: &str = "oauth-grants";
const SITE_GRANTS: &str = "grants";
const PASSWORDS: &str = "passwords";
const TICKETS: &str = "tickets";

/// A right that a backup holds, and that the operator can take away.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Access {
    Token { id: String, principal: String },
    App { id: String, principal: String, client: String },
    Site { principal: String, origin: String },
}

/// What a restore did with the rights in a backup.
#[derive(Debug, Default)]
pub struct AccessReport {
    /// The tokens and grants that work again although the state directory did not have them.
    pub brought_back: Vec<Access>,
    pub left_out: Vec<Access>,
    /// The tokens and grants that the replaced store had and the backup lacks, which no longer work.
    pub dropped: Vec<Access>,
}

/// The records on who may call, by tree and key.
pub(super) type AccessRecords = HashMap<(&'static str, IVec), IVec>;

/// Decides about each record of a backup.
pub(super) struct AccessFilter {
    /// The records of the replaced store that no record of the backup has matched yet. `None` if that store is
    /// empty or cannot be read.
    current: Option<AccessRecords>,
    revoked: HashSet<String>,
    report: AccessReport,
}

pub(super) fn access_records(db: &Db) -> sled::Result<AccessRecords> {
    let mut records = AccessRecords::new();
    for tree in [TOKENS, OAUTH_GRANTS, SITE_GRANTS, PASSWORDS, TICKETS] {
        for entry in &db.open_tree(tree)? {
            let (key, value) = entry?;
            records.insert((tree, key), value);
        }
    }
    Ok(records)
}

impl AccessFilter {
    pub(super) fn new(paths: &Paths, current: Option<AccessRecords>) -> Self {
        let revocations =
            audit::newest(&paths.audit_dir(), usize::MAX, |entry| entry.event.tool == "(revoke)");
        let id_in = |entry: audit::Entry| {
            Some(entry.event.detail.split(' ').next()?.strip_prefix("access=")?.to_owned())
        };
        let revoked = revocations.unwrap_or_default().into_iter().filter_map(id_in).collect();
        Self { current, revoked, report: AccessReport::default() }
    }

    /// Gives what is to be stored for a record of the backup, if anything. The present form of a record wins, since it
    /// knows which refresh token, password or link is the one that works.
    pub(super) fn restored(&mut self, tree: &str, key: &[u8], value: Vec<u8>) -> Option<Vec<u8>> {
        let present =
            self.current.as_mut().and_then(|records| records.remove(&(known_tree(tree)?, key.into())));
        if let Some(present) = present {
            return Some(present.to_vec());
        }
        let Some(access) = Access::read(tree, &value) else { return Some(value) };
        if self.current.is_some() || self.revoked.contains(&*String::from_utf8_lossy(key)) {
            self.report.left_out.push(access);
            return None;
        }
        self.report.brought_back.push(access);
        Some(value)
    }

    /// Ends the restore, once every record of the backup has been seen.
    pub(super) fn into_report(self) -> AccessReport {
        let unmatched = self.current.into_iter().flatten();
        let dropped = unmatched.filter_map(|((tree, _), record)| Access::read(tree, &record)).collect();
        AccessReport { dropped, ..self.report }
    }
}

fn known_tree(tree: &str) -> Option<&'static str> {
    [TOKENS, OAUTH_GRANTS, SITE_GRANTS, PASSWORDS, TICKETS].into_iter().find(|known| *known == tree)
}

impl Access {
    fn read(tree: &str, record: &[u8]) -> Option<Self> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Fields {
            id: String,
            name: String,
            principal: String,
            client: String,
            origin: String,
        }
        let Fields { id, name, principal, client, origin } = serde_json::from_slice(record).ok()?;
        match tree {
            TOKENS => Some(Self::Token { id, principal: name }),
            OAUTH_GRANTS => Some(Self::App { id, principal, client }),
            SITE_GRANTS => Some(Self::Site { principal, origin }),
            _ => None,
        }
    }
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Token { id, principal } => write!(f, "the token of {principal} ({id})"),
            Self::App { id, principal, client } => write!(f, "the grant to {client}, as {principal} ({id})"),
            Self::Site { principal, origin } => {
                write!(f, "the site {origin}, always allowed for {principal}")
            }
        }
    }
}
