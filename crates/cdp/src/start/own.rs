//! Attaches to the person's own browser, which may first ask them.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use hyper::StatusCode;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite;
use url::Url;

use super::attach::{ATTACH_TIMEOUT, Attached, Closing, Problem, open};
use super::{MIN_CHROME_VERSION, version};
use crate::protocol::browser;

/// The time that the person has to answer their browser's prompt.
const CONSENT_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Debug, thiserror::Error)]
pub enum OwnError {
    #[error("Nothing listens on the debugging port {0}. Start the browser, then run `berth attach` again.")]
    NotListening(u16),
    #[error(
        "The debugging port {0} also listens beyond loopback, so whoever reaches it is signed in as you. \
         Bind it to 127.0.0.1, then run `berth attach` again."
    )]
    Exposed(u16),
    #[error(
        "The debugging port {0} belongs to another account. Berth attaches only to a browser of the account \
         that it runs as."
    )]
    Foreign(u16),
    #[error(
        "The browser's prompt was refused, so Berth is not attached. Run `berth attach` to be asked again."
    )]
    Refused,
    #[error(
        "The browser's prompt was not answered within {} s. Run `berth attach` again, and choose Allow.",
        CONSENT_TIMEOUT.as_secs()
    )]
    Unanswered,
    #[error("That browser is version {0}, and Berth needs {MIN_CHROME_VERSION} or newer. Upgrade it.")]
    TooOld(u32),
    #[error(
        "Cannot attach to the debugging port {0}: {1}. Restart the browser, then run `berth attach` again."
    )]
    Failed(u16, String),
}

/// `path` is that of the browser's WebSocket. Without one, the port is asked for it.
pub async fn attach_own(port: u16, path: &str) -> Result<Attached, OwnError> {
    let sockets = berth_sys::socket::listening_on(port);
    if sockets.is_empty() {
        return Err(OwnError::NotListening(port));
    } else if sockets.iter().any(|it| !it.is_on_loopback) {
        return Err(OwnError::Exposed(port));
    } else if sockets.iter().any(|it| it.uid != Some(nix::unistd::geteuid().as_raw())) {
        return Err(OwnError::Foreign(port));
    }
    let failed = |problem: Problem| match problem.downcast_ref() {
        Some(tungstenite::Error::Http(answer)) if answer.status() == StatusCode::FORBIDDEN => {
            OwnError::Refused
        }
        _ => OwnError::Failed(port, problem.to_string()),
    };
    let mut url = Url::parse("ws://localhost").map_err(|error| failed(error.into()))?;
    url.set_path(path);
    let addresses =
        [Ipv4Addr::LOCALHOST.into(), IpAddr::from(Ipv6Addr::LOCALHOST)].map(|ip| SocketAddr::new(ip, port));
    let attached = timeout(CONSENT_TIMEOUT, open(&url, &addresses)).await;
    let attached = attached.map_err(|_| OwnError::Unanswered)?.map_err(failed)?;

    let closing = Closing(Some(attached.connection.clone()));
    let asked = attached.connection.root().send::<version::Reported>(browser::GetVersionParams::default());
    let reported = timeout(ATTACH_TIMEOUT, asked).await.map_err(|error| failed(error.into()))?;
    if let Some(major @ ..MIN_CHROME_VERSION) = reported.map_err(|error| failed(error.into()))?.major() {
        return Err(OwnError::TooOld(major));
    }
    closing.cancel();
    Ok(attached)
}
