//! What agents call.

use std::sync::Arc;

use berth_proto::v1::agent_server::Agent;
use berth_proto::v1::{CallReply, CallRequest, HelloReply, HelloRequest};
use berth_proto::{VERSION, socket};
use tonic::{Request, Response, Status};

use crate::call;
use crate::caller::Caller;
use crate::listener::Listener;

pub(super) struct Service(pub(super) Arc<Listener>);

#[tonic::async_trait]
impl Agent for Service {
    async fn hello(&self, request: Request<HelloRequest>) -> Result<Response<HelloReply>, Status> {
        let caller =
            super::caller(&self.0, socket::peer_uid(&request), berth_policy::Permission::Read).await?;
        let settings = self.0.settings.current().variables().into_iter().collect();
        Ok(Response::new(HelloReply {
            version: VERSION.into(),
            settings,
            withheld_tools: caller.withheld_tools(&self.0),
        }))
    }

    async fn call(&self, request: Request<CallRequest>) -> Result<Response<CallReply>, Status> {
        let uid = socket::peer_uid(&request)
            .ok_or_else(|| Status::unauthenticated("the kernel does not say who is calling"))?;
        let mut request = request.into_inner();
        let caller = Caller::identify(uid, std::mem::take(&mut request.allow_private)).await;
        Ok(Response::new(call::answer(&self.0, &caller, request).await))
    }
}
