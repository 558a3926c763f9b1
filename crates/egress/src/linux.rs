//! What only the Linux kernel can tell: who owns a socket, and which addresses are this machine's.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::fd::{AsRawFd, OwnedFd};

use ipnet::IpNet;
use nix::libc::{AF_INET, AF_INET6, IPPROTO_TCP, NLM_F_REQUEST};
use nix::net::if_::InterfaceFlags;
use nix::sys::socket::{MsgFlags, SockaddrStorage, recv, send};
use parking_lot::Mutex;

const SOCK_DIAG_BY_FAMILY: u16 = 20;
const ESTABLISHED: u8 = 1;
const LISTENING: u8 = 10;

const REQUEST_BYTES: u32 = 72;
/// Offsets in a reply: `nlmsghdr`, then `inet_diag_msg`. See sock_diag(7).
const KIND: usize = 4;
const STATE: usize = 17;
const UID: usize = 80;

/// A `sock_diag` socket. The lock keeps each reply with its request.
pub(crate) struct PeerLookup(Mutex<OwnedFd>);

impl PeerLookup {
    pub(crate) fn new(socket: OwnedFd) -> Self {
        Self(Mutex::new(socket))
    }

    /// The account that holds the `caller`'s end of a connection. Only an established one counts: what is
    /// left of a closed socket has uid 0, and would pass for root's.
    pub(crate) fn owner_of_connection(&self, caller: SocketAddr, called: SocketAddr) -> Option<u32> {
        self.owner(caller, called, ESTABLISHED)
    }

    pub(crate) fn owner_of_listener(&self, address: SocketAddr) -> Option<u32> {
        let nobody =
            if address.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
        self.owner(address, SocketAddr::new(nobody, 0), LISTENING)
    }

    fn owner(&self, local: SocketAddr, remote: SocketAddr, state: u8) -> Option<u32> {
        let socket = self.0.lock();
        let mut reply = [0; 1024];
        while recv(socket.as_raw_fd(), &mut reply, MsgFlags::MSG_DONTWAIT).is_ok_and(|stale| stale > 0) {}
        // The kernel has answered by the time `send` returns, so nothing here waits.
        send(socket.as_raw_fd(), &request(local, remote), MsgFlags::MSG_DONTWAIT).ok()?;
        let length = recv(socket.as_raw_fd(), &mut reply, MsgFlags::MSG_DONTWAIT).ok()?;
        let reply = reply.get(..length)?;
        let found =
            reply.get(KIND..)?.starts_with(&SOCK_DIAG_BY_FAMILY.to_ne_bytes()) && *reply.get(STATE)? == state;
        found.then_some(u32::from_ne_bytes(*reply.get(UID..)?.first_chunk()?))
    }
}

/// `nlmsghdr`, then an `inet_diag_req_v2` that names one TCP socket.
fn request(local: SocketAddr, remote: SocketAddr) -> Vec<u8> {
    let padded = |address: SocketAddr| match address.ip() {
        IpAddr::V4(address) => (u128::from(address.to_bits()) << 96).to_be_bytes(),
        IpAddr::V6(address) => address.octets(),
    };
    let family = if local.is_ipv4() { AF_INET } else { AF_INET6 };
    let (sequence_and_sender, any_state, any_interface, no_cookie) = ([0; 8], [0xff; 4], [0; 4], [0xff; 8]);
    [
        &REQUEST_BYTES.to_ne_bytes()[..],
        &SOCK_DIAG_BY_FAMILY.to_ne_bytes(),
        &(NLM_F_REQUEST as u16).to_ne_bytes(),
        &sequence_and_sender,
        &[family as u8, IPPROTO_TCP as u8, 0, 0],
        &any_state,
        &local.port().to_be_bytes(),
        &remote.port().to_be_bytes(),
        &padded(local),
        &padded(remote),
        &any_interface,
        &no_cookie,
    ]
    .concat()
}

pub(crate) fn own_addresses() -> io::Result<Vec<IpNet>> {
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
pub(crate) fn local_networks() -> io::Result<Vec<IpNet>> {
    /// No home or office has more than a /48, so a shorter prefix says nothing of who is near.
    const SHORTEST_PREFIX: u8 = 48;
    let ip = |address: Option<SockaddrStorage>| Some(IpAddr::V6(address?.as_sockaddr_in6()?.ip()));
    let networks = nix::ifaddrs::getifaddrs()?
        .filter_map(|interface| IpNet::with_netmask(ip(interface.address)?, ip(interface.netmask)?).ok());
    Ok(networks.filter(|network| network.prefix_len() >= SHORTEST_PREFIX).collect())
}

#[cfg(test)]
mod tests {
    use std::net::{TcpListener, TcpStream};

    use nix::sys::socket::{AddressFamily, SockFlag, SockProtocol, SockType, socket};

    use super::*;

    #[test]
    fn a_socket_has_an_owner_only_while_it_is_open() {
        let netlink = socket(
            AddressFamily::Netlink,
            SockType::Datagram,
            SockFlag::empty(),
            SockProtocol::NetlinkSockDiag,
        );
        let (peers, me) = (PeerLookup::new(netlink.unwrap()), nix::unistd::geteuid().as_raw());
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let called = server.local_addr().unwrap();
        let client = TcpStream::connect(called).unwrap();
        let (_accepted, caller) = server.accept().unwrap();

        assert_eq!(peers.owner_of_listener(called), Some(me));
        assert_eq!(peers.owner_of_connection(caller, called), Some(me));
        assert_eq!(peers.owner_of_listener(caller), None);
        drop(client);
        assert_eq!(peers.owner_of_connection(caller, called), None);
    }
}
