//! One session's browser context: its tabs, which of them is active, and what happened on the side.

use std::fmt;
use std::sync::{Arc, Weak};
use std::time::Duration;

use berth_cdp::{Ignored, Session};
use berth_store::files::Folders;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Notify;

use crate::browser::{TargetInfo, patiently};
use crate::refs::Refs;
use crate::tab::{Setup, Tab};
use crate::text::{address, quoted};
use crate::{Call, Error, Result};

/// A page that opens and closes tabs in a loop says nothing new after this many.
const MAX_NOTES: usize = 10;
const POPUP_PATIENCE: Duration = Duration::from_millis(500);

pub struct ContextOptions {
    pub proxy: String,
    pub viewport: (u32, u32),
    /// Whether sites are told that this is a phone.
    pub mobile: bool,
    pub max_tabs: usize,
    /// No ref below this is given out.
    pub first_ref: u64,
    pub folders: Folders,
}

pub struct TabInfo {
    pub url: String,
    /// As of the last [`Context::pages`] or navigation.
    pub title: String,
    pub active: bool,
}

impl fmt::Display for TabInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", quoted(&self.title, 100), address(&self.url))
    }
}

#[derive(Clone)]
pub struct Context(Arc<Shared>);

pub(crate) struct Shared {
    root: Session,
    id: String,
    max_tabs: usize,
    setup: Arc<Setup>,
    tabs: Mutex<Tabs>,
    adopted: Notify,
}

#[derive(Default)]
struct Tabs {
    /// In opening order.
    open: Vec<Slot>,
    active: usize,
    /// Whether another tab may have come to stand in front of the active one.
    reordered: bool,
    notes: Vec<String>,
}

struct Slot {
    tab: Tab,
    opener: Option<String>,
    /// Whether the agent has been told of it.
    known: bool,
}

impl Context {
    pub(crate) fn new(root: Session, id: &str, options: ContextOptions, product: &str) -> Self {
        // Chrome's clipboard is shared by all contexts.
        let denial = json!({ "permission": { "name": "clipboard-read" }, "setting": "denied", "browserContextId": id });
        root.post("Browser.setPermission", denial);
        let setup = Setup::new(&options, product, Refs::starting_at(options.first_ref));
        setup.files.downloads.enable(&root, id);
        let (id, max_tabs) = (id.to_owned(), options.max_tabs);
        Self(Arc::new(Shared {
            root,
            id,
            max_tabs,
            setup: Arc::new(setup),
            tabs: Mutex::default(),
            adopted: Notify::new(),
        }))
    }

    pub(crate) fn downgrade(&self) -> Weak<Shared> {
        Arc::downgrade(&self.0)
    }

    pub(crate) fn upgrade(weak: &Weak<Shared>) -> Option<Self> {
        weak.upgrade().map(Self)
    }

    pub(crate) fn root(&self) -> &Session {
        &self.0.root
    }

    /// Chrome's id for it.
    pub(crate) fn id(&self) -> &str {
        &self.0.id
    }

    pub(crate) fn setup(&self) -> &Setup {
        &self.0.setup
    }

    pub fn tabs(&self) -> Vec<TabInfo> {
        let tabs = self.0.tabs.lock();
        let info = |(index, slot): (usize, &Slot)| {
            let state = slot.tab.state();
            TabInfo {
                url: state.shown_url().into(),
                title: state.title.clone(),
                active: index == tabs.active,
            }
        };
        tabs.open.iter().enumerate().map(info).collect()
    }

    /// The tabs with their present titles. A hung page does not hold this up.
    pub async fn pages(&self, call: &Call) -> Vec<TabInfo> {
        let tabs: Vec<_> = self.0.tabs.lock().open.iter().map(|slot| slot.tab.clone()).collect();
        futures_util::future::join_all(tabs.iter().map(|tab| tab.history(call))).await;
        self.tabs()
    }

    pub fn active_tab(&self) -> Result<Tab> {
        let mut tabs = self.0.tabs.lock();
        let tab = tabs.open.get(tabs.active).map(|slot| slot.tab.clone());
        let tab =
            tab.ok_or_else(|| Error::TabGone("The session has no tab. Use navigate or new_page.".into()))?;
        if std::mem::take(&mut tabs.reordered) {
            tab.bring_to_front();
        }
        Ok(tab)
    }

    pub fn tab(&self, index: usize) -> Result<Tab> {
        let tabs = self.0.tabs.lock();
        tabs.open.get(index).map(|slot| slot.tab.clone()).ok_or_else(|| {
            Error::TabGone(format!(
                "There is no tab {index}: the session has {}, counted from 0. Use list_pages.",
                tabs.open.len()
            ))
        })
    }

    pub(crate) fn has_tab(&self, target_id: &str) -> bool {
        self.0.tabs.lock().open.iter().any(|slot| slot.tab.target_id() == target_id)
    }

    pub fn index_of(&self, tab: &Tab) -> Option<usize> {
        self.0.tabs.lock().open.iter().position(|slot| slot.tab == *tab)
    }

    /// Opens a blank tab and makes it the active one.
    pub async fn open_tab(&self, _call: &Call) -> Result<Tab> {
        if self.0.tabs.lock().open.len() >= self.0.max_tabs {
            return Err(Error::LimitReached(format!(
                "The session has its {} tabs. Close one, or ask the user to raise `tabs` under [limits] in berth.toml.",
                self.0.max_tabs
            )));
        }
        self.add_tab().await
    }

