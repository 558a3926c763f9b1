//! A context's tabs as a whole: saving them, putting them back, freezing them.

use futures_util::future::join_all;

use super::{Part, SavedTab, SavedTabs, StorageKey};
use crate::tab_list::Slot;
use crate::{Context, Result, Tab};

impl Context {
    /// As they are now. No page is asked.
    pub fn saved_tabs(&self) -> SavedTabs {
        let login_keys = self.setup().sites.login_keys.lock().clone();
        let scripted_origins = self.setup().marks.lock().suspect_origins().clone();
        let tabs = self.tab_list();
        let save = |slot: &Slot| match slot {
            Slot::Live(live) => live.tab.saved(),
            Slot::Dormant(saved) => saved.clone(),
        };
        SavedTabs {
            open: tabs.open.iter().map(save).collect(),
            active: tabs.active,
            login_keys,
            scripted_origins,
        }
    }

    /// Lists the saved tabs in a new or reclaimed context, and loads none: see [`Tab::revive`].
    pub fn resume(&self, saved: SavedTabs) {
        *self.setup().sites.login_keys.lock() = saved.login_keys;
        let has_lived_on = |tab: &Tab| saved.open.iter().any(|it| it.target_id == tab.target_id());
        if self.live_tabs().iter().any(has_lived_on) {
            self.setup().marks.lock().suspect(saved.scripted_origins);
        }
        let mut tabs = self.tab_list();
        let mut present = std::mem::take(&mut tabs.open);
        let mut take = |which: &dyn Fn(&Tab) -> bool| {
            let found = present.iter().position(|slot| slot.live().is_some_and(|live| which(&live.tab)))?;
            Some(present.remove(found))
        };
        for (index, saved_tab) in saved.open.into_iter().enumerate() {
            let slot = if let Some(same) = take(&|tab| tab.target_id() == saved_tab.target_id) {
                same.live().iter().for_each(|live| live.tab.carry_on_from(&saved_tab));
                same
            } else if index == saved.active
                && let Some(blank) = take(&|tab| tab.url() == "about:blank")
            {
                blank.live().iter().for_each(|live| live.tab.stand_for(saved_tab.clone()));
                blank
            } else {
                Slot::Dormant(saved_tab)
            };
            tabs.open.push(slot);
        }
        tabs.open.append(&mut present);
        tabs.active = saved.active.min(tabs.open.len().saturating_sub(1));
        for slot in &mut tabs.open {
            if let Slot::Live(live) = slot {
                live.known = true;
            }
        }
    }

    /// Gives a dormant tab a place in Chrome, still without its page.
    pub(crate) async fn rouse(&self, index: usize, saved: SavedTab) -> Result<Tab> {
        let tab = self.create_tab().await?;
        let mut tabs = self.tab_list();
        // Tabs may have closed meanwhile.
        let same = |slot: &Slot| matches!(slot, Slot::Dormant(it) if *it == saved);
        let place =
            Some(index).filter(|&at| tabs.open.get(at).is_some_and(same)).or(tabs.open.iter().position(same));
        let (place, new) = place.zip(tabs.position(|it| *it == tab)).ok_or(berth_cdp::Error::Detached)?;
        tabs.open.swap(place, new);
        tabs.open.remove(new);
        tab.stand_for(saved);
        Ok(tab)
    }

    /// Stops every page's scripts and timers, or lets them go on. Stopping closes WebSockets.
    pub async fn set_frozen(&self, frozen: bool) {
        join_all(self.live_tabs().iter().map(|tab| tab.set_frozen(frozen))).await;
    }
}

impl Tab {
    fn stand_for(&self, saved: SavedTab) {
        self.update(|state| {
            state.title.clone_from(&saved.title);
            state.session_storage = saved.session_storage.clone();
            state.restoring = Some(SavedTab { target_id: String::new(), ..saved });
        });
    }

    /// For a tab that lived on while the listener was away.
    fn carry_on_from(&self, saved: &SavedTab) {
        self.update(|state| {
            (state.session_storage, state.posted) = (saved.session_storage.clone(), saved.posted)
        });
        // Whether a script ran in it is not known.
        self.marks().run_script(self.target_id(), &super::web_origin(&self.url()).unwrap_or_default());
        if saved.has_secret {
            self.mark_secret();
        }
        // What it stored in that time went unheard.
        StorageKey::first_party(&self.url()).iter().for_each(|key| self.sites().changed(key, Part::Local));
        self.adopt_copy(saved.copy.clone(), &saved.url);
    }
}
