//! Brings back a page without asking its site again, where asking could repeat a deed.
//!
//! The answer to a POST, or to an address that is not plainly harmless, is copied as it arrives and saved
//! with its tab. On waking, Berth answers the tab's request with that copy.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_browser::unsafe_requests::is_safe;
use berth_browser::{BLANK_PATH, Evaluated, PausedRequest, within_deadline};
use berth_cdp::protocol::{fetch, network, runtime};
use berth_cdp::{Event, with};
use berth_facts as facts;
use berth_facts::DataNote;
use berth_policy::judge::{Revisit, revisiting};
use berth_types::text::{address, clipped};
use serde::{Deserialize, Serialize};

use crate::views::KeptTab;

/// A larger page is not copied. What acknowledges a deed is small.
const MAX_COPY_BYTES: usize = 512 << 10;

/// These describe one transfer, or would make the browser do something again.
const DROPPED_HEADERS: [&str; 7] = [
    "clear-site-data",
    "connection",
    "content-encoding",
    "content-length",
    "refresh",
    "set-cookie",
    "transfer-encoding",
];

/// An application may do the deed in its address from a script, a frame or a picture.
const INERT_POLICY: &str = "default-src 'none'; style-src * 'unsafe-inline'; font-src * data:; img-src data:";

const NOT_LOADED_PAGE: &str = "<!doctype html><title>Not loaded</title><p>Berth did not load this address again, \
                               because it may do something each time. Reload the page if that is safe.";

/// A site's answer to a tab's request.
#[derive(Deserialize, Eq, PartialEq, Serialize)]
pub(crate) struct PageCopy {
    status: u32,
    headers: Vec<(String, String)>,
    base64: String,
    /// Whether it answered a POST.
    posted: bool,
}

/// What a tab knows of the answer that its page came from.
#[derive(Default)]
pub(crate) struct Copies {
    /// The latest answer to the tab's own request, whose body is still on its way.
    arriving: Option<Answer>,
    present: Option<Copied>,
    /// What the tab's next request for its saved address is answered with.
    replay: Option<fetch::FulfillRequestParams>,
    /// The context's count of inputs when the tab was given a copy, until it asks its site for a page.
    replayed_at: Option<u64>,
}

struct Copied {
    copy: Arc<PageCopy>,
    /// The tab's count of documents and its address, without a fragment, when the copy was made.
    page: (u64, String),
    /// The context's count of inputs at that time.
    acts: u64,
}

/// `Network.responseReceived`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    request_id: String,
    response: Head,
}

#[derive(Deserialize)]
struct Head {
    status: u32,
    headers: BTreeMap<String, String>,
}

/// The fields that tell whether a network event is about the tab's own request.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct About {
    request_id: String,
    loader_id: Option<String>,
    frame_id: Option<String>,
}

/// `Network.getResponseBody`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Body {
    body: String,
    base64_encoded: bool,
}

fn judged(url: &str) -> Revisit {
    url::Url::parse(url).map_or(Revisit::Harmless, |url| revisiting(&url))
}

impl KeptTab {
    fn page(&self) -> (u64, String) {
        let state = self.state();
        (state.documents, state.url.split('#').next().unwrap_or_default().into())
    }

    /// Returns the copy of the present page, unless a script has since given it another address.
    pub(crate) fn page_copy(&self) -> Option<Arc<PageCopy>> {
        let page = self.page();
        self.kept::<Copies>().present.as_ref().filter(|it| it.page == page).map(|it| it.copy.clone())
    }
}

/// Returns the parameters of `Fetch.fulfillRequest` that stand in for the site, if it is not to be
/// asked, and what the agent must know of how the page came back.
pub(crate) fn replay(
    url: &str,
    posted: bool,
    copy: Option<&PageCopy>,
) -> (Option<fetch::FulfillRequestParams>, Option<DataNote>) {
    let (shown, is_deed) = (address(url), judged(url) == Revisit::Deed);
    let note = match copy {
        Some(copy) if copy.posted => DataNote::CopyOfFormAnswer(shown),
        Some(_) if is_deed => DataNote::CopyWithoutScripts(shown),
        Some(_) => DataNote::Copy(shown),
        None if is_deed => DataNote::NotLoadedAgain(shown),
        None if posted => return (None, Some(DataNote::LoadedByGet(shown))),
        None => return (None, None),
    };
    let placeholder = PageCopy {
        status: 200,
        headers: vec![("content-type".into(), "text/html".into())],
        base64: BASE64_STANDARD.encode(NOT_LOADED_PAGE),
        posted: false,
    };
    let PageCopy { status, headers, base64, .. } = copy.unwrap_or(&placeholder);
    let mut headers: Vec<_> =
        headers.iter().map(|(name, value)| fetch::HeaderEntry::new(name, value)).collect();
    headers.extend(is_deed.then(|| fetch::HeaderEntry::new("content-security-policy", INERT_POLICY)));
    let reply = with!(
        fetch::FulfillRequestParams::new(String::new(), *status),
        response_phrase = "Saved",
        response_headers = headers,
        body = base64.clone()
    );
    (Some(reply), Some(note))
}

