//! Sends real input, only when it can reach its element, and gives a true account of what followed.
//!
//! An [`Actor`] does one action on one tab, in four stages. It waits until the element is ready (`reach`). Under approvals
//! it has the action judged, which may end the call with a proposal for a person (`hold`). It sends the input while a
//! guard in the page checks each event. Then it waits for what the action set off, and reports that (`settle`).
//!
//! An agent's scripts and requests are actions too: [`evaluate`] and [`fetch`] pass the same holds, and no script runs
//! where a secret is (`taint`). WebDriver's commands follow a specification instead of these stages, and `driving` has
//! them under the same holds.

mod choosing;
mod clipboard;
mod credential;
mod dialog;
mod drag;
pub mod driving;
mod evaluate;
mod fetch;
mod filter;
mod form;
mod hold;
mod input;
mod keyboard;
mod keys;
mod listeners;
mod loose_keys;
mod obstacle;
mod page_tool;
mod passkeys;
mod pointer;
mod pressing;
mod reach;
mod reading_back;
mod scan;
mod script;
mod settle;
mod shortfall;
mod strokes;
mod taint;
mod upload;

pub use self::clipboard::{read_clipboard, write_clipboard};
pub use self::credential::Credential;
pub use self::drag::End;
pub use self::evaluate::evaluate;
pub use self::fetch::{FetchRequest, Fetched, check_header, fetch};
pub use self::form::Field;
pub use self::hold::{authorize_equipment, authorize_navigation};
pub use self::input::{Input, Press};
pub use self::keyboard::Typing;
pub use self::keys::{Chord, Modifiers};
pub use self::passkeys::{PasskeyRequest, end_passkey_offer, passkey_requests};
pub use self::pointer::Place;
pub use self::scan::same_origin_documents;
pub use self::script::{Part, Point};
pub use self::shortfall::{ActionStart, Shortfall, begin_action};
pub use self::taint::check_for_standing_code;

use berth_browser::{Call, Context, Result, Tab};
use berth_facts::{Action, Step};

/// Acts on one tab for one call.
pub struct Actor<'a> {
    pub(crate) context: &'a Context,
    pub(crate) tab: Tab,
    /// The call's deadline is for the element to become ready; each later stage has a budget of its own.
    pub(crate) call: &'a Call,
    /// Whether to report what changed.
    observe: bool,
    /// The name of the passkey that is to answer what the action sets off.
    pub(crate) passkey: Option<&'a str>,
}

pub struct Acted {
    pub action: Action,
    /// What changed, or the first screen of a new page.
    pub page: Option<String>,
    /// Whether a field was found to hold something else than it was given.
    pub value_not_kept: bool,
}

impl<'a> Actor<'a> {
    /// Makes an actor for the active tab.
    pub fn new(context: &'a Context, call: &'a Call, observe: bool) -> Result<Self> {
        Ok(Self { context, tab: context.active_tab()?, call, observe, passkey: None })
    }

    /// Makes an actor that looks at nothing, for the parts of an action that reports its changes as a whole.
    fn quietly(&self) -> Self {
        Self { tab: self.tab.clone(), observe: false, ..*self }
    }

    /// Makes an actor for the tab that is waiting on a dialog, the active one first.
    pub fn at_dialog(context: &'a Context, call: &'a Call, observe: bool) -> Result<Self> {
        let actor = Self::new(context, call, observe)?;
        let waiting = context.tab_with_dialog().filter(|_| actor.tab.state().dialog.is_none());
        Ok(Self { tab: waiting.unwrap_or(actor.tab), ..actor })
    }
}

impl Acted {
    fn of(steps: impl IntoIterator<Item = Step>) -> Self {
        Self { action: Action::of(steps), page: None, value_not_kept: false }
    }

    /// Marks that a value was not kept, if `is_altered`.
    fn altered_if(self, is_altered: bool) -> Self {
        Self { value_not_kept: self.value_not_kept || is_altered, ..self }
    }
}
