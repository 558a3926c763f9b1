//! What `berth approvals` and `berth credential` call.

use std::sync::Arc;

use berth_access::{Audit, Decider, Gates, SiteGrant};
use berth_cluster::{Forwarded, Need, Router, Subject};
use berth_keyring::credentials::OwnedPasskey;
use berth_keyring::{Credentials, Keyrings};
use berth_people::Approvals;
use berth_policy::Principal;
use berth_proto::v1::approvals_client::ApprovalsClient;
use berth_proto::v1::approvals_server::Approvals as ApprovalsService;
use berth_proto::v1::credentials_server::Credentials as CredentialsService;
use berth_proto::v1::list_stored_credentials_reply::Entry;
use berth_proto::v1::{self, ListApprovalsReply, ListApprovalsRequest};
use berth_sessions::Sessions;
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use tokio_util::sync::CancellationToken;
use tonic::{Request, Response, Status};

use super::routing::here_or_forward;
use super::{Reply, status, uncancellable};
use crate::call::Executor;

#[derive(Clone)]
pub(crate) struct Service {
    pub(crate) router: Router,
    pub(crate) stopping: CancellationToken,
    pub(crate) sessions: Arc<Sessions>,
    pub(crate) gates: Arc<Gates>,
    pub(crate) approvals: Arc<Approvals>,
    pub(crate) audit: Arc<Audit>,
    pub(crate) keyrings: Arc<Keyrings>,
    pub(crate) credentials: Arc<Credentials>,
    pub(crate) executor: Arc<Executor>,
}

fn principal(text: &str) -> Result<Principal, Status> {
    text.parse().map_err(|problem| Status::invalid_argument(format!("{problem}.")))
}

#[tonic::async_trait]
impl ApprovalsService for Service {
    type WatchApprovalsStream = BoxStream<'static, Result<ListApprovalsReply, Status>>;

    async fn list_approvals(&self, request: Request<ListApprovalsRequest>) -> Reply<ListApprovalsReply> {
        let approvals = match self.router.0.as_ref().filter(|_| Forwarded::of(&request).is_none()) {
            Some(node) => node.pending_approvals().await.map_err(status)?,
            None => self.approvals.pending(),
        };
        Ok(Response::new(ListApprovalsReply { approvals }))
    }

    async fn watch_approvals(&self, _: Request<ListApprovalsRequest>) -> Reply<Self::WatchApprovalsStream> {
        let lists = match self.router.0.clone() {
            Some(node) => node.follow_approvals().take_until(self.stopping.clone().cancelled_owned()).boxed(),
            None => self.approvals.clone().follow(self.stopping.clone()).boxed(),
        };
        Ok(Response::new(lists.map(|approvals| Ok(ListApprovalsReply { approvals })).boxed()))
    }

    async fn show_approval(&self, request: Request<v1::ShowApprovalRequest>) -> Reply<v1::Approval> {
        let _here = here_or_forward!(
            self.router,
            (Subject::Approval(&request.get_ref().id), None, Need::Records),
            ApprovalsClient::show_approval(request)
        );
        self.approvals.shown(&request.get_ref().id, &Decider::Operator).map(Response::new).map_err(status)
    }

    async fn decide(&self, request: Request<v1::Decision>) -> Reply<v1::DecisionReply> {
        let _here = here_or_forward!(
            self.router,
            (Subject::Approval(&request.get_ref().id), None, Need::Records),
            ApprovalsClient::decide(request)
        );
        uncancellable(self.executor.clone().decide(request.into_inner(), Decider::Operator)).await
    }

