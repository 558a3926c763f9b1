//! A request that Chrome has stopped, and the answers that several parts of Berth give to one.

use berth_cdp::protocol::fetch;
use berth_cdp::with;
use serde::Deserialize;
use serde_json::Value;

/// `Fetch.requestPaused`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Paused {
    pub request_id: String,
    /// The id that the request has in network events.
    pub network_id: Option<String>,
    pub request: PausedRequest,
    pub response_error_reason: Option<String>,
    pub response_status_code: Option<u32>,
    #[serde(default)]
    pub response_headers: Vec<Header>,
}

#[derive(Deserialize)]
pub struct PausedRequest {
    pub url: String,
    pub method: String,
    pub headers: serde_json::Map<String, Value>,
}

#[derive(Deserialize)]
pub struct Header {
    pub name: String,
    pub value: String,
}

impl PausedRequest {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(it, _)| it.eq_ignore_ascii_case(name))?.1.as_str()
    }

    /// Returns the method that a CORS preflight asks about, if this is one.
    pub(crate) fn preflight_for(&self) -> Option<&str> {
        self.header("access-control-request-method").filter(|_| self.method == "OPTIONS")
    }
}

/// Answers a request for HTTP authentication with a name and a password, or declines it.
pub(crate) fn answer_challenge(
    request_id: String,
    given: Option<(&str, &str)>,
) -> fetch::ContinueWithAuthParams {
    use fetch::AuthChallengeResponseResponse::{CancelAuth, ProvideCredentials};
    let response = match given {
        Some((name, password)) => {
            with!(fetch::AuthChallengeResponse::new(ProvideCredentials), username = name, password = password)
        }
        None => fetch::AuthChallengeResponse::new(CancelAuth),
    };
    fetch::ContinueWithAuthParams::new(request_id, response)
}

/// The path at which Berth shows a blank page of its own in a site's origin.
pub const BLANK_PATH: &str = "/.well-known/berth-blank";

/// Answers a request with the blank page. Its policy keeps Chrome from asking
/// the site for an icon.
pub fn blank_reply(request_id: &str) -> fetch::FulfillRequestParams {
    let headers = [
        ("Content-Type", "text/html"),
        ("Cache-Control", "no-store"),
        ("Content-Security-Policy", "img-src 'none'"),
    ];
    let headers = headers.map(|(name, value)| fetch::HeaderEntry::new(name, value));
    with!(
        fetch::FulfillRequestParams::new(request_id.to_owned(), 200),
        response_headers = headers,
        body = String::new()
    )
}
