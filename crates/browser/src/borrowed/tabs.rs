//! How a borrowed context gets its tabs, and lets go of them.

use berth_cdp::protocol::{page, runtime, target};
use berth_cdp::{Ignored, Session, with};
use berth_facts::{Note, PageNote};
use berth_policy::network::Destination;
use futures_util::future::join_all;
use serde_json::Value;

use crate::attach::SecondSession;
use crate::context::Context;
use crate::error::Result;
use crate::invocation::WORLD;
use crate::tab::Tab;
use crate::targets::{create_target, list_targets, within_deadline};

impl Context {
    /// Whether it is a part of the person's own browser.
    pub fn is_borrowed(&self) -> bool {
        self.setup().loan.is_some()
    }

    /// Opens a blank tab behind the one that the person is looking at.
    pub(crate) async fn open_behind(&self) -> Result<Tab> {
        self.own_tab(&self.add_behind().await?)
    }

    /// Gives the new tab's id.
    async fn add_behind(&self) -> Result<String> {
        let blank = with!(target::CreateTargetParams::new("about:blank"), background = true);
        let target_id = create_target(self.root(), blank).await?;
        self.take_in(&target_id).await.map(|()| target_id)
    }

    /// Opens a link in a new tab, which the agent is told of as of any popup.
    pub(super) fn open_link(&self, url: &str, referrer: &str) -> Option<()> {
        Destination::of(url).filter(|_| !self.is_yielded())?;
        let (context, opener) = (self.clone(), self.shown_tab()?);
        let visit = with!(
            page::NavigateParams::new(url),
            referrer = referrer,
            transition_type = page::TransitionType::Link
        );
        opener.update(|state| state.openings += 1);
        let opening = async move {
            context.check_room()?;
            let id = context.add_behind().await?;
            let tab = context
                .live_tabs()
                .into_iter()
                .find(|it| it.target_id() == id)
                .ok_or(berth_cdp::Error::Detached)?;
            // A tab that leaves its first process while that is being set up may crash.
            within_deadline(tab.session().send::<Ignored>(runtime::EvaluateParams::new("0"))).await?;
            tab.session().post(visit);
            Result::<()>::Ok(())
        };
        tokio::spawn(
            async move { opening.await.map_err(|error| opener.note(Note::Failed(error.into_cause()))) },
        );
        Some(())
    }

    /// Takes a tab that the person has lent, as it is, and makes it the active one.
    pub async fn take_lent(&self, target_id: &str) -> Result<Tab> {
        self.check_room()?;
        self.setup().loan.iter().for_each(|loan| _ = loan.lent.lock().insert(target_id.into()));
        self.take_in(target_id).await?;
        let tab = self.own_tab(target_id)?;
        tokio::spawn(tab.clone().enter_frames(tab.session().clone()));
        self.activate(&tab).map(|()| tab)
    }

    async fn take_in(&self, target_id: &str) -> Result<()> {
        let targets = list_targets(self.root(), &["page"]).await?;
        let mut info =
            targets.into_iter().find(|it| it.target_id == target_id).ok_or(berth_cdp::Error::Detached)?;
        // The tab that opened it is none of this session's.
        (info.opener_id, info.can_access_opener) = (None, false);
        if let Some(site) = Destination::of(&info.url) {
            self.setup().may_reach(site).await;
        }
        self.adopt(SecondSession::open(self.setup(), target_id).await?.keep(), &info);
        Ok(())
    }

    /// Leaves a tab to the person, if it is one of these.
    pub fn give_back(&self, target_id: &str) {
        if let Some(tab) = self.live_tabs().into_iter().find(|it| it.target_id() == target_id) {
            self.drop_tab(&tab, PageNote::TabTakenBack);
            tab.leave();
        }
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

    /// Makes Berth's world in the documents that a target had before it was lent, so that input there is heard.
    pub(crate) async fn enter_frames(self, target: Session) {
        let tree = within_deadline(target.send::<Value>(page::GetFrameTreeParams::default()))
            .await
            .unwrap_or_default();
        let mut unvisited = vec![&tree["frameTree"]];
        while let Some(node) = unvisited.pop().filter(|_| !self.is_closed()) {
            if let Some(frame) = node["frame"]["id"].as_str() {
                target
                    .post(with!(page::CreateIsolatedWorldParams::new(frame.to_owned()), world_name = WORLD));
            }
            unvisited.extend(node["childFrames"].as_array().into_iter().flatten());
        }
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
