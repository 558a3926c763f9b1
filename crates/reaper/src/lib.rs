//! Chooses what to freeze, hibernate, expire and prune, and asks the listener to do it.
//!
//! Each round lists the sessions and reads how much memory is left. From those and the settings, `plan` computes the
//! steps to take and when to look again, without any I/O. `jobs` runs the steps in the background, and `chores`
//! prunes files and looks for orphan tabs.
//!
//! The reaper holds neither Chrome nor the store, and keeps nothing between runs. The listener declines a step for a
//! session that was used since it was listed, so a stale plan does no harm.

mod chores;
mod jobs;
mod link;
mod plan;

use std::convert::Infallible;
use std::time::{Duration, SystemTime};

use berth_config::{LiveSettings, Paths, ReaperSettings};
use futures_util::{StreamExt, stream};
use tokio::time::{sleep, timeout};

use crate::chores::Chores;
use crate::jobs::{Jobs, STEPS_AT_ONCE};
use crate::link::Link;
use crate::plan::Plan;

/// Sessions that wake or fall due this close together are dealt with in one pass.
const SHORTEST_PAUSE: Duration = Duration::from_millis(200);
/// Sessions pile up unchecked from a listener's return until the next try.
const LONGEST_RETRY: Duration = Duration::from_secs(5);
/// Until then, a missing listener is only one that is starting.
const WARN_AT_FAILURE: u32 = 5;

/// Acts on sessions as they wake or fall due, sleeping in between, until the future is dropped.
pub async fn run(paths: Paths) -> anyhow::Result<()> {
    let settings = LiveSettings::open(&paths)?;
    let mut failures = 0;
    loop {
        let Err(error) = attend(&paths, &settings, &mut failures).await;
        sleep((SHORTEST_PAUSE * 2u32.pow(failures.min(8))).min(LONGEST_RETRY)).await;
        failures = failures.saturating_add(1);
        if failures == WARN_AT_FAILURE {
            tracing::warn!("{error:#}");
        }
    }
}

/// Does all that is due now. One step that fails does not shelter those after it.
pub async fn once(paths: Paths) -> anyhow::Result<()> {
    let settings = LiveSettings::open(&paths)?.current().reaper.clone();
    let link = Link::connect(&paths).await?;
    let steps =
        stream::iter(look(&link, &settings, &Jobs::default()).await?.steps).map(|step| link.take(step));
    let mut results: Vec<_> = steps.buffer_unordered(STEPS_AT_ONCE).collect().await;
    results.push(link.prune(&settings).await);
    if settings.orphan_tabs {
        results.push(link.close_orphan_tabs().await);
    }
    results.into_iter().collect()
}

/// Serves one run of the listener.
async fn attend(paths: &Paths, live: &LiveSettings, failures: &mut u32) -> anyhow::Result<Infallible> {
    let link = Link::connect(paths).await?;
    let mut wakes = link.watch().await?;
    let (mut chores, mut jobs) = (Chores::default(), Jobs::default());
    loop {
        let settings = live.current().reaper.clone();
        jobs.tidy();
        let plan = look(&link, &settings, &jobs).await?;
        *failures = 0;
        plan.steps.into_iter().for_each(|step| jobs.start(&link, step));
        chores.start_due(&link, &settings, plan.any_in_memory);

        sleep(SHORTEST_PAUSE).await;
        // The listener may decline a step.
        let due = if jobs.is_idle() { plan.next_due } else { plan.next_due.min(plan::SOON) };
        // The interval bounds how late an edit of the settings, or time spent suspended, is noticed.
        let pause = due.min(settings.interval).saturating_sub(SHORTEST_PAUSE);
        if let Ok(heard) = timeout(pause, wakes.next()).await {
            heard?;
        }
    }
}

async fn look(link: &Link, settings: &ReaperSettings, jobs: &Jobs) -> anyhow::Result<Plan> {
    let mut sessions = link.sessions().await?;
    sessions.iter_mut().for_each(|session| jobs.claim(session));
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    Ok(Plan::new(&sessions, now, settings, berth_sys::Memory::of(link.pid)))
}
