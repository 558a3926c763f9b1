//! Saves every session before a clean stop.

use std::collections::HashMap;
use std::time::Duration;

use berth_proto::v1::PrepareToStopReply;
use berth_proto::v1::prepare_to_stop_reply::Loss;
use berth_store::{Control, SessionId, SessionRecord};
use futures_util::future::join_all;
use tokio::time::timeout;

use super::Sessions;
use crate::checkpoints::{Depth, site_data};

/// A page that keeps its database locked must not hold up the command that asks.
const PREPARING_DEADLINE: Duration = Duration::from_secs(8);

impl Sessions {
    /// Takes the last checkpoints. Contexts in an attached Chrome are left running.
    pub async fn save_all(&self) {
        join_all(self.all().iter().map(|session| session.flush_records())).await;
        let work: Vec<_> = self.all().iter().filter_map(|session| session.loaded_work()).collect();
        join_all(work.iter().map(|it| it.flush())).await;
        let awake: Vec<_> = self.all().iter().filter_map(|session| session.awake()).collect();
        // What is known to have changed comes first, in case the time runs out.
        for depth in [Depth::Quick, Depth::Thorough] {
            let saved =
                join_all(awake.iter().filter_map(|awake| Some(awake.checkpointer()?.save(depth)))).await;
            for failure in saved.into_iter().filter_map(Result::err) {
                tracing::warn!("a last checkpoint failed: {}", failure.message());
            }
        }
    }

    /// Tries the last checkpoints while the stop can still be called off, and says what it would lose.
    pub async fn prepare_to_stop(&self) -> PrepareToStopReply {
        let _ = timeout(PREPARING_DEADLINE, self.save_all()).await;
        let awake: Vec<_> = self.all().iter().filter_map(|session| session.awake()).collect();
        let running = awake.iter().filter(|awake| awake.checkpointer().is_some_and(|it| !it.is_frozen()));
        let typing =
            join_all(running.map(async |awake| site_data(&awake.context).has_unsent_typing().await)).await;
        let mut reply =
            PrepareToStopReply { has_unsent_typing: typing.contains(&true), ..Default::default() };
        for session in self.all() {
            let Some(awake) = session.awake() else { continue };
            let loss = |what| Loss { session_id: session.id.to_string(), what };
            reply.unsaved.extend(awake.checkpointer().and_then(|it| it.refusal()).map(loss));
            // Not even the operator is told where a person is.
            let is_named = session.control() == Control::Agent;
            let unsavable =
                session.cannot_hibernate().map(|it| if is_named { it } else { "what a site stores".into() });
            reply.unsavable.extend(unsavable.map(loss));
        }
        reply
    }

    /// Stores the exact times of last use.
    pub async fn save_last_use(&self) -> Result<(), berth_store::Error> {
        let used: HashMap<_, _> = self
            .all()
            .iter()
            .filter_map(|session| Some((session.id.clone(), session.unsaved_use()?)))
            .collect();
        let keys = used.keys().map(SessionId::to_string).collect();
        let change = move |record: &mut SessionRecord| {
            record.last_used_at = used.get(&record.id).copied().unwrap_or(record.last_used_at);
        };
        self.resources.store.update(keys, change).await
    }
}
