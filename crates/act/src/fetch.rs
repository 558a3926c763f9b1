//! One HTTP request with a session's cookies and through its proxy.
//!
//! It is a hidden page's navigation, stopped before anything is shown. So no page's CORS or Content
//! Security Policy applies, and what comes back never runs.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_browser::unsafe_requests::{Progress, Purpose, UnsafeRequests, is_safe};
use berth_browser::{Call, Context, HiddenPage, Paused, Result};
use berth_cdp::protocol::{fetch, network, page};
use berth_cdp::{Ignored, with};
use berth_facts as facts;
use berth_facts::{ActRefusal, Attempt, BrowserRefusal};
use berth_policy::{Address, Permission};
use berth_types::text::address;
use serde::Deserialize;
use serde_json::Value;

use crate::hold::authorize_request;

/// Headers that the browser must be left to set.
const OWN_HEADERS: [&str; 8] =
    ["host", "cookie", "content-length", "connection", "transfer-encoding", "upgrade", "te", "keep-alive"];

pub struct FetchRequest {
    pub address: Address,
    pub method: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
    /// How much of the reply's body to read.
    pub max_bytes: usize,
}

pub struct Fetched {
    /// The address after redirects.
    pub url: String,
    pub status: u32,
    /// The reply's headers, with lower-case names and without cookies.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    /// Whether the body went on past `max_bytes`.
    pub cut: bool,
}

pub async fn fetch(context: &Context, call: &Call, request: FetchRequest) -> Result<Fetched> {
    call.require(Permission::Script)?;
    let request = request.checked()?;
    Box::pin(authorize_request(context, call, &request)).await?;
    // The call's own headers come last, and so win.
    let extra = context.setup().headers_for(request.address.as_str()).unwrap_or_default();
    let request = FetchRequest { headers: extra.into_iter().chain(request.headers).collect(), ..request };
    let opening = HiddenPage::open_for_request(context.setup(), request.address.as_str());
    let exchange = async { exchange(opening.await?, context.unsafe_requests(), call, &request).await };
    let url = address(request.address.as_str());
    call.tried(Attempt::AskedSite(url.clone()));
    let late = if request.is_safe() { ActRefusal::RequestLate } else { ActRefusal::UnsafeRequestLate };
    let late = |_| Err(late(facts::Wait { url, ms: call.allowed_ms() }).into());
    tokio::time::timeout_at(call.deadline(), exchange).await.unwrap_or_else(late)
}

fn is_token(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_.".contains(&it))
}

/// Fails unless an agent may set this header.
pub fn check_header(name: &str, value: &str) -> Result<()> {
    let own = OWN_HEADERS.iter().any(|own| own.eq_ignore_ascii_case(name))
        || name.to_lowercase().starts_with("proxy-");
    if own || !is_token(name) || value.contains(char::is_control) {
        return Err(ActRefusal::BadHeader(name.into()).into());
    }
    Ok(())
}

impl FetchRequest {
    pub fn is_safe(&self) -> bool {
        is_safe(&self.method)
    }

    fn checked(mut self) -> Result<Self> {
        self.method = self.method.trim().to_ascii_uppercase();
        if !self.address.url().scheme().starts_with("http") {
            return Err(ActRefusal::NotHttp(()).into());
        }
        if !is_token(&self.method) || matches!(self.method.as_str(), "CONNECT" | "TRACE") {
            return Err(ActRefusal::BadMethod(self.method).into());
        }
        if self.body.is_some() && matches!(self.method.as_str(), "GET" | "HEAD") {
            return Err(ActRefusal::BodyNotAllowed(self.method).into());
        }
        self.headers.iter().try_for_each(|(name, value)| check_header(name, value))?;
        Ok(self)
    }

    /// Makes the command that sends one hop on. Like a script of the site's own, it
    /// names the site as its origin. The caller's headers go to that origin alone.
    fn continuation(&self, paused: &Paused, first: bool) -> fetch::ContinueRequestParams {
        let origin = self.address.url().origin();
        let mut headers = paused.request.headers.clone();
        let mut set = |name: &str, value: &str| {
            headers.retain(|known, _| !known.eq_ignore_ascii_case(name));
            headers.insert(name.into(), value.into());
        };
        set("Accept", "*/*");
        let method = if first { &self.method } else { &paused.request.method };
        if url::Url::parse(&paused.request.url).is_ok_and(|url| url.origin() == origin) {
            set("Referer", &format!("{}/", origin.ascii_serialization()));
            if !matches!(method.as_str(), "GET" | "HEAD") {
                set("Origin", &origin.ascii_serialization());
                let is_json = |body: &str| {
                    serde_json::from_str::<Value>(body).is_ok_and(|it| it.is_object() || it.is_array())
                };
                self.body.iter().for_each(|body| {
                    set(
                        "Content-Type",
                        if is_json(body) { "application/json" } else { "text/plain;charset=UTF-8" },
                    )
                });
            }
            self.headers.iter().for_each(|(name, value)| set(name, value));
        } else {
            headers.retain(|known, _| !self.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case(known)));
        }
        let headers: Vec<_> = headers
            .iter()
            .map(|(name, value)| fetch::HeaderEntry::new(name, value.as_str().unwrap_or_default()))
            .collect();
        let mut params = with!(
            fetch::ContinueRequestParams::new(paused.request_id.clone()),
            method = method,
            headers = headers
        );
        params.post_data = self
            .body
            .as_ref()
            .filter(|_| *method == self.method)
            .map(|body| BASE64_STANDARD.encode(body).into());
        params
    }
}

