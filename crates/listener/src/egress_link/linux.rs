//! What only Linux offers.

use std::io;
use std::os::fd::OwnedFd;

use nix::sys::socket::{AddressFamily, SockFlag, SockProtocol, SockType, socket};

/// A `sock_diag` socket answers for the network namespace that it was made in. Made here, it tells the
/// egress daemon who connects to our ports even when the daemon lives in another.
pub(super) fn peer_lookup_socket() -> io::Result<OwnedFd> {
    Ok(socket(
        AddressFamily::Netlink,
        SockType::Datagram,
        SockFlag::SOCK_CLOEXEC,
        SockProtocol::NetlinkSockDiag,
    )?)
}
