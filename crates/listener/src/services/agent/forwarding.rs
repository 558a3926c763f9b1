//! A call in a cluster: it is run here, or sent on to the node that has its session.

use std::sync::Arc;
use std::time::Duration;

use berth_access::{Caller, Requested};
use berth_cluster::{Forwarded, Link, Need, Node, Route, Subject, is_broken};
use berth_facts::SessionRefusal;
use berth_policy::Principal;
use berth_proto::delivery::Delivery;
use berth_proto::tools;
use berth_proto::v1::agent_client::AgentClient;
use berth_proto::v1::call_reply::Result as Answer;
use berth_proto::v1::operation::Kind;
use berth_proto::v1::{CallReply, CallRequest, Lane};
use berth_reply::Failure;
use berth_types::project;
use futures_util::FutureExt;
use tokio::time::sleep;
use tonic::{Request, Status};

use super::Service;
use crate::call::{is_for_own_browser, site_tool_session};
use crate::repeats::failed;
use crate::services::routing::client;

/// How often a call that did nothing is routed again.
const TRIES: usize = 5;
/// A node that stops still waits this long for the answers of other nodes.
pub(crate) const LAST_ANSWERS: Duration = Duration::from_secs(6);

pub(super) async fn answer(
    service: &Service,
    node: &Arc<Node>,
    caller: &Caller,
    request: Request<CallRequest>,
) -> Result<(CallReply, Delivery), Status> {
    let refuse = |failure: Failure| Ok((failed(failure), Delivery::default()));
    let asked = request.get_ref();
    let requested = match &asked.site_tool {
        Some(call) => Requested::SiteTool(call.clone()),
        None => Requested::tool(asked.operation.clone().unwrap_or_default()),
    };
    let tool_session = match &asked.site_tool {
        Some(call) => match site_tool_session(&service.executor, &caller.principal, &call.name).await {
            Ok(session) => session,
            Err(failure) => return refuse(failure),
        },
        None => None,
    };
    let errand = match &tool_session {
        Some(name) => (
            name.as_deref().map_or(Subject::New, Subject::NameOrNew),
            Some(&Principal::SiteTools),
            Need::Pages,
        ),
        None => (subject_of(asked), Some(&caller.principal), need_of(asked)),
    };
    let mut tries = 1..TRIES;
    loop {
        let is_last = tries.next().is_none();
        let route = service.stopping.run_until_cancelled(service.router.route(&request, errand)).await;
        let link = match route.unwrap_or_else(|| Err(stopping())) {
            Err(failure) => return refuse(failure),
            // The first node routes it again, so that no call depends on a node that has given its session up.
            Ok(Route::There(_)) if Forwarded::of(&request).is_some() => {
                return refuse(SessionRefusal::OnOtherNode(()).into());
            }
            Ok(Route::There(link)) => link,
            Ok(Route::Here(_here)) => {
                let (reply, delivery) = service.answer(caller, asked.clone()).await;
                if is_last || !is_elsewhere(&reply) {
                    return Ok((reply, delivery));
                }
                service.repeats.confirm(delivery.receipt.as_slice()).await;
                continue;
            }
        };
        lend_project(service, node, &link, caller, &requested);
        let (mut client, _delays_a_drain) = (client!(AgentClient, link), node.forward());
        let sending =
            client.call(link.onward(request.metadata().clone(), Some(&caller.principal), asked.clone()));
        let stopped = service.stopping.cancelled().then(|()| sleep(LAST_ANSWERS));
        let answered = tokio::select! {
            answered = sending => answered,
            () = stopped => return refuse(if requested.acts() { SessionRefusal::CutByStop(()).into() } else { stopping() }),
        };
        match answered {
            Ok(response) if is_last || !is_elsewhere(response.get_ref()) => {
                let delivery = Delivery::read(response.metadata());
                return Ok((response.into_inner(), delivery));
            }
            Err(status) if !is_broken(&status) => return Err(status),
            Err(_) if is_last || requested.acts() => return refuse(SessionRefusal::CutByNode(()).into()),
            Ok(_) | Err(_) => {}
        }
    }
}

fn stopping() -> Failure {
    SessionRefusal::NodeUnreachable("this node is stopping".into()).into()
}

fn subject_of(request: &CallRequest) -> Subject<'_> {
    match (
        request.operation.as_ref().and_then(|it| it.kind.as_ref()),
        &request.session_name,
        &request.session_id,
    ) {
        (Some(Kind::OpenBrowserSession(args)), ..) => match args.name.as_deref().map(str::trim) {
            // The person's own browser is attached to this node, or to none that the caller can mean.
            name if is_for_own_browser(args) => name.map_or(Subject::Nothing, Subject::Name),
            name => name.map_or(Subject::New, Subject::NameOrNew),
        },
        (Some(Kind::AwaitApproval(args)), ..) => Subject::Approval(&args.approval_id),
        (Some(Kind::AwaitHumanTakeover(args)), ..) => Subject::Link(&args.token),
        (_, Some(name), _) => Subject::Name(name),
        (_, _, Some(id)) => Subject::Id(id),
        _ => Subject::Nothing,
    }
}

fn need_of(request: &CallRequest) -> Need {
    let Some(operation) = &request.operation else { return Need::Records };
    let has_turn = tools::declaration(operation).is_some_and(|it| it.lane != Lane::Immediate);
    if has_turn || matches!(operation.kind, Some(Kind::OpenBrowserSession(_))) {
        Need::Pages
    } else {
        Need::Records
    }
}

/// Whether nothing was done, because the session has moved or another node opened one of the same name first.
fn is_elsewhere(reply: &CallReply) -> bool {
    let Some(Answer::Failure(failure)) = &reply.result else { return false };
    failure
        .refusal
        .as_ref()
        .is_some_and(|it| it.cause == Failure::new(SessionRefusal::OnOtherNode(())).cause())
}

fn lend_project(service: &Service, node: &Arc<Node>, link: &Link, caller: &Caller, requested: &Requested) {
    let Some(root) = &caller.project else { return };
    node.lend_project(link, &caller.principal, root);
    if requested.key_arguments().address.is_some_and(|it| project::is_path(&it)) {
        service.sessions.projects().expect_pages_of(&caller.principal);
    }
}
