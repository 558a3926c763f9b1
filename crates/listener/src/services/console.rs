//! What the takeover daemon calls for the operator's console.

use std::sync::Arc;

use berth_proto::v1::console_request::Command;
use berth_proto::v1::console_server::Console;
use berth_proto::v1::{self, CommandReply, ConsoleRequest, ErrorCode};
use tonic::{Request, Response, Status};

use super::{Reply, status, to_its_end};
use crate::failure::Failure;
use crate::listener::Listener;
use crate::logins::{self, Shelf};
use crate::people::{console, control};
use crate::sessions::Session;

pub(super) struct Service(pub(super) Arc<Listener>);

impl Service {
    fn admit(&self, request: Request<ConsoleRequest>) -> Result<ConsoleRequest, Status> {
        let request = Some(request.into_inner()).filter(|it| self.0.door.admits(&it.token));
        request.ok_or_else(|| Status::unauthenticated("Sign in first."))
    }
}

#[tonic::async_trait]
impl Console for Service {
    async fn door(&self, _: Request<v1::DoorRequest>) -> Reply<v1::DoorReply> {
        Ok(Response::new(v1::DoorReply { has_password: self.0.door.has_password().await.map_err(status)? }))
    }

    async fn sign_in(&self, request: Request<v1::SignInRequest>) -> Reply<v1::SignInReply> {
        let listener = self.0.clone();
        to_its_end(async move {
            Ok(v1::SignInReply { token: listener.door.sign_in(request.into_inner().password).await? })
        })
        .await
    }

    async fn overview(&self, request: Request<ConsoleRequest>) -> Reply<v1::OverviewReply> {
        self.admit(request)?;
        console::overview(&self.0).await.map(Response::new).map_err(status)
    }

    async fn thumbnail(&self, request: Request<ConsoleRequest>) -> Reply<v1::ThumbnailReply> {
        let session = session_of(&self.0, &self.admit(request)?).map_err(status)?;
        Ok(Response::new(v1::ThumbnailReply { jpeg: console::thumbnail(&session).await.map_err(status)? }))
    }

    async fn timeline(&self, request: Request<ConsoleRequest>) -> Reply<v1::TimelineReply> {
        let session = session_of(&self.0, &self.admit(request)?).map_err(status)?;
        console::timeline(&session).await.map(Response::new).map_err(status)
    }

    async fn command(&self, request: Request<ConsoleRequest>) -> Reply<CommandReply> {
        let (listener, request) = (self.0.clone(), self.admit(request)?);
        to_its_end(async move { obey(&listener, request).await }).await
    }
}

fn session_of(listener: &Listener, request: &ConsoleRequest) -> Result<Arc<Session>, Failure> {
    listener
        .sessions
        .get(&request.session_id)
        .ok_or_else(|| Failure::new(ErrorCode::NotFound, "That session has ended."))
}

async fn obey(listener: &Listener, request: ConsoleRequest) -> Result<CommandReply, Failure> {
    let session = || session_of(listener, &request);
    match request.command() {
        Command::None => return Err(Failure::invalid("Berth knows no such command. Reload the page.")),
        Command::SignOut => listener.door.sign_out(&request.token),
        Command::Pause => control::pause(listener, &*session()?).await?,
        Command::Resume => drop(control::resume(listener, &*session()?).await?),
        Command::Close => listener.sessions.close(session()?).await?,
        Command::TakeOver => {
            let link = control::issue_over_others(listener, &*session()?, control::USUAL_LIFE).await?;
            return Ok(CommandReply { token: link.token });
        }
        Command::DeleteLogin => {
            let login = request.login.clone().unwrap_or_default();
            Shelf { listener, principal: &login.principal.as_str().into() }
                .remove(&logins::name(&login.name)?)
                .await?;
        }
    }
    Ok(CommandReply::default())
}
