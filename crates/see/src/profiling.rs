//! Takes a CPU profile of a tab's page, also of one that hangs.

use std::pin::pin;
use std::time::Duration;

use berth_browser::{Call, Context, Result, Tab, TabEntry};
use berth_cdp::protocol::{profiler, runtime};
use berth_cdp::{Ignored, with};
use berth_facts::{ErrorCode, PageNote, SeeRefusal};
use berth_profile::Profile;
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::time::{Instant, sleep};

/// The page keeps every sample in memory, so a profile that nobody stops is dropped.
const LONGEST: Duration = Duration::from_secs(10 * 60);
/// A healthy page may take this long to answer.
const LEAST_PATIENCE: Duration = Duration::from_millis(200);
/// A timer may start the loop again.
const TERMINATE_EVERY: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq)]
struct Profiling {
    began: Instant,
    /// The tab's counts of documents and of crashes at that time.
    documents: u64,
    crashes: u64,
}

/// Ends the profiling, whatever becomes of the call that stops it.
struct Ending<'a>(&'a Tab);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        end_profiling(self.0);
    }
}

pub struct Profiled {
    pub profile: Profile,
    /// Whether the page's script had to be stopped.
    pub terminated: bool,
    /// Whether the tab went to another page meanwhile.
    pub navigated: bool,
}

pub async fn start_profiling(tab: &Tab, call: &Call, interval_us: u32) -> Result<()> {
    if profiling_of(tab).is_some() {
        return Err(SeeRefusal::ProfiledAlready(()).into());
    }
    tab.send::<Ignored>(call, profiler::EnableParams::default())
        .await
        .map_err(|error| if error.is_timeout() { SeeRefusal::TooBusyToProfile(()).into() } else { error })?;
    // V8 cannot name a loop that it optimised before the profile began. This makes it compile anew.
    tab.session().post(with!(profiler::StartPreciseCoverageParams::default(), call_count = true));
    tab.session().post_repeatable(profiler::StopPreciseCoverageParams::default());
    tab.session().post_repeatable(profiler::SetSamplingIntervalParams::new(interval_us));
    let (documents, crashes) = {
        let state = tab.state();
        (state.documents, state.crashes)
    };
    let profiling = Some(Profiling { began: Instant::now(), documents, crashes });
    *slot_of(tab).lock() = profiling;
    let weak = tab.downgrade();
    tokio::spawn(async move {
        sleep(LONGEST).await;
        if let Some(tab) = Tab::upgrade(&weak).filter(|tab| profiling_of(tab) == profiling) {
            end_profiling(&tab);
            tab.note(PageNote::ProfileDropped(()));
        }
    });
    let started = tab.send::<Ignored>(call, profiler::StartParams::default()).await;
    if started.as_ref().is_err_and(|it| it.code() == ErrorCode::BrowserUnavailable) {
        end_profiling(tab);
    }
    started.map(drop)
}

/// A script that does not let go within `patience` is stopped.
pub async fn stop_profiling(tab: &Tab, call: &Call, patience: Duration) -> Result<Profiled> {
    #[derive(Deserialize)]
    struct Stopped {
        profile: Profile,
    }
    let Some(Profiling { documents, .. }) = profiling_of(tab) else {
        return Err(SeeRefusal::NotProfiled(()).into());
    };
    tab.ready()?;
    // A long profile takes a while to write, so a shorter question tells whether the page hangs.
    let mut probe = pin!(tab.session().send::<Ignored>(runtime::EvaluateParams::new("0")));
    let (mut terminated, mut pause) = (false, patience.max(LEAST_PATIENCE));
    while tab.wait(call, tokio::time::timeout(pause, &mut probe)).await?.is_err() {
        // A tab that waits for its next page is silent too.
        if tab.state().pending.is_none() {
            tab.session().post(runtime::TerminateExecutionParams::default());
            terminated = true;
        }
        pause = TERMINATE_EVERY;
    }
    let mut stopping = pin!(tab.session().send_repeatable::<Stopped>(profiler::StopParams::default()));
    let _ending = Ending(tab);
    let Stopped { profile } = loop {
        match tab.wait(call, tokio::time::timeout(TERMINATE_EVERY, &mut stopping)).await? {
            Ok(stopped) => break stopped?,
            Err(_) if terminated => tab.session().post(runtime::TerminateExecutionParams::default()),
            Err(_) => {}
        }
    };
    Ok(Profiled { profile, terminated, navigated: tab.state().documents != documents })
}

pub fn end_profiling(tab: &Tab) {
    tab.session().post_repeatable(profiler::DisableParams::default());
    *slot_of(tab).lock() = None;
}

/// Returns the index of a tab that is being profiled: the active one, if it is.
pub fn profiled_tab(context: &Context) -> Option<usize> {
    let (entries, active) = context.tab_entries();
    let is_profiled = |entry: &TabEntry| matches!(entry, TabEntry::Live(tab) if is_profiled(tab));
    if entries.get(active).is_some_and(is_profiled) {
        Some(active)
    } else {
        entries.iter().position(is_profiled)
    }
}

pub fn is_profiled(tab: &Tab) -> bool {
    profiling_of(tab).is_some()
}

/// A profile ends with the tab's process.
fn profiling_of(tab: &Tab) -> Option<Profiling> {
    let crashes = tab.state().crashes;
    slot_of(tab).lock().filter(|it| it.crashes == crashes)
}

fn slot_of(tab: &Tab) -> &Mutex<Option<Profiling>> {
    tab.data().get()
}
