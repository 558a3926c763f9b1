//! Keeps other sites from reading or using these pages through a person's browser.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use url::Url;

use crate::Server;

/// Handing a session back may wait for a page and for the disk.
const DEADLINE: Duration = Duration::from_secs(120);

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(crate) async fn check(State(server): State<Arc<Server>>, request: Request, next: Next) -> Response {
    let base = server.settings.current().takeover.base_url.clone();
    let mut response = match refusal(request.method(), request.headers(), base.as_ref()) {
        Some(why) => (StatusCode::FORBIDDEN, why).into_response(),
        None => tokio::time::timeout(DEADLINE, next.run(request)).await.unwrap_or_else(|_| {
            (StatusCode::GATEWAY_TIMEOUT, "Berth did not answer in time. Look at what has come of it.")
                .into_response()
        }),
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
        // With `no-referrer`, a browser would send no origin either.
        (header::REFERRER_POLICY, "same-origin"),
        (header::HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
        (header::HeaderName::from_static("cross-origin-opener-policy"), "same-origin"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn refusal(method: &Method, headers: &HeaderMap, base: Option<&Url>) -> Option<&'static str> {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or("?"));
    let host = text(header::HOST);
    if host.is_some_and(|host| !is_own_host(host, base)) {
        return Some(
            "Berth does not answer to this name. Set TAKEOVER_BASE_URL to the address by which you reach it.",
        );
    }
    let changes = !matches!(*method, Method::GET | Method::HEAD) || headers.contains_key(header::UPGRADE);
    let is_own = |origin: &str| {
        base.is_some_and(|base| base.origin().ascii_serialization() == origin)
            || origin
                .strip_prefix("http://")
                .zip(host)
                .is_some_and(|(origin, host)| origin.eq_ignore_ascii_case(host))
    };
    (!text(header::ORIGIN).map_or(!changes, is_own)).then_some(
        "This request did not come from Berth's own page. Behind a proxy, set TAKEOVER_BASE_URL to the proxy's address.",
    )
}

/// A stranger can point a name of theirs at this machine, but not an address.
fn is_own_host(host: &str, base: Option<&Url>) -> bool {
    let name =
        host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || ["localhost"]
            .into_iter()
            .chain(base.and_then(Url::host_str))
            .any(|own| name.eq_ignore_ascii_case(own))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_berths_own_names_and_pages_pass() {
        let base = Url::parse("https://home.example.ts.net/berth").unwrap();
        for (method, host, origin, passes) in [
            ("GET", "127.0.0.1:9223", None, true),
            ("GET", "[::1]:9223", None, true),
            ("GET", "LOCALHOST", None, true),
            ("GET", "home.example.ts.net", None, true),
            ("GET", "rebound.example:9223", None, false),
            ("GET", "127.0.0.1.rebound.example", None, false),
            ("GET", "127.0.0.1:9223", Some("http://other.example"), false),
            ("POST", "127.0.0.1:9223", None, false),
            ("POST", "127.0.0.1:9223", Some("null"), false),
            ("POST", "127.0.0.1:9223", Some("http://127.0.0.1:3000"), false),
            ("POST", "127.0.0.1:9223", Some("http://127.0.0.1:9223"), true),
            ("POST", "127.0.0.1:9223", Some("https://home.example.ts.net"), true),
            ("POST", "home.example.ts.net", Some("https://home.example.ts.net:8443"), false),
        ] {
            let mut headers = HeaderMap::from_iter([(header::HOST, HeaderValue::from_static(host))]);
            headers.extend(origin.map(|it| (header::ORIGIN, HeaderValue::from_static(it))));
            let refused = refusal(&method.parse().unwrap(), &headers, Some(&base));
            assert_eq!(refused.is_none(), passes, "{method} {host} {origin:?}");
        }
    }
}
