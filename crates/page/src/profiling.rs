//! Takes a CPU profile of a tab's page, also of one that hangs.

use std::pin::pin;
use std::time::Duration;

use berth_cdp::protocol::{profiler, runtime};
use berth_cdp::{Ignored, with};
use berth_profile::Profile;
use serde::Deserialize;
use tokio::time::{Instant, sleep};

use crate::{Call, Context, Error, Result, Tab};

/// The page keeps every sample in memory, so a profile that nobody stops is dropped.
const LONGEST: Duration = Duration::from_secs(10 * 60);
/// A healthy page may take this long to answer.
const LEAST_PATIENCE: Duration = Duration::from_millis(200);
/// A timer may start the loop again.
const TERMINATE_EVERY: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Profiling {
    began: Instant,
    /// The tab's count of them at that time.
    documents: u64,
}

/// Ends the profiling, whatever becomes of the call that stops it.
struct Ending<'a>(&'a Tab);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.end_profiling();
    }
}

pub struct Profiled {
    pub profile: Profile,
    /// Whether the page's script had to be stopped.
    pub terminated: bool,
    /// Whether the tab went to another page meanwhile.
    pub navigated: bool,
}

impl Context {
    /// The index of a tab that is being profiled: the active one, if it is.
    pub fn profiled_tab(&self) -> Option<usize> {
        let tabs = self.tab_list();
        let is_profiled = |tab: &Tab| tab.state().profiling.is_some();
        let is_active =
            tabs.get(tabs.active).is_ok_and(|slot| slot.live().is_some_and(|it| is_profiled(&it.tab)));
        if is_active { Some(tabs.active) } else { tabs.position(is_profiled) }
    }
}

impl Tab {
    pub async fn start_profiling(&self, call: &Call, interval_us: u32) -> Result<()> {
        if self.state().profiling.is_some() {
            return Err(Error::InvalidArguments(
                "This tab is being profiled already. Call stop_profiling first.".into(),
            ));
        }
        self.send::<Ignored>(call, profiler::EnableParams::default()).await.map_err(|error| match error {
            Error::Timeout(_) => Error::Timeout(
                "The page does not answer, and a profile cannot start while its script runs. Navigate to a page \
                 of the same site, call start_profiling, and then repeat what made it hang."
                    .into(),
            ),
            error => error,
        })?;
        // V8 cannot name a loop that it optimised before the profile began. This makes it compile anew.
        self.session().post(with!(profiler::StartPreciseCoverageParams::default(), call_count = true));
        self.session().insist(profiler::StopPreciseCoverageParams::default());
        self.session().insist(profiler::SetSamplingIntervalParams::new(interval_us));
        let profiling = Some(Profiling { began: Instant::now(), documents: self.state().documents });
        self.update(|state| state.profiling = profiling);
        let tab = self.downgrade();
        tokio::spawn(async move {
            sleep(LONGEST).await;
            if let Some(tab) = Tab::upgrade(&tab).filter(|tab| tab.state().profiling == profiling) {
                tab.end_profiling();
                tab.note(
                    "The CPU profile ran for 10 minutes and was dropped. Start another, and stop it sooner."
                        .into(),
                );
            }
        });
        let started = self.send::<Ignored>(call, profiler::StartParams::default()).await;
        if let Err(Error::BrowserUnavailable(_)) = started {
            self.end_profiling();
        }
        started.map(drop)
    }

    /// A script that does not let go within `patience` is stopped.
    pub async fn stop_profiling(&self, call: &Call, patience: Duration) -> Result<Profiled> {
        #[derive(Deserialize)]
        struct Stopped {
            profile: Profile,
        }
        let Some(Profiling { documents, .. }) = self.state().profiling else {
            return Err(Error::NotFound(
                "This tab is not being profiled. Call start_profiling first.".into(),
            ));
        };
        self.ready()?;
        // A long profile takes a while to write, so a shorter question tells whether the page hangs.
        let mut probe = pin!(self.session().send::<Ignored>(runtime::EvaluateParams::new("0")));
        let (mut terminated, mut pause) = (false, patience.max(LEAST_PATIENCE));
        while self.wait(call, tokio::time::timeout(pause, &mut probe)).await?.is_err() {
            // A tab that waits for its next page is silent too.
            if self.state().pending.is_none() {
                self.session().post(runtime::TerminateExecutionParams::default());
                terminated = true;
            }
            pause = TERMINATE_EVERY;
        }
        let mut stopping = pin!(self.session().send_repeatable::<Stopped>(profiler::StopParams::default()));
        let _ending = Ending(self);
        let Stopped { profile } = loop {
            match self.wait(call, tokio::time::timeout(TERMINATE_EVERY, &mut stopping)).await? {
                Ok(stopped) => break stopped?,
                Err(_) if terminated => self.session().post(runtime::TerminateExecutionParams::default()),
                Err(_) => {}
            }
        };
        Ok(Profiled { profile, terminated, navigated: self.state().documents != documents })
    }

    pub(crate) fn end_profiling(&self) {
        self.session().insist(profiler::DisableParams::default());
        self.update(|state| state.profiling = None);
    }
}
