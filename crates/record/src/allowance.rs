//! How fast one tab may add entries.

use std::time::Duration;

use tokio::time::Instant;

/// A page that starts up may say this much at once.
const BURST: u32 = 3000;
const ONE_EVERY: Duration = Duration::from_millis(5);
/// This many refusals within `FLOOD_WINDOW` are a flood.
const FLOOD: u32 = 10_000;
const FLOOD_WINDOW: Duration = Duration::from_secs(10);

pub(crate) struct Allowance {
    left: u32,
    refilled_at: Instant,
    refusals: u32,
    first_refusal_at: Instant,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { left: BURST, refilled_at: Instant::now(), refusals: 0, first_refusal_at: Instant::now() }
    }
}

impl Allowance {
    pub(crate) fn take(&mut self) -> bool {
        let earned =
            (self.refilled_at.elapsed().as_micros() / ONE_EVERY.as_micros()).min(BURST.into()) as u32;
        if earned > 0 {
            (self.left, self.refilled_at) = ((self.left + earned).min(BURST), Instant::now());
        }
        if self.left > 0 {
            self.left -= 1;
            return true;
        }
        if self.first_refusal_at.elapsed() > FLOOD_WINDOW {
            (self.refusals, self.first_refusal_at) = (0, Instant::now());
        }
        self.refusals = self.refusals.saturating_add(1);
        false
    }

    /// Whether merely hearing the entries is a load on the browser.
    pub(crate) fn is_flooded(&self) -> bool {
        self.refusals >= FLOOD
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_burst_passes_and_then_a_steady_trickle() {
        let mut allowance = Allowance::default();
        let mut passing = |tries| (0..tries).filter(|_| allowance.take()).count();
        assert_eq!(passing(4000), 3000);
        tokio::time::advance(Duration::from_secs(1)).await;
        assert_eq!(passing(4000), 200);
        assert!(!allowance.is_flooded());
        (0..6000).for_each(|_| assert!(!allowance.take()));
        assert!(allowance.is_flooded());
    }
}
