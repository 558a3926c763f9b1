//! What the takeover daemon calls for the operator's console.

use std::sync::Arc;

use berth_access::{Access, Audit, Decider, Gates, Passwords};
use berth_cluster::{Forwarded, Need, Router, Subject};
use berth_keyring::{Keyrings, logins};
use berth_people::{Approvals, Takeovers, USUAL_LIFE, console, permissions};
use berth_policy::Principal;
use berth_proto::socket::MAX_MESSAGE_BYTES;
use berth_proto::v1::console_client::ConsoleClient;
use berth_proto::v1::console_request::Command;
use berth_proto::v1::console_server::Console;
use berth_proto::v1::{self, CommandReply, ConsoleRequest, ErrorCode};
use berth_reply::Failure;
use berth_sessions::{Session, Sessions};
use tonic::{Request, Response, Status};

use super::routing::here_or_forward;
use super::{Reply, own_browser, status, uncancellable};
use crate::call::Executor;
use crate::status::Reporter;

#[derive(Clone)]
pub(crate) struct Service {
    pub(crate) router: Router,
    pub(crate) sessions: Arc<Sessions>,
    pub(crate) access: Arc<Access>,
    pub(crate) gates: Arc<Gates>,
    pub(crate) passwords: Arc<Passwords>,
    pub(crate) approvals: Arc<Approvals>,
    pub(crate) takeovers: Arc<Takeovers>,
    pub(crate) audit: Arc<Audit>,
    pub(crate) keyrings: Arc<Keyrings>,
    pub(crate) reporter: Arc<Reporter>,
    pub(crate) executor: Arc<Executor>,
}

impl Service {
    fn who(&self, ConsoleRequest { token, .. }: &ConsoleRequest) -> Option<Decider> {
        self.passwords.admits(token).or_else(|| Decider::of_browser(token))
    }

    /// A request that will be refused is about nothing, so that a stranger moves no session between nodes.
    fn about_session<'a>(&self, request: &'a ConsoleRequest) -> (Subject<'a>, Option<&'a Principal>, Need) {
        let is_heeded = self.who(request) == Some(Decider::Operator) && !request.session_id.is_empty();
        (
            if is_heeded { Subject::IdOrName(&request.session_id) } else { Subject::Nothing },
            None,
            Need::Records,
        )
    }

    fn about_approval<'a>(&self, request: &'a ConsoleRequest) -> (Subject<'a>, Option<&'a Principal>, Need) {
        let decision = request.decision.as_ref().filter(|_| self.who(request).is_some());
        (decision.map_or(Subject::Nothing, |it| Subject::Approval(&it.id)), None, Need::Records)
    }

    fn admit_anyone(&self, request: Request<ConsoleRequest>) -> Result<(ConsoleRequest, Decider), Status> {
        let who = self.who(request.get_ref()).ok_or_else(|| Status::unauthenticated("Sign in first."))?;
        Ok((request.into_inner(), who))
    }

    fn admit(&self, request: Request<ConsoleRequest>) -> Result<ConsoleRequest, Status> {
        match self.admit_anyone(request)? {
            (request, Decider::Operator) => Ok(request),
            _ => Err(Status::permission_denied("That is for the operator.")),
        }
    }
}

#[tonic::async_trait]
impl Console for Service {
    async fn door(&self, _: Request<v1::DoorRequest>) -> Reply<v1::DoorReply> {
        let (has_password, has_people) = self.passwords.has_passwords().await.map_err(status)?;
        Ok(Response::new(v1::DoorReply { has_password, has_people }))
    }

    async fn sign_in(&self, request: Request<v1::SignInRequest>) -> Reply<v1::SignInReply> {
        let (service, v1::SignInRequest { password, principal }) = (self.clone(), request.into_inner());
        uncancellable(async move {
            let who = Decider::named(&principal)?;
            let token = service.passwords.sign_in(who.clone(), password).await?;
            service.audit.add_action(&who.name(), "sign in", "", String::new());
            Ok(v1::SignInReply { token })
        })
        .await
    }

    async fn overview(&self, request: Request<ConsoleRequest>) -> Reply<v1::OverviewReply> {
        let is_forwarded = Forwarded::of(&request).is_some();
        let (request, who) = &self.admit_anyone(request)?;
        let ask = |channel| async {
            ConsoleClient::new(channel)
                .max_decoding_message_size(MAX_MESSAGE_BYTES)
                .overview(request.clone())
                .await
        };
        let (others, elsewhere) = match &self.router.0 {
            Some(_) if is_forwarded => return Ok(Response::new(self.reporter.own_overview(who))),
            Some(node) => node.ask_with_sessions(ask, |it| &mut it.sessions).await.map_err(status)?,
            None => Default::default(),
        };
        self.reporter.overview(who, others, elsewhere).await.map(Response::new).map_err(status)
    }

