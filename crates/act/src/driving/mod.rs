//! What WebDriver's commands do in a page.
//!
//! They follow the specification's steps, not an [`Actor`]'s: nothing waits for an element to come to rest, and nothing
//! reports what changed. The guards are the same. Each press and key is judged before it is sent, no script runs where
//! a secret is, and whatever is read has the values of secret fields taken out.
//!
//! Keys and buttons can stay down from one command to the next. `devices` keeps them for each tab, and lets them go when
//! the client falls silent.

mod clicking;
mod devices;
mod key_codes;
mod performing;
mod reading;
mod script;
mod scripting;
mod typing;

use std::time::Duration;

use berth_browser::{Call, Context, Document, Element, Result, Tab};
use berth_facts::{self as facts, Location};

pub use self::devices::{Attendance, let_go};
pub use self::reading::{Question, Reading, Search, Within, await_loaded};
pub use self::scripting::Script;
pub use self::typing::Taken;
use crate::Actor;
use crate::obstacle::NotYet;

/// Does one command in one frame.
pub struct Driving<'a> {
    pub context: &'a Context,
    pub tab: Tab,
    pub frame: Document,
    /// Its deadline bounds a page that does not answer.
    pub call: Call,
    /// How long to wait for an element to take input.
    pub patience: Duration,
}

impl Driving<'_> {
    fn actor(&self) -> Actor<'_> {
        Actor {
            context: self.context,
            tab: self.tab.clone(),
            call: &self.call,
            observe: false,
            passkey: None,
        }
    }

    /// Ends the yes, if there is one: the action that it was for has been sent, and the next is judged anew.
    fn spend_yes(&mut self, covers_keys: bool) {
        self.call = self.call.under(self.call.permit().after_yes(covers_keys));
    }

    async fn locate(&self, element: &Element) -> Result<Location> {
        element.locate(&element.identity(&self.call).await?)
    }

    /// Makes the fact that `why`, as `document` sees it, keeps input from the element.
    async fn blocked(&self, element: &Element, why: NotYet, document: &Document) -> Result<facts::Blocked> {
        Ok(facts::Blocked { target: self.locate(element).await?, obstacle: why.fact(document)?.into() })
    }
}
