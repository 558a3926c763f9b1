//! Reaches the artifacts of the caller's ended sessions, which are named `SESSION/NAME`.

use berth_files::{Folder, Stored};
use berth_policy::Principal;
use berth_reply::Failure;
use berth_sessions::{EndedSessions, Sessions};

/// A session's list of artifacts shows this many files of ended sessions.
const MAX_LISTED: usize = 10;

/// The ended sessions of one principal.
#[derive(Clone)]
pub struct EndedArtifacts {
    ended: EndedSessions,
    principal: Principal,
}

impl EndedArtifacts {
    pub fn of(sessions: &Sessions, principal: &Principal) -> Self {
        Self { ended: sessions.ended.clone(), principal: principal.clone() }
    }

    /// Splits `SESSION/NAME` into that session's folder and the name, if the session is one of them.
    pub(crate) fn locate<'a>(&self, path: &'a str) -> Option<(Folder, &'a str)> {
        let (id, name) = path.split_once('/')?;
        Some((self.ended.folder(&self.principal, id)?, name))
    }

    /// Returns the lines that list the latest files under a heading, or none.
    pub(crate) async fn lines(&self) -> Result<Vec<String>, Failure> {
        let line = |(id, Stored { name, size, .. })| format!("\"{id}/{}\" ({size})", name.as_str());
        let mut lines: Vec<_> =
            self.ended.files_of(&self.principal, MAX_LISTED + 1).await?.into_iter().map(line).collect();
        if let Some(beyond) = lines.get_mut(MAX_LISTED) {
            *beyond = "(There are more. artifacts also takes a closed session's sessionId.)".into();
        }
        if !lines.is_empty() {
            lines.insert(0, "From your closed sessions, newest first:".into());
        }
        Ok(lines)
    }
}
