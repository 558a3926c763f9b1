//! Who sent a call.

use std::time::Instant;

use berth_facts::{CallNote, Note, SessionRefusal};
use berth_policy::{Opening, Principal};
use berth_reply::Failure;
use nix::unistd::{Uid, User, geteuid};

use crate::tokens::Pass;

/// The principal that sent a call, with what its client and its token add.
#[derive(Clone)]
pub struct Caller {
    pub principal: Principal,
    /// The entries of the client's BERTH_ALLOW_PRIVATE, as sent.
    allow_private: Vec<String>,
    pub pass: Pass,
    /// The id of the first root of the project that the client serves.
    pub project: Option<String>,
    /// When the call came. An approved action keeps the time of the call that was held.
    pub asked_at: Instant,
}

impl Caller {
    /// Names the local caller whose account is `uid`, the socket's peer.
    pub async fn identify(uid: u32, allow_private: Vec<String>) -> Self {
        let principal = if uid == geteuid().as_raw() {
            Principal::Owner
        } else {
            // The lookup may ask a directory service.
            let user = tokio::task::spawn_blocking(move || User::from_uid(Uid::from_raw(uid))).await;
            Principal::User(if let Ok(Ok(Some(user))) = user { user.name } else { uid.to_string() })
        };
        Self::remote(principal, Pass::default(), allow_private)
    }

    /// Makes the caller for the bearer of a token.
    pub fn remote(principal: Principal, pass: Pass, allow_private: Vec<String>) -> Self {
        Self { principal, allow_private, pass, project: None, asked_at: Instant::now() }
    }

    /// Returns the caller with the project that its client serves.
    pub fn serving(self, project: Option<String>) -> Self {
        Self { project, ..self }
    }

    /// Returns the caller that takes a site tool's steps.
    pub fn of_site_tools() -> Self {
        Self::remote(Principal::SiteTools, Pass::default(), Vec::new())
    }

    /// Returns the private addresses that this client opens to its sessions.
    pub fn openings(&self) -> Result<Vec<Opening>, Failure> {
        if self.principal != Principal::Owner {
            return Ok(Vec::new());
        }
        let entries = self.allow_private.iter().map(|entry| entry.trim()).filter(|entry| !entry.is_empty());
        entries
            .map(str::parse)
            .collect::<Result<_, _>>()
            .map_err(|problem| SessionRefusal::BadAllowPrivate(format!("{problem}")).into())
    }

    /// Says why the client's BERTH_ALLOW_PRIVATE has no effect, if it has none.
    pub fn warning(&self) -> Option<Note> {
        if self.principal != Principal::Owner && !self.allow_private.is_empty() {
            return Some(CallNote::AllowPrivateIgnored(self.principal.to_string()).into());
        }
        self.openings().err().map(|failure| Note::Failed(failure.cause()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_the_listeners_own_account_opens_private_addresses() {
        let entries = || vec!["localhost:3000".to_owned()];
        let owner = Caller::identify(geteuid().as_raw(), entries()).await;
        assert_eq!((owner.openings().unwrap().len(), owner.warning()), (1, None));

        let other = Caller::identify(3_999_999, entries()).await;
        assert_eq!(other.principal.to_string(), "user:3999999");
        assert_eq!(other.openings().unwrap(), []);
        assert_eq!(other.warning(), Some(CallNote::AllowPrivateIgnored("user:3999999".into()).into()));
    }
}
