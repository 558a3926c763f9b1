//! A host in the one spelling that rules are matched against.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr};
use std::str::FromStr;

const MAX_NAME_BYTES: usize = 253;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Host {
    /// A name of lower-case letters, digits, `-`, `_` and inner dots, which is safe in a log, a header and a shell.
    Name(String),
    /// An IP address, which is never IPv4-mapped.
    Address(IpAddr),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a host name or an IP address")]
pub struct InvalidHost;

impl Host {
    /// Whether this is `localhost` or a name under it, which no resolver gets a say in (RFC 6761).
    pub fn is_localhost(&self) -> bool {
        matches!(self, Self::Name(name) if name == "localhost" || is_under(name, "localhost"))
    }

    /// Whether this is the machine itself, whatever any resolver says.
    pub fn is_loopback(&self) -> bool {
        self.is_localhost() || matches!(self, Self::Address(address) if address.is_loopback())
    }
}

pub(super) fn is_under(name: &str, parent: &str) -> bool {
    name.strip_suffix(parent).is_some_and(|rest| rest.ends_with('.'))
}

impl From<IpAddr> for Host {
    fn from(address: IpAddr) -> Self {
        Self::Address(address.to_canonical())
    }
}

impl FromStr for Host {
    type Err = InvalidHost;

    /// Reads a host as a browser does, so `0x7f.1` and `2130706433` are addresses.
    fn from_str(text: &str) -> Result<Self, InvalidHost> {
        if let Ok(address) = text.parse::<Ipv6Addr>() {
            return Ok(IpAddr::V6(address).into());
        }
        let name = match url::Host::parse(text).map_err(|_| InvalidHost)? {
            url::Host::Ipv4(address) => return Ok(IpAddr::V4(address).into()),
            url::Host::Ipv6(address) => return Ok(IpAddr::V6(address).into()),
            url::Host::Domain(name) => name,
        };
        let name = name.strip_suffix('.').unwrap_or(&name);
        let is_label = |label: &str| {
            !label.is_empty()
                && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        if name.len() > MAX_NAME_BYTES || !name.split('.').all(is_label) {
            return Err(InvalidHost);
        }
        Ok(Self::Name(name.to_owned()))
    }
}

/// A host is shown as in a URL, so an IPv6 address has brackets.
impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Address(IpAddr::V4(address)) => address.fmt(f),
            Self::Address(IpAddr::V6(address)) => write!(f, "[{address}]"),
        }
    }
}
