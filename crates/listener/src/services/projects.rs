//! What a client's program calls to serve its project's files.

use std::sync::Arc;
use std::time::Duration;

use berth_proto::v1::projects_server::Projects;
use berth_proto::v1::{ProjectAnswer, ProjectRequest};
use berth_sessions::Sessions;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, stream};
use tokio_util::sync::CancellationToken;
use tonic::{Request, Response, Status, Streaming};

use super::Reply;
use super::sender::{Callers, Sender};

const PATIENCE: Duration = Duration::from_secs(10);

pub(crate) struct Service {
    pub(crate) stopping: CancellationToken,
    pub(crate) sessions: Arc<Sessions>,
    pub(crate) callers: Arc<Callers>,
}

#[tonic::async_trait]
impl Projects for Service {
    type ServeStream = BoxStream<'static, Result<ProjectRequest, Status>>;

    async fn serve(&self, request: Request<Streaming<ProjectAnswer>>) -> Reply<Self::ServeStream> {
        let caller = self.callers.identify(Sender::of(&request), Vec::new()).await?;
        let mut answers = request.into_inner();
        let first = tokio::time::timeout(PATIENCE, answers.message()).await.unwrap_or(Ok(None))?;
        let roots =
            first.ok_or_else(|| Status::invalid_argument("The first message must name the roots."))?.roots;
        let answers = answers.scan((), |(), answer| std::future::ready(answer.ok()));
        let mut asked = self.sessions.projects().serve(caller.principal, roots, answers);
        let requests = stream::poll_fn(move |cx| asked.poll_recv(cx))
            .take_until(self.stopping.clone().cancelled_owned());
        Ok(Response::new(requests.map(Ok).boxed()))
    }
}
