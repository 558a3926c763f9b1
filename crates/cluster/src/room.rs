//! How many more sessions this node would wake.
//!
//! The reaper hibernates the longest idle sessions above `max_awake`. So only those that are in use take room.

use std::sync::Arc;
use std::time::Duration;

use berth_sessions::Session;
use berth_store::{SessionId, Timestamp};
use parking_lot::Mutex;

use crate::Node;

/// A session is in use for this long after its last call.
const IN_USE_FOR: Duration = Duration::from_secs(60);

/// The sessions that calls are about to wake. A new one has no id yet.
#[derive(Clone, Default)]
pub(crate) struct Reserved(Arc<Mutex<Vec<Option<SessionId>>>>);

/// Room for one session, which is kept until this is dropped.
pub(crate) struct Reservation {
    all: Reserved,
    session: Option<SessionId>,
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let mut all = self.all.0.lock();
        if let Some(index) = all.iter().position(|it| *it == self.session) {
            all.swap_remove(index);
        }
    }
}

impl Node {
    pub(crate) fn room(&self) -> u32 {
        self.room_beside(&self.reserved.0.lock())
    }

    pub(crate) fn reserve(&self, session: Option<&SessionId>) -> Option<Reservation> {
        let (mut all, session) = (self.reserved.0.lock(), session.cloned());
        if !(session.is_some() && all.contains(&session)) && self.room_beside(&all) == 0 {
            return None;
        }
        all.push(session.clone());
        Some(Reservation { all: self.reserved.clone(), session })
    }

    fn room_beside(&self, reserved: &[Option<SessionId>]) -> u32 {
        let is_in_use = |session: &Arc<Session>| {
            let is_recent = Timestamp::now().since(session.record().last_used_at) < IN_USE_FOR;
            // One that is being opened has its reservation.
            session.is_announced() && session.awake().is_some() && (is_recent || session.held().is_some())
        };
        let in_use = self.parts.sessions.all().into_iter().filter(is_in_use).map(|it| it.id.clone());
        let known: std::collections::HashSet<_> = in_use.chain(reserved.iter().flatten().cloned()).collect();
        let taken = known.len() + reserved.iter().filter(|it| it.is_none()).count();
        self.parts.settings.current().reaper.max_awake.saturating_sub(taken as u32)
    }
}
