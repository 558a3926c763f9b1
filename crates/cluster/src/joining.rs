//! What a listener does before it can be a node: it takes its folder, its port and a lease.

use std::fs::{self, File};
use std::io;

use anyhow::{Context, anyhow, ensure};
use berth_config::{ClusterSettings, Paths};
use berth_store::cluster::{Cluster, Role};
use tonic::transport::server::TcpIncoming;

pub struct Joined {
    pub cluster: Cluster,
    pub port: Port,
    /// The lock on the node's folder, which makes this the only listener of its state directory.
    pub lock: File,
}

/// The connections from other nodes.
pub type Port = TcpIncoming;

impl Joined {
    pub async fn new(settings: &ClusterSettings, paths: &Paths) -> anyhow::Result<Self> {
        let has_store = paths.holds_store();
        ensure!(
            !has_store || paths.moved_file().exists(),
            "The cluster lacks this machine's sessions, logins and tokens. Run `berth down`, then `berth cluster migrate`. \
             To leave them behind, move {} away.",
            paths.db().display()
        );
        let lock = take_folder(paths)?;
        let port = TcpIncoming::bind(settings.listen).map_err(|cause| {
            anyhow!(
                "Cannot listen on {}: {cause}. Set another address as `listen` under [cluster].",
                settings.listen
            )
        })?;
        let role = Role::Node { address: settings.address(port.local_addr()?)? };
        Ok(Self {
            cluster: Cluster::join(settings, paths, role).await?,
            port: port.with_nodelay(Some(true)),
            lock,
        })
    }
}

/// Locks the folder of working copies, and removes those of the last run.
fn take_folder(paths: &Paths) -> anyhow::Result<File> {
    let folder = paths.node_dir();
    let unusable = || format!("Cannot use {}", folder.display());
    fs::create_dir_all(&folder).with_context(unusable)?;
    let lock = File::open(&folder).with_context(unusable)?;
    lock.try_lock().map_err(|_| {
        anyhow!("Another listener is running in {}. Stop it with `berth down`.", paths.state_dir().display())
    })?;
    let remove = |entry: io::Result<fs::DirEntry>| {
        let path = entry?.path();
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
    };
    fs::read_dir(&folder).and_then(|mut entries| entries.try_for_each(remove)).with_context(unusable)?;
    Ok(lock)
}