/// One hop of an unsafe request. When dropped, it is no longer under way.
struct Hop<'a> {
    requests: &'a UnsafeRequests,
    id: String,
}

impl Hop<'_> {
    fn end(&self, end: Progress) {
        self.requests.advance(&self.id, |progress| if progress.is_under_way() { end } else { progress });
    }
}

impl Drop for Hop<'_> {
    fn drop(&mut self) {
        self.end(Progress::Cancelled);
    }
}

async fn exchange(
    mut page: HiddenPage,
    requests: &UnsafeRequests,
    call: &Call,
    request: &FetchRequest,
) -> Result<Fetched> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Ended {
        #[serde(default)]
        error_text: String,
    }

    let patterns = [fetch::RequestStage::Request, fetch::RequestStage::Response]
        .map(|stage| with!(fetch::RequestPattern::default(), request_stage = stage));
    page.send::<Ignored>(with!(
        fetch::EnableParams::default(),
        patterns = patterns,
        handle_auth_requests = true
    ))
    .await?;
    let mut url = request.address.as_str().to_owned();
    let mut ended = page.session().send::<Ended>(page::NavigateParams::new(&url));
    let (mut first, mut hop) = (true, None::<Hop<'_>>);
    loop {
        let paused = tokio::select! {
            paused = page.next_paused() => paused?,
            ended = &mut ended => {
                let failed = facts::NotLoaded { url: address(&url), reason: ended?.error_text };
                return Err(BrowserRefusal::NotLoaded(failed).into());
            }
        };
        url.clone_from(&paused.request.url);
        if let Err(why) = call.permit().sites().judge_url(&url) {
            let _ = page
                .send::<Ignored>(fetch::FailRequestParams::new(
                    paused.request_id.clone(),
                    network::ErrorReason::Aborted,
                ))
                .await;
            return Err(ActRefusal::RedirectRefused(facts::Ruling {
                url: address(&url),
                rule: why.to_string(),
            })
            .into());
        }
        if let Some((hop, status)) = hop.take().zip(paused.response_status_code) {
            hop.end(Progress::Answered(status));
        }
        let header = |name: &str| paused.response_headers.iter().any(|it| it.name.eq_ignore_ascii_case(name));
        let params = match (paused.response_status_code, &paused.response_error_reason) {
            (None, None) => request.continuation(&paused, std::mem::take(&mut first)),
            (Some(301 | 302 | 303 | 307 | 308), _) if header("location") => {
                fetch::ContinueRequestParams::new(paused.request_id.clone())
            }
            (_, Some(_)) => fetch::ContinueRequestParams::new(paused.request_id.clone()),
            (Some(status), None) => {
                call.tried(Attempt::GotAnswer(()));
                return read_reply(&page, paused, status, request.max_bytes).await;
            }
        };
        if let Some(method) = params.method.as_deref().filter(|method| !is_safe(method)) {
            let Hop { id, .. } =
                hop.insert(Hop { requests, id: paused.network_id.unwrap_or(paused.request_id) });
            requests.begin(id, page.session().id(), (method, &url), Purpose::Data).await;
        }
        page.send::<Ignored>(params).await?;
    }
}

async fn read_reply(page: &HiddenPage, paused: Paused, status: u32, max_bytes: usize) -> Result<Fetched> {
    #[derive(Deserialize)]
    struct Taken {
        stream: String,
    }

    let Taken { stream } =
        page.send(fetch::TakeResponseBodyAsStreamParams::new(paused.request_id.clone())).await?;
    let mut body = berth_browser::read_stream(page.session(), stream, max_bytes).await?;
    let cut = body.len() > max_bytes;
    body.truncate(max_bytes);
    let headers = paused.response_headers.into_iter().map(|it| (it.name.to_ascii_lowercase(), it.value));
    let headers: Vec<_> = headers.filter(|(name, _)| !name.starts_with("set-cookie")).collect();
    // Chrome ends the stream in the same way whether the body is whole or its connection broke.
    let header =
        |wanted: &str| headers.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.trim());
    let has_body = paused.request.method != "HEAD" && ![204, 304].contains(&status);
    let length =
        header("content-length").filter(|_| has_body && !cut && header("content-encoding").is_none());
    if let Some(length) = length.and_then(|it| it.parse::<usize>().ok()).filter(|it| *it > body.len()) {
        let cut = facts::AnswerBrokeOff { url: address(&paused.request.url), status, bytes: length as u64 };
        return Err(BrowserRefusal::AnswerBrokeOff(cut).into());
    }
    Ok(Fetched { url: paused.request.url, status, headers, body, cut })
}
