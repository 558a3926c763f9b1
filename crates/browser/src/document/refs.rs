//! The names by which an agent knows elements.

use std::collections::HashMap;
use std::sync::Weak;

use berth_facts::BrowserRefusal;
use parking_lot::Mutex;

use super::{Document, Element};
use crate::attach::Setup;
use crate::document;
use crate::error::Result;

/// Past this many, the older half of a session's refs go stale.
const MAX_REFS: usize = 400_000;

/// A session's refs. No number is given twice.
pub struct Refs(Mutex<Table>);

struct Table {
    next: u64,
    elements: HashMap<u64, (Weak<document::Shared>, u32)>,
    /// Each ref's number, by its document's serial number and that document's own id for the element.
    numbers: HashMap<(u64, u32), u64>,
    sweep_at: usize,
}

impl Refs {
    pub(crate) fn of(setup: &Setup) -> &Self {
        setup.data.get_or(|| Self::starting_at(setup.first_ref))
    }

    fn starting_at(first: u64) -> Self {
        let (elements, numbers) = Default::default();
        Self(Mutex::new(Table { next: first.max(1), elements, numbers, sweep_at: 0 }))
    }

    pub fn next(&self) -> u64 {
        self.0.lock().next
    }

    pub fn number_of(&self, document: &Document, id: u32) -> u64 {
        let mut table = self.0.lock();
        if let Some(&number) = table.numbers.get(&(document.serial(), id)) {
            return number;
        }
        if table.elements.len() >= table.sweep_at {
            table.sweep();
        }
        let number = table.next;
        table.next += 1;
        table.elements.insert(number, (document.downgrade(), id));
        table.numbers.insert((document.serial(), id), number);
        number
    }

    pub fn given_to(&self, document: &Document, id: u32) -> Option<u64> {
        self.0.lock().numbers.get(&(document.serial(), id)).copied()
    }

    /// Lets a ref from before the session woke name the element that stands in its own's place.
    pub fn give_back(&self, number: u64, document: &Document, id: u32) {
        let mut table = self.0.lock();
        table.elements.insert(number, (document.downgrade(), id));
        table.numbers.insert((document.serial(), id), number);
    }

    pub fn element(&self, name: &str) -> Result<Element> {
        let bare = name.trim().trim_start_matches(['[', '(', '@']).trim_end_matches([']', ')']);
        let table = self.0.lock();
        let number = bare.strip_prefix(['e', 'E']).and_then(|digits| digits.parse::<u64>().ok());
        let Some(number) = number.filter(|number| (1..table.next).contains(number)) else {
            return Err(BrowserRefusal::UnknownRef(name.into()).into());
        };
        let found =
            table.elements.get(&number).and_then(|(it, id)| Some(Document::upgrade(it)?.element(*id)));
        found.ok_or_else(|| BrowserRefusal::RefOfGonePage(format!("e{number}")).into())
    }
}

impl Table {
    /// Forgets the refs of documents that are gone.
    fn sweep(&mut self) {
        let full = self.elements.len() >= MAX_REFS;
        let oldest = if full { self.next.saturating_sub(MAX_REFS as u64 / 2) } else { 0 };
        self.elements.retain(|&number, (document, _)| number >= oldest && document.strong_count() > 0);
        self.numbers.retain(|_, number| self.elements.contains_key(number));
        self.sweep_at = (self.elements.len() * 2).clamp(1024, MAX_REFS);
    }
}
