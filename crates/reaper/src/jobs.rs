//! Carries out steps in the background, so that a page that is slow to export delays no other session.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use berth_proto::v1::SessionStatus;
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio::time::Instant;

use crate::link::Link;
use crate::plan::{Fate, Session, Step};

/// Enough to keep up with several clients that open sessions as fast as they can.
pub(crate) const STEPS_AT_ONCE: usize = 16;
/// Before a session whose step failed, as on a full disk, is tried again.
const AFTER_FAILURE: Duration = Duration::from_secs(30);

pub(crate) struct Jobs {
    slots: Arc<Semaphore>,
    by_session: HashMap<String, Job>,
}

struct Job {
    fate: Fate,
    failed_at: Arc<OnceLock<Instant>>,
    task: JoinHandle<()>,
}

impl Default for Jobs {
    fn default() -> Self {
        Self { slots: Arc::new(Semaphore::new(STEPS_AT_ONCE)), by_session: HashMap::new() }
    }
}

impl Jobs {
    /// Forgets the steps that have ended. A list taken afterwards shows what they did.
    pub(crate) fn tidy(&mut self) {
        self.by_session.retain(|_, job| {
            !job.task.is_finished() || job.failed_at.get().is_some_and(|at| at.elapsed() < AFTER_FAILURE)
        });
    }

    /// Keeps a plan from a session that is being dealt with, and from taking another in its place.
    pub(crate) fn claim(&self, session: &mut Session) {
        let Some(job) = self.by_session.get(&session.id) else { return };
        session.is_busy = true;
        if job.fate != Fate::Freeze && job.failed_at.get().is_none() {
            session.status = SessionStatus::Hibernated;
        }
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.by_session.is_empty()
    }

    pub(crate) fn start(&mut self, link: &Link, step: Step) {
        let (session, fate, failed_at) = (step.session_id.clone(), step.fate, Arc::<OnceLock<_>>::default());
        let (link, slots, failure) = (link.clone(), self.slots.clone(), failed_at.clone());
        let task = tokio::spawn(async move {
            let _place = slots.acquire().await;
            if let Err(error) = link.take(step).await {
                tracing::warn!("{error:#}");
                failure.get_or_init(Instant::now);
            }
        });
        self.by_session.insert(session, Job { fate, failed_at, task });
    }
}

impl Drop for Jobs {
    fn drop(&mut self) {
        self.by_session.values().for_each(|job| job.task.abort());
    }
}
