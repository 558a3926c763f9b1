//! Tells a process that hangs from one that has had no chance to answer.

use std::time::Duration;

use crate::Activity;

/// A process that is at work, or waits for a processor or a disk, is given this many times as long.
const BUSY_FACTOR: u32 = 6;

/// How long a process has owed an answer.
///
/// It adds up the watcher's pauses between looks and never reads a clock. So time in which the machine was
/// suspended, or the watcher itself could not run, counts as one pause at most.
#[derive(Default)]
pub struct Silence(Duration);

impl Silence {
    /// Counts one more pause without an answer, and returns the total.
    pub fn add(&mut self, pause: Duration, activity: Activity) -> Duration {
        self.0 += if activity == Activity::Busy { pause / BUSY_FACTOR } else { pause };
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_busy_process_gets_longer_but_not_for_ever() {
        let looks = |activity| {
            let mut silence = Silence::default();
            (1..100).find(|_| silence.add(Duration::from_secs(6), activity) >= Duration::from_secs(24))
        };
        assert_eq!([Activity::Stopped, Activity::Asleep, Activity::Busy].map(looks), [4, 4, 24].map(Some));
    }
}
