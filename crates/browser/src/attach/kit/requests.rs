//! What the kit does to a request: answers it, holds it back, or gives it headers and a login.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_cdp::protocol::{fetch, network};
use berth_cdp::{AnyCommand, Session, with};
use berth_types::{HttpAuth, MockAnswer, web_origin};
use parking_lot::Mutex;

use super::Matcher;
use crate::attach::Setup;
use crate::paused::PausedRequest;
use crate::unsafe_requests::Stopped;

/// The most requests that are remembered as having been given a login.
const MAX_ANSWERED: usize = 1000;

#[derive(Default)]
struct Answered(Mutex<VecDeque<String>>);

/// What the kit has for a request for HTTP authentication.
pub(crate) enum Login {
    Unknown,
    Known(HttpAuth),
    /// The request was given the login, and has come back.
    Refused,
}

impl Matcher {
    fn matches(&self, request: &PausedRequest) -> bool {
        let method = request.preflight_for().unwrap_or(&request.method);
        self.mock.method.as_deref().is_none_or(|it| it == method)
            && self.pattern.as_ref().is_some_and(|it| it.is_match(request.url.as_bytes()))
    }
}

impl Setup {
    /// Sends a stopped request on with `params` and its origin's headers, unless a mock answers it.
    pub(crate) fn dispatch(
        self: &Arc<Self>,
        session: &Session,
        sender: &str,
        stopped: Stopped,
        mut params: fetch::ContinueRequestParams,
    ) {
        let request = &stopped.request;
        let matcher = self.kit().matchers.iter().rfind(|it| it.matches(request)).cloned();
        if let Some(extra) = self.headers_for(&request.url).filter(|_| request.preflight_for().is_none()) {
            let own = || {
                request
                    .headers
                    .iter()
                    .map(|(name, value)| fetch::HeaderEntry::new(name, value.as_str().unwrap_or_default()))
                    .collect()
            };
            let headers = params.headers.get_or_insert_with(own);
            headers.retain(|it| !extra.keys().any(|name| name.eq_ignore_ascii_case(&it.name)));
            headers.extend(extra.into_iter().map(|(name, value)| fetch::HeaderEntry::new(name, value)));
        }
        let Some(matcher) = matcher else {
            return self.unsafe_requests.send(session, sender, &stopped, params);
        };
        if request.preflight_for().is_some() {
            return match matcher.mock.answer {
                MockAnswer::Real => session.post_repeatable(params),
                _ => session.post_repeatable(answer(&stopped, 204, &BTreeMap::new(), "")),
            };
        }
        matcher.hits.fetch_add(1, Ordering::Relaxed);
        let (setup, session, sender) = (self.clone(), session.clone(), sender.to_owned());
        tokio::spawn(async move {
            tokio::time::sleep(Duration::from_millis(matcher.mock.delay_ms.into())).await;
            // A mock that was removed meanwhile must put nothing into a page that may have a secret by now.
            let stands = setup.kit().matchers.iter().any(|it| Arc::ptr_eq(it, &matcher));
            let command = match &matcher.mock.answer {
                MockAnswer::Given { status, headers, body } if stands => {
                    AnyCommand::new(answer(&stopped, *status, headers, body))
                }
                MockAnswer::Real => return setup.unsafe_requests.send(&session, &sender, &stopped, params),
                // The agent meant this request never to reach the site.
                _ => AnyCommand::new(fetch::FailRequestParams::new(
                    stopped.request_id.clone(),
                    network::ErrorReason::Failed,
                )),
            };
            setup.recorder.stand_in(stopped.id(), &stopped.request.url, "mock");
            session.post_repeatable(command);
        });
    }

    /// Says whether a mock takes the place of a request's site.
    pub(crate) fn mocks_answer(&self, request: &PausedRequest) -> bool {
        self.kit()
            .matchers
            .iter()
            .rfind(|it| it.matches(request))
            .is_some_and(|it| it.mock.answer != MockAnswer::Real)
    }

    /// Returns the extra headers of the origin of `url`.
    pub fn headers_for(&self, url: &str) -> Option<BTreeMap<String, String>> {
        let in_force = self.kit();
        let headers = Some(&in_force.kit.headers).filter(|it| !it.is_empty())?;
        headers.get(&web_origin(url)?).cloned()
    }

    /// Finds the login for a request that `origin` has challenged. Each request gets it once.
    pub(crate) fn login_for(&self, origin: &str, request_id: &str) -> Login {
        let Some(login) = web_origin(origin).and_then(|it| self.kit().kit.logins.get(&it).cloned()) else {
            return Login::Unknown;
        };
        let mut answered = self.data.get::<Answered>().0.lock();
        if answered.iter().any(|it| it == request_id) {
            return Login::Refused;
        }
        answered.truncate(MAX_ANSWERED);
        answered.push_front(request_id.into());
        Login::Known(login)
    }
}

/// Makes a mock's answer. A page of another origin may read it, unless the mock says otherwise, and no cache may keep it.
fn answer(
    stopped: &Stopped,
    status: u32,
    given: &BTreeMap<String, String>,
    body: &str,
) -> fetch::FulfillRequestParams {
    let (request, mut headers) = (&stopped.request, given.clone());
    let allowed = [
        ("access-control-allow-origin", request.header("origin")),
        ("access-control-allow-credentials", request.header("origin").map(|_| "true")),
        ("access-control-allow-methods", request.preflight_for()),
        ("access-control-allow-headers", request.header("access-control-request-headers")),
        ("access-control-max-age", request.preflight_for().map(|_| "0")),
    ];
    for (name, value) in allowed.into_iter().filter_map(|(name, value)| Some((name, value?))) {
        headers.entry(name.into()).or_insert_with(|| value.into());
    }
    headers.insert("cache-control".into(), "no-store".into());
    let headers: Vec<_> =
        headers.into_iter().map(|(name, value)| fetch::HeaderEntry::new(name, value)).collect();
    with!(
        fetch::FulfillRequestParams::new(stopped.request_id.clone(), status),
        response_headers = headers,
        // Chrome refuses a status for which it knows no phrase.
        response_phrase = "Mocked",
        body = BASE64_STANDARD.encode(body)
    )
}
