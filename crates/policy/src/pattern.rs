//! The pages that a stored credential may be filled into.

use std::fmt;

use serde::{Deserialize, Serialize};
use url::{Host, Url};

/// Anyone can publish a page on these hosts, and Bitwarden leaves them out of their domain's matches too.
const OPEN_HOSTS: [&str; 1] = ["script.google.com"];

#[derive(Clone, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum AddressPattern {
    /// Every page of one origin.
    Origin(String),
    /// Every host with this registrable domain by the public suffix list, on any port.
    Domain { domain: String, https_only: bool },
    /// The pages of an origin whose path begins with this one.
    PathPrefix { origin: String, path: String },
    /// The page of an origin with this path, whatever its query.
    Path { origin: String, path: String },
}

impl AddressPattern {
    /// Returns the pattern for the whole domain of `url`. An IP address or a name such as `localhost` has
    /// no domain.
    pub fn domain_of(url: &Url) -> Option<Self> {
        Some(Self::Domain { domain: registrable_domain(url)?.into(), https_only: url.scheme() == "https" })
    }

    /// Says whether a document fits. Its `origin` need not be that of its `address`: a sandboxed frame has
    /// none, and a blank one has its parent's.
    pub fn matches(&self, origin: &str, address: &str) -> bool {
        let path_in = |own: &str| {
            let url = Url::parse(address).ok()?;
            (own == origin && url.origin().ascii_serialization() == origin).then(|| url.path().to_owned())
        };
        match self {
            Self::Origin(own) => own == origin,
            Self::PathPrefix { origin, path } => path_in(origin).is_some_and(|it| it.starts_with(path)),
            Self::Path { origin, path } => path_in(origin).as_ref() == Some(path),
            Self::Domain { domain, https_only } => Url::parse(origin).is_ok_and(|url| {
                (url.scheme() == "https" || (url.scheme() == "http" && !https_only))
                    && registrable_domain(&url) == Some(domain)
                    && !OPEN_HOSTS.contains(&url.host_str().unwrap_or_default())
            }),
        }
    }
}

fn registrable_domain(url: &Url) -> Option<&str> {
    match url.host()? {
        Host::Domain(name) => psl::domain_str(name),
        Host::Ipv4(_) | Host::Ipv6(_) => None,
    }
}

impl fmt::Display for AddressPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Origin(origin) => f.write_str(origin),
            Self::Domain { domain, https_only: true } => write!(f, "https://*.{domain}"),
            Self::Domain { domain, https_only: false } => write!(f, "http(s)://*.{domain}"),
            Self::PathPrefix { origin, path } => write!(f, "{origin}{path}*"),
            Self::Path { origin, path } => write!(f, "{origin}{path}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_domain_ends_where_the_public_suffix_list_says() {
        for (saved, visited, fits) in [
            ("https://shop.example", "https://www.shop.example", true),
            ("https://accounts.shop.co.uk", "https://shop.co.uk:8443", true),
            ("http://shop.example", "https://www.shop.example", true),
            ("https://shop.example", "http://shop.example", false),
            ("https://shop.example", "https://myshop.example", false),
            ("https://shop.example", "https://shop.example.evil.example", false),
            ("https://shop.co.uk", "https://other.co.uk", false),
            ("https://ada.github.io", "https://eve.github.io", false),
            ("https://amazonaws.com", "https://eve.s3.amazonaws.com", false),
            ("https://accounts.google.com", "https://script.google.com", false),
            ("https://shop.example", "null", false),
        ] {
            let pattern = AddressPattern::domain_of(&saved.parse().unwrap()).unwrap();
            assert_eq!(pattern.matches(visited, "about:blank"), fits, "{saved} at {visited}");
        }
        for bare in ["http://10.0.0.1", "http://[::1]", "http://localhost:3000", "https://github.io"] {
            assert_eq!(AddressPattern::domain_of(&bare.parse().unwrap()), None);
        }
    }

    #[test]
    fn a_path_counts_only_in_its_own_origin() {
        let (origin, path) = ("https://shop.example".to_owned(), "/in".to_owned());
        let exact = AddressPattern::Path { origin: origin.clone(), path: path.clone() };
        let prefix = AddressPattern::PathPrefix { origin: origin.clone(), path };
        for (frame, address, fits) in [
            (&*origin, "https://shop.example/in?next=/", [true, true]),
            (&origin, "https://shop.example/in/code", [false, true]),
            (&origin, "https://shop.example/forum", [false, false]),
            (&origin, "about:blank", [false, false]),
            ("null", "https://shop.example/in", [false, false]),
        ] {
            assert_eq!([&exact, &prefix].map(|it| it.matches(frame, address)), fits, "{address}");
        }
    }
}
