//! What agents call.

use std::sync::Arc;
use std::time::Duration;

use berth_policy::Principal;
use berth_proto::VERSION;
use berth_proto::v1::agent_server::Agent;
use berth_proto::v1::{CallReply, CallRequest, ConfirmReply, ConfirmRequest, HelloReply, HelloRequest};
use berth_store::requests::{Outlasts, RequestKey};
use futures_util::stream::{self, BoxStream, StreamExt};
use tonic::{Request, Response, Status};

use super::{Reply, Sender};
use crate::caller::{self, Caller};
use crate::execute::{self, Source};
use crate::listener::Listener;

const LOOK_AT_TOOLS_EVERY: Duration = Duration::from_secs(2);

pub(super) struct Service(pub(super) Arc<Listener>);

#[tonic::async_trait]
impl Agent for Service {
    type FollowStream = BoxStream<'static, Result<HelloReply, Status>>;

    async fn hello(&self, request: Request<HelloRequest>) -> Reply<HelloReply> {
        Ok(Response::new(greeting(&self.0, &Sender::of(&request).identify(&self.0, Vec::new()).await?)))
    }

    async fn follow(&self, request: Request<HelloRequest>) -> Reply<Self::FollowStream> {
        let caller = Sender::of(&request).identify(&self.0, Vec::new()).await?;
        let changes = stream::unfold((self.0.clone(), caller, None), async |(listener, caller, last)| {
            let changed = async {
                loop {
                    let now = greeting(&listener, &caller);
                    if last.as_ref() != Some(&now) {
                        return now;
                    }
                    tokio::time::sleep(LOOK_AT_TOOLS_EVERY).await;
                }
            };
            let now = tokio::select! {
                now = changed => now,
                () = caller.pass.ended() => return None,
                () = listener.stopping.cancelled() => return None,
            };
            Some((Ok(now.clone()), (listener, caller, Some(now))))
        });
        Ok(Response::new(changes.boxed()))
    }

    async fn call(&self, mut request: Request<CallRequest>) -> Reply<CallReply> {
        let allow_private = std::mem::take(&mut request.get_mut().allow_private);
        let caller = Sender::of(&request).identify(&self.0, allow_private).await?;
        let CallRequest { session_id, operation, site_tool, call_id, .. } = request.into_inner();
        let request = site_tool
            .map_or_else(|| caller::Request::tool(operation.unwrap_or_default()), caller::Request::SiteTool);
        // A request without a key may run twice.
        let key = (request.acts() && !call_id.is_empty())
            .then(|| RequestKey::of(&[caller.principal.to_string().as_bytes(), call_id.as_bytes()]));
        let source = Source::Client { session_id: session_id.as_deref().map(str::trim) };
        let answering = Box::pin(execute::answer(&self.0, &caller, request, source));
        let Some(key) = key else { return Ok(Response::new(answering.await)) };
        // A client on this machine does not outlast a power cut, so its actions need not wait for the disk.
        let is_remote = matches!(caller.principal, Principal::Named(_));
        let outlasts = if is_remote { Outlasts::PowerCut } else { Outlasts::Restart };
        let (reply, delivery) = self.0.repeats.once(key, outlasts, answering).await;
        let mut response = Response::new(reply);
        delivery.write(response.metadata_mut());
        Ok(response)
    }

    async fn confirm(&self, request: Request<ConfirmRequest>) -> Reply<ConfirmReply> {
        self.0.repeats.confirm(&request.get_ref().receipts).await;
        Ok(Response::new(ConfirmReply {}))
    }
}

fn greeting(listener: &Listener, caller: &Caller) -> HelloReply {
    let gate = listener.gate(&caller.principal);
    let site_tools = listener.site_tools_of(&caller.principal, &gate.rules);
    HelloReply {
        version: VERSION.into(),
        settings: listener.settings.current().variables().into_iter().collect(),
        withheld_tools: crate::gates::withheld_tools(&gate, &site_tools),
        principal: caller.principal.to_string(),
        site_tools: site_tools.iter().map(|tool| tool.listing()).collect(),
    }
}
