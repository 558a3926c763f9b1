//! A context and a tab as this crate sees them: with the state that it keeps on each.

use std::ops::Deref;

use berth_browser::{Context, Tab};
use parking_lot::{RwLock, RwLockReadGuard};

use crate::changes::Sites;
use crate::copies::Copies;
use crate::frames::Frames;
use crate::reloaded::Reloaded;
use crate::session_storage::{SessionStorage, Undelivered};

/// A context's cookies, storage and tabs.
#[derive(Clone)]
pub struct SiteData(Context);

/// A tab, with what is known of its storage and of how its page came back.
#[derive(Clone)]
pub struct KeptTab(Tab);

/// This crate's state of one tab.
#[derive(Default)]
pub(crate) struct Kept {
    pub(crate) session_storage: SessionStorage,
    pub(crate) undelivered: Undelivered,
    pub(crate) frames: Frames,
    pub(crate) copies: Copies,
    pub(crate) reloaded: Option<Reloaded>,
    /// The tab's count of documents when the agent last put something into a field.
    pub(crate) filled_at: Option<u64>,
}

impl SiteData {
    pub fn of(context: &Context) -> Self {
        Self(context.clone())
    }

    pub(crate) fn sites(&self) -> &Sites {
        Sites::of(self.0.setup())
    }

    pub(crate) fn live_tabs(&self) -> Vec<KeptTab> {
        self.0.live_tabs().into_iter().map(KeptTab).collect()
    }
}

impl KeptTab {
    pub fn of(tab: &Tab) -> Self {
        Self(tab.clone())
    }

    pub(crate) fn sites(&self) -> &Sites {
        Sites::of(self.0.setup())
    }

    /// Holds a lock: keep it for one expression.
    pub(crate) fn kept(&self) -> RwLockReadGuard<'_, Kept> {
        self.0.data().get::<RwLock<Kept>>().read_recursive()
    }

    /// `change` must not look at the tab's own state, whose lock is always taken first.
    pub(crate) fn change(&self, change: impl FnOnce(&mut Kept)) {
        change(&mut self.0.data().get::<RwLock<Kept>>().write());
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
