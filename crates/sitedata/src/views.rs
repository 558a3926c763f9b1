//! A context and a tab as this crate sees them: with the state that it keeps on each.

use std::ops::Deref;

use berth_browser::{Context, Tab};
use berth_policy::Permit;
use parking_lot::{RwLock, RwLockReadGuard};

/// A context's cookies, storage and tabs. Only a permit opens this view.
#[derive(Clone)]
pub struct SiteData(Context);

/// A tab, with what is known of its storage and of how its page came back.
#[derive(Clone)]
pub struct KeptTab(Tab);

impl SiteData {
    pub fn of(context: &Context, _permit: &Permit) -> Self {
        Self(context.clone())
    }

    pub(crate) fn live_tabs(&self) -> Vec<KeptTab> {
        self.0.live_tabs().into_iter().map(KeptTab).collect()
    }
}

impl KeptTab {
    pub fn of(tab: &Tab) -> Self {
        Self(tab.clone())
    }

    /// Reads the state of type `T` that a module keeps on the tab. This holds a lock: keep it for one expression.
    pub(crate) fn kept<T: Default + Send + Sync + 'static>(&self) -> RwLockReadGuard<'_, T> {
        self.0.data().get::<RwLock<T>>().read_recursive()
    }

    /// Changes that state. `change` must not look at the tab's own state, whose lock is always taken first.
    pub(crate) fn change<T: Default + Send + Sync + 'static>(&self, change: impl FnOnce(&mut T)) {
        change(&mut self.0.data().get::<RwLock<T>>().write());
    }
}

impl Deref for SiteData {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.0
    }
}

impl Deref for KeptTab {
    type Target = Tab;

    fn deref(&self) -> &Tab {
        &self.0
    }
}
