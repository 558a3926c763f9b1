//! Tells the person's input from Berth's, and gives them the tabs when they use one.
//!
//! A page cannot tell the two apart. So each press that Berth sends is noted, and one that a page reports beyond those is
//! the person's.

use std::sync::{OnceLock, Weak};

use berth_cdp::Event;
use berth_types::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use crate::attach::Setup;
use crate::context::{Context, Shared};
use crate::loan::Loan;
use crate::tab::Tab;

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
        let (kind, rest) = payload.split_once(' ')?;
        if kind == "open" {
            let (url, referrer) = rest.split_once(' ')?;
            return Context::upgrade(self.data.get::<OnceLock<Weak<Shared>>>().get()?)?
                .open_link(url, referrer);
        }
        (!loan.sent.explains(kind, rest.parse().ok()?)).then(|| self.set_yielded(loan, true))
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
