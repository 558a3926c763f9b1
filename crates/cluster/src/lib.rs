//! How the nodes of a cluster reach each other, and which of them takes a request.
//!
//! The store (`berth_store::cluster`) says which node holds a session. A request names a [`Subject`], and the [`Router`]
//! answers with a [`Route`]: the session is here and stays for as long as the request, or there is a [`Link`] to the node
//! that has it. That node routes the request again, since the session may have moved meanwhile. A session that no node
//! holds is taken by the first that has room for it.
//!
//! On a single machine the router has no [`Node`], and everything is here.

mod chores;
mod draining;
mod gathering;
mod joining;
mod peers;
mod projects;
mod room;
mod routing;
mod status;
mod tls;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use berth_config::LiveSettings;
use berth_people::{Approvals, Takeovers};
use berth_sessions::Sessions;
use berth_store::cluster::Cluster;

pub use self::joining::{Joined, Port};
pub use self::peers::{Forwarded, Link, is_broken};
pub use self::routing::{Here, Need, Route, Router, Subject};

/// This listener as a member of its cluster.
pub struct Node {
    pub cluster: Cluster,
    parts: Parts,
    peers: peers::Peers,
    reserved: room::Reserved,
    relays: projects::Relays,
    is_draining: AtomicBool,
    /// Each call that is being forwarded has a clone of this.
    forwarding: parking_lot::Mutex<Arc<()>>,
}

/// The parts of the listener that a node looks after.
pub struct Parts {
    pub settings: Arc<LiveSettings>,
    pub sessions: Arc<Sessions>,
    pub approvals: Arc<Approvals>,
    pub takeovers: Arc<Takeovers>,
    pub site_tools: Arc<berth_sitetool::Folder>,
}

impl Node {
    /// Begins to report its load, and to give up the sessions that it loses with its lease.
    pub fn start(cluster: Cluster, parts: Parts) -> Result<Arc<Self>, berth_store::Error> {
        let peers = peers::Peers::new(tls::Identity::of(&cluster)?);
        let (reserved, relays, is_draining, forwarding) = Default::default();
        let node = Arc::new(Self { cluster, parts, peers, reserved, relays, is_draining, forwarding });
        let (loaded, sessions) = (node.clone(), node.parts.sessions.clone());
        node.cluster.serve(
            move || loaded.load(),
            move |lost| {
                let sessions = sessions.clone();
                Box::pin(async move { sessions.drop_lost(lost).await })
            },
        );
        Ok(node)
    }

    /// Makes a drain wait for as long as the result is kept.
    pub fn forward(&self) -> Arc<()> {
        self.forwarding.lock().clone()
    }

    pub fn is_draining(&self) -> bool {
        self.is_draining.load(Ordering::Relaxed)
    }
}
