//! Sessions that have ended, so that their owners are told how.

use std::collections::VecDeque;

use berth_facts::SessionRefusal;
use berth_reply::{Failure, shorten};
use berth_store::{ExpiredRecord, SessionId};
use berth_types::Principal;

/// How many closed sessions are remembered, and how many expired ones. Older ones are simply unknown.
const REMEMBERED: usize = 4096;

#[derive(Default)]
pub(crate) struct Tombstones {
    /// The closed sessions with their principals, oldest first.
    closed: VecDeque<(SessionId, Principal)>,
    expired: VecDeque<ExpiredRecord>,
    /// The sessions that other nodes took while this one was without its lease, oldest first.
    moved: VecDeque<(SessionId, Principal)>,
}

impl Tombstones {
    pub(crate) fn add_closed(&mut self, id: SessionId, principal: Principal) {
        if self.closed.len() == REMEMBERED {
            self.closed.pop_front();
        }
        self.closed.push_back((id, principal));
    }

    pub(crate) fn add_moved(&mut self, id: SessionId, principal: Principal) {
        self.moved.push_back((id, principal));
        self.moved.drain(..self.moved.len().saturating_sub(REMEMBERED));
    }

    /// Adds a session that has ended, perhaps on another node.
    pub(crate) fn add_ended_elsewhere(
        &mut self,
        id: SessionId,
        principal: Principal,
        expired: Option<ExpiredRecord>,
    ) {
        match expired {
            _ if self.has(id.as_str(), &principal) => {}
            Some(record) => drop(self.add_expired(record)),
            None => self.add_closed(id, principal),
        }
    }

    /// Returns the keys of the records that are no longer needed.
    pub(crate) fn add_expired(&mut self, record: ExpiredRecord) -> Vec<String> {
        self.expired.push_back(record);
        let excess = self.expired.len().saturating_sub(REMEMBERED);
        self.expired.drain(..excess).map(|record| record.id.to_string()).collect()
    }

    pub(crate) fn has(&self, id: &str, principal: &Principal) -> bool {
        self.was_closed(id, principal) || self.has_expired(id, principal)
    }

    fn was_closed(&self, id: &str, principal: &Principal) -> bool {
        self.closed.iter().any(|(closed, owner)| closed.as_str() == id && owner == principal)
    }

    pub(crate) fn has_expired(&self, id: &str, principal: &Principal) -> bool {
        self.expired.iter().any(|record| record.id.as_str() == id && record.principal == *principal)
    }

    /// Says why a session is not there. Another principal's session reads exactly like one that never was.
    pub(crate) fn explain(&self, id: &str, principal: &Principal) -> Failure {
        Failure::new(if self.has_expired(id, principal) {
            SessionRefusal::Expired(id.into())
        } else if self.was_closed(id, principal) {
            SessionRefusal::Closed(id.into())
        } else if self.moved.iter().any(|(moved, owner)| moved.as_str() == id && owner == principal) {
            SessionRefusal::CutByLease(())
        } else {
            SessionRefusal::Unknown(shorten(id, 80))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_4096_expiries_are_remembered() {
        let (mut gone, first) = (Tombstones::default(), SessionId::generate().unwrap());
        let mut expire = |id| {
            gone.add_expired(ExpiredRecord {
                id,
                principal: "ada".into(),
                expired_at: berth_store::Timestamp(0),
            })
        };
        assert!(expire(first.clone()).is_empty());
        assert!((1..4096).all(|_| expire(SessionId::generate().unwrap()).is_empty()));
        assert_eq!(expire(SessionId::generate().unwrap()), [first.to_string()]);
        assert!(!gone.has(first.as_str(), &"ada".into()));
    }
}
