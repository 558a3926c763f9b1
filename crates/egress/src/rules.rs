//! One port's rules, read from what the listener sent.

use std::net::{IpAddr, SocketAddr};

use berth_policy::network::{Destination, InvalidRule, NetworkRules};
use berth_policy::{AllowList, SiteRules};
use berth_proto::v1;

use crate::route::known_addresses;
use crate::upstream::Upstream;

#[derive(Default)]
pub(crate) struct Rules {
    pub(crate) network: NetworkRules,
    pub(crate) upstream: Option<Upstream>,
    /// The debugging port of a Chrome that Berth attached to.
    pub(crate) browser: Option<Destination>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum InvalidRules {
    #[error("{0}")]
    Entry(#[from] InvalidRule),
    #[error("the upstream proxy's address cannot be read")]
    Upstream,
    #[error("the browser's address cannot be read")]
    Browser,
}

impl TryFrom<v1::PortRules> for Rules {
    type Error = InvalidRules;

    fn try_from(sent: v1::PortRules) -> Result<Self, InvalidRules> {
        let network = NetworkRules {
            openings: sent.allow_private.iter().map(|entry| entry.parse()).collect::<Result<_, _>>()?,
            deny: sent.deny.iter().map(|entry| entry.parse()).collect::<Result<_, _>>()?,
            sites: sites(sent.site_lists)?,
        };
        let upstream = sent
            .upstream
            .map(|url| Upstream::read(&url, sent.upstream_resolves).ok_or(InvalidRules::Upstream));
        let browser = sent.browser.map(|at| destination(at).ok_or(InvalidRules::Browser));
        Ok(Self { network, upstream: upstream.transpose()?, browser: browser.transpose()? })
    }
}

pub(crate) fn destination(at: v1::HostPort) -> Option<Destination> {
    Some(Destination { host: at.host.parse().ok()?, port: at.port.try_into().ok()? })
}

fn sites(sent: Vec<v1::SiteList>) -> Result<SiteRules, InvalidRule> {
    let mut sites = SiteRules::default();
    for v1::SiteList { section, deny, limits, allow, granted, asks, public_assets } in sent {
        for rule in deny {
            sites.deny.push((rule.parse()?, section.clone()));
        }
        let hosts =
            allow.iter().map(|rule| berth_policy::HostRule::allowing(rule)).collect::<Result<_, _>>()?;
        let granted = granted.into_iter().filter_map(destination).collect();
        sites.lists.extend(limits.then_some(AllowList { section, hosts, asks, granted, public_assets }));
    }
    Ok(sites)
}

impl Rules {
    /// Where an attached Chrome listens, when that is on loopback.
    pub(crate) fn local_browser(&self) -> Vec<SocketAddr> {
        let Some(Destination { host, port }) = &self.browser else { return Vec::new() };
        let addresses = known_addresses(host).into_iter().flatten();
        addresses.filter(IpAddr::is_loopback).map(|address| SocketAddr::new(address, *port)).collect()
    }
}
