//! What `berth approvals` and `berth credential` call.

use std::sync::Arc;

use berth_policy::Principal;
use berth_proto::v1::approvals_server::Approvals as ApprovalsService;
use berth_proto::v1::credentials_server::Credentials;
use berth_proto::v1::list_stored_credentials_reply::Entry;
use berth_proto::v1::{self, ListApprovalsReply, ListApprovalsRequest};
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use tonic::{Request, Response, Status};

use super::{Reply, status, to_its_end};
use crate::approvals::{self, Approvals, Decider};
use crate::gates::Grant;
use crate::listener::Listener;

pub(super) struct Service(pub(super) Arc<Listener>);

fn principal(text: &str) -> Result<Principal, Status> {
    text.parse().map_err(|problem| Status::invalid_argument(format!("{problem}.")))
}

#[tonic::async_trait]
impl ApprovalsService for Service {
    type WatchApprovalsStream = BoxStream<'static, Result<ListApprovalsReply, Status>>;

    async fn list_approvals(&self, _: Request<ListApprovalsRequest>) -> Reply<ListApprovalsReply> {
        Ok(Response::new(ListApprovalsReply { approvals: self.0.approvals.pending() }))
    }

    async fn watch_approvals(&self, _: Request<ListApprovalsRequest>) -> Reply<Self::WatchApprovalsStream> {
        Ok(Response::new(
            Approvals::follow(self.0.clone()).map(|approvals| Ok(ListApprovalsReply { approvals })).boxed(),
        ))
    }

    async fn show_approval(&self, request: Request<v1::ShowApprovalRequest>) -> Reply<v1::Approval> {
        self.0.approvals.shown(&request.get_ref().id, &Decider::Operator).map(Response::new).map_err(status)
    }

    async fn decide(&self, request: Request<v1::Decision>) -> Reply<v1::DecisionReply> {
        to_its_end(approvals::decide(self.0.clone(), request.into_inner(), Decider::Operator)).await
    }

    async fn grants(&self, request: Request<v1::GrantsRequest>) -> Reply<v1::GrantsReply> {
        if let Some(v1::Grant { principal, origin }) = request.into_inner().forget {
            let is_it =
                |it: &Grant| it.origin == origin && (principal.is_empty() || it.principal == principal);
            if !self.0.forget_grants(is_it).await.map_err(status)? {
                return Err(Status::not_found(
                    "That site was not allowed for good. `berth approvals sites` lists those that are.",
                ));
            }
            self.0.audit.add_deed("operator", "forget site", "", origin);
        }
        let grants = self
            .0
            .gates
            .grants()
            .into_iter()
            .map(|Grant { principal, origin }| v1::Grant { principal, origin });
        Ok(Response::new(v1::GrantsReply { grants: grants.collect() }))
    }
}

#[tonic::async_trait]
impl Credentials for Service {
    async fn list_stored_credentials(
        &self,
        _: Request<v1::ListStoredCredentialsRequest>,
    ) -> Reply<v1::ListStoredCredentialsReply> {
        let all = self.0.credentials.all().await.map_err(status)?;
        let credentials = all
            .into_iter()
            .map(|it| Entry { summary: Some(it.summary()), principal: it.principal })
            .collect();
        Ok(Response::new(v1::ListStoredCredentialsReply { credentials }))
    }

    async fn put_credentials(
        &self,
        request: Request<v1::PutCredentialsRequest>,
    ) -> Reply<v1::PutCredentialsReply> {
        let (listener, request) = (self.0.clone(), request.into_inner());
        let principal = principal(&request.principal)?;
        let new = serde_json::from_str(&request.credentials_json)
            .map_err(|_| Status::invalid_argument("The credentials are malformed. Run `berth restart`."))?;
        to_its_end(async move {
            let reply = listener.credentials.put(&principal, new, request.by_name).await?;
            listener.audit.add_deed(
                "operator",
                "store credentials",
                "",
                format!("count={} for={principal}", reply.stored.len()),
            );
            Ok(reply)
        })
        .await
    }

    async fn remove_credential(
        &self,
        request: Request<v1::RemoveCredentialRequest>,
    ) -> Reply<v1::RemoveCredentialReply> {
        let (listener, request) = (self.0.clone(), request.into_inner());
        let principal = principal(&request.principal)?;
        to_its_end(async move {
            listener.credentials.remove(&principal, &request.name).await?;
            crate::logins::end_loans(&listener, &principal, &request.name).await;
            listener.audit.add_deed(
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
