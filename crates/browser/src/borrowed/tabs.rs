//! How a borrowed context gets its tabs, and lets go of them.

use berth_cdp::protocol::target;
use berth_cdp::{Ignored, with};
use berth_facts::PageNote;
use berth_policy::network::Destination;
use futures_util::future::join_all;

use crate::attach::SecondSession;
use crate::context::{Context, create_target};
use crate::error::Result;
use crate::tab::Tab;
use crate::targets::{list_targets, within_deadline};

impl Context {
    /// Whether it is a part of the person's own browser.
    pub fn is_borrowed(&self) -> bool {
        self.setup().loan.is_some()
    }

    /// Opens a blank tab behind the one that the person is looking at.
    pub(crate) async fn open_behind(&self) -> Result<Tab> {
        let blank = with!(target::CreateTargetParams::new("about:blank"), background = true);
        self.take_in(&create_target(self.root(), blank).await?).await
    }

    /// Takes a tab that the person has lent, as it is, and makes it the active one.
    pub async fn take_lent(&self, target_id: &str) -> Result<Tab> {
        self.check_room()?;
        self.setup().loan.iter().for_each(|loan| _ = loan.lent.lock().insert(target_id.into()));
        let tab = self.take_in(target_id).await?;
        self.activate(&tab).map(|()| tab)
    }

    async fn take_in(&self, target_id: &str) -> Result<Tab> {
        let targets = list_targets(self.root(), &["page"]).await?;
        let mut info =
            targets.into_iter().find(|it| it.target_id == target_id).ok_or(berth_cdp::Error::Detached)?;
        // The tab that opened it is none of this session's.
        (info.opener_id, info.can_access_opener) = (None, false);
        if let Some(site) = Destination::of(&info.url) {
            self.setup().may_reach(site).await;
        }
        self.adopt(SecondSession::open(self.setup(), target_id).await?.keep(), &info);
        self.own_tab(target_id)
    }

    /// Leaves a tab to the person, if it is one of these. Returns whether it was lent.
    pub fn give_back(&self, target_id: &str) -> Option<bool> {
        let tab = self.live_tabs().into_iter().find(|it| it.target_id() == target_id)?;
        let was_lent = tab.is_lent();
        self.drop_tab(&tab, PageNote::TabTakenBack);
        tab.leave();
        Some(was_lent)
    }

    /// Closes the tabs that the session opened, unless the person is using them, and leaves the rest.
    pub(crate) async fn end_loan(&self) {
        let end = async |tab: Tab| {
            if tab.is_lent() || self.is_yielded() {
                self.give_back(tab.target_id());
            } else {
                let closing = target::CloseTargetParams::new(tab.target_id().to_owned());
                let _ = within_deadline(self.root().send_repeatable::<Ignored>(closing)).await;
            }
        };
        join_all(self.live_tabs().into_iter().map(end)).await;
    }
}

impl Tab {
    /// Whether it is in the person's own browser.
    pub fn is_borrowed(&self) -> bool {
        self.setup().loan.is_some()
    }

    pub(crate) fn is_lent(&self) -> bool {
        self.setup().loan.as_ref().is_some_and(|loan| loan.lent.lock().contains(self.target_id()))
    }

    /// Ends Berth's hold on the tab, and with it all interception and emulation. The page runs on.
    pub(crate) fn leave(&self) {
        let setup = self.setup();
        setup.loan.iter().for_each(|loan| _ = loan.lent.lock().remove(self.target_id()));
        setup
            .attachments()
            .iter()
            .filter(|it| it.target_id == self.target_id())
            .for_each(|it| it.step_in_until(0));
        let detach =
            with!(target::DetachFromTargetParams::default(), session_id = self.session().id().to_owned());
        setup.root.post_repeatable(detach);
    }
}
