//! The requests that Chrome stops for a tab: site rules, saved storage and login boxes come before them.

use berth_cdp::Session;
use berth_cdp::protocol::{fetch, network};
use berth_policy::SiteRefusal;

use super::Tab;
use crate::keep::{BLANK_PATH, blank_reply, web_origin};
use crate::live::Login;
use crate::text::{address, quoted};
use crate::unsafe_requests::{Challenge, Stopped, is_safe};

const MAX_LOGINS: usize = 100;

impl Tab {
    /// Left to itself, Chrome would hold a request for ever behind a login box that nobody sees.
    pub(super) fn on_held(&self, session: &Session, mut held: Stopped) {
        if held.is_response() {
            return self.0.setup.unsafe_requests.receive(session, &held);
        }
        let Some(Challenge { origin, realm }) = held.auth_challenge.take() else {
            return self.let_pass(session, held);
        };
        let login = Login { session: session.clone(), request_id: held.request_id, origin, realm };
        if self.0.setup.presence.is_present() && self.state().logins.len() < MAX_LOGINS {
            return self.update(|state| state.logins.push(login));
        }
        self.note(format!(
            "{} asked for HTTP authentication to {}, and got none. Use request_human_takeover for the user to log in.",
            address(&login.origin),
            quoted(&login.realm, 100)
        ));
        login.answer(None);
    }

    /// A page waits here until its origin's saved storage is back.
    fn let_pass(&self, session: &Session, stopped: Stopped) {
        let Stopped { request_id, request, resource_type, frame_id, .. } = &stopped;
        let is_page = resource_type == "Document";
        if is_page && request.url.ends_with(BLANK_PATH) && self.state().restoring.is_some() {
            return session.insist(blank_reply(request_id));
        }
        // The egress daemon cannot tell a document from an asset.
        let judged = is_page.then(|| self.0.setup.fence.lock().sites.judge_url(&request.url));
        if let Some(Err(why @ SiteRefusal::Unlisted { .. })) = judged {
            let is_main = frame_id == self.target_id();
            if is_main {
                self.update(|state| state.fenced = Some((request.url.clone(), why)));
            } else {
                self.note(format!(
                    "A frame was not loaded: {} {why}",
                    web_origin(&request.url).unwrap_or_default()
                ));
            }
            // Aborted, the tab keeps the page that it has.
            let reason =
                if is_main { network::ErrorReason::Aborted } else { network::ErrorReason::BlockedByClient };
            return session.insist(fetch::FailRequestParams::new(request_id.clone(), reason));
        }
        if let Some(reply) = self.replay_for(request_id).filter(|_| is_page && frame_id == self.target_id()) {
            return session.insist(reply);
        }
        if self.withholds_for_copy(request) || (is_page && self.withholds_form(frame_id, &stopped)) {
            return session
                .insist(fetch::FailRequestParams::new(request_id.to_owned(), network::ErrorReason::Aborted));
        }
        if !is_page && !is_safe(&request.method) {
            self.outdate_copy();
        }
        if is_page && frame_id == self.target_id() {
            self.release_copy();
            self.update(|state| state.pending.iter_mut().for_each(|it| it.posted = request.method == "POST"));
        }
        let (tab, session) = (self.clone(), session.clone());
        let mut params = fetch::ContinueRequestParams::new(request_id.clone());
        if is_page && stopped.network_id.is_none() {
            // Nothing else would show this download's headers, which declare its charset.
            params.intercept_response = Some(true);
        }
        params.headers = self.0.setup.device().mended_hints(&request.headers);
        let owed =
            is_page.then(|| self.storage_owed_to(frame_id, &request.url)).filter(|keys| !keys.is_empty());
        let pass =
            move |tab: &Tab| tab.0.setup.unsafe_requests.send(&session, tab.target_id(), &stopped, params);
        match owed {
            None => pass(self),
            Some(keys) => drop(tokio::spawn(async move {
                tab.sites().restore(&keys, &tab).await;
                pass(&tab);
            })),
        }
    }
}
