//! The requests that Chrome stops for a tab: site rules, saved storage and login boxes come before them.

use berth_cdp::Session;
use berth_cdp::protocol::{fetch, network};
use berth_facts as facts;
use berth_facts::PageNote;
use berth_policy::SiteRefusal;
use berth_types::text::address;
use berth_types::web_origin;

use super::Tab;
use crate::attach::Login;
use crate::loan::Loan;
use crate::paused::{BLANK_PATH, answer_challenge, blank_reply};
use crate::unsafe_requests::{Challenge, Stopped};

const MAX_LOGINS: usize = 100;

impl Tab {
    /// Left to itself, Chrome would hold a request for ever behind a login box that nobody sees.
    pub(super) fn on_held(&self, session: &Session, mut held: Stopped) {
        if held.is_response() {
            return self.0.setup.unsafe_requests.receive(session, &held);
        }
        let Some(Challenge { origin, realm }) = held.auth_challenge.take() else {
            if self.is_borrowed() {
                return drop(tokio::spawn(self.clone().screen(session.clone(), held)));
            }
            return self.let_pass(session, held);
        };
        if self.0.setup.loan.as_ref().is_some_and(Loan::is_yielded) {
            let own_box = fetch::AuthChallengeResponse::new(fetch::AuthChallengeResponseResponse::Default);
            return session.post_repeatable(fetch::ContinueWithAuthParams::new(held.request_id, own_box));
        }
        let login = HttpLogin { session: session.clone(), request_id: held.request_id, origin, realm };
        let known = self.0.setup.login_for(&login.origin, &login.request_id);
        if let Login::Known(it) = &known {
            return login.answer(Some((&it.username, it.password.expose())));
        }
        if self.0.setup.presence.is_present() && self.state().logins.len() < MAX_LOGINS {
            return self.update(|state| state.logins.push(login));
        }
        let (origin, realm) = (address(&login.origin), login.realm.clone());
        self.note(match known {
            Login::Refused => PageNote::HttpLoginRefused(origin),
            _ => PageNote::HttpAuthentication(facts::HttpAuthentication { origin, realm }),
        });
        login.answer(None);
    }

    /// Sends a request on, unless the rules or the observer have something else for it.
    pub(crate) fn let_pass(&self, session: &Session, stopped: Stopped) {
        let Stopped { request_id, request, resource_type, frame_id, .. } = &stopped;
        let is_page = resource_type == "Document";
        if is_page && request.url.ends_with(BLANK_PATH) && self.state().restoring.is_some() {
            return session.post_repeatable(blank_reply(request_id));
        }
        // The egress daemon cannot tell a document from an asset.
        let judged = is_page.then(|| self.0.setup.fence.lock().sites.judge_url(&request.url));
        if let Some(Err(why @ SiteRefusal::Unlisted { .. })) = judged {
            let is_main = frame_id == self.target_id();
            if is_main {
                self.update(|state| state.fenced = Some((request.url.clone(), why)));
            } else {
                let url = web_origin(&request.url).unwrap_or_default();
                self.note(PageNote::FrameRefused(facts::Ruling { url, rule: why.to_string() }));
            }
            // Aborted, the tab keeps the page that it has.
            let reason =
                if is_main { network::ErrorReason::Aborted } else { network::ErrorReason::BlockedByClient };
            return session.post_repeatable(fetch::FailRequestParams::new(request_id.clone(), reason));
        }
        if let Some(answer) = self.0.observer.intercept(self, &stopped) {
            return session.post_repeatable(answer);
        }
        if is_page && self.withholds_form(frame_id, &stopped) {
            return session.post_repeatable(fetch::FailRequestParams::new(
                request_id.clone(),
                network::ErrorReason::Aborted,
            ));
        }
        if is_page && frame_id == self.target_id() {
            self.update(|state| state.pending.iter_mut().for_each(|it| it.posted = request.method == "POST"));
        }
        let (tab, session) = (self.clone(), session.clone());
        let mut params = fetch::ContinueRequestParams::new(request_id.clone());
        if is_page && stopped.network_id.is_none() {
            // Nothing else would show this download's headers, which declare its charset.
            params.intercept_response = Some(true);
        }
        params.headers = self.0.setup.device().mended_hints(&request.headers);
        let prerequisite = self.0.observer.before_sending(self, &stopped);
        let local =
            berth_types::project::split(&request.url).map(|(root, path)| (root.to_owned(), path.to_owned()));
        let pass = move |tab: &Tab| match local.filter(|_| !tab.0.setup.mocks_answer(&stopped.request)) {
            Some(file) => tab.serve_local(&session, stopped, file),
            None => tab.0.setup.dispatch(&session, tab.target_id(), stopped, params),
        };
        match prerequisite {
            None => pass(self),
            Some(prerequisite) => drop(tokio::spawn(async move {
                prerequisite.await;
                pass(&tab);
            })),
        }
    }
}

/// A request that waits for HTTP authentication.
pub struct HttpLogin {
    pub session: Session,
    pub request_id: String,
    pub origin: String,
    pub realm: String,
}

impl HttpLogin {
    pub fn answer(&self, given: Option<(&str, &str)>) {
        self.session.post_repeatable(answer_challenge(self.request_id.clone(), given));
    }
}
