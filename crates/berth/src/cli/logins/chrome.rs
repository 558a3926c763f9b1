//! Copies chosen sites' logins out of a running Chrome that a person is signed in to.

use std::path::Path;

use berth_cdp::StartError;
use berth_logins::{Cookie, Imported, Partition, Piece, Site, StorageKey, web_origin};
use berth_sitedata::Profile;
use url::Url;

/// The most origins whose storage is read. Each costs the person's Chrome a hidden page.
const MAX_ORIGINS: usize = 100;

const HOW: &str = "Allow debugging at chrome://inspect/#remote-debugging and give the profile's directory, \
                   such as ~/.config/google-chrome or ~/Library/Application Support/Google/Chrome; \
                   or start Chrome with --remote-debugging-port=9222 and \
                   a --user-data-dir, and give http://127.0.0.1:9222.";

#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
    #[error(
        "That is neither an http:// or ws:// address nor the directory of a Chrome that can be debugged. {HOW}"
    )]
    NoAddress,
    #[error("Cannot reach a Chrome at {origin}: {problem}. {HOW}")]
    Unreachable { origin: String, problem: String },
    #[error(
        "{0} is not on loopback, and logins would cross the network in the clear. Forward the port with ssh -L."
    )]
    Remote(String),
    #[error("Cannot read that Chrome's cookies. Check that it is still running, then try again.")]
    Cookies(#[source] Box<dyn std::error::Error + Send + Sync>),
    #[error(transparent)]
    TooOld(StartError),
}

/// `place` is the debugging port's address or number, or Chrome's user data directory.
pub(super) async fn copy(place: &str, sites: &[Site]) -> Result<Imported, Error> {
    let url = locate(place.trim()).ok_or(Error::NoAddress)?;
    // It is only read from, so no session is put at its mercy.
    let trust = berth_cdp::Trust { allow_other_account: true, ..Default::default() };
    let attached = berth_cdp::attach(&url, trust).await.map_err(|error| match error {
        StartError::Attach { origin, problem } => Error::Unreachable { origin, problem },
        StartError::Remote(origin) => Error::Remote(origin),
        StartError::TooOld { .. } => Error::TooOld(error),
        _ => Error::NoAddress,
    })?;
    let profile = Profile::new(&attached.connection, &berth_policy::Permit::for_upkeep());

    let mut found = Imported::default();
    found.login.cookies = profile
        .cookies()
        .await
        .map_err(|error| Error::Cookies(berth_wording::refusal(&error.refusal).into()))?;
    found.login.narrow_to(sites);
    let tabs = profile
        .open_addresses()
        .await
        .map_err(|error| Error::Cookies(berth_wording::refusal(&error.refusal).into()))?;
    let mut origins = origins(sites, &tabs, &found.login.cookies);
    if origins.len() > MAX_ORIGINS {
        found.warnings.push(format!(
            "The storage of only {MAX_ORIGINS} of {} origins was read. Choose narrower sites.",
            origins.len()
        ));
        origins.truncate(MAX_ORIGINS);
    }
    for origin in origins {
        let key = StorageKey { origin: origin.clone(), partition: Partition::FirstParty };
        match profile.storage(&key).await {
            Ok(parts) => {
                for (part, exported) in parts {
                    found.warnings.extend(
                        exported
                            .missing
                            .iter()
                            .map(|what| format!("Left out {}.", berth_wording::left_out(what))),
                    );
                    if exported.json != "[]" {
                        found.login.storage.insert(Piece { key: key.clone(), part }, exported.json);
                    }
                }
            }
            // Chrome turns http into https for a site that asked for it, which then has nothing there.
            Err(_) if origin.starts_with("http:") && !tabs.iter().any(|tab| tab.starts_with(&origin)) => {}
            Err(error) => found.warnings.push(format!(
                "Cannot read the storage of {origin}. {}",
                berth_wording::refusal(&error.refusal)
            )),
        }
    }
    Ok(found)
}

fn locate(place: &str) -> Option<Url> {
    let address = if place.contains("://") {
        place.to_owned()
    } else if let Ok(port) = place.parse::<u16>() {
        format!("http://127.0.0.1:{port}")
    } else if Path::new(place).is_dir() || !place.contains(':') {
        // Chrome writes its port and the browser's path there, a line each.
        let active = std::fs::read_to_string(Path::new(place).join("DevToolsActivePort")).ok()?;
        format!("ws://127.0.0.1:{}", active.split_whitespace().collect::<String>())
    } else {
        format!("http://{place}")
    };
    Url::parse(&address).ok()
}

/// Chrome cannot list the origins that have storage, so they are inferred, the likeliest first.
fn origins(sites: &[Site], tabs: &[String], cookies: &[Cookie]) -> Vec<String> {
    let setters = cookies.iter().map(|cookie| {
        let scheme = if cookie.source_scheme.as_deref() == Some("NonSecure") { "http" } else { "https" };
        let port = cookie.source_port.filter(|port| *port > 0).map(|port| format!(":{port}"));
        format!("{scheme}://{}{}", cookie.domain.trim_start_matches('.'), port.unwrap_or_default())
    });
    let named = sites.iter().flat_map(Site::likely_origins);
    let mut origins = Vec::new();
    for origin in named.chain(tabs).cloned().chain(setters).filter_map(|address| web_origin(&address)) {
        if sites.iter().any(|site| site.has_address(&origin)) && !origins.contains(&origin) {
            origins.push(origin);
        }
    }
    origins
}
