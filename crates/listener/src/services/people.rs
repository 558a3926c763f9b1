//! What the takeover daemon calls for a person who holds a link.

use std::sync::Arc;
use std::time::Duration;

use berth_cluster::{Need, Route, Router, Subject};
use berth_people::Takeovers;
use berth_proto::v1::people_client::PeopleClient;
use berth_proto::v1::people_server::People;
use berth_proto::v1::viewer_message::Kind;
use berth_proto::v1::{HandBackRequest, Link, Ticket, ViewUpdate, ViewerMessage};
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tonic::{Request, Response, Status, Streaming};

use super::routing::{client, explain, here_or_forward};
use super::{Reply, status, uncancellable};

/// Pictures wait for the viewer, so only short updates can gather here.
const WAITING_UPDATES: usize = 8;
/// How long a viewer may take to say what it looks at.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(crate) struct Service {
    pub(crate) router: Router,
    pub(crate) stopping: CancellationToken,
    pub(crate) takeovers: Arc<Takeovers>,
}

#[tonic::async_trait]
impl People for Service {
    type ViewStream = BoxStream<'static, Result<ViewUpdate, Status>>;

    async fn peek(&self, request: Request<Ticket>) -> Reply<Link> {
        let _here = here_or_forward!(
            self.router,
            (Subject::Link(&request.get_ref().token), None, Need::Records),
            PeopleClient::peek(request)
        );
        Ok(Response::new(self.takeovers.peek(request.get_ref())))
    }

    async fn claim(&self, request: Request<Ticket>) -> Reply<Link> {
        let _here = here_or_forward!(
            self.router,
            (Subject::Link(&request.get_ref().token), None, Need::Records),
            PeopleClient::claim(request)
        );
        let service = self.clone();
        uncancellable(async move { service.takeovers.claim(request.into_inner()).await }).await
    }

    async fn choose(&self, request: Request<Ticket>) -> Reply<Link> {
        let _here = here_or_forward!(
            self.router,
            (Subject::Link(&request.get_ref().token), None, Need::Records),
            PeopleClient::choose(request)
        );
        let service = self.clone();
        uncancellable(async move { service.takeovers.choose(request.get_ref()).await }).await
    }

    async fn hand_back(&self, request: Request<HandBackRequest>) -> Reply<Link> {
        let _here = here_or_forward!(
            self.router,
            (
                request.get_ref().ticket.as_ref().map_or(Subject::Nothing, |it| Subject::Link(&it.token)),
                None,
                Need::Records
            ),
            PeopleClient::hand_back(request)
        );
        let service = self.clone();
        uncancellable(async move { service.takeovers.hand_back(request.get_ref()).await }).await
    }

    async fn view(&self, mut request: Request<Streaming<ViewerMessage>>) -> Reply<Self::ViewStream> {
        let Some(first) = timeout(PATIENCE, request.get_mut().message()).await.unwrap_or(Ok(None))? else {
            return Ok(Response::new(stream::empty().boxed()));
        };
        let watched;
        let (subject, need) = match first.kind.as_ref().filter(|_| self.router.0.is_some()) {
            Some(Kind::Control(ticket)) => (Subject::Link(&ticket.token), Need::Pages),
            Some(Kind::Watch(asked)) => {
                watched = self.takeovers.watched(asked).await.map_err(status)?;
                let subject = watched.as_ref().map(|id| id.as_deref().map_or(Subject::LastUsed, Subject::Id));
                (subject.unwrap_or(Subject::Nothing), Need::Records)
            }
            _ => (Subject::Nothing, Need::Records),
        };
        let route = self.router.route(&request, (subject, None, need)).await.map_err(status)?;
        let rest = request.into_inner().scan((), |(), message| std::future::ready(message.ok()));
        let messages = stream::iter([first]).chain(rest);
        if let Route::There(link) = route {
            let viewing =
                client!(PeopleClient, link).view(link.onward(Default::default(), None, messages)).await;
            let updates = viewing.map_err(explain)?.into_inner();
            return Ok(Response::new(updates.take_until(self.stopping.clone().cancelled_owned()).boxed()));
        }
        let (service, (sender, mut updates)) = (self.clone(), mpsc::channel(WAITING_UPDATES));
        tokio::spawn(async move {
            // A watcher keeps no session from moving.
            let _here = (need == Need::Pages).then_some(route);
            service.stopping.run_until_cancelled(Box::pin(service.takeovers.view(messages, sender))).await
        });
        Ok(Response::new(stream::poll_fn(move |cx| updates.poll_recv(cx)).map(Ok).boxed()))
    }
}
