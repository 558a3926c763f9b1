//! A site that the operator chose, and which cookies and origins are its.

use std::fmt;
use std::str::FromStr;

use berth_types::Cookie;
use url::{Host, Url};

use crate::Login;
use crate::credentials::Credential;

/// A host with its subdomains, on any port.
#[derive(Clone, Debug)]
pub struct Site {
    host: String,
    /// Where its storage is likeliest to be.
    origins: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("give a host such as example.com, or an address such as https://app.example.com:8443")]
pub struct BadSite;

impl FromStr for Site {
    type Err = BadSite;

    fn from_str(text: &str) -> Result<Self, BadSite> {
        let text = text.trim().trim_start_matches("*.").trim_start_matches('.');
        let addresses = if text.contains("://") {
            vec![text.to_owned()]
        } else {
            vec![format!("https://{text}"), format!("http://{text}")]
        };
        let urls = addresses.iter().map(|it| Url::parse(it)).collect::<Result<Vec<_>, _>>();
        let urls = urls.map_err(|_| BadSite)?;
        let url = urls.first().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or(BadSite)?;
        let host = url.host_str().filter(|host| !host.contains(['*', ','])).ok_or(BadSite)?.to_owned();

        let mut origins: Vec<_> = urls.iter().map(|url| url.origin().ascii_serialization()).collect();
        if matches!(url.host(), Some(Host::Domain(name)) if name.contains('.') && !name.starts_with("www.")) {
            origins.push(format!("https://www.{host}"));
        }
        Ok(Self { host, origins })
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.host)
    }
}

impl Site {
    /// Returns the origins where the site's storage is likeliest to be.
    pub fn likely_origins(&self) -> &[String] {
        &self.origins
    }

    pub fn has_address(&self, address: &str) -> bool {
        host_of(address).is_some_and(|host| is_within(&host, &self.host))
    }

    /// Says whether `credential` has an address of this site, or may be filled in on it.
    pub fn takes(&self, credential: &Credential) -> bool {
        credential.origins.iter().any(|origin| self.has_address(origin))
            || credential.patterns.iter().any(|it| self.origins.iter().any(|own| it.matches(own, own)))
    }

    /// Its own cookies, and those of a parent domain that a browser sends to it.
    fn gets(&self, cookie: &Cookie) -> bool {
        match cookie.domain.strip_prefix('.') {
            Some(domain) => self.overlaps(domain),
            None => is_within(&cookie.domain, &self.host),
        }
    }

    fn overlaps(&self, domain: &str) -> bool {
        is_within(domain, &self.host) || is_within(&self.host, domain)
    }

    /// Whether `login` has anything of this site.
    pub fn is_in(&self, login: &Login) -> bool {
        login.cookies.iter().any(|cookie| self.gets(cookie))
            || login.origins().iter().any(|origin| self.has_address(origin))
    }
}

impl Login {
    /// Drops everything that is not of one of `sites`.
    pub fn narrow_to(&mut self, sites: &[Site]) {
        self.cookies.retain(|cookie| {
            // What a site stored while it was framed by another belongs to the visit to that other.
            let top =
                cookie.partition_key.as_ref().map(|key| host_of(&key.top_level_site).unwrap_or_default());
            sites.iter().any(|site| site.gets(cookie))
                && top.is_none_or(|top| sites.iter().any(|site| site.overlaps(&top)))
        });
        self.storage.retain(|piece, _| sites.iter().any(|site| site.has_address(&piece.key.origin)));
    }
}

fn host_of(address: &str) -> Option<String> {
    Url::parse(address).ok()?.host_str().map(str::to_owned)
}

fn is_within(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use berth_types::PartitionKey;

    use super::*;

    #[test]
    fn only_what_a_site_would_be_sent_is_its() {
        let cases = [
            ("app.shop.test", None, true),
            (".eu.app.shop.test", None, true),
            (".shop.test", None, true),
            ("shop.test", None, false),
            ("mail.shop.test", None, false),
            ("myapp.shop.test", None, false),
            ("app.shop.test.evil.test", None, false),
            ("app.shop.test", Some("https://shop.test"), true),
            ("app.shop.test", Some("https://news.test"), false),
            ("ads.test", Some("https://shop.test"), false),
        ];
        for spelling in ["app.shop.test", " HTTPS://App.Shop.test:8443/login ", "*.app.shop.test"] {
            for (domain, top, is_kept) in cases {
                let partition_key = top
                    .map(|top| PartitionKey { top_level_site: top.into(), has_cross_site_ancestor: false });
                let cookies = vec![Cookie { domain: domain.into(), partition_key, ..Cookie::default() }];
                let mut login = Login { cookies, ..Login::default() };
                login.narrow_to(&[spelling.parse().unwrap()]);
                assert_eq!(!login.is_empty(), is_kept, "{domain} under {top:?}");
            }
        }
        for bad in ["", "*", "a b", "file:///etc", "chrome://settings"] {
            assert!(bad.parse::<Site>().is_err(), "{bad:?}");
        }
    }
}