    pub(crate) async fn add_tab(&self) -> Result<Tab> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            target_id: String,
        }

        // A tab behind another in the same window would not be painted.
        let (width, height) = self.0.setup.viewport;
        let params = json!({
            "url": "about:blank", "browserContextId": self.0.id, "newWindow": true, "width": width, "height": height,
        });
        // Chrome announces the tab before it replies.
        let Created { target_id } = patiently(self.0.root.send("Target.createTarget", params)).await?;
        let mut tabs = self.0.tabs.lock();
        let found = tabs.open.iter_mut().enumerate().find(|(_, slot)| slot.tab.target_id() == target_id);
        let (index, slot) = found.ok_or(berth_cdp::Error::Detached)?;
        slot.known = true;
        let tab = slot.tab.clone();
        tabs.active = index;
        Ok(tab)
    }

    pub fn switch_to(&self, index: usize, _call: &Call) -> Result<Tab> {
        let tab = self.tab(index)?;
        let mut tabs = self.0.tabs.lock();
        tabs.active = tabs.open.iter().position(|slot| slot.tab == tab).ok_or(berth_cdp::Error::Detached)?;
        tabs.reordered = true;
        Ok(tab)
    }

    pub async fn close_tab(&self, tab: &Tab, call: &Call) -> Result<()> {
        self.0.tabs.lock().remove(tab.session().id());
        call.browser(
            self.0.root.send::<Ignored>("Target.closeTarget", json!({ "targetId": tab.target_id() })),
        )
        .await?;
        Ok(())
    }

    /// What happened on the side since the last time, a line each.
    pub fn take_notes(&self) -> Vec<String> {
        let mut tabs = self.0.tabs.lock();
        let mut notes = std::mem::take(&mut tabs.notes);
        for (index, slot) in tabs.open.iter_mut().enumerate() {
            if !std::mem::replace(&mut slot.known, true) {
                let url = address(slot.tab.state().shown_url());
                notes.push(format!("The page opened tab {index} at {url}. Use switch_tab to work in it."));
            }
            notes.extend(slot.tab.take_notes(index));
        }
        notes.extend(self.0.setup.files.take_notes());
        notes
    }

    /// The dialog that some tab is waiting on.
    pub fn dialog(&self) -> Option<String> {
        self.tab_with_dialog()?.state().dialog.as_ref().map(ToString::to_string)
    }

    pub(crate) fn tab_with_dialog(&self) -> Option<Tab> {
        self.0.tabs.lock().open.iter().map(|slot| &slot.tab).find(|tab| tab.state().dialog.is_some()).cloned()
    }

    /// Waits for a tab that a page has asked for, so that its note can say where it is.
    pub(crate) async fn await_popup(&self, call: &Call) {
        let soon = call.limited(POPUP_PATIENCE);
        let adopted = self.0.adopted.notified();
        let newcomer =
            || self.0.tabs.lock().open.iter().find(|slot| !slot.known).map(|slot| slot.tab.clone());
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
        self.0.setup.refs.next()
    }

    pub async fn close(&self) {
        let params = json!({ "browserContextId": self.0.id });
        if let Err(error) =
            patiently(self.0.root.send::<Ignored>("Target.disposeBrowserContext", params)).await
        {
            tracing::debug!(%error, "the context was not disposed of");
        }
    }

    /// Takes in a tab that Berth or a page opened.
    pub(crate) fn adopt(&self, session: Session, info: &TargetInfo) {
        let mut tabs = self.0.tabs.lock();
        if tabs.open.len() >= self.0.max_tabs {
            // Its opener's script is stopped until it runs.
            session.post("Runtime.runIfWaitingForDebugger", json!({}));
            self.0.root.post("Target.closeTarget", json!({ "targetId": info.target_id }));
            let most = self.0.max_tabs;
            return tabs.note(format!("A tab that the page opened was closed: a session may have {most}."));
        }
        let tab = Tab::attach(session, info, self.0.setup.clone());
        tabs.open.push(Slot { tab, opener: info.opener_id.clone(), known: false });
        tabs.reordered = tabs.open.len() > 1;
        self.0.adopted.notify_waiters();
    }

    /// Lets go of the tab of that CDP session, if it is one of this context's.
    pub(crate) fn lose(&self, session_id: &str) {
        let mut tabs = self.0.tabs.lock();
        let active = tabs.active;
        let Some((index, slot)) = tabs.remove(session_id) else { return };
        let url = address(slot.tab.state().shown_url());
        let note = match (slot.known, tabs.open.is_empty()) {
            (false, _) => format!("The page opened a tab at {url}, which closed again."),
            (true, false) if index <= active => {
                format!("Tab {index} at {url} closed. The active tab is now number {}.", tabs.active)
            }
            (true, _) => format!("Tab {index} at {url} closed."),
        };
        tabs.note(note);
    }
}

impl Tabs {
    fn note(&mut self, note: String) {
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// When the active tab goes, its opener takes over, or else the tab before it.
    fn remove(&mut self, session_id: &str) -> Option<(usize, Slot)> {
        let index = self.open.iter().position(|slot| slot.tab.session().id() == session_id)?;
        let slot = self.open.remove(index);
        slot.tab.mark_closed();
        self.reordered = true;
        if index == self.active {
            let opener = self.open.iter().position(|it| Some(it.tab.target_id()) == slot.opener.as_deref());
            self.active = opener.unwrap_or(index.saturating_sub(1));
        } else if index < self.active {
            self.active -= 1;
        }
        Some((index, slot))
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.tabs.get_mut().open.iter().for_each(|slot| slot.tab.mark_closed());
        self.root.post("Target.disposeBrowserContext", json!({ "browserContextId": self.id }));
    }
}
