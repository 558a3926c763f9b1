//! What the takeover daemon calls for a person who holds a link.

use std::sync::Arc;

use berth_people::Takeovers;
use berth_proto::v1::people_server::People;
use berth_proto::v1::{HandBackRequest, Link, Ticket, ViewUpdate, ViewerMessage};
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use tonic::{Request, Response, Status, Streaming};

use super::{Reply, uncancellable};

/// Pictures wait for the viewer, so only short updates can gather here.
const WAITING_UPDATES: usize = 8;

#[derive(Clone)]
pub(crate) struct Service {
    pub(crate) stopping: CancellationToken,
    pub(crate) takeovers: Arc<Takeovers>,
}

#[tonic::async_trait]
impl People for Service {
    type ViewStream = BoxStream<'static, Result<ViewUpdate, Status>>;

    async fn peek(&self, request: Request<Ticket>) -> Reply<Link> {
        Ok(Response::new(self.takeovers.peek(request.get_ref())))
    }

    async fn claim(&self, request: Request<Ticket>) -> Reply<Link> {
        let service = self.clone();
        uncancellable(async move { service.takeovers.claim(request.into_inner()).await }).await
    }

    async fn choose(&self, request: Request<Ticket>) -> Reply<Link> {
        let service = self.clone();
        uncancellable(async move { service.takeovers.choose(request.get_ref()).await }).await
    }

    async fn hand_back(&self, request: Request<HandBackRequest>) -> Reply<Link> {
        let service = self.clone();
        uncancellable(async move { service.takeovers.hand_back(request.get_ref()).await }).await
    }

    async fn view(&self, request: Request<Streaming<ViewerMessage>>) -> Reply<Self::ViewStream> {
        let (service, (sender, mut updates)) = (self.clone(), mpsc::channel(WAITING_UPDATES));
        let messages = request.into_inner().scan((), |(), message| std::future::ready(message.ok()));
        tokio::spawn(async move {
            service.stopping.run_until_cancelled(Box::pin(service.takeovers.view(messages, sender))).await
        });
        Ok(Response::new(stream::poll_fn(move |cx| updates.poll_recv(cx)).map(Ok).boxed()))
    }
}
