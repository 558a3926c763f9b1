//! What agents call.

mod forwarding;

pub(crate) use self::forwarding::LAST_ANSWERS;

use std::sync::Arc;
use std::time::Duration;

use berth_access::{Caller, Gates, Requested, withheld_tools};
use berth_cluster::{Forwarded, Router};
use berth_config::LiveSettings;
use berth_facts::SessionRefusal;
use berth_policy::Principal;
use berth_proto::VERSION;
use berth_proto::delivery::Delivery;
use berth_proto::v1::agent_server::Agent;
use berth_proto::v1::{CallReply, CallRequest, ConfirmReply, ConfirmRequest, HelloReply, HelloRequest};
use berth_sessions::Sessions;
use berth_store::requests::{Outlasts, RequestKey};
use futures_util::stream::{self, BoxStream, StreamExt};
use tokio_util::sync::CancellationToken;
use tonic::{Request, Response, Status};

use super::Reply;
use super::sender::{Callers, Sender};
use crate::call::{Executor, Source, granted_site_tools};
use crate::repeats::{Repeats, failed};

const LOOK_AT_TOOLS_EVERY: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(crate) struct Service {
    pub(crate) settings: Arc<LiveSettings>,
    pub(crate) stopping: CancellationToken,
    pub(crate) site_tools: Arc<berth_sitetool::Folder>,
    pub(crate) gates: Arc<Gates>,
    pub(crate) sessions: Arc<Sessions>,
    pub(crate) executor: Arc<Executor>,
    pub(crate) callers: Arc<Callers>,
    pub(crate) router: Router,
    pub(crate) repeats: Arc<Repeats>,
}

#[tonic::async_trait]
impl Agent for Service {
    type FollowStream = BoxStream<'static, Result<HelloReply, Status>>;

    async fn hello(&self, request: Request<HelloRequest>) -> Reply<HelloReply> {
        Ok(Response::new(greeting(self, &self.callers.identify(Sender::of(&request), Vec::new()).await?)))
    }

    async fn follow(&self, request: Request<HelloRequest>) -> Reply<Self::FollowStream> {
        let caller = self.callers.identify(Sender::of(&request), Vec::new()).await?;
        let changes = stream::unfold((self.clone(), caller, None), async |(service, caller, last)| {
            let changed = async {
                loop {
                    let now = greeting(&service, &caller);
                    if last.as_ref() != Some(&now) {
                        return now;
                    }
                    tokio::time::sleep(LOOK_AT_TOOLS_EVERY).await;
                }
            };
            let now = tokio::select! {
                now = changed => now,
                () = caller.pass.ended() => return None,
                () = service.stopping.cancelled() => return None,
            };
            Some((Ok(now.clone()), (service, caller, Some(now))))
        });
        Ok(Response::new(changes.boxed()))
    }

    async fn call(&self, request: Request<CallRequest>) -> Reply<CallReply> {
        let caller =
            self.callers.identify(Sender::of(&request), request.get_ref().allow_private.clone()).await?;
        let caller = caller.serving(request.get_ref().project.clone());
        let (reply, delivery) = match &self.router.0 {
            Some(node) => Box::pin(forwarding::answer(self, node, &caller, request)).await?,
            None => self.answer(&caller, request.into_inner()).await,
        };
        let mut response = Response::new(reply);
        delivery.write(response.metadata_mut());
        Ok(response)
    }

    async fn confirm(&self, request: Request<ConfirmRequest>) -> Reply<ConfirmReply> {
        let receipts = &request.get_ref().receipts;
        match Forwarded::of(&request) {
            Some(_) => drop(self.repeats.forget(receipts)),
            None => self.repeats.confirm(receipts).await,
        }
        Ok(Response::new(ConfirmReply {}))
    }
}

impl Service {
    /// Runs a call on this machine, unless it is a repeat.
    async fn answer(&self, caller: &Caller, request: CallRequest) -> (CallReply, Delivery) {
        let CallRequest { mut session_id, operation, site_tool, call_id, session_name, .. } = request;
        if let Some(name) = session_name {
            let Some(session) = self.sessions.named(&name, Some(&caller.principal)) else {
                return (failed(SessionRefusal::UnknownName(name).into()), Delivery::default());
            };
            session_id = Some(session.id.to_string());
        }
        let request =
            site_tool.map_or_else(|| Requested::tool(operation.unwrap_or_default()), Requested::SiteTool);
        // A request without a key may run twice.
        let key = (request.acts() && !call_id.is_empty())
            .then(|| RequestKey::of(&[caller.principal.to_string().as_bytes(), call_id.as_bytes()]));
        let source = Source::Client { session_id: session_id.as_deref().map(str::trim) };
        let answering = Box::pin(self.executor.answer(caller, request, source));
        let Some(key) = key else { return (answering.await, Delivery::default()) };
        // A client on this machine does not outlast a power cut, so its actions need not wait for the disk.
        let is_remote = matches!(caller.principal, Principal::Named(_));
        let outlasts = if is_remote { Outlasts::PowerCut } else { Outlasts::Restart };
        self.repeats.once(key, outlasts, answering).await
    }
}

fn greeting(service: &Service, caller: &Caller) -> HelloReply {
    let gate = service.gates.gate(&caller.principal);
    let site_tools = granted_site_tools(&service.site_tools, &caller.principal, &gate.rules);
    HelloReply {
        version: VERSION.into(),
        package_version: berth_config::Package::own().map(|it| it.version.clone()),
        settings: service.settings.current().variables().into_iter().collect(),
        withheld_tools: withheld_tools(&gate, &site_tools),
        principal: caller.principal.to_string(),
        needs_project: service.sessions.projects().expects_pages_of(&caller.principal),
        site_tools: site_tools.iter().map(|tool| tool.listing()).collect(),
    }
}
