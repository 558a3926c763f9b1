//! What the takeover daemon calls for a person who holds a link.

use std::sync::Arc;

use berth_proto::v1::people_server::People;
use berth_proto::v1::{HandBackRequest, Link, Ticket, ViewUpdate, ViewerMessage};
use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};
use tokio::sync::mpsc;
use tonic::{Request, Response, Status, Streaming};

use super::{Reply, to_its_end};
use crate::listener::Listener;
use crate::people::{control, view};

/// Pictures wait for the viewer, so only short updates can gather here.
const WAITING_UPDATES: usize = 8;

pub(super) struct Service(pub(super) Arc<Listener>);

#[tonic::async_trait]
impl People for Service {
    type ViewStream = BoxStream<'static, Result<ViewUpdate, Status>>;

    async fn peek(&self, request: Request<Ticket>) -> Reply<Link> {
        Ok(Response::new(control::peek(&self.0, request.get_ref())))
    }

    async fn claim(&self, request: Request<Ticket>) -> Reply<Link> {
        let listener = self.0.clone();
        to_its_end(async move { control::claim(&listener, request.into_inner()).await }).await
    }

    async fn hand_back(&self, request: Request<HandBackRequest>) -> Reply<Link> {
        let listener = self.0.clone();
        to_its_end(async move { control::hand_back(&listener, request.get_ref()).await }).await
    }

    async fn view(&self, request: Request<Streaming<ViewerMessage>>) -> Reply<Self::ViewStream> {
        let (listener, (sender, mut updates)) = (self.0.clone(), mpsc::channel(WAITING_UPDATES));
        let messages = request.into_inner().scan((), |(), message| std::future::ready(message.ok()));
        tokio::spawn(async move {
            listener.stopping.run_until_cancelled(Box::pin(view::run(&listener, messages, sender))).await
        });
        Ok(Response::new(stream::poll_fn(move |cx| updates.poll_recv(cx)).map(Ok).boxed()))
    }
}
