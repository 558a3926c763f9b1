//! The entries of `allow_private` and `deny`.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::str::FromStr;

use ipnet::IpNet;
use url::Url;

use super::Host;
use super::host::is_under;

/// Lets pages reach what is not public: a network, a host, or one port of a host.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Opening {
    pattern: Pattern,
    port: Option<u16>,
}

/// `x.org` is it and its subdomains, `*.x.org` its subdomains only. An address or a network is itself. In an
/// `allow` list, a rule may be for one port.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HostRule(Pattern, Option<u16>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Pattern {
    Host(Host),
    Subdomains(String),
    Network(IpNet),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} {problem}; write it like {examples}")]
pub struct InvalidRule {
    text: String,
    problem: &'static str,
    examples: &'static str,
}

type Problem = &'static str;

impl InvalidRule {
    fn new(text: &str, problem: Problem, examples: &'static str) -> Self {
        // What stands before an `@` may be a password.
        let text = text.rsplit_once('@').map_or(text.to_owned(), |(_, host)| format!("…@{host}"));
        Self { text: text.chars().take(100).collect(), problem, examples }
    }
}

impl Opening {
    /// Whether `address`, to which `host` led, is open on `port`.
    pub fn opens(&self, host: &Host, address: IpAddr, port: u16) -> bool {
        self.names(host, port) || (self.has_port(port) && self.pattern.holds(address))
    }

    /// Whether `host` is open on `port` wherever it leads.
    pub fn names(&self, host: &Host, port: u16) -> bool {
        let is_this_machine = || {
            host.is_localhost()
                || *host == Host::Address(Ipv4Addr::LOCALHOST.into())
                || *host == Host::Address(Ipv6Addr::LOCALHOST.into())
        };
        self.has_port(port)
            && match (&self.pattern, host) {
                // One server under several spellings. A name that DNS points there is not among them.
                (Pattern::Host(Host::Name(name)), _) if name == "localhost" => is_this_machine(),
                (Pattern::Host(opened), _) => opened == host,
                (Pattern::Subdomains(parent), Host::Name(name)) => is_under(name, parent),
                _ => false,
            }
    }

    /// What it opens, if that is more than one network's worth or includes a cloud's metadata service.
    pub fn excess(&self) -> Vec<&'static str> {
        const METADATA: &str = "a cloud's metadata service, which gives out this machine's credentials";
        const PLACES: [(&str, &[&str]); 4] = [
            ("this machine's own services", &["127.0.0.1", "::1"]),
            ("private networks", &["10.0.0.1", "172.16.0.1", "192.168.0.1", "fd00::1"]),
            ("tailnets", &["100.64.0.1"]),
            (METADATA, &["169.254.169.254", "fd00:ec2::254"]),
        ];
        let holds = |sample: &&str| sample.parse().is_ok_and(|address| self.pattern.holds(address));
        let opened = PLACES.iter().filter(|(_, samples)| samples.iter().any(holds));
        let places: Vec<_> = opened.map(|(place, _)| *place).collect();
        if places.len() > 1 || places.contains(&METADATA) { places } else { Vec::new() }
    }

    /// Whether it names one host, and not a network or the hosts under a domain.
    pub fn is_one_host(&self) -> bool {
        matches!(self.pattern, Pattern::Host(_))
    }

    fn has_port(&self, port: u16) -> bool {
        self.port.is_none_or(|opened| opened == port)
    }

    fn read(text: &str) -> Result<Self, Problem> {
        if text.contains("://") {
            return Self::read_url(text);
        }
        let text = text.strip_suffix('/').unwrap_or(text);
        let has_port = |host: &str| !host.contains(':') || host.ends_with(']');
        match text.rsplit_once(':').filter(|(host, _)| has_port(host)) {
            None => Ok(Self { pattern: Pattern::read(text)?, port: None }),
            Some((host, _)) if host.contains('/') => Err("gives a port for a whole network"),
            Some((host, port)) => {
                let port = port.parse().ok().filter(|port| *port != 0).ok_or(BAD_PORT)?;
                Ok(Self { pattern: Pattern::read(host)?, port: Some(port) })
            }
        }
    }

    /// People paste the address that was refused.
    fn read_url(text: &str) -> Result<Self, Problem> {
        let url = Url::parse(text).map_err(|_| NOT_A_HOST)?;
        let port = url.port_or_known_default().filter(|port| *port != 0).ok_or(BAD_PORT)?;
        Ok(Self { pattern: Pattern::read(url.host_str().ok_or(NOT_A_HOST)?)?, port: Some(port) })
    }
}

