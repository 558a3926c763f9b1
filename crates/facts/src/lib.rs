//! What an action did, why a call failed and what happened beside it, as types.
//!
//! The core answers with these, and never with a sentence. An [`Action`] lists the [`Step`]s that were taken and what
//! came of them. A [`Refusal`] has a cause, which declares its [`ErrorCode`], and the [`Circumstance`]s around it. A
//! [`Note`] tells of something on the side. `berth-wording` alone puts them into words, and a reply carries them next to
//! those words, so that no reader has to parse any.
//!
//! They are generated from `proto/berth/facts`. There a choice is a message with one `oneof kind`. Here that `oneof` has
//! the message's name, and `.into()` gives the message in [`wire`]. To add a fact, add a line to its `oneof`: the compiler
//! then asks for its sentence.
//!
//! The few facts that never leave the listener are plain Rust: a [`Hint`], a [`Caption`] and what is [`Proposed`].

mod proposal;
mod refusal;
mod views;

/// The code generated from `proto/berth/facts`.
#[allow(clippy::all, unreachable_pub, reason = "generated code")]
pub mod wire {
    include!(concat!(env!("OUT_DIR"), "/berth.facts.rs"));
}

pub use self::proposal::{Datum, DatumName, DatumValue, Equipment, Proposed};
pub use self::refusal::Coded;
pub use self::views::{Caption, Gap, Hint, Omission, Pictured};
pub use self::wire::*;

/// Gives each `oneof` the name of its message, and converts it into that message and into the choice `within` which it is.
macro_rules! choices {
    ($($name:ident from $module:ident $(within $outer:ident::$variant:ident)?,)*) => {$(
        pub use self::wire::$module::Kind as $name;

        impl From<$name> for wire::$name {
            fn from(kind: $name) -> Self {
                Self { kind: Some(kind) }
            }
        }

        $(impl From<$name> for $outer {
            fn from(kind: $name) -> Self {
                Self::$variant(kind.into())
            }
        })?
    )*};
}

choices! {
    Step from step,
    Obstacle from obstacle,
    Condition from condition,
    Lack from lack,
    Circumstance from circumstance,
    Attempt from attempt,
    Cause from cause,
    BrowserRefusal from browser_refusal within Cause::Browser,
    ActRefusal from act_refusal within Cause::Act,
    SeeRefusal from see_refusal within Cause::See,
    DataRefusal from data_refusal within Cause::Data,
    SessionRefusal from session_refusal within Cause::Session,
    PeopleRefusal from people_refusal within Cause::People,
    ToolRefusal from tool_refusal within Cause::Tool,
    SiteToolRefusal from site_tool_refusal within Cause::SiteTool,
    DriverRefusal from driver_refusal within Cause::Driver,
    Note from note,
    PageNote from page_note within Note::Page,
    DataNote from data_note within Note::Data,
    CallNote from call_note within Note::Call,
}

impl Action {
    pub fn of(steps: impl IntoIterator<Item = Step>) -> Self {
        Self { steps: steps.into_iter().map(Into::into).collect() }
    }

    pub fn add(&mut self, step: Step) {
        self.steps.push(step.into());
    }
}

impl Location {
    /// Returns the point `x`,`y` of this location's element, or of the viewport if it has none.
    pub fn at(self, x: f64, y: f64) -> Self {
        Self { point: Some(Point { x, y }), ..self }
    }
}
