//! One session's browser context: its tabs, which of them is active, and what happened on the side.

mod resuming;
mod tab_list;

use std::sync::{Arc, Weak};
use std::time::Duration;

use berth_cdp::protocol::{browser, runtime, target};
use berth_cdp::{Ignored, Session, with};
use berth_facts as facts;
use berth_facts::{BrowserRefusal, Note, PageNote};
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::Notify;

use self::tab_list::{Live, Slot, TabList};
use crate::attach::{ContextOptions, Identity, Setup};
use crate::call::Call;
use crate::document::Refs;
use crate::error::Result;
use crate::fence::Fence;
use crate::tab::{Observer, Placeholder, Tab};
use crate::targets::{TargetInfo, create_window, within_deadline};
use crate::unsafe_requests::UnsafeRequests;

const POPUP_PATIENCE: Duration = Duration::from_millis(500);

/// Names a tab wherever it moves in the list, and does not keep it open.
#[derive(Clone, PartialEq)]
pub struct TabKey(String);

pub struct TabInfo {
    pub url: String,
    /// The title as of the last [`Context::pages`] or navigation.
    pub title: String,
    pub active: bool,
}

/// One place in a context's list of tabs.
pub enum TabEntry {
    Live(Tab),
    /// The tab was restored, and has not been used since.
    Dormant(Placeholder),
}

#[derive(Clone)]
pub struct Context(Arc<Shared>);

pub(crate) struct Shared {
    setup: Arc<Setup>,
    tabs: Mutex<TabList>,
    adopted: Notify,
    observer: &'static dyn Observer,
}

impl Context {
    pub(crate) fn new(
        root: Session,
        id: &str,
        options: ContextOptions,
        identity: Arc<Identity>,
        observer: &'static dyn Observer,
    ) -> Self {
        // Chrome's clipboard is shared by all contexts.
        let denial = permission("clipboard-read", false, id);
        root.post_repeatable(denial);
        let setup = Setup::new(&root, id, options, identity, None);
        setup.files.downloads.enable(&root, id);
        let context = Self::over(setup, observer);
        drop(context.grant_permissions(None));
        context
    }

    /// Makes a context with no tabs, and tells Chrome nothing.
    pub(crate) fn over(setup: Setup, observer: &'static dyn Observer) -> Self {
        Self(Arc::new(Shared {
            setup: Arc::new(setup),
            tabs: Mutex::default(),
            adopted: Notify::new(),
            observer,
        }))
    }

    pub(crate) fn downgrade(&self) -> Weak<Shared> {
        Arc::downgrade(&self.0)
    }

    pub(crate) fn upgrade(weak: &Weak<Shared>) -> Option<Self> {
        weak.upgrade().map(Self)
    }

    pub fn root(&self) -> &Session {
        &self.0.setup.root
    }

    /// Chrome's id for it, which is never for a client.
    pub fn id(&self) -> &str {
        &self.0.setup.context_id
    }

    pub fn setup(&self) -> &Arc<Setup> {
        &self.0.setup
    }

    pub fn unsafe_requests(&self) -> &UnsafeRequests {
        &self.0.setup.unsafe_requests
    }

    pub fn set_fence(&self, fence: Fence) {
        *self.0.setup.fence.lock() = fence;
    }