const BAD_PORT: Problem = "does not end in a port from 1 to 65535";
const NOT_A_HOST: Problem = "is not a host name, an IP address or a network";

impl HostRule {
    /// Reads an entry of an `allow` list, which may have a port.
    pub fn allowing(text: &str) -> Result<Self, InvalidRule> {
        let with_port = Opening::read(text.trim()).ok().filter(|_| !text.contains("://"));
        with_port
            .filter(|it| it.port.is_some())
            .map_or_else(|| text.parse(), |it| Ok(Self(it.pattern, it.port)))
    }

    pub fn covers(&self, site: &super::Destination) -> bool {
        self.matches(&site.host) && self.1.is_none_or(|port| port == site.port)
    }

    pub fn matches(&self, host: &Host) -> bool {
        match (&self.0, host) {
            (pattern, Host::Address(address)) => pattern.holds(*address),
            (Pattern::Host(Host::Name(parent)), Host::Name(name)) => name == parent || is_under(name, parent),
            (Pattern::Subdomains(parent), Host::Name(name)) => is_under(name, parent),
            _ => false,
        }
    }
}

impl Pattern {
    fn read(text: &str) -> Result<Self, Problem> {
        if let Some((address, length)) = text.split_once('/') {
            return Self::read_network(address, length).ok_or(NOT_A_HOST);
        }
        let (is_wild, host) = text.strip_prefix("*.").map_or((false, text), |parent| (true, parent));
        match host.parse().map_err(|_| NOT_A_HOST)? {
            Host::Name(parent) if is_wild => Ok(Self::Subdomains(parent)),
            Host::Address(_) if is_wild => Err(NOT_A_HOST),
            // A browser reads `3000` as 0.0.11.184, but whoever wrote it meant a port.
            Host::Address(IpAddr::V4(_)) if !host.contains(['.', ':']) => Err("is a number with no host"),
            host => Ok(Self::Host(host)),
        }
    }

    fn read_network(address: &str, length: &str) -> Option<Self> {
        let network = IpNet::new(address.parse().ok()?, length.parse().ok()?).ok()?.trunc();
        Some(Self::Network(match network.addr().to_canonical() {
            mapped if mapped != network.addr() => IpNet::new(mapped, network.prefix_len() - 96).ok()?,
            _ => network,
        }))
    }

    fn holds(&self, address: IpAddr) -> bool {
        let address = address.to_canonical();
        match self {
            Self::Host(host) => *host == Host::Address(address),
            Self::Network(network) => network.contains(&address),
            Self::Subdomains(_) => false,
        }
    }
}

impl FromStr for Opening {
    type Err = InvalidRule;

    fn from_str(text: &str) -> Result<Self, InvalidRule> {
        Self::read(text.trim())
            .map_err(|problem| InvalidRule::new(text, problem, "localhost:3000, nas.lan or 10.0.0.0/8"))
    }
}

impl FromStr for HostRule {
    type Err = InvalidRule;

    fn from_str(text: &str) -> Result<Self, InvalidRule> {
        Pattern::read(text.trim())
            .map(|pattern| Self(pattern, None))
            .map_err(|problem| InvalidRule::new(text, problem, "ads.example, *.ads.example or 10.0.0.0/8"))
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Host(host) => host.fmt(f),
            Self::Subdomains(parent) => write!(f, "*.{parent}"),
            Self::Network(network) => network.fmt(f),
        }
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pattern.fmt(f)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

impl fmt::Display for HostRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)?;
        self.1.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}
