//! Tells the person's input from Berth's, and gives them the tabs when they use one.
//!
//! A page cannot tell the two apart. So each press that Berth sends is noted, and one that a page reports beyond those is
//! the person's.

use std::collections::VecDeque;

use berth_cdp::{Event, Session};
use berth_types::Timestamp;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;

use super::Loan;
use crate::attach::Setup;
use crate::context::Context;
use crate::tab::Tab;

/// How many milliseconds before and after its sending Chrome may date an event.
const DATED_WITHIN: (u64, u64) = (500, 4000);
const MAX_SENT: usize = 100_000;

/// The presses that no page has reported yet, each as its event's type and the time of sending, oldest first.
#[derive(Default)]
pub(super) struct Sent(Mutex<VecDeque<(&'static str, u64)>>);

/// Names the binding through which a target's documents report input. What an earlier loan left in them has another.
pub(crate) fn reporter(target: &Session) -> String {
    format!("report{}", target.id())
}

impl Sent {
    fn add(&self, kind: &'static str, now: u64) {
        let mut sent = self.0.lock();
        // A page that was busy reports late, so the old ones go only for want of room.
        if sent.len() >= MAX_SENT {
            sent.pop_front();
        }
        sent.push_back((kind, now));
    }

    /// Says whether Berth sent the event of that type and time.
    fn explains(&self, kind: &str, at: u64) -> bool {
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

impl Tab {
    /// Notes the parameters of an input event that is about to be sent.
    pub fn expect_input(&self, event: &Value) {
        let Some(loan) = &self.setup().loan else { return };
        let kind = match (event["type"].as_str(), event["key"].as_str()) {
            (_, Some("Shift" | "Control" | "Alt" | "Meta")) => return,
            (Some("keyDown" | "rawKeyDown"), _) => "keydown",
            (Some("mousePressed"), _) => "pointerdown",
            (Some("mouseWheel"), _) => "wheel",
            _ => return,
        };
        loan.sent.add(kind, Timestamp::now().0);
    }
}

impl Setup {
    /// Takes in `Runtime.bindingCalled`.
    pub(crate) fn hear_input(&self, event: &Event<'_>) -> Option<()> {
        #[derive(Deserialize)]
        struct Called {
            payload: String,
        }
        let (loan, Called { payload }) = (self.loan.as_ref()?, event.read()?);
        let (kind, at) = payload.split_once(' ')?;
        (!loan.sent.explains(kind, at.parse().ok()?)).then(|| self.set_yielded(loan, true))
    }

    pub(super) fn set_yielded(&self, loan: &Loan, is_yielded: bool) {
        if loan.is_yielded.send_replace(is_yielded) == is_yielded {
            return;
        }
        if is_yielded {
            (loan.terms.on_person)();
            self.step_in_until(loan, 0);
        }
        self.attachments().iter().for_each(|it| it.apply_rules(loan));
    }
}

impl Context {
    /// Whether the person has used one of its tabs, and has not given them back.
    pub fn is_yielded(&self) -> bool {
        self.setup().loan.as_ref().is_some_and(Loan::is_yielded)
    }

    /// Makes the tabs the agent's again.
    pub fn end_yielding(&self) {
        self.setup().loan.iter().for_each(|loan| self.setup().set_yielded(loan, false));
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
