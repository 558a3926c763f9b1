//! What the operator's CLI and the reaper call. The socket's permissions say who may.

use std::sync::Arc;
use std::time::Duration;

use berth_access::{Audit, Decider, Passwords};
use berth_cluster::{Need, Router, Subject};
use berth_config::LiveSettings;
use berth_people::{Takeovers, console};
use berth_policy::Principal;
use berth_proto::v1;
use berth_proto::v1::operator_client::OperatorClient;
use berth_proto::v1::operator_server::Operator;
use berth_reply::{Failure, shorten};
use berth_sessions::{RestReason, Session, Sessions};
use berth_store::{Control, Timestamp};
use tonic::{Request, Response, Status};

use super::routing::here_or_forward;
use super::{Reply, uncancellable};
use crate::status::Reporter;

/// The most steps of a story in one reply.
const MOST_STEPS: usize = 10_000;

#[derive(Clone)]
pub(crate) struct Service {
    pub(crate) router: Router,
    pub(crate) settings: Arc<LiveSettings>,
    pub(crate) sessions: Arc<Sessions>,
    pub(crate) passwords: Arc<Passwords>,
    pub(crate) takeovers: Arc<Takeovers>,
    pub(crate) audit: Arc<Audit>,
    pub(crate) reporter: Arc<Reporter>,
}

