//! The log of what one call has sent to pages, from which it can be done again.

use std::sync::Arc;

use berth_types::steps::{Move, Text};
use parking_lot::Mutex;

/// A call's moves. Clones share them. The default one keeps nothing, and costs the page nothing.
#[derive(Clone, Default)]
pub struct Trail(Option<Arc<Mutex<Vec<Move>>>>);

impl Trail {
    pub fn kept() -> Self {
        Self(Some(Arc::default()))
    }

    pub(crate) fn is_kept(&self) -> bool {
        self.0.is_some()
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
