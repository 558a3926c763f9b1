//! Asks the kernel which account owns a TCP socket.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::fd::{AsRawFd, OwnedFd};

use nix::libc::{AF_INET, AF_INET6, IPPROTO_TCP, NLM_F_REQUEST};
use nix::sys::socket::{AddressFamily, MsgFlags, SockFlag, SockProtocol, SockType, recv, send, socket};
use parking_lot::Mutex;

use crate::socket::Listening;

const SOCK_DIAG_BY_FAMILY: u16 = 20;
const ESTABLISHED: u8 = 1;
const LISTENING: u8 = 10;

const REQUEST_BYTES: u32 = 72;
/// Offsets in a reply: `nlmsghdr`, then `inet_diag_msg`. See sock_diag(7).
const KIND: usize = 4;
const STATE: usize = 17;
const UID: usize = 80;

/// A `sock_diag` socket. The lock keeps each reply with its request.
pub struct PeerLookup(Mutex<OwnedFd>);

impl PeerLookup {
    /// Opens the socket for [`Self::new`]. It answers for the network namespace that it was made in, so the listener
    /// makes it and passes it to the egress daemon, which may live in another.
    pub fn socket() -> io::Result<OwnedFd> {
        Ok(socket(
            AddressFamily::Netlink,
            SockType::Datagram,
            SockFlag::SOCK_CLOEXEC,
            SockProtocol::NetlinkSockDiag,
        )?)
    }

    pub fn new(socket: OwnedFd) -> Self {
        Self(Mutex::new(socket))
    }

    /// Returns the account that holds the `caller`'s end of a connection. Only an established one counts: what is
    /// left of a closed socket has uid 0, and would pass for root's.
    pub fn owner_of_connection(&self, caller: SocketAddr, called: SocketAddr) -> Option<u32> {
        self.owner(caller, called, ESTABLISHED)
    }

    pub fn owner_of_listener(&self, address: SocketAddr) -> Option<u32> {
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

/// Lists the TCP sockets that listen on `port` in this network namespace.
pub fn listening_on(port: u16) -> Vec<Listening> {
    let rows = crate::kernel::table().into_iter().filter(|it| it.is_listening && it.local.port() == port);
    rows.map(|it| Listening { is_on_loopback: it.local.ip().is_loopback(), uid: Some(it.uid) }).collect()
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
