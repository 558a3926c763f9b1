//! The gRPC service by which the listener steers its ports.

use std::sync::Arc;

use berth_proto::handover::Handle;
use berth_proto::v1;
use berth_proto::v1::egress_server::Egress;
use tonic::{Request, Response, Result, Status};

use crate::failure::Failure;
use crate::port::{Port, Ports};
use crate::reports::report_of;
use crate::resend::Announcement;
use crate::route::Resolved;
use crate::rules::{Rules, destination};

pub(crate) struct Service(pub(crate) Arc<Ports>);

impl Service {
    fn port(&self, handle: u64) -> Result<Arc<Port>> {
        self.0.get(Handle(handle)).ok_or_else(|| Status::not_found("no port has that handle"))
    }
}

#[tonic::async_trait]
impl Egress for Service {
    async fn ping(&self, _: Request<v1::PingRequest>) -> Result<Response<v1::PingReply>> {
        Ok(Response::new(v1::PingReply { version: berth_proto::VERSION.into() }))
    }

    async fn set_port_rules(
        &self,
        request: Request<v1::SetPortRulesRequest>,
    ) -> Result<Response<v1::SetPortRulesReply>> {
        let v1::SetPortRulesRequest { handle, rules } = request.into_inner();
        let rules = Rules::try_from(rules.unwrap_or_default())
            .map_err(|error| Status::invalid_argument(error.to_string()))?;
        self.port(handle)?.set_rules(rules);
        Ok(Response::new(v1::SetPortRulesReply {}))
    }

    async fn set_unsafe_requests(
        &self,
        request: Request<v1::SetUnsafeRequestsRequest>,
    ) -> Result<Response<v1::SetUnsafeRequestsReply>> {
        let v1::SetUnsafeRequestsRequest { handle, requests } = request.into_inner();
        // No connection is made to a host that cannot be read.
        let announced = requests.into_iter().filter_map(|it| {
            Some(Announcement { id: it.id, destination: destination(it.destination?)?, is_sent: it.is_sent })
        });
        self.port(handle)?.unsafe_requests.set(announced.collect());
        Ok(Response::new(v1::SetUnsafeRequestsReply {}))
    }

    async fn take_reports(
        &self,
        request: Request<v1::TakeReportsRequest>,
    ) -> Result<Response<v1::TakeReportsReply>> {
        let reports = self.port(request.get_ref().handle)?.reports.take();
        Ok(Response::new(v1::TakeReportsReply { reports }))
    }

    async fn judge(&self, request: Request<v1::JudgeRequest>) -> Result<Response<v1::JudgeReply>> {
        let v1::JudgeRequest { rules, destination: asked } = request.into_inner();
        let rules = Rules::try_from(rules.unwrap_or_default())
            .map_err(|error| Status::invalid_argument(error.to_string()))?;
        // That browser connects by its own settings, and not through Berth's upstream proxy.
        let (rules, asked) = (Rules { upstream: None, ..rules }, asked.and_then(destination));
        let judging = async {
            let asked = asked.as_ref().ok_or(Failure::InvalidHost)?;
            let machine = self.0.machine(asked.port).map_err(Failure::NoOwnAddresses)?;
            Ok(Resolved::make(asked, &rules, machine, &self.0.lookups).await?.check_each(&rules)?)
        };
        let refusal = judging.await.err().map(|failure| report_of(asked.as_ref(), &failure));
        Ok(Response::new(v1::JudgeReply { refusal }))
    }

    async fn set_deadline(
        &self,
        request: Request<v1::SetDeadlineRequest>,
    ) -> Result<Response<v1::SetDeadlineReply>> {
        self.0.deadline.set(Some(std::time::Duration::from_millis(request.get_ref().uptime_ms)));
        Ok(Response::new(v1::SetDeadlineReply {}))
    }

    async fn close_port(
        &self,
        request: Request<v1::ClosePortRequest>,
    ) -> Result<Response<v1::ClosePortReply>> {
        if let Some(port) = self.0.get(Handle(request.get_ref().handle)) {
            port.close().await;
        }
        Ok(Response::new(v1::ClosePortReply {}))
    }
}
