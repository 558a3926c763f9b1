//! What `berth cluster` calls, and what only other nodes do.

use std::sync::Arc;
use std::time::Duration;

use berth_access::Audit;
use berth_cluster::{Node, Router};
use berth_proto::v1;
use berth_proto::v1::nodes_server::Nodes;
use berth_proto::v1::peer_server::Peer;
use tokio::time::Instant;
use tonic::{Request, Response, Status};

use super::{Reply, status};
use crate::repeats::Repeats;

const LONGEST_DRAIN: Duration = Duration::from_secs(24 * 3600);

#[derive(Clone)]
pub(crate) struct Service {
    pub(crate) router: Router,
    pub(crate) audit: Arc<Audit>,
    pub(crate) repeats: Arc<Repeats>,
}

impl Service {
    fn node(&self) -> Result<&Arc<Node>, Status> {
        self.router.0.as_ref().ok_or_else(|| {
            Status::not_found(
                "This Berth runs on one machine. To join a cluster, run `berth down`, add [cluster] to berth.toml, and \
                 run `berth cluster migrate`.",
            )
        })
    }
}

#[tonic::async_trait]
impl Nodes for Service {
    async fn list_nodes(&self, _: Request<v1::ListNodesRequest>) -> Reply<v1::ListNodesReply> {
        self.node()?.list_nodes().await.map(Response::new).map_err(status)
    }

    async fn drain(&self, request: Request<v1::DrainRequest>) -> Reply<v1::DrainReply> {
        let (node, patience) = (self.node()?, Duration::from_millis(request.get_ref().timeout_ms));
        self.audit.add_action("operator", "drain", "", String::new());
        node.drain(Instant::now() + patience.min(LONGEST_DRAIN)).await.map(Response::new).map_err(status)
    }
}

#[tonic::async_trait]
impl Peer for Service {
    async fn probe(&self, _: Request<v1::ProbeRequest>) -> Reply<v1::ProbeReply> {
        Ok(Response::new(self.node()?.probed()))
    }

    async fn recall(&self, request: Request<v1::RecallRequest>) -> Reply<v1::RecallReply> {
        let (reply, delivery) = self.repeats.recall(&request.get_ref().receipt).await.unzip();
        Ok(Response::new(v1::RecallReply { reply, is_repeat: delivery.is_some_and(|it| it.is_repeat) }))
    }
}
