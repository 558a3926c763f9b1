//! One tab: its state, and asking its page something without hanging on it.

mod certificates;
mod changes;
mod documents;
mod events;
mod interception;
mod observer;
mod page_tools;
mod reloads;
mod requests;
mod sockets;
mod sought;
mod state;
mod taint;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Weak};

use berth_cdp::protocol::page;
use berth_cdp::{Command, Session};
use berth_facts::Note;
use berth_record::Source;
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::watch;

use crate::attach::{Kind, Setup};
use crate::call::Call;
use crate::document::{Document, Refs};
use crate::error::Result;
use crate::fence::refused_page;
use crate::files::{Chooser, Files, PageKey};
use crate::script;
use crate::slots::Slots;
use crate::targets::{TargetInfo, within_deadline};

pub use self::interception::HttpLogin;
pub use self::observer::Observer;
pub use self::page_tools::{Answer as PageToolAnswer, PageTool};
pub use self::state::{Failure, Fate, Placeholder, Stage, State};

#[derive(Clone)]
pub struct Tab(Arc<Shared>);

pub type WeakTab = Weak<Shared>;

pub struct Shared {
    /// Chrome's id for the tab, which is also the id of its main frame.
    target_id: String,
    session: Session,
    setup: Arc<Setup>,
    source: Source,
    state: watch::Sender<State>,
    /// The frames and workers that have a session of their own, by target id.
    children: Mutex<Vec<(String, Session)>>,
    /// The documents that Berth's script has been loaded into.
    documents: Mutex<Vec<Document>>,
    observer: &'static dyn Observer,
    data: Slots,
    /// Whether a check on a navigation that has not started is due.
    is_checking_navigation: AtomicBool,
}

/// `Page.getNavigationHistory`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct History {
    pub current_index: usize,
    pub entries: Vec<Entry>,
}

#[derive(Deserialize)]
pub struct Entry {
    pub id: i64,
    pub url: String,
    title: String,
}

impl Tab {
    pub(crate) fn attach(
        session: Session,
        info: &TargetInfo,
        setup: Arc<Setup>,
        observer: &'static dyn Observer,
    ) -> Self {
        let url = if info.url.is_empty() { "about:blank" } else { &info.url };
        setup
            .marks
            .lock()
            .open(&info.target_id, info.opener_id.as_deref().filter(|_| info.can_access_opener));
        // Only a lent tab has had a title before.
        let title =
            if setup.loan.is_some() && url.starts_with("http") { info.title.clone() } else { String::new() };
        let tab = Self(Arc::new(Shared {
            target_id: info.target_id.clone(),
            session,
            source: setup.recorder.tab(&info.target_id),
            setup,
            state: watch::Sender::new(State { url: url.into(), title, ..State::default() }),
            children: Mutex::default(),
            documents: Mutex::default(),
            observer,
            data: Slots::default(),
            is_checking_navigation: AtomicBool::default(),
        }));
        tab.hear(tab.0.session.clone(), &info.target_id, Kind::Tab);
        tokio::spawn(tab.clone().catch_up());
        tab
    }

    pub fn downgrade(&self) -> WeakTab {
        Arc::downgrade(&self.0)
    }

    pub fn upgrade(weak: &WeakTab) -> Option<Self> {
        weak.upgrade().map(Self)
    }

    pub fn url(&self) -> String {
        self.state().shown_url().into()
    }

    /// Width and height in CSS pixels.
    pub async fn viewport(&self, call: &Call) -> Result<(u32, u32)> {
        let (viewport, mobile) = {
            let device = self.0.setup.device();
            (device.viewport, device.mobile)
        };
        // A phone zooms out of a page that was made for a wider screen, and a person sizes their own window.
        if mobile || self.is_borrowed() {
            self.read(call, async |it| it.call(call, script::viewport_size()).await).await
        } else {
            Ok(viewport)
        }
    }

    /// Returns the number of the visit that the tab is on, in the session's records.
    pub fn visit(&self) -> Option<u64> {
        self.0.source.visit()
    }

    pub fn is_stealthy(&self) -> bool {
        self.0.setup.device().emulation.stealth
    }

    pub fn target_id(&self) -> &str {
        &self.0.target_id
    }

    pub fn session(&self) -> &Session {
        &self.0.session
    }

    pub fn setup(&self) -> &Arc<Setup> {
        &self.0.setup
    }

    pub fn refs(&self) -> &Refs {
        Refs::of(&self.0.setup)
    }

    /// Holds what other crates know of the tab.
    pub fn data(&self) -> &Slots {
        &self.0.data
    }

    /// Holds what other crates know of the tab's present page. A navigation empties it.
    pub fn page_data(&self) -> Arc<Slots> {
        self.state().page_data.clone()
    }

    fn page_key(&self) -> PageKey {
        (self.target_id().into(), self.state().documents)
    }

    /// Returns the file chooser that the tab's page has open.
    pub fn chooser(&self) -> Option<Chooser> {
        self.files().choosers.of(self.page_key())
    }

    /// Waits for a file chooser, which the caller then tells of in its own words.
    pub async fn next_chooser(&self, call: &Call) -> Option<Chooser> {
        drop(self.wait(call, self.files().choosers.opened()).await);
        self.files().choosers.take_note();
        self.chooser()
    }

    pub fn close_chooser(&self) {
        self.files().choosers.close();
    }

    pub(crate) fn files(&self) -> &Files {
        &self.0.setup.files
    }

