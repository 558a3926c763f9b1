//! What the reaper calls besides the operator's service.

use std::sync::Arc;

use berth_config::{LiveSettings, Paths};
use berth_keyring::Credentials;
use berth_proto::v1;
use berth_proto::v1::upkeep_server::Upkeep;
use berth_sessions::{Chrome, Sessions};
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, stream};
use tokio_util::sync::CancellationToken;
use tonic::{Request, Response, Status};

use super::Reply;
use crate::upkeep;

pub(crate) struct Service {
    pub(crate) paths: Paths,
    pub(crate) settings: Arc<LiveSettings>,
    pub(crate) chrome: Chrome,
    pub(crate) stopping: CancellationToken,
    pub(crate) sessions: Arc<Sessions>,
    pub(crate) credentials: Arc<Credentials>,
}

#[tonic::async_trait]
impl Upkeep for Service {
    type WatchSessionsStream = BoxStream<'static, Result<v1::WatchSessionsReply, Status>>;

    async fn watch_sessions(&self, _: Request<v1::WatchSessionsRequest>) -> Reply<Self::WatchSessionsStream> {
        let wakes = stream::unfold(self.sessions.wakes(), async |mut wakes| {
            wakes.changed().await.ok().map(|()| (Ok(v1::WatchSessionsReply {}), wakes))
        });
        // An open stream would hold up a clean stop.
        Ok(Response::new(wakes.take_until(self.stopping.clone().cancelled_owned()).boxed()))
    }

    async fn prune(&self, request: Request<v1::PruneRequest>) -> Reply<v1::PruneReply> {
        self.credentials.prune(&self.sessions).await;
        let pruned = upkeep::prune(&self.sessions, &self.paths, request.into_inner()).await;
        pruned.map(Response::new).map_err(|failure| Status::internal(failure.message()))
    }

    async fn close_orphan_tabs(
        &self,
        _: Request<v1::CloseOrphanTabsRequest>,
    ) -> Reply<v1::CloseOrphanTabsReply> {
        let closed = upkeep::close_orphan_tabs(&self.sessions, &self.chrome, &self.settings)
            .await
            .map_err(|it| Status::unavailable(it.message()))?;
        Ok(Response::new(v1::CloseOrphanTabsReply { closed }))
    }
}
