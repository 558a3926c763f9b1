//! A context's tabs in opening order, and which of them is active.

use berth_facts as facts;
use berth_facts::{BrowserRefusal, Note, PageNote};
use berth_types::text::address;

use crate::error::{Error, Result};
use crate::tab::{Placeholder, Tab};

/// A page that opens and closes tabs in a loop says nothing new after this many.
const MAX_NOTES: usize = 10;

#[derive(Default)]
pub(crate) struct TabList {
    pub open: Vec<Slot>,
    pub active: usize,
    /// Whether another tab may have come to stand in front of the active one.
    pub(crate) reordered: bool,
    notes: Vec<Note>,
}

pub(crate) enum Slot {
    Live(Live),
    /// Restored, but not used since, and so costing nothing.
    Dormant(Placeholder),
}

pub(crate) struct Live {
    pub tab: Tab,
    pub opener: Option<String>,
    /// Whether the agent has been told of it.
    pub known: bool,
}

impl Slot {
    pub(crate) fn live(&self) -> Option<&Live> {
        if let Self::Live(live) = self { Some(live) } else { None }
    }
}

impl TabList {
    pub(crate) fn live(&self) -> impl Iterator<Item = &Live> {
        self.open.iter().filter_map(Slot::live)
    }

    pub(crate) fn position(&self, which: impl Fn(&Tab) -> bool) -> Option<usize> {
        self.open.iter().position(|slot| slot.live().is_some_and(|live| which(&live.tab)))
    }

    pub(crate) fn get(&self, index: usize) -> Result<&Slot> {
        self.open.get(index).ok_or_else(|| {
            Error::from(match self.open.len() as u64 {
                0 => BrowserRefusal::NoTab(()),
                count => BrowserRefusal::NoSuchTab(facts::NoSuchTab { index: index as u64, count }),
            })
        })
    }

    pub(crate) fn note(&mut self, note: PageNote) {
        let note = note.into();
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub(crate) fn take_notes(&mut self) -> Vec<Note> {
        let mut notes = std::mem::take(&mut self.notes);
        for (index, slot) in self.open.iter_mut().enumerate() {
            let Slot::Live(Live { tab, known, .. }) = slot else { continue };
            if !std::mem::replace(known, true) {
                let url = address(&tab.url());
                notes.push(PageNote::TabOpened(facts::TabOpened { index: index as u64, url }).into());
            }
            notes.extend(tab.take_notes(index));
        }
        notes
    }

    /// Takes the tabs that pages have opened as known. Gives the place of the newest.
    pub(crate) fn meet_newcomers(&mut self) -> Option<usize> {
        let meet = |(index, slot): (usize, &mut Slot)| match slot {
            Slot::Live(live) => (!std::mem::replace(&mut live.known, true)).then_some(index),
            Slot::Dormant(_) => None,
        };
        self.open.iter_mut().enumerate().filter_map(meet).max()
    }

    /// Removes a tab. If it was the active one, its opener takes over, or else the tab before it.
    pub(crate) fn remove(&mut self, index: usize) -> Option<Live> {
        let gone = if let Slot::Live(live) = self.open.remove(index) { Some(live) } else { None };
        gone.iter().for_each(|live| live.tab.mark_closed());
        self.reordered = true;
        if index == self.active {
            let opener = gone.as_ref().and_then(|live| live.opener.as_deref());
            self.active =
                self.position(|tab| Some(tab.target_id()) == opener).unwrap_or(index.saturating_sub(1));
        } else if index < self.active {
            self.active -= 1;
        }
        gone
    }

    /// Lets go of the tab of that CDP session, which has closed by itself, if it is one of these.
    pub(crate) fn lose(&mut self, session_id: &str) -> Option<()> {
        let (index, active) = (self.position(|tab| tab.session().id() == session_id)?, self.active);
        let gone = self.remove(index)?;
        let url = gone.tab.url();
        let url = gone.tab.setup().veiled(&url).unwrap_or_else(|| address(&url));
        let now_active = (!self.open.is_empty() && index <= active).then_some(self.active as u64);
        self.note(match gone.known {
            false => PageNote::PopupClosed(url),
            true => PageNote::TabClosed(facts::TabClosed { index: index as u64, url, now_active }),
        });
        Some(())
    }
}
