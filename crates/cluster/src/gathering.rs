//! Lists that no one node has: what is awake, and what waits for a person.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use berth_proto::socket::MAX_MESSAGE_BYTES;
use berth_proto::v1::approvals_client::ApprovalsClient;
use berth_proto::v1::list_sessions_reply::Session;
use berth_proto::v1::operator_client::OperatorClient;
use berth_proto::v1::{Approval, ListApprovalsRequest, ListSessionsRequest};
use berth_reply::Failure;
use berth_store::cluster;
use berth_types::Principal;
use futures_util::future::join_all;
use futures_util::{Stream, stream};
use tokio::time::{sleep, timeout};
use tonic::transport::Channel;
use tonic::{Response, Status};

use crate::Node;

const ANSWER_DEADLINE: Duration = Duration::from_secs(3);
const LOOK_EVERY: Duration = Duration::from_millis(500);

impl Node {
    /// Lists the other nodes that have a lease.
    pub(crate) async fn others(&self) -> Result<Vec<cluster::Node>, Failure> {
        let mut nodes = self.cluster.live_nodes().await?;
        nodes.retain(|it| it.peer.id != self.cluster.id());
        Ok(nodes)
    }

    /// Asks every other node at once. One that does not answer is left out, and `berth cluster status` warns of it.
    pub async fn ask_others<T, F>(&self, ask: impl Fn(Channel) -> F) -> Result<Vec<T>, Failure>
    where
        F: Future<Output = Result<Response<T>, Status>>,
    {
        Ok(self.answers(ask).await?.into_iter().filter_map(|(_, answer)| answer).collect())
    }

    async fn answers<T, F>(
        &self,
        ask: impl Fn(Channel) -> F,
    ) -> Result<Vec<(cluster::Peer, Option<T>)>, Failure>
    where
        F: Future<Output = Result<Response<T>, Status>>,
    {
        let ask = &ask;
        let answer = |node: cluster::Node| async move {
            let asking = async {
                let link = self.reach(&node.peer).await.ok()?;
                Some(timeout(ANSWER_DEADLINE, ask(link.channel)).await.ok()?.ok()?.into_inner())
            };
            let answer = asking.await;
            (node.peer, answer)
        };
        Ok(join_all(self.others().await?.into_iter().map(answer)).await)
    }

    /// Describes the sessions that other nodes hold, by id. Those of a node that does not answer have no summary.
    pub async fn sessions_elsewhere(
        &self,
        whose: Option<&Principal>,
    ) -> Result<HashMap<String, Session>, Failure> {
        let ask = |channel| async move {
            let request = ListSessionsRequest { only_here: true, principal: whose.map(Principal::to_string) };
            OperatorClient::new(channel)
                .max_decoding_message_size(MAX_MESSAGE_BYTES)
                .list_sessions(request)
                .await
        };
        Ok(self.ask_with_sessions(ask, |reply| &mut reply.sessions).await?.1)
    }

    /// Asks every other node, and takes the sessions out of their answers, by id. A session of a node that does not answer
    /// has no summary.
    pub async fn ask_with_sessions<T, F>(
        &self,
        ask: impl Fn(Channel) -> F,
        sessions_in: fn(&mut T) -> &mut Vec<Session>,
    ) -> Result<(Vec<T>, HashMap<String, Session>), Failure>
    where
        F: Future<Output = Result<Response<T>, Status>>,
    {
        let (mut answers, mut all) = (Vec::new(), HashMap::new());
        for (node, answer) in self.answers(ask).await? {
            let Some(mut answer) = answer else {
                let ids = self.cluster.held_by(&node.id).await?;
                all.extend(ids.iter().map(|id| (id.to_string(), Session::default())));
                continue;
            };
            let sessions = sessions_in(&mut answer).drain(..);
            all.extend(sessions.filter_map(|it| Some((it.summary.as_ref()?.session_id.clone(), it))));
            answers.push(answer);
        }
        Ok((answers, all))
    }

    /// Lists the requests that wait on any node, oldest first.
    pub async fn pending_approvals(&self) -> Result<Vec<Approval>, Failure> {
        let ask =
            |channel| async { ApprovalsClient::new(channel).list_approvals(ListApprovalsRequest {}).await };
        let mut all = self.parts.approvals.pending();
        all.extend(self.ask_others(ask).await?.into_iter().flat_map(|it| it.approvals));
        all.sort_by(|a, b| (a.expires_at_ms, &a.id).cmp(&(b.expires_at_ms, &b.id)));
        Ok(all)
    }

    /// Streams that list, at once and soon after every change.
    pub fn follow_approvals(self: Arc<Self>) -> impl Stream<Item = Vec<Approval>> {
        stream::unfold((self, None), async |(node, last)| {
            loop {
                if let Some(now) = node.pending_approvals().await.ok().filter(|it| Some(it) != last.as_ref())
                {
                    return Some((now.clone(), (node, Some(now))));
                }
                sleep(LOOK_EVERY).await;
            }
        })
    }
}