    async fn grants(&self, request: Request<v1::GrantsRequest>) -> Reply<v1::GrantsReply> {
        if let Some(v1::Grant { principal, origin }) = request.into_inner().forget {
            let is_it = |it: &SiteGrant| {
                it.origin == origin && (principal.is_empty() || it.principal.to_string() == principal)
            };
            let found = self.gates.forget_grants(is_it).await.map_err(status)?;
            self.sessions.renew_rules().await;
            if !found {
                return Err(Status::not_found(
                    "That site was not allowed for good. `berth approvals sites` lists those that are.",
                ));
            }
            self.audit.add_action("operator", "forget site", "", origin);
        }
        let grants = self
            .gates
            .grants()
            .into_iter()
            .map(|SiteGrant { principal, origin, .. }| v1::Grant { principal: principal.into(), origin });
        Ok(Response::new(v1::GrantsReply { grants: grants.collect() }))
    }
}

#[tonic::async_trait]
impl CredentialsService for Service {
    async fn list_stored_credentials(
        &self,
        _: Request<v1::ListStoredCredentialsRequest>,
    ) -> Reply<v1::ListStoredCredentialsReply> {
        let all = self.credentials.all().await.map_err(status)?;
        let credentials = all
            .into_iter()
            .map(|it| Entry { summary: Some(it.summary()), principal: it.principal.into() })
            .collect();
        Ok(Response::new(v1::ListStoredCredentialsReply { credentials }))
    }

    async fn put_credentials(
        &self,
        request: Request<v1::PutCredentialsRequest>,
    ) -> Reply<v1::PutCredentialsReply> {
        let (service, request) = (self.clone(), request.into_inner());
        let principal = principal(&request.principal)?;
        let malformed = |_| Status::invalid_argument("The credentials are malformed. Run `berth restart`.");
        let new = serde_json::from_str(&request.credentials_json).map_err(malformed)?;
        let passkeys = Some(&request.passkeys_json).filter(|it| !it.is_empty());
        let passkeys = passkeys.map(|it| serde_json::from_str(it)).transpose().map_err(malformed)?;
        uncancellable(async move {
            let mut reply = service.credentials.put(&principal, new, request.by_name).await?;
            if let Some(passkeys) = passkeys {
                reply.passkeys = service.credentials.put_passkeys(&principal, passkeys).await?;
            }
            service.audit.add_action(
                "operator",
                "store credentials",
                "",
                format!("count={} passkeys={} for={principal}", reply.stored.len(), reply.passkeys.len()),
            );
            Ok(reply)
        })
        .await
    }

    async fn list_passkeys(&self, _: Request<v1::ListPasskeysRequest>) -> Reply<v1::ListPasskeysReply> {
        let entry = |OwnedPasskey { principal, passkey }| v1::list_passkeys_reply::Entry {
            principal: principal.into(),
            name: passkey.name,
            site: passkey.site,
            user_name: passkey.user_name,
        };
        let passkeys = self.credentials.passkeys().await.map_err(status)?.into_iter().map(entry).collect();
        Ok(Response::new(v1::ListPasskeysReply { passkeys }))
    }

    async fn remove_passkey(
        &self,
        request: Request<v1::RemoveCredentialRequest>,
    ) -> Reply<v1::RemoveCredentialReply> {
        let (service, request) = (self.clone(), request.into_inner());
        let (principal, name) = (principal(&request.principal)?, request.name);
        uncancellable(async move {
            service.credentials.remove_passkey(&principal, &name).await?;
            service.keyrings.end_loans(&principal, &name).await?;
            service.audit.add_action(
                "operator",
                "remove passkey",
                "",
                format!("passkey={name} for={principal}"),
            );
            Ok(v1::RemoveCredentialReply {})
        })
        .await
    }

    async fn remove_credential(
        &self,
        request: Request<v1::RemoveCredentialRequest>,
    ) -> Reply<v1::RemoveCredentialReply> {
        let (service, request) = (self.clone(), request.into_inner());
        let principal = principal(&request.principal)?;
        uncancellable(async move {
            service.credentials.remove(&principal, &request.name).await?;
            service.keyrings.end_loans(&principal, &request.name).await?;
            service.audit.add_action(
                "operator",
                "remove credential",
                "",
                format!("credential={} for={principal}", request.name),
            );
            Ok(v1::RemoveCredentialReply {})
        })
        .await
    }
}
