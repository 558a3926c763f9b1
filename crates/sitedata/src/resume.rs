//! A context's tabs as a whole: saving them, putting them back, freezing them.

use berth_browser::TabEntry;
use berth_types::{Part, StorageKey};

use crate::session_storage::SessionStorage;
use crate::tabs::{SavedTab, SavedTabs};
use crate::views::{KeptTab, SiteData};

impl SiteData {
    /// Returns the tabs as they are now. No page is asked.
    pub fn saved_tabs(&self) -> SavedTabs {
        let login_keys = self.sites().login_keys.lock().clone();
        let scripted_origins = self.setup().marks.lock().suspect_origins().clone();
        let (entries, active) = self.tab_entries();
        let save = |entry| match entry {
            TabEntry::Live(tab) => KeptTab::of(&tab).saved(),
            TabEntry::Dormant(placeholder) => SavedTab::behind(&placeholder),
        };
        SavedTabs { open: entries.into_iter().map(save).collect(), active, login_keys, scripted_origins }
    }

    /// Lists the saved tabs in a new or reclaimed context, and loads none: see [`KeptTab::revive`].
    pub fn resume(&self, saved: SavedTabs) {
        *self.sites().login_keys.lock() = saved.login_keys;
        let listed = saved.open.iter().map(|it| (it.target_id.clone(), it.placeholder())).collect();
        let survivors = self.list_saved_tabs(listed, saved.active);
        if !survivors.is_empty() {
            self.setup().marks.lock().suspect(saved.scripted_origins);
        }
        for (index, tab) in survivors {
            saved.open.get(index).into_iter().for_each(|it| KeptTab::of(&tab).carry_on_from(it));
        }
    }
}

impl KeptTab {
    /// Takes up what was known of a tab that lived on while the listener was away.
    fn carry_on_from(&self, saved: &SavedTab) {
        self.change(|kept: &mut SessionStorage| *kept = saved.session_storage.clone());
        self.set_posted(saved.posted);
        // Whether a script ran in it is not known.
        self.marks().run_script(self.target_id(), &berth_types::web_origin(&self.url()).unwrap_or_default());
        if saved.has_secret {
            self.mark_secret();
        }
        // What it stored in that time went unheard.
        StorageKey::first_party(&self.url()).iter().for_each(|key| self.sites().changed(key, Part::Local));
        self.adopt_copy(saved.copy.clone(), &saved.url);
    }
}
