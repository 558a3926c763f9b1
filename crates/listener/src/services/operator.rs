//! What the operator's CLI and the reaper call. The socket's permissions say who may.

use std::sync::Arc;
use std::time::Duration;

use berth_proto::v1;
use berth_proto::v1::operator_server::Operator;
use berth_store::{Control, Timestamp};
use tonic::{Request, Response, Status};

use super::{Reply, to_its_end};
use crate::approvals::Decider;
use crate::bounds::shorten;
use crate::failure::Failure;
use crate::listener::Listener;
use crate::people::control;
use crate::sessions::{RestReason, Session};
use crate::status;

pub(super) struct Service(pub(super) Arc<Listener>);

impl Service {
    fn session(&self, id: &str) -> Result<Arc<Session>, Status> {
        self.0.sessions.get(id.trim()).ok_or_else(|| {
            Status::not_found(format!(
                "There is no session {:?}. `berth sessions` lists their ids.",
                shorten(id.trim(), 80)
            ))
        })
    }

    async fn rest(&self, request: v1::RestSessionRequest, reason: RestReason) -> Reply<v1::RestSessionReply> {
        let (session, to) = (self.session(&request.session_id)?, request.to());
        if to == v1::SessionStatus::Awake {
            return Err(Status::invalid_argument("`to` must be frozen or hibernated."));
        }
        if self.0.awaits_person(&session.id) {
            return Ok(Response::new(v1::RestSessionReply { status: Some(session.summary().status) }));
        }
        // In a task of its own, so that it is never left half frozen.
        let resting = tokio::spawn(async move {
            let rested = session.rest(to, reason, Timestamp(request.last_used_at_ms)).await;
            rested.map(|()| session.summary().status)
        });
        let status = resting.await.map_err(Failure::unavailable).flatten().map_err(internal)?;
        Ok(Response::new(v1::RestSessionReply { status: Some(status) }))
    }
}

#[tonic::async_trait]
impl Operator for Service {
    async fn status(&self, _: Request<v1::StatusRequest>) -> Reply<v1::StatusReply> {
        Ok(Response::new(status::of_daemon(&self.0).await))
    }

    async fn list_sessions(&self, _: Request<v1::ListSessionsRequest>) -> Reply<v1::ListSessionsReply> {
        let sessions = self
            .0
            .sessions
            .all()
            .iter()
            .map(|it| it.listing(&self.0, it.control() == Control::Agent))
            .collect();
        Ok(Response::new(v1::ListSessionsReply { sessions }))
    }

    async fn close_session(&self, request: Request<v1::CloseSessionRequest>) -> Reply<v1::CloseSessionReply> {
        let session = self.session(&request.get_ref().session_id)?;
        self.0.audit.add_deed("operator", "close", session.id.as_str(), String::new());
        self.0.sessions.close(session).await.map_err(internal)?;
        Ok(Response::new(v1::CloseSessionReply {}))
    }

    async fn expire_session(
        &self,
        request: Request<v1::ExpireSessionRequest>,
    ) -> Reply<v1::ExpireSessionReply> {
        let v1::ExpireSessionRequest { session_id, last_used_at_ms } = request.into_inner();
        let is_awaited = self.0.sessions.get(&session_id).is_some_and(|it| self.0.awaits_person(&it.id));
        let expired = !is_awaited
            && self.0.sessions.expire(&session_id, Timestamp(last_used_at_ms)).await.map_err(internal)?;
        Ok(Response::new(v1::ExpireSessionReply { expired }))
    }

    async fn rest_session(&self, request: Request<v1::RestSessionRequest>) -> Reply<v1::RestSessionReply> {
        self.rest(request.into_inner(), RestReason::Idle).await
    }

    async fn evict_session(&self, request: Request<v1::RestSessionRequest>) -> Reply<v1::RestSessionReply> {
        self.rest(request.into_inner(), RestReason::NoRoom).await
    }

    async fn prepare_to_stop(&self, _: Request<v1::PrepareToStopRequest>) -> Reply<v1::PrepareToStopReply> {
        Ok(Response::new(self.0.sessions.prepare_to_stop().await))
    }

    async fn resume_session(
        &self,
        request: Request<v1::ResumeSessionRequest>,
    ) -> Reply<v1::ResumeSessionReply> {
        let (listener, session) = (self.0.clone(), self.session(&request.get_ref().session_id)?);
        to_its_end(async move {
            Ok(v1::ResumeSessionReply { was_paused: control::resume(&listener, &session).await? })
        })
        .await
    }

    async fn make_link(&self, request: Request<v1::MakeLinkRequest>) -> Reply<v1::MakeLinkReply> {
        let (listener, session) = (self.0.clone(), self.session(&request.get_ref().session_id)?);
        let life = Duration::from_secs(u64::from(request.get_ref().minutes.clamp(1, 60)) * 60);
        to_its_end(async move {
            let link = control::issue_over_others(&listener, &session, life).await?;
            Ok(v1::MakeLinkReply { url: link.url, expires_at_ms: link.expires_at.0 })
        })
        .await
    }

    async fn set_password(&self, request: Request<v1::SetPasswordRequest>) -> Reply<v1::SetPasswordReply> {
        let listener = self.0.clone();
        to_its_end(async move {
            let v1::SetPasswordRequest { password, principal } = request.into_inner();
            let who = Decider::named(&principal)?;
            listener.door.set_password(&who, password).await?;
            listener.audit.add_deed("operator", "set password", "", format!("for={}", who.name()));
            Ok(v1::SetPasswordReply {})
        })
        .await
    }

    async fn reload_settings(&self, _: Request<v1::ReloadSettingsRequest>) -> Reply<v1::ReloadSettingsReply> {
        if let Some(problem) = self.0.settings.problem() {
            return Err(Status::invalid_argument(problem));
        }
        self.0.renew_rules().await;
        Ok(Response::new(v1::ReloadSettingsReply {}))
    }

    async fn examine(&self, _: Request<v1::ExamineRequest>) -> Reply<v1::ExamineReply> {
        let listener = self.0.clone();
        to_its_end(async move { Ok(status::examine(&listener).await) }).await
    }
}

fn internal(failure: Failure) -> Status {
    Status::internal(failure.message)
}