    async fn approval_picture(&self, request: Request<ConsoleRequest>) -> Reply<v1::ThumbnailReply> {
        let _here = here_or_forward!(
            self.router,
            self.about_approval(request.get_ref()),
            ConsoleClient::approval_picture(request)
        );
        let (request, who) = self.admit_anyone(request)?;
        let shown = self.approvals.shown(&request.decision.unwrap_or_default().id, &who).map_err(status)?;
        Ok(Response::new(v1::ThumbnailReply { jpeg: shown.picture }))
    }

    async fn decide_approval(&self, request: Request<ConsoleRequest>) -> Reply<v1::DecisionReply> {
        let _here = here_or_forward!(
            self.router,
            self.about_approval(request.get_ref()),
            ConsoleClient::decide_approval(request)
        );
        let (request, who) = self.admit_anyone(request)?;
        uncancellable(self.executor.clone().decide(request.decision.unwrap_or_default(), who)).await
    }

    async fn audit(&self, request: Request<ConsoleRequest>) -> Reply<v1::AuditReply> {
        console::journal(&self.audit, &self.sessions, &self.admit(request)?.find)
            .await
            .map(Response::new)
            .map_err(status)
    }

    async fn thumbnail(&self, request: Request<ConsoleRequest>) -> Reply<v1::ThumbnailReply> {
        let _here = here_or_forward!(
            self.router,
            self.about_session(request.get_ref()),
            ConsoleClient::thumbnail(request)
        );
        let session = session_of(self, &self.admit(request)?).map_err(status)?;
        Ok(Response::new(v1::ThumbnailReply { jpeg: console::thumbnail(&session).await.map_err(status)? }))
    }

    async fn timeline(&self, request: Request<ConsoleRequest>) -> Reply<v1::TimelineReply> {
        let _here = here_or_forward!(
            self.router,
            self.about_session(request.get_ref()),
            ConsoleClient::timeline(request)
        );
        let logs =
            console::logs_of(&self.sessions, &self.admit(request)?.session_id).await.map_err(status)?;
        console::timeline(logs).await.map(Response::new).map_err(status)
    }

    async fn step_picture(&self, request: Request<ConsoleRequest>) -> Reply<v1::ThumbnailReply> {
        let _here = here_or_forward!(
            self.router,
            self.about_session(request.get_ref()),
            ConsoleClient::step_picture(request)
        );
        let request = self.admit(request)?;
        let logs = console::logs_of(&self.sessions, &request.session_id).await.map_err(status)?;
        let jpeg = console::step_picture(logs, request.picture).await.map_err(status)?;
        Ok(Response::new(v1::ThumbnailReply { jpeg }))
    }

    async fn command(&self, request: Request<ConsoleRequest>) -> Reply<CommandReply> {
        let _here = here_or_forward!(
            self.router,
            self.about_session(request.get_ref()),
            ConsoleClient::command(request)
        );
        let signs_out = request.get_ref().command() == Command::SignOut;
        let (service, request) =
            (self.clone(), if signs_out { request.into_inner() } else { self.admit(request)? });
        uncancellable(async move { obey(&service, request).await }).await
    }
}

fn session_of(service: &Service, request: &ConsoleRequest) -> Result<Arc<Session>, Failure> {
    service
        .sessions
        .get(&request.session_id)
        .ok_or_else(|| Failure::stated(ErrorCode::NotFound, "That session has ended."))
}

async fn obey(service: &Service, request: ConsoleRequest) -> Result<CommandReply, Failure> {
    let session = || session_of(service, &request);
    match request.command() {
        Command::None => return Err(Failure::invalid("Berth knows no such command. Reload the page.")),
        Command::SignOut => service.passwords.sign_out(&request.token).await?,
        Command::Pause => service.takeovers.pause(&*session()?).await?,
        Command::Resume => drop(service.takeovers.resume(&*session()?).await?),
        Command::Close => {
            service.sessions.close(session()?).await?;
            service.audit.add_action("operator", "close", &request.session_id, String::new());
        }
        Command::TakeOver => {
            let link = service.takeovers.issue_over_others(&*session()?, USUAL_LIFE).await?;
            return Ok(CommandReply { token: link.token });
        }
        Command::RevokeAccess => {
            drop(service.access.revoke(&request.access_id, |it| service.takeovers.end_links_of(it)).await?)
        }
        Command::DeleteLogin => {
            let login = request.login.clone().unwrap_or_default();
            service.keyrings.of(&login.principal.as_str().into()).remove(&logins::name(&login.name)?).await?;
            let detail = format!("login={} for={}", login.name, login.principal);
            service.audit.add_action("operator", "delete login", "", detail);
        }
        Command::LendTab => {
            let Service { sessions, takeovers, audit, .. } = service;
            own_browser::lend(sessions, takeovers, audit, &request.tab_id, Principal::Owner).await?;
        }
        Command::TakeBackTab => {
            drop(own_browser::take_back(&service.sessions, &service.audit, &request.tab_id).await?)
        }
        Command::RevokePermission => {
            let permission = request.permission.clone().unwrap_or_default();
            permissions::revoke(permission, &service.gates, &service.sessions, &service.audit).await?;
        }
    }
    Ok(CommandReply::default())
}
