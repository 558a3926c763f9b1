//! Reads single values, the same way from the file and from the environment.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use berth_types::Secret;
use url::Url;

/// A century: longer spans would overflow a clock's arithmetic.
const LONGEST: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

/// Expands `~`, because no shell stands between an MCP client's JSON and Berth.
pub(crate) fn absolute_path(text: &str, home: Option<&Path>) -> Result<PathBuf, String> {
    let path = match (Path::new(text).strip_prefix("~"), home) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(text),
    };
    if path.is_relative() {
        return Err(format!("{text:?} is a relative path; it must start with / or ~/"));
    }
    Ok(path.components().collect())
}

/// A name to look for on `PATH`, or an absolute path.
pub(crate) fn program(text: &str, home: Option<&Path>) -> Result<PathBuf, String> {
    match text {
        "" => Err("the browser's path is empty".into()),
        _ if text.contains('/') => absolute_path(text, home),
        _ => Ok(text.into()),
    }
}

pub(crate) fn browser_url(text: &str) -> Result<Url, String> {
    url(text, &["http", "ws"], "http://127.0.0.1:9222")
}

pub(crate) fn base_url(text: &str) -> Result<Url, String> {
    const EXAMPLE: &str = "https://berth.example.ts.net";
    let url = url(text, &["https", "http"], EXAMPLE)?;
    let is_bare =
        url.username().is_empty() && url.password().is_none() && url.query().or(url.fragment()).is_none();
    if is_bare {
        Ok(url)
    } else {
        Err(format!("the address may have no name, query or fragment; write it like {EXAMPLE}"))
    }
}

pub(crate) fn upstream(text: &str) -> Result<Secret, String> {
    url(text, &["http", "socks5", "socks5h"], "http://proxy.example:3128").map(|url| String::from(url).into())
}

/// The message never repeats `text`, which may hold a password.
pub(crate) fn url(text: &str, schemes: &[&str], example: &str) -> Result<Url, String> {
    let problem = match Url::parse(text) {
        Ok(url) if !schemes.contains(&url.scheme()) => {
            format!("the address must start with one of {}://", schemes.join("://, "))
        }
        Ok(url) if url.host_str().is_none_or(str::is_empty) => "the address has no host".into(),
        Ok(url) => return Ok(url),
        Err(error) => format!("the address cannot be read ({error})"),
    };
    Err(format!("{problem}; write it like {example}"))
}

/// Scheme, host and port: the part of an address that is safe to show.
pub(crate) fn origin(url: &Url) -> String {
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    format!("{}://{}{port}", url.scheme(), url.host_str().unwrap_or_default())
}

pub(crate) fn bind(text: &str) -> Result<SocketAddr, String> {
    let lower = text.to_ascii_lowercase();
    let port_alone = lower.strip_prefix("localhost:").unwrap_or(&lower).parse::<u16>();
    port_alone
        .map(|port| (Ipv4Addr::LOCALHOST, port).into())
        .or_else(|_| text.parse())
        .map_err(|_| format!("{text:?} is not an IP address and port such as 127.0.0.1:9223"))
}

pub(crate) fn switch(text: &str) -> Result<bool, String> {
    match text.to_ascii_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Ok(true),
        "0" | "false" | "no" | "off" => Ok(false),
        _ => Err(format!("{text:?} is neither on (1, true, yes) nor off (0, false, no)")),
    }
}

/// Reads one of two words, and returns whether it is the second.
pub(crate) fn either(text: &str, first: &str, second: &str) -> Result<bool, String> {
    match text.to_ascii_lowercase() {
        word if word == first || word == second => Ok(word == second),
        _ => Err(format!("{text:?} is neither {first} nor {second}")),
    }
}

pub(crate) fn assets(text: &str) -> Result<bool, String> {
    either(text, "listed", "public")
}

pub(crate) fn hours(text: &str) -> Result<Duration, String> {
    let hours = text.parse::<f64>().ok().filter(|hours| hours.is_finite() && *hours >= 0.0);
    let hours = hours.ok_or_else(|| format!("{text:?} is not a number of hours such as 24 or 0.5"))?;
    positive(Duration::try_from_secs_f64(hours * 3600.0).unwrap_or(LONGEST))
}

/// Reads a length of time, such as `90s` or `5m`.
pub fn duration(text: &str) -> Result<Duration, String> {
    let duration = humantime::parse_duration(text)
        .map_err(|_| format!("{text:?} is not a length of time such as \"90s\", \"30m\" or \"24h\""))?;
    positive(duration)
}

/// Zero could mean "at once" or "never", so it is refused.
fn positive(duration: Duration) -> Result<Duration, String> {
    if duration < Duration::from_millis(1) {
        return Err("the time must be more than zero (for \"never\", give a very long one)".into());
    }
    Ok(duration.min(LONGEST))
}

/// Reads an entry of `trust`.
pub fn trusted_host(text: &str) -> Result<berth_policy::Opening, String> {
    let host = text.parse().ok().filter(berth_policy::Opening::is_one_host);
    host.ok_or_else(|| {
        "a trusted host is one name or address, with or without a port, such as nas.lan:5001".into()
    })
}
