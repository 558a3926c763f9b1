//! What the reaper calls besides the operator's service.

use std::sync::Arc;

use berth_proto::v1;
use berth_proto::v1::upkeep_server::Upkeep;
use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};
use tonic::{Request, Response, Status};

use super::Reply;
use crate::listener::Listener;
use crate::upkeep;

pub(super) struct Service(pub(super) Arc<Listener>);

#[tonic::async_trait]
impl Upkeep for Service {
    type WatchSessionsStream = BoxStream<'static, Result<v1::WatchSessionsReply, Status>>;

    async fn watch_sessions(&self, _: Request<v1::WatchSessionsRequest>) -> Reply<Self::WatchSessionsStream> {
        let wakes = stream::unfold(self.0.wakes.subscribe(), async |mut wakes| {
            wakes.changed().await.ok().map(|()| (Ok(v1::WatchSessionsReply {}), wakes))
        });
        // An open stream would hold up a clean stop.
        Ok(Response::new(wakes.take_until(self.0.stopping.clone().cancelled_owned()).boxed()))
    }

    async fn prune(&self, request: Request<v1::PruneRequest>) -> Reply<v1::PruneReply> {
        crate::credentials::prune(&self.0).await;
        let pruned = upkeep::prune(&self.0, request.into_inner()).await;
        pruned.map(Response::new).map_err(|failure| Status::internal(failure.message))
    }

    async fn close_orphan_tabs(
        &self,
        _: Request<v1::CloseOrphanTabsRequest>,
    ) -> Reply<v1::CloseOrphanTabsReply> {
        let closed =
            upkeep::close_orphan_tabs(&self.0).await.map_err(|it| Status::unavailable(it.message))?;
        Ok(Response::new(v1::CloseOrphanTabsReply { closed }))
    }
}
