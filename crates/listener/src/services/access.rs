//! Tokens for the operator, and OAuth for berth-mcp's HTTP port.

use std::sync::Arc;
use std::time::Duration;

use berth_access::{Access, Refusal};
use berth_cluster::{Need, Router, Subject};
use berth_people::Takeovers;
use berth_proto::v1::authorization_client::AuthorizationClient;
use berth_proto::v1::authorization_server::Authorization;
use berth_proto::v1::tokens_server::Tokens;
use berth_proto::v1::{self, AccessList, Acknowledged};
use berth_sessions::Sessions;
use tonic::{Request, Response};

use super::routing::here_or_forward;
use super::{Reply, status, uncancellable};

const SIGNING_IN: (Subject, Option<&berth_policy::Principal>, Need) =
    (Subject::Authorization, None, Need::Records);

#[derive(Clone)]
pub(crate) struct Service {
    pub(crate) router: Router,
    pub(crate) sessions: Arc<Sessions>,
    pub(crate) access: Arc<Access>,
    pub(crate) takeovers: Arc<Takeovers>,
}

#[tonic::async_trait]
impl Tokens for Service {
    async fn add_token(&self, request: Request<v1::AddTokenRequest>) -> Reply<v1::AddTokenReply> {
        let (service, v1::AddTokenRequest { name, life_ms }) = (self.clone(), request.into_inner());
        uncancellable(async move {
            let token = service.access.add_token(&name, life_ms.map(Duration::from_millis)).await?;
            Ok(v1::AddTokenReply { token })
        })
        .await
    }

    async fn list_access(&self, _: Request<v1::ListAccessRequest>) -> Reply<AccessList> {
        Ok(Response::new(AccessList { entries: self.access.list() }))
    }

    async fn revoke_access(&self, request: Request<v1::RevokeAccessRequest>) -> Reply<AccessList> {
        let (service, name) = (self.clone(), request.into_inner().name);
        uncancellable(async move {
            Ok(AccessList {
                entries: service.access.revoke(&name, |it| service.takeovers.end_links_of(it)).await?,
            })
        })
        .await
    }
}

#[tonic::async_trait]
impl Authorization for Service {
    async fn register(&self, request: Request<v1::ClientMetadata>) -> Reply<v1::RegisteredClient> {
        let service = self.clone();
        settled(async move { service.access.register(request.into_inner()).await }).await
    }

    async fn check(&self, request: Request<v1::AuthorizationRequest>) -> Reply<Acknowledged> {
        let _here = here_or_forward!(self.router, SIGNING_IN, AuthorizationClient::check(request));
        self.access.check_authorization(request.get_ref()).await?;
        Ok(Response::new(Acknowledged {}))
    }

    async fn review(&self, request: Request<v1::ReviewRequest>) -> Reply<v1::Consent> {
        let _here = here_or_forward!(self.router, SIGNING_IN, AuthorizationClient::review(request));
        let (service, v1::ReviewRequest { request, password }) = (self.clone(), request.into_inner());
        let with_sessions = self.sessions.principals().await.map_err(status)?;
        settled(
            async move { service.access.review(request.unwrap_or_default(), password, with_sessions).await },
        )
        .await
    }

    async fn answer(&self, request: Request<v1::ConsentAnswer>) -> Reply<v1::ConsentResult> {
        let _here = here_or_forward!(self.router, SIGNING_IN, AuthorizationClient::answer(request));
        let with_sessions = self.sessions.principals().await.map_err(status)?;
        let kind = Some(self.access.answer_consent(request.into_inner(), with_sessions)?);
        Ok(Response::new(v1::ConsentResult { kind }))
    }

    async fn exchange(&self, request: Request<v1::TokenRequest>) -> Reply<v1::IssuedTokens> {
        let _here = here_or_forward!(self.router, SIGNING_IN, AuthorizationClient::exchange(request));
        let service = self.clone();
        settled(async move { service.access.exchange(request.into_inner()).await }).await
    }

    async fn give_up(&self, request: Request<v1::GiveUpRequest>) -> Reply<Acknowledged> {
        let service = self.clone();
        settled(
            async move { service.access.give_up(&request.get_ref().token).await.map(|()| Acknowledged {}) },
        )
        .await
    }
}

async fn settled<T: Send + 'static>(
    step: impl Future<Output = Result<T, Refusal>> + Send + 'static,
) -> Reply<T> {
    Ok(Response::new(uncancellable(async { Ok(step.await) }).await?.into_inner()?))
}
