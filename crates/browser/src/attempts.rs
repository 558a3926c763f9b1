//! The log of what one call has tried, for the error of a call whose time runs out.

use std::sync::Arc;

use berth_facts::{Attempt, ErrorCode, Refusal, Tried, wire};
use parking_lot::Mutex;

/// The most entries in a log. Those in the middle give way, and one entry counts them.
const MOST: usize = 8;
const MIDDLE: usize = MOST / 2;

/// A call's attempts, each once and with its count. Clones share them.
#[derive(Clone, Default)]
pub struct Attempts(Arc<Mutex<Vec<Tried>>>);

impl Attempts {
    pub(crate) fn add(&self, attempt: Attempt) {
        let (mut log, attempt) = (self.0.lock(), wire::Attempt::from(attempt));
        match log.iter_mut().find(|it| it.attempt == attempt) {
            Some(earlier) => earlier.times += 1,
            None => log.push(Tried { attempt, times: 1 }),
        }
        if log.len() > MOST {
            let others = wire::Attempt::from(Attempt::Others(()));
            let times = log.remove(MIDDLE + 1).times;
            log[MIDDLE] = Tried { attempt: others, times: log[MIDDLE].times + times };
        }
    }

    /// Adds the log to a timeout. A wait for an element gets it only if it found more than the refusal says.
    pub fn explain(&self, refusal: &mut Refusal) {
        let log = std::mem::take(&mut *self.0.lock());
        let is_finding = |it: &&Tried| {
            matches!(
                it.attempt.kind,
                Some(Attempt::NoMatch(_) | Attempt::ElementReplaced(()) | Attempt::Blocked(_))
            )
        };
        let findings_at_end = log.iter().rev().take_while(is_finding).count();
        match refusal.code() {
            ErrorCode::Timeout => refusal.tried = log,
            ErrorCode::NoSuchElement | ErrorCode::ElementNotInteractable if findings_at_end > 1 => {
                refusal.tried = log
            }
            _ => {}
        }
    }
}
