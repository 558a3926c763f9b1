//! Moves this node's sessions to the others, each between two of its calls.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use berth_proto::v1::DrainReply;
use berth_proto::v1::drain_reply::Stayed;
use berth_reply::Failure;
use berth_sessions::RestReason;
use berth_store::SessionId;
use futures_util::{StreamExt, stream};
use tokio::time::{Instant, sleep};

use crate::Node;
use crate::chores::AT_ONCE;

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// A page keeps what was typed and not sent until its session has had no call for this long.
const TYPING_PATIENCE: Duration = Duration::from_secs(30);
const UNSAVABLE: &str = "Berth cannot save all that its pages hold";

impl Node {
    /// Returns when no session is left here, or at the `deadline` with those that are.
    pub async fn drain(&self, deadline: Instant) -> Result<DrainReply, Failure> {
        self.is_draining.store(true, Ordering::Relaxed);
        self.cluster.report_load();
        let mut moved = HashSet::new();
        loop {
            let is_late = Instant::now() >= deadline;
            // With no other node, sessions wait in the store. With only full ones, their next calls would fail.
            let is_alone = self.others().await?.iter().all(|it| it.load.is_draining);
            let may_move = is_late || is_alone || self.find_room(1).await?.is_some();
            let try_one = |(id, unused): (SessionId, Duration)| async move {
                let is_open = self.parts.sessions.get(id.as_str()).is_some();
                (self.move_away(&id, unused, (may_move, is_late)).await, is_open, id)
            };
            let tried = stream::iter(self.parts.sessions.held_here()).map(try_one).buffer_unordered(AT_ONCE);
            let mut stayed = Vec::new();
            for (result, is_open, id) in tried.collect::<Vec<_>>().await {
                match result {
                    Ok(()) => moved.extend(is_open.then_some(id)),
                    Err(why) => stayed.push(Stayed { session_id: id.to_string(), why }),
                }
            }
            if is_late || (stayed.is_empty() && self.parts.sessions.held_here().is_empty()) {
                self.await_forwarded_calls(deadline).await;
                return Ok(DrainReply { moved: moved.len() as u32, stayed });
            }
            sleep(LOOK_EVERY).await;
        }
    }

    /// Waits for those that are under way now. There may never be a moment without any.
    async fn await_forwarded_calls(&self, deadline: Instant) {
        let under_way = std::mem::take(&mut *self.forwarding.lock());
        while Arc::strong_count(&under_way) > 1 && Instant::now() < deadline {
            sleep(LOOK_EVERY).await;
        }
    }

    /// Says why the session stays, if it does.
    async fn move_away(
        &self,
        id: &SessionId,
        unused: Duration,
        (may_move, is_late): (bool, bool),
    ) -> Result<(), String> {
        let session = self.parts.sessions.get(id.as_str());
        let is_patient = unused < TYPING_PATIENCE && !is_late;
        if self.parts.approvals.would_be_lost(id) {
            return Err("an action waits for a person, or its result for the agent".into());
        } else if self.parts.takeovers.is_claimed(id) {
            return Err("a person has it".into());
        } else if self.is_opening(id, unused) {
            return Err("it is being opened".into());
        } else if !may_move && session.as_ref().is_some_and(|it| it.awake().is_some()) {
            return Err("no other node has room".into());
        } else if let Some(frozen) = session.as_ref().filter(|it| it.is_frozen())
            && (frozen.cannot_hibernate().is_some() || (is_patient && frozen.stays_when_idle().is_some()))
        {
            return Err(UNSAVABLE.into());
        }
        let reason = if is_patient { RestReason::Idle } else { RestReason::NoRoom };
        if self.let_go(id, Some(reason)).await.map_err(|it| it.message())? {
            return Ok(());
        }
        Err(match session {
            Some(it) if it.is_in_own_browser() => "it is in the person's own browser".into(),
            Some(it) if it.cannot_hibernate().is_some() => UNSAVABLE.into(),
            _ => format!("it is {}", session.and_then(|it| it.held()).unwrap_or("in use")),
        })
    }
}
