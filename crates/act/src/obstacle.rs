//! What the page script says is in the way of input.

use berth_browser::{Document, Identity, Result};
use berth_facts::{self as facts, Location, Obstacle};
use serde::Deserialize;

/// An element of a document, as the script names it.
#[derive(Deserialize)]
pub(crate) struct Named {
    pub(crate) id: u32,
    pub(crate) identity: Identity,
}

/// Why an element cannot take input now.
#[derive(Deserialize)]
#[serde(tag = "not", rename_all = "camelCase")]
pub(crate) enum NotYet {
    Disabled,
    ReadOnly,
    Hidden,
    OutsideViewport,
    Covered { cover: Named },
    Unhittable,
    Moving,
    NoPointerEvents,
    TakesNoFocus,
    KeepsNoFocus,
    LosesFocus { cover: Named },
    Removed,
    TakesOneOption,
    OptionDisabled { label: String },
    NoSuchOption { wanted: String, options: Vec<String>, more: u64 },
    TakesNoText,
    ListTakesNoText,
    InClosedList,
    OffsetOutside { width: u64, height: u64 },
}

impl Named {
    pub(crate) fn locate(&self, document: &Document) -> Result<Location> {
        document.element(self.id).locate(&self.identity)
    }
}

impl NotYet {
    /// Returns whether waiting cannot help.
    pub(crate) fn is_lasting(&self) -> bool {
        matches!(
            self,
            Self::TakesNoText | Self::ListTakesNoText | Self::InClosedList | Self::OffsetOutside { .. }
        )
    }

    /// Makes the fact, in which an element of `document` has its ref.
    pub(crate) fn fact(self, document: &Document) -> Result<Obstacle> {
        Ok(match self {
            Self::Disabled => Obstacle::Disabled(()),
            Self::ReadOnly => Obstacle::ReadOnly(()),
            Self::Hidden => Obstacle::Hidden(()),
            Self::OutsideViewport => Obstacle::OutsideViewport(()),
            Self::Unhittable => Obstacle::Unhittable(()),
            Self::Moving => Obstacle::Moving(()),
            Self::NoPointerEvents => Obstacle::NoPointerEvents(()),
            Self::TakesNoFocus => Obstacle::TakesNoFocus(()),
            Self::KeepsNoFocus => Obstacle::KeepsNoFocus(()),
            Self::Removed => Obstacle::Removed(()),
            Self::TakesOneOption => Obstacle::TakesOneOption(()),
            Self::TakesNoText => Obstacle::TakesNoText(()),
            Self::ListTakesNoText => Obstacle::ListTakesNoText(()),
            Self::InClosedList => Obstacle::InClosedList(()),
            Self::Covered { cover } => Obstacle::CoveredBy(cover.locate(document)?),
            Self::LosesFocus { cover } => Obstacle::LosesFocusTo(cover.locate(document)?),
            Self::OptionDisabled { label } => Obstacle::OptionDisabled(label),
            Self::NoSuchOption { wanted, options, more } => {
                Obstacle::NoSuchOption(facts::NoSuchOption { wanted, options, more })
            }
            Self::OffsetOutside { width, height } => {
                Obstacle::OffsetOutside(facts::OffsetOutside { width, height })
            }
        })
    }
}