    fn tab_list(&self) -> MutexGuard<'_, TabList> {
        self.0.tabs.lock()
    }

    pub fn live_tabs(&self) -> Vec<Tab> {
        self.tab_list().live().map(|live| live.tab.clone()).collect()
    }

    /// Returns the tabs in opening order, and the index of the active one.
    pub fn tab_entries(&self) -> (Vec<TabEntry>, usize) {
        let tabs = self.tab_list();
        let entry = |slot: &Slot| match slot {
            Slot::Live(live) => TabEntry::Live(live.tab.clone()),
            Slot::Dormant(saved) => TabEntry::Dormant(saved.clone()),
        };
        (tabs.open.iter().map(entry).collect(), tabs.active)
    }

    pub fn tabs(&self) -> Vec<TabInfo> {
        let ((entries, active), scrubber) = (self.tab_entries(), self.recorder().scrubber());
        let info = |(index, entry)| {
            let (mut url, mut title) = match entry {
                TabEntry::Live(tab) => {
                    let state = tab.state();
                    (
                        state.shown_url().into(),
                        state.restoring.as_ref().map_or(&state.title, |it| &it.title).clone(),
                    )
                }
                TabEntry::Dormant(saved) => (saved.url, saved.title),
            };
            if let Some(origin) = self.setup().veiled(&url) {
                (url, title) = (origin, String::new());
            }
            [&mut url, &mut title].into_iter().for_each(|text| scrubber.text(text));
            TabInfo { url, title, active: index == active }
        };
        entries.into_iter().enumerate().map(info).collect()
    }

    pub fn position_of(&self, tab: &Tab) -> Option<usize> {
        self.tab_list().position(|it| it == tab)
    }

    pub(crate) fn lose_tab(&self, session_id: &str) -> Option<()> {
        self.tab_list().lose(session_id)
    }

    /// The active tab, left where it is among the others.
    pub fn shown_tab(&self) -> Option<Tab> {
        let tabs = self.tab_list();
        Some(tabs.open.get(tabs.active)?.live()?.tab.clone())
    }

    /// Makes a tab that a page has just opened the active one, as a browser would.
    pub fn follow_popup(&self) {
        let mut tabs = self.tab_list();
        if let Some(newest) = tabs.meet_newcomers() {
            (tabs.active, tabs.reordered) = (newest, true);
        }
    }

    /// Grows whenever something is sent that may change a site.
    pub fn acts(&self) -> u64 {
        self.setup().acts()
    }

    /// The tabs with their present titles. A hung page does not hold this up.
    pub async fn pages(&self, call: &Call) -> Vec<TabInfo> {
        futures_util::future::join_all(self.live_tabs().iter().map(|tab| tab.history(call))).await;
        self.tabs()
    }

    pub fn active_index(&self) -> usize {
        self.tab_list().active
    }

    /// Returns the active tab. In a restored session, [`Self::tab`] must have been asked for it first.
    pub fn active_tab(&self) -> Result<Tab> {
        let mut tabs = self.tab_list();
        let unloaded = || BrowserRefusal::ActiveTabChanged(());
        let tab = tabs.get(tabs.active)?.live().ok_or_else(unloaded)?.tab.clone();
        if std::mem::take(&mut tabs.reordered) {
            tab.bring_to_front();
        }
        Ok(tab)
    }

    /// A restored tab has no page until [`Tab::revive`].
    pub async fn tab(&self, index: usize) -> Result<Tab> {
        let saved = match self.tab_list().get(index)? {
            Slot::Live(live) => return Ok(live.tab.clone()),
            Slot::Dormant(saved) => saved.clone(),
        };
        // In a task of its own, so that a cancelled call leaves no spare tab.
        let context = self.clone();
        let roused = tokio::spawn(async move { context.rouse(index, saved).await });
        roused.await.unwrap_or_else(|_| Err(berth_cdp::Error::Closed.into()))
    }

    pub fn has_tab(&self, target_id: &str) -> bool {
        self.tab_list().position(|tab| tab.target_id() == target_id).is_some()
    }

    /// Opens a blank tab and makes it the active one.
    pub async fn open_blank_tab(&self, _call: &Call) -> Result<Tab> {
        self.check_room()?;
        let tab = self.create_tab().await?;
        self.activate(&tab).map(|()| tab)
    }

    pub(crate) fn check_room(&self) -> Result<()> {
        let Fence { max_tabs, section, .. } = self.0.setup.fence.lock().clone();
        if self.tab_list().open.len() >= max_tabs {
            return Err(BrowserRefusal::TabLimit(facts::Limit { most: max_tabs as u64, section }).into());
        }
        Ok(())
    }

    pub(crate) fn activate(&self, tab: &Tab) -> Result<()> {
        let mut tabs = self.tab_list();
        tabs.active = tabs.position(|it| it == tab).ok_or(berth_cdp::Error::Detached)?;
        Ok(())
    }

    /// Takes a tab off the list, with a note that gets its index.
    pub(crate) fn drop_tab(&self, tab: &Tab, note: fn(u64) -> PageNote) {
        let mut tabs = self.tab_list();
        if let Some(index) = tabs.position(|it| it == tab) {
            tabs.remove(index);
            tabs.note(note(index as u64));
        }
    }

    /// Adds a blank tab at the end.
    pub(crate) async fn create_tab(&self) -> Result<Tab> {
        if self.is_borrowed() {
            return self.open_behind().await;
        }
        let bounds = self.0.setup.window_bounds().await;
        self.own_tab(&create_window(&self.0.setup.root, self.id(), bounds).await?)
    }

    /// Marks a tab as one that Berth opened, of which the agent needs no note.
    pub(crate) fn own_tab(&self, target_id: &str) -> Result<Tab> {
        for slot in &mut self.tab_list().open {
            if let Slot::Live(Live { tab, known, .. }) = slot
                && tab.target_id() == target_id
            {
                *known = true;
                return Ok(tab.clone());
            }
        }
        Err(berth_cdp::Error::Detached.into())
    }

    /// Where `tab` is in the list, unless it has closed.
    pub fn index_of(&self, tab: &TabKey) -> Option<usize> {
        self.tab_list().position(|it| it.target_id() == tab.0)
    }

    pub fn active_key(&self) -> Option<TabKey> {
        let tabs = self.tab_list();
        Some(TabKey(tabs.get(tabs.active).ok()?.live()?.tab.target_id().into()))
    }

    pub fn switch_to(&self, index: usize, _call: &Call) -> Result<()> {
        let mut tabs = self.tab_list();
        tabs.get(index)?;
        (tabs.active, tabs.reordered) = (index, true);
        Ok(())
    }

    pub async fn close_tab(&self, index: usize, call: &Call) -> Result<()> {
        let closed = {
            let mut tabs = self.tab_list();
            tabs.get(index)?;
            tabs.remove(index)
        };
        let Some(Live { tab, .. }) = closed else { return Ok(()) };
        if tab.is_lent() {
            self.tab_list().note(PageNote::TabGivenBack(()));
            tab.leave();
            return Ok(());
        }
        let closing = self
            .0
            .setup
            .root
            .send_repeatable::<Ignored>(target::CloseTargetParams::new(tab.target_id().to_owned()));
        call.browser(closing).await.map(drop)
    }

    /// What happened on the side since the last time, a line each.
    pub fn take_notes(&self) -> Vec<Note> {
        let mut notes = self.tab_list().take_notes();
        notes.extend(self.0.setup.files.take_notes());
        notes
    }

    /// The dialog that some tab is waiting on.
    pub fn dialog(&self) -> Option<facts::Dialog> {
        self.tab_with_dialog()?.state().dialog.as_ref().map(|it| it.fact())
    }

    pub fn tab_with_dialog(&self) -> Option<Tab> {
        self.live_tabs().into_iter().find(|tab| tab.state().dialog.is_some())
    }

    /// Waits for a tab that a page has asked for, so that its note can say where it is.
    pub async fn await_popup(&self, call: &Call) {
        let soon = call.limited(POPUP_PATIENCE);
        let adopted = self.0.adopted.notified();
        let newcomer = || self.tab_list().live().find(|live| !live.known).map(|live| live.tab.clone());
        if newcomer().is_none() {
            let _ = tokio::time::timeout_at(soon.deadline(), adopted).await;
        }
        let Some(tab) = newcomer() else { return };
        // A popup that its opener writes into never goes anywhere.
        tab.until(&soon, |state| (state.pending.is_some() || state.documents > 0).then_some(())).await;
        tab.until(call, |state| (state.pending.is_none() || state.obstacle().is_some()).then_some(())).await;
    }

    /// Every ref given out so far is below this.
    pub fn next_ref(&self) -> u64 {
        Refs::of(&self.0.setup).next()
    }

    pub async fn close(&self) {
        if self.is_borrowed() {
            return self.end_loan().await;
        }
        let params = target::DisposeBrowserContextParams::new(self.0.setup.context_id.clone());
        if let Err(error) = within_deadline(self.0.setup.root.send::<Ignored>(params)).await {
            tracing::debug!(code = ?error.code(), "the context was not disposed of");
        }
    }

    /// Takes in a tab that Berth or a page opened.
    pub(crate) fn adopt(&self, session: Session, info: &TargetInfo) {
        let mut tabs = self.0.tabs.lock();
        let most = self.0.setup.fence.lock().max_tabs;
        // A popup may have taken the room that there was for a lent tab, which is not Berth's to close.
        let is_lent = self.0.setup.loan.as_ref().is_some_and(|it| it.lent.lock().contains(&info.target_id));
        if tabs.live().count() >= most && !is_lent {
            // Its opener's script is stopped until it runs.
            session.post_repeatable(runtime::RunIfWaitingForDebuggerParams::default());
            self.0.setup.root.post_repeatable(target::CloseTargetParams::new(info.target_id.clone()));
            return tabs.note(PageNote::PopupOverLimit(most as u64));
        }
        let tab = Tab::attach(session, info, self.0.setup.clone(), self.0.observer);
        if info.can_access_opener && !self.is_borrowed() {
            self.fit_popup(info.target_id.clone());
        }

        if let Some(opener) = tabs
            .live()
            .find(|it| info.can_access_opener && Some(it.tab.target_id()) == info.opener_id.as_deref())
        {
            self.0.observer.popup_opened(&tab, &opener.tab);
        }
        tabs.open.push(Slot::Live(Live { tab, opener: info.opener_id.clone(), known: false }));
        tabs.reordered = tabs.open.len() > 1;
        self.0.adopted.notify_waiters();
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.tabs.get_mut().live().for_each(|live| live.tab.mark_closed());
        let Setup { root, context_id, loan, .. } = &*self.setup;
        match loan {
            Some(_) => self.tabs.get_mut().live().for_each(|live| live.tab.leave()),
            None => root.post_repeatable(target::DisposeBrowserContextParams::new(context_id.clone())),
        }
    }
}

/// Answers in advance a context's pages that ask for a permission.
pub(crate) fn permission(name: &str, is_granted: bool, context_id: &str) -> browser::SetPermissionParams {
    let setting =
        if is_granted { browser::PermissionSetting::Granted } else { browser::PermissionSetting::Denied };
    with!(
        browser::SetPermissionParams::new(browser::PermissionDescriptor::new(name), setting),
        browser_context_id = context_id.to_owned()
    )
}
