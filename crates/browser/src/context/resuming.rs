//! Puts saved tabs back into a context's list, and freezes its pages.

use std::sync::Arc;

use berth_policy::Permit;
use futures_util::future::join_all;

use super::Context;
use super::tab_list::Slot;
use crate::error::Result;
use crate::tab::{Placeholder, Tab};

impl Context {
    /// Lists saved tabs, each with the id that Chrome had for it, in a new or reclaimed context. It loads none.
    /// Returns the tabs that lived on in Chrome, each with its index in `saved`.
    pub fn list_saved_tabs(&self, saved: Vec<(String, Placeholder)>, active: usize) -> Vec<(usize, Tab)> {
        let (mut tabs, mut survivors) = (self.tab_list(), Vec::new());
        let mut present = std::mem::take(&mut tabs.open);
        let mut take = |which: &dyn Fn(&Tab) -> bool| {
            let found = present.iter().position(|slot| slot.live().is_some_and(|live| which(&live.tab)))?;
            Some(present.remove(found))
        };
        for (index, (target_id, placeholder)) in saved.into_iter().enumerate() {
            let slot = if let Some(same) = take(&|tab| tab.target_id() == target_id) {
                survivors.extend(same.live().map(|live| (index, live.tab.clone())));
                same
            } else if index == active
                && let Some(blank) = take(&|tab| tab.url() == "about:blank")
            {
                blank.live().iter().for_each(|live| live.tab.stand_for(placeholder.clone()));
                blank
            } else {
                Slot::Dormant(placeholder)
            };
            tabs.open.push(slot);
        }
        tabs.open.append(&mut present);
        tabs.active = active.min(tabs.open.len().saturating_sub(1));
        for slot in &mut tabs.open {
            if let Slot::Live(live) = slot {
                live.known = true;
            }
        }
        survivors
    }

    /// Changes what is saved of each tab that has no place in Chrome yet.
    pub fn change_dormant_tabs(&self, change: impl Fn(&mut Placeholder)) {
        for slot in &mut self.tab_list().open {
            if let Slot::Dormant(saved) = slot {
                change(saved);
            }
        }
    }

    /// Gives a dormant tab a place in Chrome, still without its page.
    pub(crate) async fn rouse(&self, index: usize, saved: Placeholder) -> Result<Tab> {
        let tab = self.create_tab().await?;
        let mut tabs = self.tab_list();
        // Tabs may have closed meanwhile.
        let same = |slot: &Slot| matches!(slot, Slot::Dormant(it) if Arc::ptr_eq(&it.saved, &saved.saved));
        let place =
            Some(index).filter(|&at| tabs.open.get(at).is_some_and(same)).or(tabs.open.iter().position(same));
        let (place, new) = place.zip(tabs.position(|it| *it == tab)).ok_or(berth_cdp::Error::Detached)?;
        tabs.open.swap(place, new);
        tabs.open.remove(new);
        tab.stand_for(saved);
        Ok(tab)
    }

    /// Stops every page's scripts and timers, or lets them go on. Stopping closes WebSockets.
    pub async fn set_frozen(&self, _permit: &Permit, frozen: bool) {
        join_all(self.live_tabs().iter().map(|tab| tab.set_frozen(frozen))).await;
    }
}
