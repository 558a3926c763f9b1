//! Resolves a destination once, and decides by which addresses it may be reached.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use berth_policy::network::{Destination, Host, Machine, Reach, Refusal, RefusalReason};
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::failure::{Failure, plain};
use crate::rules::Rules;

const LOOKUP_TIMEOUT: Duration = Duration::from_secs(12);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    Direct(IpAddr),
    Upstream(IpAddr),
    /// The upstream proxy looks the name up, so no address can be judged here.
    UpstreamByName,
}

/// All that the rules are applied to, kept so that changed rules can be applied again.
pub(crate) struct Resolved {
    pub(crate) destination: Destination,
    addresses: Vec<IpAddr>,
    machine: Machine,
}

impl Resolved {
    pub(crate) async fn make(
        destination: &Destination,
        rules: &Rules,
        mut machine: Machine,
        lookups: &Arc<Semaphore>,
    ) -> Result<Self, Failure> {
        rules.network.judge_host(destination)?;
        let not_found = |destination: &Destination, cause: io::Error| Failure::NotFound {
            destination: destination.clone(),
            cause: plain(&cause),
            has_upstream: rules.upstream.is_some(),
        };
        if let Some(browser) = rules.browser.as_ref().filter(|browser| browser.port == destination.port) {
            for address in resolve(&browser.host, lookups).await.map_err(|cause| not_found(browser, cause))? {
                // A Chrome that is reached on one of this machine's addresses may listen on all of them.
                let address = if machine.has(address) { Ipv4Addr::UNSPECIFIED.into() } else { address };
                machine.own_ports.push(SocketAddr::new(address, browser.port));
            }
        }
        let addresses = match known_addresses(&destination.host) {
            Some(addresses) => addresses,
            None if !upstream_resolves(rules) => {
                resolve(&destination.host, lookups).await.map_err(|cause| not_found(destination, cause))?
            }
            None if rules.network.opens_by_name(destination) => {
                resolve(&destination.host, lookups).await.unwrap_or_default()
            }
            None => Vec::new(),
        };
        Ok(Self { destination: destination.clone(), addresses, machine })
    }

    /// The ways that `rules` permit. What an opening lets through is near, so it skips the upstream proxy.
    pub(crate) fn routes(&self, rules: &Rules) -> Result<Vec<Route>, Refusal> {
        let passed = rules.network.judge(&self.destination, &self.addresses, &self.machine)?;
        if self.addresses.is_empty() && upstream_resolves(rules) {
            return self.by_name(rules).map(|route| vec![route]);
        }
        let route = |(address, reach)| match reach {
            Reach::Public if rules.upstream.is_some() => Route::Upstream(address),
            _ => Route::Direct(address),
        };
        Ok(passed.into_iter().map(route).collect())
    }

    /// Fails unless each address may be reached, for a browser that chooses among them by itself.
    pub(crate) fn check_each(&self, rules: &Rules) -> Result<(), Refusal> {
        let judge =
            |address: &IpAddr| rules.network.judge(&self.destination, &[*address], &self.machine).map(drop);
        self.addresses.iter().try_for_each(judge)
    }

    /// Through a proxy on this machine any name may lead back here, so own ports are refused by number.
    fn by_name(&self, rules: &Rules) -> Result<Route, Refusal> {
        let proxy = rules.upstream.as_ref().and_then(|upstream| known_addresses(&upstream.address.host));
        let is_local = proxy.into_iter().flatten().any(|address| self.machine.has(address));
        if is_local && self.machine.own_ports.iter().any(|own| own.port() == self.destination.port) {
            return Err(Refusal { destination: self.destination.clone(), reason: RefusalReason::OwnPort });
        }
        Ok(Route::UpstreamByName)
    }
}

fn upstream_resolves(rules: &Rules) -> bool {
    rules.upstream.as_ref().is_some_and(|upstream| upstream.resolves)
}

/// The addresses of a host that needs no lookup.
pub(crate) fn known_addresses(host: &Host) -> Option<Vec<IpAddr>> {
    match host {
        Host::Address(address) => Some(vec![*address]),
        Host::Name(_) => {
            host.is_localhost().then(|| vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()])
        }
    }
}

/// Asks the system's resolver, which knows `/etc/hosts`, mDNS and a VPN's split DNS. Never empty.
pub(crate) async fn resolve(host: &Host, lookups: &Arc<Semaphore>) -> io::Result<Vec<IpAddr>> {
    if let Some(addresses) = known_addresses(host) {
        return Ok(addresses);
    }
    let name = host.to_string();
    let lookup = async {
        let slot = lookups.clone().acquire_owned().await;
        // A lookup cannot be cancelled, so its thread keeps the slot.
        spawn_blocking(move || ((name, 0).to_socket_addrs(), slot).0).await?
    };
    let addresses: Vec<_> = timeout(LOOKUP_TIMEOUT, lookup).await??.map(|found| found.ip()).collect();
    if addresses.is_empty() { Err(io::Error::other("it has no address")) } else { Ok(addresses) }
}