impl Service {
    fn session(&self, id: &str) -> Result<Arc<Session>, Status> {
        self.sessions.get(id.trim()).or_else(|| self.sessions.named(id.trim(), None)).ok_or_else(|| {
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
        if self.reporter.awaits_person(&session.id) {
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
        Ok(Response::new(self.reporter.of_daemon().await))
    }

    async fn list_sessions(&self, request: Request<v1::ListSessionsRequest>) -> Reply<v1::ListSessionsReply> {
        let v1::ListSessionsRequest { only_here, principal } = request.into_inner();
        let (mut all, mut elsewhere) = match only_here {
            true => (self.sessions.all(), Default::default()),
            false => tokio::try_join!(self.sessions.everywhere(), self.reporter.sessions_elsewhere(None))
                .map_err(internal)?,
        };
        all.retain(|it| principal.as_ref().is_none_or(|whose| it.principal().to_string() == *whose));
        let listing = |it: Arc<Session>| {
            let here = || self.reporter.listing(&it, it.control() == Control::Agent);
            crate::status::wherever(&it, here, &mut elsewhere)
        };
        Ok(Response::new(v1::ListSessionsReply { sessions: all.into_iter().map(listing).collect() }))
    }

    async fn tell_story(&self, request: Request<v1::TellStoryRequest>) -> Reply<v1::Story> {
        let _here = here_or_forward!(
            self.router,
            about(&request.get_ref().session_id),
            OperatorClient::tell_story(request)
        );
        let logs = console::logs_of(&self.sessions, request.get_ref().session_id.trim()).await;
        console::story(logs.map_err(super::status)?, MOST_STEPS)
            .await
            .map(Response::new)
            .map_err(super::status)
    }

    async fn close_session(&self, request: Request<v1::CloseSessionRequest>) -> Reply<v1::CloseSessionReply> {
        let _here = here_or_forward!(
            self.router,
            about(&request.get_ref().session_id),
            OperatorClient::close_session(request)
        );
        let session = self.session(&request.get_ref().session_id)?;
        self.audit.add_action("operator", "close", session.id.as_str(), String::new());
        self.sessions.close(session).await.map_err(internal)?;
        Ok(Response::new(v1::CloseSessionReply {}))
    }

    async fn expire_session(
        &self,
        request: Request<v1::ExpireSessionRequest>,
    ) -> Reply<v1::ExpireSessionReply> {
        let v1::ExpireSessionRequest { session_id, last_used_at_ms } = request.into_inner();
        let is_awaited = self.sessions.get(&session_id).is_some_and(|it| self.reporter.awaits_person(&it.id));
        let expired = !is_awaited
            && self.sessions.expire(&session_id, Timestamp(last_used_at_ms)).await.map_err(internal)?;
        Ok(Response::new(v1::ExpireSessionReply { expired }))
    }

    async fn rest_session(&self, request: Request<v1::RestSessionRequest>) -> Reply<v1::RestSessionReply> {
        self.rest(request.into_inner(), RestReason::Idle).await
    }

    async fn evict_session(&self, request: Request<v1::RestSessionRequest>) -> Reply<v1::RestSessionReply> {
        self.rest(request.into_inner(), RestReason::NoRoom).await
    }

    async fn prepare_to_stop(&self, _: Request<v1::PrepareToStopRequest>) -> Reply<v1::PrepareToStopReply> {
        Ok(Response::new(self.sessions.prepare_to_stop().await))
    }

    async fn resume_session(
        &self,
        request: Request<v1::ResumeSessionRequest>,
    ) -> Reply<v1::ResumeSessionReply> {
        let _here = here_or_forward!(
            self.router,
            about(&request.get_ref().session_id),
            OperatorClient::resume_session(request)
        );
        let (service, session) = (self.clone(), self.session(&request.get_ref().session_id)?);
        uncancellable(async move {
            Ok(v1::ResumeSessionReply { was_paused: service.takeovers.resume(&session).await? })
        })
        .await
    }

    async fn make_link(&self, request: Request<v1::MakeLinkRequest>) -> Reply<v1::MakeLinkReply> {
        let _here = here_or_forward!(
            self.router,
            about(&request.get_ref().session_id),
            OperatorClient::make_link(request)
        );
        let (service, session) = (self.clone(), self.session(&request.get_ref().session_id)?);
        let life = Duration::from_secs(u64::from(request.get_ref().minutes.clamp(1, 60)) * 60);
        uncancellable(async move {
            let link = service.takeovers.issue_over_others(&session, life).await?;
            Ok(v1::MakeLinkReply { url: link.url, expires_at_ms: link.expires_at.0 })
        })
        .await
    }

    async fn make_watch_link(&self, request: Request<v1::MakeWatchLinkRequest>) -> Reply<v1::MakeLinkReply> {
        let _here = here_or_forward!(
            self.router,
            request.get_ref().session_id.as_deref().map_or((Subject::Nothing, None, Need::Records), about),
            OperatorClient::make_watch_link(request)
        );
        let session = request.get_ref().session_id.as_deref().map(|id| self.session(id)).transpose()?;
        let link =
            self.takeovers.issue_watch_link(session.map(|it| it.id.clone())).await.map_err(super::status)?;
        Ok(Response::new(v1::MakeLinkReply { url: link.url, expires_at_ms: link.expires_at.0 }))
    }

    async fn set_password(&self, request: Request<v1::SetPasswordRequest>) -> Reply<v1::SetPasswordReply> {
        let service = self.clone();
        uncancellable(async move {
            let v1::SetPasswordRequest { password, principal } = request.into_inner();
            let who = Decider::named(&principal)?;
            service.passwords.set_password(&who, password).await?;
            service.audit.add_action("operator", "set password", "", format!("for={}", who.name()));
            Ok(v1::SetPasswordReply {})
        })
        .await
    }

    async fn reload_settings(&self, _: Request<v1::ReloadSettingsRequest>) -> Reply<v1::ReloadSettingsReply> {
        if let Some(problem) = self.settings.problem() {
            return Err(Status::invalid_argument(problem));
        }
        self.sessions.renew_rules().await;
        Ok(Response::new(v1::ReloadSettingsReply {}))
    }

    async fn examine(&self, _: Request<v1::ExamineRequest>) -> Reply<v1::ExamineReply> {
        let service = self.clone();
        uncancellable(async move { Ok(service.reporter.examine().await) }).await
    }
}

fn internal(failure: Failure) -> Status {
    Status::internal(failure.message())
}

fn about(id_or_name: &str) -> (Subject<'_>, Option<&Principal>, Need) {
    (Subject::IdOrName(id_or_name), None, Need::Records)
}
