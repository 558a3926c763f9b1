//! Keeps a reload from sending a form again unasked, whoever started it: the agent, a person or the page.

use std::collections::HashMap;

use berth_cdp::protocol::page;
use berth_facts::PageNote;
use berth_types::text::address;

use super::Tab;
use crate::unsafe_requests::{Stopped, is_safe};

#[derive(Default)]
pub struct Reloads {
    /// The id of each reload's request, by the frame that is being reloaded.
    under_way: HashMap<String, String>,
    /// Whether the tab's next reload may send its form again.
    pub(crate) may_resend: bool,
    /// Whether a person who has the session is being asked to allow that.
    pub is_asking: bool,
}

impl Reloads {
    /// Takes note of `Page.frameStartedNavigating`.
    pub(super) fn start(&mut self, frame: &str, kind: &str, loader: Option<&str>) {
        match loader.filter(|_| kind.starts_with("reload")) {
            Some(loader) => self.under_way.insert(frame.into(), loader.into()),
            None => self.under_way.remove(frame),
        };
    }

    pub(super) fn forget_frame(&mut self, frame: &str) {
        self.under_way.remove(frame);
    }
}

impl Tab {
    /// Whether the page is the answer to a form, which reloading it would send again.
    pub fn shows_answer_to_form(&self) -> bool {
        self.state().posted
    }

    /// Reloads the page, and sends again the form that led to it.
    pub(crate) fn resend_form(&self) {
        self.update(|state| state.reloads.may_resend = true);
        self.session().post(page::ReloadParams::default());
    }

    /// Whether a frame's request for a document is a reload's that must be stopped. If so, the person who
    /// has the session is asked, or else the agent is told.
    pub(super) fn withholds_form(&self, frame: &str, stopped: &Stopped) -> bool {
        let is_reload = self.state().reloads.under_way.get(frame).is_some_and(|id| id == stopped.id());
        if !is_reload || is_safe(&stopped.request.method) {
            return false;
        }
        let (is_main, has_person) = (frame == self.target_id(), self.0.setup.presence.is_present());
        let mut is_allowed = false;
        self.update(|state| {
            is_allowed = is_main && std::mem::take(&mut state.reloads.may_resend);
            match (is_allowed, has_person) {
                (true, _) => {}
                (false, true) => state.reloads.is_asking |= is_main,
                (false, false) => state.note(PageNote::ReloadStopped(address(&stopped.request.url))),
            }
        });
        !is_allowed
    }
}
