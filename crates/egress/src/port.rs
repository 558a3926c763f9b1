//! The ports being served, and the task that accepts on each.

use std::collections::HashMap;
use std::io;
use std::net::SocketAddr;
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::Duration;

use berth_config::Paths;
use berth_policy::network::Machine;
use berth_proto::handover::Handle;
use berth_sys::PeerLookup;
use nix::sys::resource::{Resource, getrlimit};
use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio::task::JoinSet;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::connection;
use crate::deadline::Deadline;
use crate::failure::Failure;
use crate::reports::Reports;
use crate::resend::UnsafeRequests;
use crate::rules::Rules;

/// Accepting fails when files run out. Trying again at once would spin.
pub(crate) const ACCEPT_RETRY: Duration = Duration::from_millis(100);
/// The most connections on one port, which is more than Chrome opens for one context, WebSockets included.
const CONNECTIONS_PER_PORT: usize = 1024;
const CONNECTIONS_IN_ALL: u64 = 16_384;
/// A lookup holds a thread, so one session with slow names must not get them all.
const LOOKUPS_PER_PORT: usize = 32;

/// What the ports of one listener share.
pub(crate) struct Lease {
    /// The listener's account, which is that of the Chrome it starts.
    pub(crate) uid: u32,
    pub(crate) peers: PeerLookup,
    pub(crate) ended: CancellationToken,
}

pub(crate) struct Ports {
    paths: Paths,
    open: Mutex<HashMap<Handle, Arc<Port>>>,
    connections: Arc<Semaphore>,
    /// The lookups for a browser that has no port.
    pub(crate) lookups: Arc<Semaphore>,
    pub(crate) deadline: Deadline,
}

pub(crate) struct Port {
    pub(crate) reports: Reports,
    pub(crate) lookups: Arc<Semaphore>,
    pub(crate) unsafe_requests: UnsafeRequests,
    address: SocketAddr,
    lease: Arc<Lease>,
    rules: watch::Sender<Option<Arc<Rules>>>,
    closing: CancellationToken,
    closed: CancellationToken,
}

impl Ports {
    pub(crate) fn new(paths: Paths) -> Self {
        // A connection takes two files. The other half is for ports, lookups and dials.
        let files = getrlimit(Resource::RLIMIT_NOFILE).map_or(1024, |(soft, _)| soft);
        let connections = Arc::new(Semaphore::new((files / 4).min(CONNECTIONS_IN_ALL) as usize));
        Self {
            paths,
            open: Mutex::default(),
            connections,
            lookups: Arc::new(Semaphore::new(LOOKUPS_PER_PORT)),
            deadline: Deadline::default(),
        }
    }

    pub(crate) fn get(&self, handle: Handle) -> Option<Arc<Port>> {
        self.open.lock().get(&handle).cloned()
    }

    pub(crate) async fn close_all(&self) {
        let open: Vec<_> = self.open.lock().values().cloned().collect();
        for port in open {
            port.close().await;
        }
    }

    pub(crate) fn open(
        self: &Arc<Self>,
        handle: Handle,
        socket: OwnedFd,
        lease: &Arc<Lease>,
    ) -> io::Result<()> {
        let socket = std::net::TcpListener::from(socket);
        socket.set_nonblocking(true)?;
        let socket = TcpListener::from_std(socket)?;
        let address = socket.local_addr()?;
        let port = Arc::new(Port {
            reports: Reports::new(address.port()),
            lookups: Arc::new(Semaphore::new(LOOKUPS_PER_PORT)),
            unsafe_requests: UnsafeRequests::default(),
            address,
            lease: lease.clone(),
            rules: watch::Sender::new(None),
            closing: lease.ended.child_token(),
            closed: CancellationToken::new(),
        });
        self.open.lock().insert(handle, port.clone());
        let ports = self.clone();
        tokio::spawn(async move {
            let mut connections = JoinSet::new();
            port.closing.run_until_cancelled(ports.accept(&port, socket, &mut connections)).await;
            connections.shutdown().await;
            ports.open.lock().remove(&handle);
            port.closed.cancel();
        });
        Ok(())
    }

    async fn accept(self: &Arc<Self>, port: &Arc<Port>, socket: TcpListener, connections: &mut JoinSet<()>) {
        let _ = port.rules.subscribe().wait_for(Option::is_some).await;
        loop {
            let accepted = tokio::select! {
                biased;
                Some(_) = connections.join_next() => continue,
                accepted = socket.accept() => accepted,
            };
            match accepted {
                Ok((stream, peer)) if port.admits(peer) => self.start(port, stream, connections),
                Ok(_) => {}
                Err(_) => sleep(ACCEPT_RETRY).await,
            }
        }
    }

    fn start(self: &Arc<Self>, port: &Arc<Port>, stream: TcpStream, connections: &mut JoinSet<()>) {
        match self.connections.clone().try_acquire_owned() {
            Ok(slot) if connections.len() < CONNECTIONS_PER_PORT => {
                let (ports, port) = (self.clone(), port.clone());
                connections.spawn(async move {
                    connection::serve(stream, &port, &ports).await;
                    drop(slot);
                });
            }
            _ => port.reports.add(None, &Failure::TooManyConnections),
        }
    }

    /// The machine as it is now, since addresses and ports come and go. Of the own ports, only those
    /// with this `number` matter.
    pub(crate) fn machine(&self, number: u16) -> io::Result<Machine> {
        let mut own_ports = berth_config::own_ports(&self.paths);
        own_ports.retain(|own| own.port() == number);
        own_ports
            .extend(self.open.lock().values().map(|port| port.address).filter(|own| own.port() == number));
        Ok(Machine {
            addresses: berth_sys::network::own_addresses()?,
            local_networks: berth_sys::network::local_networks()?,
            own_ports,
        })
    }
}

impl Port {
    pub(crate) fn set_rules(&self, rules: Rules) {
        self.rules.send_replace(Some(Arc::new(rules)));
    }

    pub(crate) fn rules(&self) -> watch::Receiver<Option<Arc<Rules>>> {
        self.rules.subscribe()
    }

    pub(crate) async fn close(&self) {
        self.closing.cancel();
        self.closed.cancelled().await;
    }

    /// Whether the caller is Chrome's account. A proxy URL cannot carry a password, so the kernel is asked.
    fn admits(&self, peer: SocketAddr) -> bool {
        let peers = &self.lease.peers;
        let Some(uid) = peers.owner_of_connection(peer, self.address) else {
            // Either the caller has already gone, or this kernel tells of no socket at all.
            if peers.owner_of_listener(self.address).is_none() {
                self.reports.add(None, &Failure::NoPeerLookup);
            } else if berth_sys::IS_PORTABLE {
                self.reports.log("refused", "other_account", "a caller that is gone or not of this account");
            }
            return false;
        };
        let attached_chrome = || {
            let debugging_ports = self.rules.borrow().as_ref().map(|rules| rules.local_browser());
            debugging_ports.into_iter().flatten().any(|port| peers.owner_of_listener(port) == Some(uid))
        };
        let is_chrome = uid == self.lease.uid || attached_chrome();
        if !is_chrome {
            self.reports.log("refused", "other_account", format_args!("uid {uid}"));
        }
        is_chrome
    }
}
