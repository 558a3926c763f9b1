//! Judges a connection by the addresses that it would be made to.

use std::fmt;
use std::net::{IpAddr, SocketAddr};

use ipnet::IpNet;

use super::class::forms;
use super::{AddressClass, Host, HostRule, Opening};
use crate::{SiteRefusal, SiteRules};

/// What a page asks to connect to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Destination {
    pub host: Host,
    pub port: u16,
}

/// The rules of one session.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NetworkRules {
    pub openings: Vec<Opening>,
    pub deny: Vec<HostRule>,
    pub sites: SiteRules,
}

/// What the guard must know of the machine that it runs on.
#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub addresses: Vec<IpNet>,
    /// The IPv6 networks that its interfaces are on. With no NAT, a home's devices there have public addresses.
    pub local_networks: Vec<IpNet>,
    /// Where Berth and Chrome listen. An unspecified address stands for all of the machine's.
    pub own_ports: Vec<SocketAddr>,
}

/// Why an address may be dialled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Public,
    Opened,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub destination: Destination,
    pub reason: RefusalReason,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RefusalReason {
    Denied(HostRule),
    Site(SiteRefusal),
    OwnPort,
    NotPublic(AddressClass, IpAddr),
}

impl NetworkRules {
    /// What can be said before a lookup, so that a denied name is never looked up.
    pub fn judge_host(&self, destination: &Destination) -> Result<(), Refusal> {
        // Berth itself answers for a project's files, so nothing is to be dialled.
        if matches!(&destination.host, Host::Name(name) if name.ends_with(berth_types::project::HOST_SUFFIX))
        {
            return Err(destination.refusal(RefusalReason::OwnPort));
        }
        let listed = || self.sites.judge_public_asset(destination).map_err(RefusalReason::Site);
        self.check_deny(&destination.host)
            .and_then(|()| listed())
            .map_err(|reason| destination.refusal(reason))
    }

    /// Which of the `addresses` that `destination` led to may be dialled, in their order.
    ///
    /// One that is denied, or is Berth's own port, refuses them all. One that is merely not public is
    /// left out, and refuses only when no other remains.
    pub fn judge(
        &self,
        destination: &Destination,
        addresses: &[IpAddr],
        machine: &Machine,
    ) -> Result<Vec<(IpAddr, Reach)>, Refusal> {
        self.judge_host(destination)?;
        let (mut passed, mut closed) = (Vec::new(), None);
        for address in addresses.iter().map(IpAddr::to_canonical) {
            match self.judge_address(destination, address, machine) {
                Ok(reach) => passed.push((address, reach)),
                Err(reason @ RefusalReason::NotPublic(..)) => closed = closed.or(Some(reason)),
                Err(reason) => return Err(destination.refusal(reason)),
            }
        }
        match closed {
            Some(reason) if passed.is_empty() => Err(destination.refusal(reason)),
            _ => Ok(passed),
        }
    }

    /// Whether an opening gives this very host, wherever it leads.
    pub fn opens_by_name(&self, destination: &Destination) -> bool {
        self.openings.iter().any(|opening| opening.names(&destination.host, destination.port))
    }

    fn judge_address(
        &self,
        destination: &Destination,
        address: IpAddr,
        machine: &Machine,
    ) -> Result<Reach, RefusalReason> {
        let Destination { host, port } = destination;
        forms(address).try_for_each(|form| self.check_deny(&form.into()))?;
        if forms(address).any(|form| machine.listens_at(form, *port)) {
            return Err(RefusalReason::OwnPort);
        }
        let own = || forms(address).any(|form| machine.has(form)).then_some(AddressClass::Own);
        let local =
            || machine.local_networks.iter().any(|it| it.contains(&address)).then_some(AddressClass::Private);
        match AddressClass::of(address).or_else(own).or_else(local) {
            None => Ok(Reach::Public),
            Some(_) if self.openings.iter().any(|opening| opening.opens(host, address, *port)) => {
                self.sites.judge(destination).map(|()| Reach::Opened).map_err(RefusalReason::Site)
            }
            Some(class) => Err(RefusalReason::NotPublic(class, address)),
        }
    }

    fn check_deny(&self, host: &Host) -> Result<(), RefusalReason> {
        match self.deny.iter().find(|rule| rule.matches(host)) {
            Some(rule) => Err(RefusalReason::Denied(rule.clone())),
            None => self.sites.check_deny(host).map_err(RefusalReason::Site),
        }
    }
}

impl Machine {
    pub fn has(&self, address: IpAddr) -> bool {
        address.is_loopback()
            || address.is_unspecified()
            || self.addresses.iter().any(|network| network.contains(&address))
    }

    fn listens_at(&self, address: IpAddr, port: u16) -> bool {
        self.own_ports.iter().filter(|own| own.port() == port).any(|own| {
            let bound = own.ip().to_canonical();
            let is_wild = bound.is_unspecified() || address.is_unspecified();
            bound == address || (is_wild && self.has(address))
        })
    }
}

impl Destination {
    fn refusal(&self, reason: RefusalReason) -> Refusal {
        Refusal { destination: self.clone(), reason }
    }
}

impl RefusalReason {
    /// Names the reason in one word, for logs.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Denied(_) => "denied",
            Self::Site(SiteRefusal::Denied { .. }) => "denied",
            Self::Site(SiteRefusal::Unlisted { .. }) => "unlisted",
            Self::OwnPort => "own_port",
            Self::NotPublic(class, _) => class.name(),
        }
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.host, self.port)
    }
}

/// What the agent is told: what happened, then what to do next.
impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let destination = &self.destination;
        match &self.reason {
            RefusalReason::Denied(rule) => write!(
                f,
                "{destination} is blocked by the entry \"{rule}\" of `deny` under [egress] in berth.toml. \
                 Use another site, or ask the user to remove that entry."
            ),
            RefusalReason::Site(why) => write!(f, "{destination} {why}"),
            RefusalReason::OwnPort => write!(
                f,
                "{destination} is a port of Berth itself or of its browser, and no setting opens it to pages. \
                 Use another address."
            ),
            RefusalReason::NotPublic(class, address) => {
                match &destination.host {
                    Host::Address(_) => write!(f, "{destination} is {class}")?,
                    Host::Name(_) => write!(f, "{destination} leads to {class} ({address})")?,
                }
                // Shells take brackets for a pattern.
                let quote = if matches!(destination.host, Host::Address(IpAddr::V6(_))) { "'" } else { "" };
                write!(
                    f,
                    ", which pages may not reach until it is allowed. \
                     Ask the user to run `berth allow {quote}{destination}{quote}`{}, then try again.",
                    if destination.host.is_loopback() {
                        " (or `berth allow localhost`, for all its ports)"
                    } else {
                        ""
                    }
                )
            }
        }
    }
}

impl std::error::Error for Refusal {}
