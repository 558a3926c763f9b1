//! When to prune files and look for orphan tabs.

use std::time::Duration;

use berth_config::ReaperSettings;
use tokio::task::JoinHandle;
use tokio::time::Instant;

use crate::link::Link;

/// How often to prune while every session is hibernated. No file is added then, and only age can make one due.
const IDLE_PRUNE_EVERY: Duration = Duration::from_secs(3600);

#[derive(Default)]
pub(crate) struct Chores {
    pruning: Chore,
    orphans: Chore,
    /// Whether a session has been in memory since the last pruning.
    stirred: bool,
    settings: Option<ReaperSettings>,
}

impl Chores {
    pub(crate) fn start_due(&mut self, link: &Link, settings: &ReaperSettings, any_in_memory: bool) {
        self.stirred |= any_in_memory || self.settings.as_ref() != Some(settings);
        self.settings = Some(settings.clone());
        let idle_pause = IDLE_PRUNE_EVERY.min(settings.prune_after);
        if self.pruning.is_due(if self.stirred { settings.interval } else { idle_pause }) {
            self.stirred = any_in_memory;
            let (link, settings) = (link.clone(), settings.clone());
            self.pruning.start(async move { link.prune(&settings).await });
        }
        if settings.orphan_tabs && self.orphans.is_due(settings.interval) {
            let link = link.clone();
            self.orphans.start(async move { link.close_orphan_tabs().await });
        }
    }
}

/// A recurring task, with the start and the handle of its latest run.
#[derive(Default)]
struct Chore(Option<(Instant, JoinHandle<()>)>);

impl Chore {
    fn is_due(&self, every: Duration) -> bool {
        self.0.as_ref().is_none_or(|(started, task)| task.is_finished() && started.elapsed() >= every)
    }

    fn start(&mut self, work: impl Future<Output = anyhow::Result<()>> + Send + 'static) {
        let task = tokio::spawn(async { work.await.unwrap_or_else(|error| tracing::warn!("{error:#}")) });
        self.0 = Some((Instant::now(), task));
    }
}
