//! The log of what one call has sent to pages, from which it can be done again.

use std::sync::Arc;

use berth_types::steps::{Locator, Move, Text};
use parking_lot::Mutex;

use crate::call::Call;
use crate::document::Element;
use crate::error::Result;
use crate::script;

/// A call's moves. Clones share them. The default one keeps nothing, and costs the page nothing.
#[derive(Clone, Default)]
pub struct Trail(Option<Arc<Mutex<Vec<Move>>>>);

impl Trail {
    pub fn kept() -> Self {
        Self(Some(Arc::default()))
    }

    pub fn add(&self, made: Move) {
        self.0.iter().for_each(|moves| moves.lock().push(made.clone()));
    }

    /// Says whether a secret was typed.
    pub fn has_secret(&self) -> bool {
        let is_secret = |it: &Move| matches!(it, Move::Type { text, .. } if !matches!(text, Text::Plain(_)));
        self.0.as_ref().is_some_and(|moves| moves.lock().iter().any(is_secret))
    }

    pub fn take(&self) -> Vec<Move> {
        self.0.as_ref().map(|moves| std::mem::take(&mut *moves.lock())).unwrap_or_default()
    }
}

impl Element {
    /// Finds a lasting way to name the element, through the frames around it.
    pub async fn locator(&self, call: &Call) -> Result<Locator> {
        let mut locator = self.document.call(call, script::locator_of(self.id)).await?;
        let mut owner = self.document.owner();
        while let Some(Element { document, id }) = owner {
            locator.frames.insert(0, document.call(call, script::css_of(*id)).await?);
            owner = document.owner();
        }
        Ok(locator)
    }

    /// Gives the locator for a move on the element, before that is made. No action fails for want of one.
    pub async fn locator_for_trail(&self, call: &Call) -> Locator {
        if call.trail().0.is_none() {
            return Locator::default();
        }
        Box::pin(self.locator(&call.attempt())).await.unwrap_or_default()
    }
}
