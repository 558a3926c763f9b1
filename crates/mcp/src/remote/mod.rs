//! The client of a Berth on another machine.

mod bridge;
mod files;

use std::time::Duration;

use berth_config::Environment;
use berth_types::Secret;
use reqwest::{Method, RequestBuilder, Response};
use url::Url;

pub(crate) use self::bridge::{BRIDGE_PREFIX, bridge};
pub use self::files::RemoteFile;
use crate::daemons::root_cause;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// Berth speaks at least every 15 s.
const SILENCE: Duration = Duration::from_secs(90);
/// Less than Berth keeps one open, so that no request is sent on one that is closing.
const IDLE_CONNECTION: Duration = Duration::from_secs(10);
const MOST_WORDS: usize = 500;

pub struct Remote {
    base: Url,
    token: Secret,
    http: reqwest::Client,
}

/// Why a request has no answer of Berth's.
#[derive(Debug, thiserror::Error)]
enum RemoteError {
    #[error(
        "Cannot reach {0}: {1}. Check that berth-mcp serves HTTP there, and the address: it has https only behind a proxy."
    )]
    Unreachable(Url, String),
    #[error(
        "The connection to {0} was lost ({1}), so the request may or may not have been carried out. Check before you repeat it."
    )]
    Lost(Url, String),
    #[error("{words}")]
    Refused { status: u16, words: String },
}

impl Remote {
    /// The one that `BERTH_CONNECT` names, if any.
    pub fn named_in(environment: &Environment) -> anyhow::Result<Option<Self>> {
        let Some((base, token)) = environment.remote()? else { return Ok(None) };
        let http = reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .pool_idle_timeout(IDLE_CONNECTION)
            .build()?;
        Ok(Some(Self { base, token, http }))
    }

    fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        let mut url = self.base.clone();
        url.path_segments_mut().iter_mut().for_each(|parts| _ = parts.pop_if_empty().extend(path));
        self.http.request(method, url).bearer_auth(self.token.expose())
    }

    fn lost(&self, error: &reqwest::Error) -> RemoteError {
        let kind = if error.is_connect() { RemoteError::Unreachable } else { RemoteError::Lost };
        kind(self.base.clone(), root_cause(error))
    }

    /// Gives up on a server that has fallen silent.
    async fn heard<T>(&self, answer: impl Future<Output = reqwest::Result<T>>) -> Result<T, RemoteError> {
        let silent =
            |_| RemoteError::Lost(self.base.clone(), format!("it was silent for {} s", SILENCE.as_secs()));
        tokio::time::timeout(SILENCE, answer).await.map_err(silent)?.map_err(|error| self.lost(&error))
    }

    /// Berth refuses in plain text. Anything else is a proxy's, or another server's.
    async fn refusal(&self, mut response: Response) -> RemoteError {
        let (status, is_plain) = (response.status(), kind_of(&response).starts_with("text/plain"));
        let start =
            self.heard(response.chunk()).await.ok().flatten().filter(|_| is_plain).unwrap_or_default();
        let words: String = String::from_utf8_lossy(&start)
            .trim()
            .replace(char::is_control, " ")
            .chars()
            .take(MOST_WORDS)
            .collect();
        let words = if words.is_empty() {
            format!("{} answers {status}. Check that this is Berth's address, and that it runs.", self.base)
        } else {
            words
        };
        RemoteError::Refused { status: status.as_u16(), words }
    }
}

fn kind_of(response: &Response) -> &str {
    response.headers().get("content-type").and_then(|it| it.to_str().ok()).unwrap_or_default()
}
