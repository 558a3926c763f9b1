//! The connections to other nodes, and what a forwarded request carries.

use std::collections::HashMap;
use std::error::Error;
use std::time::Duration;

use berth_proto::v1::peer_client::PeerClient;
use berth_proto::v1::{ProbeReply, ProbeRequest};
use berth_store::cluster::Peer;
use berth_types::Principal;
use parking_lot::Mutex;
use tokio::time::timeout;
use tonic::metadata::{BinaryMetadataValue, MetadataMap};
use tonic::transport::{Channel, Endpoint, Server};
use tonic::{Extensions, Request, Status};

use crate::{Node, tls};

const PROBE_DEADLINE: Duration = Duration::from_secs(2);
/// Together these end a call to a silent node before its lease does.
const KEEP_ALIVE_EVERY: Duration = Duration::from_secs(1);
const KEEP_ALIVE_DEADLINE: Duration = Duration::from_secs(5);
const HOPS: &str = "berth-hops";
const PRINCIPAL: &str = "berth-principal-bin";

pub(crate) struct Peers {
    identity: tls::Identity,
    /// The connections by address.
    channels: Mutex<HashMap<String, Channel>>,
}

/// A node that has just answered.
pub struct Link {
    pub channel: Channel,
    pub(crate) id: String,
    pub(crate) load: ProbeReply,
    /// How many nodes a request has passed when it arrives there.
    pub(crate) hops: u32,
}

/// What another node says of a request that it has forwarded.
pub struct Forwarded {
    pub(crate) hops: u32,
    pub principal: Option<Principal>,
}

impl Forwarded {
    /// Gives nothing unless the request came from the holder of a node's certificate.
    pub fn of<T>(request: &Request<T>) -> Option<Self> {
        request.peer_certs()?;
        let hops = request.metadata().get(HOPS).and_then(|it| it.to_str().ok()?.parse().ok());
        let principal = request.metadata().get_bin(PRINCIPAL).and_then(|it| it.to_bytes().ok());
        let principal = principal.map(|it| Principal::from(&*String::from_utf8_lossy(&it)));
        Some(Self { hops: hops.unwrap_or(1), principal })
    }
}

impl Link {
    /// Makes the request to send on, with the first one's `metadata` and for the `caller` that this node has found.
    pub fn onward<T>(&self, mut metadata: MetadataMap, caller: Option<&Principal>, message: T) -> Request<T> {
        metadata.insert(HOPS, self.hops.into());
        match caller {
            Some(it) => {
                metadata.insert_bin(PRINCIPAL, BinaryMetadataValue::from_bytes(it.to_string().as_bytes()))
            }
            None => metadata.remove_bin(PRINCIPAL),
        };
        Request::from_parts(metadata, Extensions::default(), message)
    }
}

/// Whether the status was made on this side, when the connection broke.
pub fn is_broken(status: &Status) -> bool {
    status.source().is_some()
}

impl Peers {
    pub(crate) fn new(identity: tls::Identity) -> Self {
        Self { identity, channels: Mutex::default() }
    }

    /// Forgets the connections to nodes that have gone.
    pub(crate) fn keep_only(&self, is_live: impl Fn(&str) -> bool) {
        self.channels.lock().retain(|address, _| is_live(address));
    }

    fn channel(&self, address: &str) -> Result<Channel, tonic::transport::Error> {
        let mut channels = self.channels.lock();
        if let Some(known) = channels.get(address) {
            return Ok(known.clone());
        }
        let channel = Endpoint::from_shared(format!("https://{address}"))?
            .tls_config(self.identity.of_client())?
            .connect_timeout(PROBE_DEADLINE)
            .http2_keep_alive_interval(KEEP_ALIVE_EVERY)
            .keep_alive_timeout(KEEP_ALIVE_DEADLINE)
            .connect_lazy();
        channels.insert(address.into(), channel.clone());
        Ok(channel)
    }
}

impl Node {
    /// Makes the server for this node's port, which admits only other nodes.
    pub fn server(&self) -> Result<Server, tonic::transport::Error> {
        let server = Server::builder().tls_config(self.peers.identity.of_server())?;
        Ok(server
            .http2_keepalive_interval(Some(KEEP_ALIVE_DEADLINE))
            .http2_keepalive_timeout(Some(KEEP_ALIVE_DEADLINE)))
    }

    /// Checks that a node answers, or says why it does not.
    pub async fn reach(&self, Peer { id, address }: &Peer) -> Result<Link, String> {
        let reaching = async {
            let channel = self.peers.channel(address).map_err(|it| root_cause(&it))?;
            let answer =
                timeout(PROBE_DEADLINE, PeerClient::new(channel.clone()).probe(ProbeRequest {})).await;
            let load = answer.map_err(|_| "no answer")?.map_err(|it| root_cause(&it))?.into_inner();
            if load.id != *id {
                return Err("another node answers there".to_owned());
            }
            Ok(Link { channel, id: id.clone(), load, hops: 1 })
        };
        reaching.await.map_err(|problem| {
            // After an outage, TCP would wait long before it tried the old connection again.
            self.peers.channels.lock().remove(address);
            format!("{address}: {problem}")
        })
    }

    /// Answers another node's probe.
    pub fn probed(&self) -> ProbeReply {
        ProbeReply { id: self.cluster.id().into(), room: self.room(), is_draining: self.is_draining() }
    }
}

fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&it| it.source()).last().unwrap_or(error).to_string()
}
