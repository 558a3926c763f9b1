//! Reads a field after typing, and judges whether it kept the text.

use berth_browser::{Element, Result};
use berth_facts as facts;
use berth_facts::{Location, Step, Verdict};

use crate::script;
use crate::script::Kept;
use crate::settle::Watch;

/// What a field was found to hold, and the step that reports it.
pub(crate) struct Checked {
    pub(crate) step: Step,
    pub(crate) verdict: Verdict,
}

impl Checked {
    /// Returns whether the keys had an effect, but not the one of putting the text into the field.
    pub(crate) fn is_altered(&self) -> bool {
        matches!(self.verdict, Verdict::Altered | Verdict::Beside)
    }

    /// Returns whether the field holds, in essence, what was typed, or is of a kind that never shows it.
    pub(crate) fn is_sound(&self) -> bool {
        matches!(self.verdict, Verdict::Exact | Verdict::Cleared | Verdict::Reformatted | Verdict::Unreadable)
    }
}

impl From<facts::Reading> for Checked {
    fn from(reading: facts::Reading) -> Self {
        Self { verdict: reading.verdict(), step: Step::Typed(reading) }
    }
}

/// Reads what `field` holds. `whole` says that it should hold nothing but `text`.
pub(crate) async fn read_back(
    watch: &Watch<'_>,
    field: &Element,
    location: &Location,
    text: &str,
    whole: bool,
) -> Result<facts::Reading> {
    let read = watch.ask_of(&field.document, script::read_back(field.id, text, whole)).await?;
    let verdict = match read.as_ref().map(|it| it.kept) {
        None => Verdict::Unread,
        Some(Kept::Exact) if text.is_empty() && whole => Verdict::Cleared,
        Some(Kept::Exact) => Verdict::Exact,
        Some(Kept::Reformatted) => Verdict::Reformatted,
        Some(Kept::Beside) => Verdict::Beside,
        Some(Kept::Altered) => Verdict::Altered,
        Some(Kept::Refused) => Verdict::Refused,
        Some(Kept::Unreadable) => Verdict::Unreadable,
    };
    Ok(facts::Reading {
        field: location.clone(),
        verdict: verdict.into(),
        holds: read.and_then(|it| it.value),
    })
}
