//! Passes what happens in a tab on to the parts of this crate.

use berth_browser::unsafe_requests::{Stopped, is_safe};
use berth_browser::{Observer, Placeholder, Tab};
use berth_cdp::protocol::{fetch, network};
use berth_cdp::{AnyCommand, Event, Session};
use futures_util::future::BoxFuture;
use serde_json::Value;

use crate::session_storage::SessionStorage;
use crate::tabs::SavedTab;
use crate::views::KeptTab;

/// The observer that a browser needs for its sites' data to be kept.
pub struct Keeper;

impl Observer for Keeper {
    fn hear(&self, tab: &Tab, session: &Session, event: &Event<'_>) {
        let tab = KeptTab::of(tab);
        tab.hear_storage(session, event);
        tab.hear_answer(event);
    }

    fn caught_up(&self, tab: &Tab, frame_tree: &Value) {
        KeptTab::of(tab).catch_up_on_frames(frame_tree);
    }

    fn child_attached(&self, tab: &Tab, session: &Session) {
        KeptTab::of(tab).give_items_to_frame(session);
    }

    /// A popup starts with a copy of its opener's sessionStorage.
    fn popup_opened(&self, popup: &Tab, opener: &Tab) {
        let copy = KeptTab::of(opener).kept::<SessionStorage>().clone();
        KeptTab::of(popup).change(|kept: &mut SessionStorage| *kept = copy);
    }

    fn stands_for(&self, tab: &Tab, saved: &Placeholder) {
        KeptTab::of(tab).change(|kept: &mut SessionStorage| *kept = SavedTab::behind(saved).session_storage);
    }

    fn closed(&self, tab: &Tab) {
        KeptTab::of(tab).leave_storage();
    }

    fn intercept(&self, tab: &Tab, stopped: &Stopped) -> Option<AnyCommand> {
        let (tab, id) = (KeptTab::of(tab), &stopped.request_id);
        if let Some(copy) = is_own_page(&tab, stopped).then(|| tab.replay_for(id)).flatten() {
            return Some(AnyCommand::new(copy));
        }
        let refusal =
            || AnyCommand::new(fetch::FailRequestParams::new(id.clone(), network::ErrorReason::Aborted));
        tab.withholds_for_copy(&stopped.request).then(refusal)
    }

    /// A page waits here until its origin's saved storage is back.
    fn before_sending(&self, tab: &Tab, stopped: &Stopped) -> Option<BoxFuture<'static, ()>> {
        let (tab, Stopped { request, frame_id, resource_type, .. }) = (KeptTab::of(tab), stopped);
        if resource_type != "Document" {
            if !is_safe(&request.method) {
                tab.outdate_copy();
            }
            return None;
        }
        if is_own_page(&tab, stopped) {
            tab.release_copy();
        }
        let keys = Some(tab.storage_owed_to(frame_id, &request.url)).filter(|keys| !keys.is_empty())?;
        Some(Box::pin(async move { tab.sites().restore(&keys, &tab).await }))
    }
}

/// Says whether a request is for the tab's main document.
fn is_own_page(tab: &Tab, stopped: &Stopped) -> bool {
    stopped.resource_type == "Document" && stopped.frame_id == tab.target_id()
}
