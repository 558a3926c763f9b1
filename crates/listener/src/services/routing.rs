//! Sends a request on to the node of a cluster that has its session.

use berth_cluster::is_broken;
use berth_facts::{Cause, SessionRefusal};
use berth_reply::Failure;
use tonic::Status;

/// Returns from a service's method with another node's answer if the request belongs there. Otherwise it gives what keeps
/// the session here. `$errand` is what `Router::route` takes, and `$reply` turns the other node's message into the method's.
macro_rules! here_or_forward {
    ($router:expr, $errand:expr, $client:ident::$method:ident($request:ident) $(, $reply:expr)?) => {{
        let errand = $errand;
        match $router.route(&$request, errand).await.map_err($crate::services::status)? {
            berth_cluster::Route::Here(here) => here,
            berth_cluster::Route::There(link) => {
                let (caller, mut client) = (errand.1.cloned(), $crate::services::routing::client!($client, link));
                let (metadata, _, message) = $request.into_parts();
                let answer = Box::pin(client.$method(link.onward(metadata, caller.as_ref(), message))).await;
                return answer$(.map(|it| it.map($reply)))?.map_err($crate::services::routing::explain);
            }
        }
    }};
}

macro_rules! client {
    ($client:ident, $link:expr) => {
        $client::new($link.channel.clone()).max_decoding_message_size(berth_proto::socket::MAX_MESSAGE_BYTES)
    };
}

pub(super) use {client, here_or_forward};

pub(super) fn is_of_cluster(failure: &Failure) -> bool {
    use SessionRefusal::*;
    let Some(Cause::Session(refusal)) = failure.cause().kind else { return false };
    matches!(
        refusal.kind,
        Some(ClusterStore(_) | TokenUnchecked(()) | NodeUnreachable(_) | OnOtherNode(()) | CutByNode(()))
    )
}

/// Passes on another node's refusal, or says that the connection to it broke.
pub(super) fn explain(status: Status) -> Status {
    if is_broken(&status) { super::status(Failure::new(SessionRefusal::CutByNode(()))) } else { status }
}
