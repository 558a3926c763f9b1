//! One cookie, from the words in which any format gives it to the form that Chrome takes.

use berth_types::{Cookie, PartitionKey};
use chrono::{DateTime, NaiveDateTime};
use url::{Host, Url};

/// The most bytes of a cookie's name and value together, as in Chrome.
const MAX_BYTES: usize = 4096;
/// The end of the year 9999.
const LAST_SECOND: f64 = 253_402_300_799.0;
const SECONDS_FROM_1601_TO_1970: f64 = 11_644_473_600.0;

/// A cookie's fields as the file spells them. A field that the file lacks is empty.
#[derive(Default)]
pub(super) struct Fields {
    pub(super) name: String,
    pub(super) value: String,
    /// The cookie's domain, or a whole address in its place.
    pub(super) domain: String,
    /// Where the format says so apart from a leading dot.
    pub(super) subdomains: bool,
    pub(super) path: String,
    pub(super) expires: String,
    pub(super) secure: String,
    pub(super) http_only: String,
    pub(super) same_site: String,
    pub(super) priority: String,
    pub(super) partition: Option<PartitionKey>,
}

impl Fields {
    /// The error says why it is skipped.
    pub(super) fn into_cookie(self, now: f64) -> Result<Cookie, &'static str> {
        let (name, value) = (self.name.trim(), self.value.trim());
        let is_illegal = |it: char| it.is_ascii_control() || it == ';';
        if name.is_empty() && value.is_empty() {
            return Err("it has neither a name nor a value");
        } else if name.contains(is_illegal) || name.contains('=') || value.contains(is_illegal) {
            return Err("its name or value has a character that no cookie may have");
        } else if name.len() + value.len() > MAX_BYTES {
            return Err("it is larger than the 4096 bytes that Chrome takes");
        }
        let expires = expiry(&self.expires).ok_or("its expiry is neither a Unix time nor an ISO date")?;
        if expires.is_some_and(|at| at <= now) {
            return Err("it has expired");
        }
        let has_prefix =
            |prefix: &str| name.get(..prefix.len()).is_some_and(|it| it.eq_ignore_ascii_case(prefix));
        let (host, has_dot) = host(&self.domain).ok_or("it has no valid domain")?;
        let is_wide =
            (has_dot || self.subdomains) && matches!(host, Host::Domain(_)) && !has_prefix("__Host-");
        // Chrome refuses these unless they are secure, so they were, whatever the exporter wrote.
        let secure = flag(&self.secure).ok_or("its secure flag is neither true nor false")?
            || has_prefix("__Host-")
            || has_prefix("__Secure-")
            || self.partition.is_some();
        let path = match self.path.trim() {
            "" => "/",
            path if path.starts_with('/') => path,
            _ => return Err("its path does not start with /"),
        };
        let same_site = match self.same_site.trim().to_lowercase().as_str() {
            "strict" => Some("Strict"),
            "lax" => Some("Lax"),
            // Firefox says this of a cookie that said nothing, and Chrome takes it only of a secure one.
            "none" | "no_restriction" if secure => Some("None"),
            _ => None,
        };
        let priority = ["Low", "High"].into_iter().find(|it| it.eq_ignore_ascii_case(self.priority.trim()));
        Ok(Cookie {
            name: name.into(),
            value: value.into(),
            domain: format!("{}{host}", if is_wide { "." } else { "" }),
            path: path.into(),
            expires,
            http_only: flag(&self.http_only).ok_or("its httpOnly flag is neither true nor false")?,
            secure,
            same_site: same_site.map(Into::into),
            priority: priority.map(Into::into),
            partition_key: self.partition,
            ..Cookie::default()
        })
    }
}

pub(super) fn flag(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" | "" => Some(false),
        _ => None,
    }
}

/// Reads a cookie's host, and whether it had a leading dot. Wget adds a port, and some editors a scheme.
fn host(domain: &str) -> Option<(Host, bool)> {
    let domain = domain.trim();
    let domain = domain.split_once("://").map_or(domain, |(_, rest)| rest);
    let bare = domain.trim_start_matches("*.").trim_start_matches('.');
    // curl writes an IPv6 address without brackets.
    let url =
        Url::parse(&format!("http://{bare}")).or_else(|_| Url::parse(&format!("http://[{bare}]"))).ok()?;
    let name = url.host_str()?;
    let is_plain = url.username().is_empty()
        && !name.starts_with('.')
        && !name.contains(['"', '\'', ',', ';', '*', '=']);
    Some((url.host().filter(|_| is_plain)?.to_owned(), bare.len() < domain.len()))
}

/// Reads an expiry as seconds since 1970. A session cookie gives `Some(None)`.
fn expiry(text: &str) -> Option<Option<f64>> {
    let text = text.trim();
    if ["", "session", "null", "none", "infinity"].iter().any(|word| word.eq_ignore_ascii_case(text)) {
        return Some(None);
    }
    let Ok(number) = text.parse::<f64>() else { return Some(Some(date_in_ms(text)? as f64 / 1e3)) };
    // The unit shows in the size: no cookie is older than 2001, or lasts beyond the year 9999.
    let seconds = match number {
        ..=0.0 => return Some(None),
        ..1e12 => number,
        ..1e15 => number / 1e3,
        ..1e16 => number / 1e6,
        // Chrome's own database counts microseconds from 1601.
        1e16.. => number / 1e6 - SECONDS_FROM_1601_TO_1970,
        _ => return None,
    };
    Some(Some(seconds.min(LAST_SECOND)))
}

/// An ISO 8601 time (UTC unless it says otherwise), or one as HTTP writes it.
pub(super) fn date_in_ms(text: &str) -> Option<i64> {
    let zoned = DateTime::parse_from_rfc3339(text).or_else(|_| DateTime::parse_from_rfc2822(text));
    let plain = || text.trim_end_matches('Z').replacen(' ', "T", 1).parse::<NaiveDateTime>();
    Some(zoned.map(|it| it.to_utc()).or_else(|_| plain().map(|it| it.and_utc())).ok()?.timestamp_millis())
}
