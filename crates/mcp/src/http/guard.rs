//! Where a request came from, and keeping other sites from using this port through someone's browser.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use berth_config::HttpSettings;

use super::connections::{Connection, MAX_HEAD_BYTES};
use super::{Port, cors, plain};

/// The content security policy of all but the consent pages, which have their own.
const POLICY: &str = "default-src 'none'; frame-ancestors 'none'; sandbox";

/// The client's address, behind any trusted proxies.
#[derive(Clone, Copy)]
pub(super) struct Address(pub(super) IpAddr);

pub(super) async fn check(
    State(port): State<Arc<Port>>,
    Extension(connection): Extension<Connection>,
    mut request: Request,
    next: Next,
) -> Response {
    // hyper's own limit lets a head through that arrives in one piece.
    let headers = request.headers().iter().map(|(name, value)| name.as_str().len() + value.len());
    if headers.sum::<usize>() + request.uri().to_string().len() > MAX_HEAD_BYTES {
        return plain(
            StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE,
            "The address and headers may have 32 KiB. Send fewer.",
        );
    }
    let (address, host) = sender(&port.settings, connection.peer, request.headers());
    let origin = request.headers().get(header::ORIGIN).map(|it| it.to_str().unwrap_or("?").to_lowercase());
    let mut response = match refusal(&port.settings, &host, origin.as_deref()) {
        Some(why) => {
            port.limits.refuse(address, "the Host and Origin check", &why, plain(StatusCode::FORBIDDEN, &why))
        }
        None => {
            request.extensions_mut().insert(Address(address));
            cors::serve(request, next).await
        }
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
        // With `no-referrer`, a browser would send no origin with a form either.
        (header::REFERRER_POLICY, "same-origin"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// The client's address, and the host that it asked for. Each proxy adds to the end of a forwarded header, so
/// only so much of it is believed as trusted proxies wrote.
fn sender(settings: &HttpSettings, peer: IpAddr, headers: &HeaderMap) -> (IpAddr, String) {
    let is_trusted = |address: &IpAddr| settings.trusted_proxies.iter().any(|proxy| proxy.contains(address));
    let entries = |name| {
        headers.get_all(name).iter().flat_map(|it| it.to_str().unwrap_or("?").split(',')).map(str::trim)
    };
    let mut address = peer;
    for entry in entries("x-forwarded-for").rev() {
        let Some(earlier) = entry.parse::<IpAddr>().ok().filter(|_| is_trusted(&address)) else { break };
        address = earlier.to_canonical();
    }
    let forwarded = entries("x-forwarded-host").next_back().filter(|_| is_trusted(&peer));
    (
        address,
        forwarded
            .or(headers.get(header::HOST).and_then(|it| it.to_str().ok()))
            .unwrap_or_default()
            .to_lowercase(),
    )
}

fn name_in(host: &str) -> &str {
    host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name)
}

fn refusal(settings: &HttpSettings, host: &str, origin: Option<&str>) -> Option<String> {
    let is_listed = |host: &str| settings.allowed_hosts.iter().any(|it| it == host || it == name_in(host));
    let public_host = settings.public_url.as_ref().and_then(|url| Some(name_in(url.split_once("://")?.1)));
    // A stranger can point a name of theirs at this machine, but not an address.
    let is_own = name_in(host).trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || [Some("localhost"), public_host].contains(&Some(name_in(host)));
    if !is_own && !is_listed(host) && !is_listed("*") {
        return Some(format!(
            "Berth does not answer to the name {:?}. Add it to MCP_HTTP_ALLOWED_HOSTS.",
            format!("{host:.100}")
        ));
    }
    let origin = origin.filter(|it| Some(*it) != settings.public_url.as_deref())?;
    let of_origin = origin.split_once("://").map(|(_, host)| host);
    of_origin.is_none_or(|it| !(is_listed(it) || (is_own && it == host))).then(|| {
        format!(
            "A page of {:?} may not call Berth. If it should, add its host to MCP_HTTP_ALLOWED_HOSTS.",
            format!("{origin:.100}")
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings() -> HttpSettings {
        HttpSettings {
            bind: ([127, 0, 0, 1], 0).into(),
            token: None,
            allowed_hosts: vec!["home".into(), "app.example:8443".into()],
            trusted_proxies: vec!["10.0.0.0/24".parse().unwrap()],
            public_url: Some("https://b.example".into()),
        }
    }

    #[test]
    fn only_known_names_and_pages_pass() {
        for (host, origin, passes) in [
            ("100.64.0.7:9224", None, true),
            ("[::1]:9224", Some("http://[::1]:9224"), true),
            ("home:9224", None, true),
            ("b.example", Some("https://b.example"), true),
            ("127.0.0.1:9224", Some("https://b.example"), true),
            ("b.example", Some("https://app.example:8443"), true),
            ("b.example", Some("https://app.example"), false),
            ("b.example", Some("https://b.example:8443"), false),
            ("localhost:9224", Some("http://localhost:3000"), false),
            ("localhost:9224", Some("null"), false),
            ("rebound.example:9224", Some("http://rebound.example:9224"), false),
            ("127.0.0.1.rebound.example", None, false),
            ("", None, false),
        ] {
            assert_eq!(refusal(&settings(), host, origin).is_none(), passes, "{host} {origin:?}");
        }
    }

    #[test]
    fn forwarded_headers_count_only_as_far_as_trusted_proxies_wrote_them() {
        for (peer, forwarded, address, host) in [
            ("192.0.2.1", "192.0.2.9", "192.0.2.1", "direct"),
            ("10.0.0.1", "192.0.2.9", "192.0.2.9", "outer"),
            ("10.0.0.1", "10.0.0.5, 192.0.2.8, 192.0.2.9, 10.0.0.2", "192.0.2.9", "outer"),
            ("10.0.0.1", "192.0.2.8, junk", "10.0.0.1", "outer"),
        ] {
            let headers =
                [("host", "direct"), ("x-forwarded-host", "forged, outer"), ("x-forwarded-for", forwarded)];
            let headers =
                headers.into_iter().map(|(name, it)| (name.parse().unwrap(), it.parse().unwrap())).collect();
            assert_eq!(
                sender(&settings(), peer.parse().unwrap(), &headers),
                (address.parse().unwrap(), host.into())
            );
        }
    }
}
