//! Tames a page that floods its console. Chrome's main process, which all sessions share, gets every
//! message whether or not anyone listens.

use std::time::Duration;

use berth_cdp::protocol::{emulation, runtime};
use berth_cdp::{Ignored, Session};
use berth_record::Source;
use tokio::time::{Instant, sleep, timeout};

use super::backlog::ping;

const PAUSE: Duration = Duration::from_secs(2);
/// A page that floods again in the same visit is slowed for this long, or until the tab goes elsewhere.
const SLOWED_FOR: Duration = Duration::from_secs(30);
const SLOWED_BY: u32 = 50;
const LOOK_EVERY: Duration = Duration::from_millis(200);
/// A script that is still running this long after its flood is taken for an endless loop.
const RUNAWAY_AFTER: Duration = Duration::from_secs(1);
/// How long to wait for an answer that is queued behind the flood.
const BACKLOG_PATIENCE: Duration = Duration::from_secs(10);

/// Returns when the console may be heard again. The page is slowed until then, or Chrome would fall ever further behind.
pub(super) async fn slow_down(target: &Session, source: &Source, is_repeated: bool) {
    let (began, visit) = (Instant::now(), source.visit());
    let slow_by = |rate: u32| target.send::<Ignored>(emulation::SetCpuThrottlingRateParams::new(rate));
    if is_repeated {
        source
            .warn("The page keeps flooding the console, so Berth slows it and records no messages for 30 s.");
    }
    tokio::select! {
        biased;
        // This is answered only between two scripts.
        _ = slow_by(SLOWED_BY) => {}
        _ = timeout(BACKLOG_PATIENCE, time_in_page(target, RUNAWAY_AFTER)) => {
            target.post(runtime::TerminateExecutionParams::default());
            source.warn("Berth stopped a script that flooded the console and did not end.");
        }
    }
    let until = began + if is_repeated { SLOWED_FOR } else { PAUSE };
    while Instant::now() < until && source.visit() == visit {
        sleep(LOOK_EVERY).await;
    }
    drop(slow_by(1));
}

/// Returns once all that the page has answered within `time` has arrived.
async fn time_in_page(target: &Session, time: Duration) {
    let _ = ping(target).await;
    sleep(time).await;
    let _ = ping(target).await;
}
