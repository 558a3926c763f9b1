//! Checks that a node reaches its database, its blobs and the other nodes.

use std::time::Duration;

use berth_proto::v1::ListNodesRequest;
use berth_proto::v1::nodes_client::NodesClient;
use tokio::time::timeout;
use tonic::Code;

use super::Report;
use crate::cli::output::count;
use crate::operator::connect;

const CHECK: &str = "cluster";
/// This is longer than the listener waits for its stores.
const DEADLINE: Duration = Duration::from_secs(30);

pub(super) async fn check(report: &mut Report<'_>) {
    let Ok(channel) = connect(report.paths, &report.paths.operator_socket()).await else { return };
    match timeout(DEADLINE, NodesClient::new(channel).list_nodes(ListNodesRequest {})).await {
        // It is a single machine.
        Ok(Err(status)) if matches!(status.code(), Code::NotFound | Code::Unimplemented) => {}
        Ok(Err(status)) => report.fault(CHECK, status.message(), report.edit_settings()),
        Err(_) => report.fault(CHECK, "The listener does not say how its cluster is.", report.read_log()),
        Ok(Ok(reply)) => {
            let reply = reply.into_inner();
            if let Some(problem) = reply.blobs_problem {
                report.fault(CHECK, problem, report.edit_settings());
            }
            for warning in reply.warnings {
                report.note(CHECK, warning, report.as_owner("berth cluster status"));
            }
            let live = reply.nodes.iter().filter(|it| it.lease_ms > 0).count() as u32;
            report.pass(CHECK, format!("The database, the blob store and {} answer.", count(live, "node")));
        }
    }
}
