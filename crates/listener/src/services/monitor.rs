//! What the takeover daemon calls for itself.

use std::sync::Arc;

use berth_cluster::Router;
use berth_egress_link::EgressLink;
use berth_people::Approvals;
use berth_proto::v1::monitor_server::Monitor;
use berth_proto::v1::{self, Approval, ListApprovalsReply};
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use tokio_util::sync::CancellationToken;
use tonic::{Request, Response, Status};

use super::Reply;
use crate::status::Reporter;

#[derive(Clone)]
pub(crate) struct Service {
    pub(crate) router: Router,
    pub(crate) egress: EgressLink,
    pub(crate) stopping: CancellationToken,
    pub(crate) approvals: Arc<Approvals>,
    pub(crate) reporter: Arc<Reporter>,
}

#[tonic::async_trait]
impl Monitor for Service {
    type WatchHeldStream = BoxStream<'static, Result<ListApprovalsReply, Status>>;

    async fn health(&self, _: Request<v1::HealthRequest>) -> Reply<v1::HealthReply> {
        Ok(Response::new(v1::HealthReply {
            egress_connected: self.egress.connected(),
            lacks_lease: self.router.lacks_lease(),
            is_draining: self.router.0.as_ref().is_some_and(|it| it.is_draining()),
        }))
    }

    async fn metrics(&self, _: Request<v1::MetricsRequest>) -> Reply<v1::MetricsReply> {
        let service = self.clone();
        let text = tokio::task::spawn_blocking(move || service.reporter.metrics_text()).await;
        Ok(Response::new(v1::MetricsReply { text: text.map_err(|it| Status::internal(it.to_string()))? }))
    }

    async fn watch_held(&self, _: Request<v1::ListApprovalsRequest>) -> Reply<Self::WatchHeldStream> {
        let outline = |Approval { id, principal, origin, reason, why, .. }| Approval {
            id,
            principal,
            origin,
            reason,
            why,
            ..Approval::default()
        };
        let lists = self
            .approvals
            .clone()
            .follow(self.stopping.clone())
            .map(move |all| Ok(ListApprovalsReply { approvals: all.into_iter().map(outline).collect() }));
        Ok(Response::new(lists.boxed()))
    }
}
