//! The presses that Berth has sent to a borrowed tab, by which it knows the person's.

use std::collections::VecDeque;

use berth_cdp::Session;
use parking_lot::Mutex;

/// How many milliseconds before and after its sending Chrome may date an event.
const DATED_WITHIN: (u64, u64) = (500, 4000);
const MAX_SENT: usize = 100_000;

/// The presses that no page has reported yet, each as its event's type and the time of sending, oldest first.
#[derive(Default)]
pub(crate) struct Sent(Mutex<VecDeque<(&'static str, u64)>>);

/// Names the binding through which a target's documents report input. What an earlier loan left in them has another.
pub(crate) fn reporter(target: &Session) -> String {
    format!("report{}", target.id())
}

impl Sent {
    pub(crate) fn add(&self, kind: &'static str, now: u64) {
        let mut sent = self.0.lock();
        // A page that was busy reports late, so the old ones go only for want of room.
        if sent.len() >= MAX_SENT {
            sent.pop_front();
        }
        sent.push_back((kind, now));
    }

    /// Says whether Berth sent the event of that type and time.
    pub(crate) fn explains(&self, kind: &str, at: u64) -> bool {
        let mut sent = self.0.lock();
        let fits = |(it, sent_at): &(&str, u64)| {
            *it == kind && *sent_at <= at + DATED_WITHIN.0 && at <= sent_at + DATED_WITHIN.1
        };
        let found = sent.iter().position(fits);
        // Chrome may make several events of one turn of the wheel.
        found.filter(|_| kind != "wheel").and_then(|index| sent.remove(index));
        found.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_press_explains_one_event_of_its_kind_and_time() {
        let sent = Sent::default();
        ["keydown", "pointerdown", "wheel"].into_iter().for_each(|kind| sent.add(kind, 10_000));
        assert!(!sent.explains("keydown", 9_000) && !sent.explains("keydown", 15_000));
        assert!(sent.explains("keydown", 10_002));
        assert!(!sent.explains("keydown", 10_002));
        assert!(sent.explains("wheel", 10_002) && sent.explains("wheel", 10_020));
        assert!(sent.explains("pointerdown", 9_999));
    }
}