    /// Returns Chrome's ids of the tab, and of its frames and workers that are targets of their own.
    pub fn target_ids(&self) -> Vec<String> {
        self.0.children.lock().iter().map(|(id, _)| id.clone()).chain([self.target_id().into()]).collect()
    }

    /// Returns Chrome's id of the target that `session` of [`Self::page_sessions`] is on.
    pub fn target_of(&self, session: &Session) -> String {
        let children = self.0.children.lock();
        children.iter().find(|(_, it)| it.id() == session.id()).map_or(self.target_id(), |(id, _)| id).into()
    }

    /// Returns the tab's own CDP session, and those of its frames and workers.
    pub fn page_sessions(&self) -> Vec<Session> {
        let children = self.0.children.lock();
        children.iter().map(|(_, session)| session).chain([self.session()]).cloned().collect()
    }

    /// Holds a lock: keep it for one expression.
    pub fn state(&self) -> watch::Ref<'_, State> {
        self.0.state.borrow()
    }

    pub(crate) fn update(&self, change: impl FnOnce(&mut State)) {
        self.0.state.send_modify(change);
    }

    /// Waits until `check` finds something in the state, or else the call's deadline passes.
    pub async fn until<T>(&self, call: &Call, mut check: impl FnMut(&State) -> Option<T>) -> Option<T> {
        let mut changes = self.0.state.subscribe();
        loop {
            if let Some(found) = check(&changes.borrow_and_update()) {
                return Some(found);
            }
            tokio::time::timeout_at(call.deadline(), changes.changed()).await.ok()?.ok()?;
        }
    }

    /// Resolves once `holds`. Only for racing with something that has a deadline.
    pub async fn when(&self, holds: impl FnMut(&State) -> bool) {
        let _ = self.0.state.subscribe().wait_for(holds).await;
    }

    /// Waits for the page, unless a dialog, a crash or the deadline comes first.
    pub async fn wait<T>(&self, call: &Call, answer: impl Future<Output = T>) -> Result<T> {
        tokio::select! {
            biased;
            answer = answer => Ok(answer),
            obstacle = self.until(call, State::obstacle) => {
                Err(obstacle.unwrap_or_else(|| self.state().silence(call)))
            }
        }
    }

    /// Fails at once when the page cannot answer, so that nothing is sent to take effect later.
    pub fn ready(&self) -> Result<()> {
        self.state().obstacle().map_or(Ok(()), Err)
    }

    /// An error has told the agent of the dialog or the crash, so no note needs to.
    pub fn obstacle_was_told(&self) {
        self.update(|state| state.told = true);
    }

    /// Sends a command to the tab's own session.
    pub async fn send<R: DeserializeOwned>(&self, call: &Call, command: impl Command) -> Result<R> {
        self.ready()?;
        Ok(self.wait(call, self.0.session.send(command)).await??)
    }

    /// Reads the tab's history, and brings its title up to date. Chrome answers this even while the page hangs.
    pub async fn history(&self, call: &Call) -> Result<History> {
        let history: History =
            call.browser(self.0.session.send(page::GetNavigationHistoryParams::default())).await?;
        if let Some(entry) =
            history.entries.get(history.current_index).filter(|_| self.state().restoring.is_none())
        {
            self.update(|state| state.title.clone_from(&entry.title));
        }
        Ok(history)
    }

    /// A popup shares its opener's window, where only the tab in front is painted at full speed.
    pub(crate) fn bring_to_front(&self) {
        if !self.is_borrowed() {
            self.0.session.post_repeatable(page::BringToFrontParams::default());
        }
    }

    /// A tab that the browser opened for a link may have its page before anyone can listen to it.
    async fn catch_up(self) {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Found {
            frame_tree: events::Navigated,
        }
        let found = within_deadline(self.0.session.send::<Value>(page::GetFrameTreeParams::default())).await;
        let Ok(tree) = found else { return };
        if let Ok(Found { frame_tree }) = Found::deserialize(&tree) {
            self.catch_up_on(frame_tree);
            self.0.observer.caught_up(&self, &tree);
        }
    }

    pub(crate) fn mark_closed(&self) {
        self.update(|state| state.fate = Fate::Closed);
        self.marks().close(self.target_id());
        self.0.observer.closed(self);
        self.forget_documents(|_| true);
        let children = std::mem::take(&mut *self.0.children.lock());
        children.iter().for_each(|(_, session)| session.forget());
    }

    pub fn is_closed(&self) -> bool {
        self.state().fate == Fate::Closed
    }

    /// Tells the agent something on the side of the present call.
    pub fn note(&self, note: impl Into<Note>) {
        self.update(|state| state.note(note));
    }

    pub fn take_notes(&self, index: usize) -> Vec<Note> {
        let mut notes = Vec::new();
        self.update(|state| notes = state.take_notes(index));
        notes
    }
}

impl PartialEq for Tab {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Tab {
    /// Refuses a page that was loaded before the rules were tightened, or from a cache.
    pub async fn admit(&self, call: &Call) -> Result<()> {
        let (url, is_there) =
            (self.url(), self.state().obstacle().is_none() && self.state().restoring.is_none());
        if call.permit().sites().is_empty() || self.state().unreachable {
            return Ok(());
        }
        call.permit().sites().judge_url(&url).map_err(|why| refused_page(&url, why))?;
        if is_there && !url.starts_with("http") {
            Box::pin(self.document(call)).await?;
        }
        Ok(())
    }
}
