//! How many calls may be made in how long.

use std::collections::VecDeque;
use std::fmt;
use std::str::FromStr;
use std::time::{Duration, Instant};

use berth_types::text::quoted;

const MOST_CALLS: u32 = 100_000;
const UNITS: [(&[&str], u64); 4] = [
    (&["s", "sec", "second"], 1),
    (&["m", "min", "minute"], 60),
    (&["h", "hr", "hour"], 3600),
    (&["d", "day"], 86_400),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    pub calls: u32,
    unit: &'static str,
    pub period: Duration,
}

/// The times of the latest calls, oldest first. No stretch of a rate's period holds more than it allows.
#[derive(Default)]
pub struct Window(VecDeque<Instant>);

impl Rate {
    pub const fn a_minute(calls: u32) -> Self {
        Self { calls, unit: "m", period: Duration::from_secs(60) }
    }
}

impl Window {
    pub fn used(&mut self, rate: Rate, now: Instant) -> u32 {
        while self.0.pop_front_if(|then| now.duration_since(*then) >= rate.period).is_some() {}
        self.0.len() as u32
    }

    /// Counts a call, or says how long it must wait.
    pub fn take(&mut self, rate: Rate, now: Instant) -> Result<(), Duration> {
        let excess = self.used(rate, now).checked_sub(rate.calls);
        match excess.and_then(|index| self.0.get(index as usize)) {
            Some(oldest) => Err(rate.period - now.duration_since(*oldest)),
            None => {
                self.0.push_back(now);
                Ok(())
            }
        }
    }
}

impl FromStr for Rate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let (calls, unit) = text.split_once('/')?;
            let calls = calls.trim().parse().ok().filter(|calls| (1..=MOST_CALLS).contains(calls))?;
            let (names, seconds) =
                UNITS.iter().find(|(names, _)| names.contains(&&*unit.trim().to_lowercase()))?;
            Some(Self { calls, unit: names[0], period: Duration::from_secs(*seconds) })
        };
        read().ok_or_else(|| {
            format!(
                "{} is not a rate such as \"60/m\": 1 to {MOST_CALLS} calls in a s, m, h or d",
                quoted(text, 40)
            )
        })
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.calls, self.unit)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_second_has_more_calls_than_allowed_and_the_wait_is_exact(
            calls in 1..5_usize,
            gaps in prop::collection::vec(0..700_u64, 0..40),
        ) {
            let (rate, mut window) = (format!(" {calls} / S").parse().unwrap(), Window::default());
            let (mut now, mut taken) = (Instant::now(), Vec::new());
            for gap in gaps {
                now += Duration::from_millis(gap);
                if let Err(wait) = window.take(rate, now) {
                    prop_assert!(window.take(rate, now + wait - Duration::from_nanos(1)).is_err());
                    now += wait;
                    prop_assert!(window.take(rate, now).is_ok());
                }
                taken.push(now);
            }
            prop_assert!(taken.windows(calls + 1).all(|run| run[calls] - run[0] >= Duration::from_secs(1)));
        }
    }
}
