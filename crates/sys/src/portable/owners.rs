//! Tells whose a TCP socket is by looking for it among this account's processes. macOS shows no others', so a socket is
//! either this account's or has no known owner.

use std::fs::File;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream};
use std::os::fd::OwnedFd;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use nix::unistd::geteuid;

use crate::kernel::{own_processes, sockets_of};
use crate::socket::Listening;

const DIAL: Duration = Duration::from_secs(1);

/// A socket that a process has open.
pub(crate) struct Held {
    pub(crate) local: SocketAddr,
    /// The far end, or none if it listens.
    pub(crate) remote: Option<SocketAddr>,
}

impl Held {
    fn listens_at(&self, address: SocketAddr) -> bool {
        let ip = self.local.ip();
        self.remote.is_none()
            && self.local.port() == address.port()
            && (ip == address.ip() || ip.is_unspecified())
    }
}

pub struct PeerLookup {
    /// The process that made the last connection. It is nearly always Chrome's, so it is looked at first.
    last_caller: AtomicU32,
}

impl PeerLookup {
    /// Opens what the listener passes to the egress daemon for [`Self::new`]. There is one network here, so any file does.
    pub fn socket() -> io::Result<OwnedFd> {
        Ok(File::open("/dev/null")?.into())
    }

    pub fn new(_socket: OwnedFd) -> Self {
        Self { last_caller: AtomicU32::new(std::process::id()) }
    }

    /// Returns this account if it holds the `caller`'s end of an established connection.
    pub fn owner_of_connection(&self, caller: SocketAddr, called: SocketAddr) -> Option<u32> {
        let holds =
            |pid: &u32| sockets_of(*pid).iter().any(|it| it.local == caller && it.remote == Some(called));
        let last = Some(self.last_caller.load(Ordering::Relaxed)).filter(holds);
        self.last_caller.store(last.or_else(|| own_processes().into_iter().find(holds))?, Ordering::Relaxed);
        Some(geteuid().as_raw())
    }

    pub fn owner_of_listener(&self, address: SocketAddr) -> Option<u32> {
        let mut held = [std::process::id()].into_iter().chain(own_processes()).flat_map(sockets_of);
        held.any(|it| it.listens_at(address)).then(|| geteuid().as_raw())
    }
}

/// Lists this account's TCP sockets that listen on `port`. A loopback address that answers without one is another's.
pub fn listening_on(port: u16) -> Vec<Listening> {
    let held = own_processes().into_iter().flat_map(sockets_of);
    let own: Vec<_> = held.filter(|it| it.remote.is_none() && it.local.port() == port).collect();
    let loopback =
        [Ipv4Addr::LOCALHOST.into(), IpAddr::from(Ipv6Addr::LOCALHOST)].map(|ip| SocketAddr::new(ip, port));
    let foreign = loopback.into_iter().filter(|address| {
        !own.iter().any(|it| it.listens_at(*address)) && TcpStream::connect_timeout(address, DIAL).is_ok()
    });
    let me = Some(geteuid().as_raw());
    (own.iter().map(|it| Listening { is_on_loopback: it.local.ip().is_loopback(), uid: me }))
        .chain(foreign.map(|_| Listening { is_on_loopback: true, uid: None }))
        .collect()
}
