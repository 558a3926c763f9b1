//! Tells which addresses and networks are this machine's.

use std::io;
use std::net::IpAddr;

use ipnet::IpNet;
use nix::net::if_::InterfaceFlags;
use nix::sys::socket::SockaddrStorage;

/// Lists the addresses at which this machine answers.
pub fn own_addresses() -> io::Result<Vec<IpNet>> {
    let ip = |address: SockaddrStorage| {
        let v4 = address.as_sockaddr_in().map(|address| IpAddr::V4(address.ip()));
        v4.or_else(|| address.as_sockaddr_in6().map(|address| IpAddr::V6(address.ip())))
    };
    let networks = nix::ifaddrs::getifaddrs()?.filter_map(|interface| {
        let address = ip(interface.address?)?;
        // Linux answers for the whole of an IPv4 network that is put on the loopback interface.
        let is_whole = address.is_ipv4() && interface.flags.contains(InterfaceFlags::IFF_LOOPBACK);
        let whole = interface.netmask.and_then(ip).filter(|_| is_whole);
        Some(whole.and_then(|mask| IpNet::with_netmask(address, mask).ok()).unwrap_or(address.into()))
    });
    Ok(networks.collect())
}

/// Lists the IPv6 networks that this machine is directly on.
pub fn local_networks() -> io::Result<Vec<IpNet>> {
    /// No home or office has more than a /48, so a shorter prefix says nothing of who is near.
    const SHORTEST_PREFIX: u8 = 48;
    let ip = |address: Option<SockaddrStorage>| Some(IpAddr::V6(address?.as_sockaddr_in6()?.ip()));
    let networks = nix::ifaddrs::getifaddrs()?
        .filter_map(|interface| IpNet::with_netmask(ip(interface.address)?, ip(interface.netmask)?).ok());
    Ok(networks.filter(|network| network.prefix_len() >= SHORTEST_PREFIX).collect())
}

/// Returns a name for this process's view of the network, to compare with another's.
pub fn namespace() -> String {
    std::fs::read_link("/proc/self/ns/net").unwrap_or_default().display().to_string()
}
