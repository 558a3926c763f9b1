//! What the operator's CLI and the other daemons call. The socket's permissions say who may.

use std::sync::Arc;

use berth_proto::v1::operator_server::Operator;
use berth_proto::v1::{self, list_sessions_reply};
use berth_store::Timestamp;
use tonic::{Request, Response, Status};

use crate::bounds::shorten;
use crate::failure::Failure;
use crate::listener::Listener;
use crate::sessions::Session;
use crate::status;

/// Keeps the list of the most sessions within one gRPC message.
const LISTED_URL_CHARS: usize = 1000;

type Reply<T> = Result<Response<T>, Status>;

pub(super) struct Service(pub(super) Arc<Listener>);

impl Service {
    fn session(&self, id: &str) -> Result<Arc<Session>, Status> {
        self.0.sessions.get(id.trim()).ok_or_else(|| {
            Status::not_found(format!(
                "There is no session {:?}. `berth sessions list` shows them.",
                shorten(id.trim(), 80)
            ))
        })
    }
}

#[tonic::async_trait]
impl Operator for Service {
    async fn status(&self, _: Request<v1::StatusRequest>) -> Reply<v1::StatusReply> {
        Ok(Response::new(status::of_daemon(&self.0).await))
    }

    async fn list_sessions(&self, _: Request<v1::ListSessionsRequest>) -> Reply<v1::ListSessionsReply> {
        let sessions = self.0.sessions.all().iter().map(|session| entry(session)).collect();
        Ok(Response::new(v1::ListSessionsReply { sessions }))
    }

    async fn close_session(&self, request: Request<v1::CloseSessionRequest>) -> Reply<v1::CloseSessionReply> {
        let session = self.session(&request.get_ref().session_id)?;
        self.0.sessions.close(session).await.map_err(internal)?;
        Ok(Response::new(v1::CloseSessionReply {}))
    }

    async fn expire_session(
        &self,
        request: Request<v1::ExpireSessionRequest>,
    ) -> Reply<v1::ExpireSessionReply> {
        let v1::ExpireSessionRequest { session_id, last_used_at_ms } = request.into_inner();
        let expired =
            self.0.sessions.expire(&session_id, Timestamp(last_used_at_ms)).await.map_err(internal)?;
        Ok(Response::new(v1::ExpireSessionReply { expired }))
    }

    async fn rest_session(&self, request: Request<v1::RestSessionRequest>) -> Reply<v1::RestSessionReply> {
        let request = request.into_inner();
        let (session, to) = (self.session(&request.session_id)?, request.to());
        if to == v1::SessionStatus::Awake {
            return Err(Status::invalid_argument("`to` must be frozen or hibernated."));
        }
        // In a task of its own, so that it is never left half frozen.
        let resting = tokio::spawn(async move {
            session.rest(to, Timestamp(request.last_used_at_ms)).await.map(|()| session.summary().status)
        });
        let status = resting.await.map_err(Failure::unavailable).flatten().map_err(internal)?;
        Ok(Response::new(v1::RestSessionReply { status: Some(status) }))
    }

    async fn reload_settings(&self, _: Request<v1::ReloadSettingsRequest>) -> Reply<v1::ReloadSettingsReply> {
        if let Some(problem) = self.0.settings.problem() {
            return Err(Status::invalid_argument(problem));
        }
        let sessions = self.0.sessions.all();
        futures_util::future::join_all(sessions.iter().map(|session| session.renew_rules(&self.0))).await;
        Ok(Response::new(v1::ReloadSettingsReply {}))
    }
}

fn entry(session: &Session) -> list_sessions_reply::Session {
    let (record, mut summary) = (session.record(), session.summary());
    summary.active_url = shorten(&summary.active_url, LISTED_URL_CHARS);
    list_sessions_reply::Session {
        summary: Some(summary),
        principal: record.principal,
        created_at_ms: record.created_at.0,
        last_used_at_ms: record.last_used_at.0,
        in_call: !session.queue.is_idle(),
        held: session.held().map(Into::into),
        cannot_hibernate: session.cannot_hibernate(),
        proxy_port: session.awake().map(|awake| awake.port.port().into()),
    }
}

fn internal(failure: Failure) -> Status {
    Status::internal(failure.message)
}