impl KeptTab {
    /// Takes in one of the tab's network events, if it is about the request for its page.
    pub(crate) fn hear_answer(&self, event: &Event<'_>) -> Option<()> {
        match event.method {
            "Network.responseReceived" => {
                let About { request_id, loader_id, frame_id } = event.read()?;
                // While a tab is restored, the answer may be Berth's own. A person's pages are not copied.
                let is_wanted = self.kept::<Copies>().replay.is_none() && !self.is_attended();
                if is_wanted && loader_id? == request_id && frame_id? == self.target_id() {
                    self.change(|copies: &mut Copies| copies.arriving = event.read());
                }
            }
            "Network.loadingFinished" => {
                let awaited = self.kept::<Copies>().arriving.as_ref()?.request_id.clone();
                event.read::<About>().filter(|it| it.request_id == awaited)?;
                let mut answer = None;
                self.change(|copies: &mut Copies| answer = copies.arriving.take());
                let (page, posted) = (self.page(), self.shows_answer_to_form());
                let url = self.state().url.clone();
                if (posted || judged(&url) != Revisit::Harmless) && !url.ends_with(BLANK_PATH) {
                    tokio::spawn(self.clone().copy_page(answer?, page, posted));
                }
            }
            _ => {}
        }
        Some(())
    }

    async fn copy_page(self, answer: Answer, page: (u64, String), posted: bool) -> Option<()> {
        let (session, acts) = (self.session(), self.setup().acts());
        let body = session.send_repeatable(network::GetResponseBodyParams::new(answer.request_id.clone()));
        let charset = session.send::<Evaluated>(runtime::EvaluateParams::new("document.characterSet"));
        let Body { body, base64_encoded } = within_deadline(body).await.ok()?;
        // Chrome gives text decoded, so the bytes of another encoding are not known.
        let is_exact =
            body.is_ascii() || within_deadline(charset).await.ok()?.returned().ok()?.value == "UTF-8";
        if !is_exact || body.len() > MAX_COPY_BYTES {
            return None;
        }
        let Head { status, headers } = answer.response;
        let headers = (headers.iter())
            .filter(|(name, _)| !DROPPED_HEADERS.iter().any(|it| name.eq_ignore_ascii_case(it)))
            .flat_map(|(name, values)| values.lines().map(move |value| (name.clone(), value.to_owned())));
        let base64 = if base64_encoded { body } else { BASE64_STANDARD.encode(body) };
        let copy = Arc::new(PageCopy { status, headers: headers.collect(), base64, posted });
        if self.page().0 == page.0 {
            self.change(|copies: &mut Copies| copies.present = Some(Copied { copy, page, acts }));
        }
        Some(())
    }

    /// Says that the page is changing something on its site. If that follows input, the page is one to work
    /// in, and its copy would hide the work.
    pub(crate) fn outdate_copy(&self) {
        let acts = self.setup().acts();
        let is_worked_in =
            self.kept::<Copies>().present.as_ref().is_some_and(|it| it.acts != acts && !it.copy.posted);
        if is_worked_in && judged(&self.state().url) != Revisit::Deed {
            self.change(|copies: &mut Copies| copies.present = None);
        }
    }

    /// Says whether a request that may change something comes from a copy that nobody has acted on. Its
    /// scripts would send again what they sent for the original.
    pub(crate) fn withholds_for_copy(&self, request: &PausedRequest) -> bool {
        let is_untouched = self.kept::<Copies>().replayed_at == Some(self.setup().acts());
        let is_withheld =
            is_untouched && !self.is_scripted() && !is_safe(&request.method) && !self.is_attended();
        if is_withheld {
            self.note(DataNote::RequestOfCopyWithheld(facts::Request {
                method: clipped(&request.method, 20),
                url: address(request.url.split('?').next().unwrap_or_default()),
            }));
        }
        is_withheld
    }

    /// Notes that the tab is leaving any copy.
    pub(crate) fn release_copy(&self) {
        if self.kept::<Copies>().replayed_at.is_some() {
            self.change(|copies: &mut Copies| copies.replayed_at = None);
        }
    }

    /// Has the tab's own requests answered with `reply` until the result is dropped.
    pub(crate) fn replaying(&self, reply: fetch::FulfillRequestParams) -> Replaying<'_> {
        let acts = self.setup().acts();
        self.change(|copies: &mut Copies| (copies.replay, copies.replayed_at) = (Some(reply), Some(acts)));
        Replaying(self)
    }

    /// Returns the parameters of `Fetch.fulfillRequest` for a request of the tab's own, if it gets a copy.
    pub(crate) fn replay_for(&self, request_id: &str) -> Option<fetch::FulfillRequestParams> {
        self.state().restoring.as_ref()?;
        let mut reply = self.kept::<Copies>().replay.clone()?;
        reply.request_id = request_id.to_owned().into();
        Some(reply)
    }

    /// Makes `copy` that of the present page, which was loaded from it or lived on.
    pub(crate) fn adopt_copy(&self, copy: Option<Arc<PageCopy>>, url: &str) {
        let Some(copy) = copy else { return };
        let (acts, url) = (self.setup().acts(), url.split('#').next().unwrap_or_default());
        let page = (self.page().0.max(1), url.into());
        self.change(|copies: &mut Copies| copies.present = Some(Copied { copy, page, acts }));
    }
}

pub(crate) struct Replaying<'a>(&'a KeptTab);

impl Drop for Replaying<'_> {
    fn drop(&mut self) {
        self.0.change(|copies: &mut Copies| copies.replay = None);
    }
}
