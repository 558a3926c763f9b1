//! Repeats in a cluster. The marks are in the database, and each answer is in the memory of the node that ran its action.

use berth_cluster::Node;
use berth_facts::SessionRefusal;
use berth_proto::delivery::Delivery;
use berth_proto::socket::MAX_MESSAGE_BYTES;
use berth_proto::v1::agent_client::AgentClient;
use berth_proto::v1::peer_client::PeerClient;
use berth_proto::v1::{CallReply, ConfirmRequest, RecallReply, RecallRequest};
use berth_store::cluster::EarlierMark;
use berth_store::requests::Mark;

use super::failed;

/// Marks an action, or gives what to answer in place of running it.
pub(super) async fn mark(node: &Node, mark: &Mark) -> Result<(), (CallReply, Delivery)> {
    let mut forgotten = None;
    loop {
        // Without a mark, a repeat at another node would act again. This one may be stored though the database did not say so.
        let unmarked = |error: berth_store::Error| {
            (failed(error.into()), Delivery { receipt: Some(mark.name()), is_repeat: false })
        };
        let Some(earlier) = node.cluster.add_mark(mark).await.map_err(unmarked)? else { return Ok(()) };
        let receipt = Some(earlier.name.clone());
        let (reply, is_repeat) = match recall(node, &earlier).await {
            Some(RecallReply { reply: Some(reply), is_repeat }) => (reply, is_repeat),
            // Its answer may have been delivered just now. If so, its mark is gone too.
            Some(_) if forgotten.replace(earlier.name) != receipt => continue,
            _ => (failed(SessionRefusal::AnswerLost(()).into()), false),
        };
        return Err((reply, Delivery { receipt, is_repeat }));
    }
}

async fn recall(node: &Node, EarlierMark { name, node: maker }: &EarlierMark) -> Option<RecallReply> {
    let link = node.reach(maker.as_ref()?).await.ok()?;
    let mut client = PeerClient::new(link.channel).max_decoding_message_size(MAX_MESSAGE_BYTES);
    Some(client.recall(RecallRequest { receipt: name.clone() }).await.ok()?.into_inner())
}

/// Removes marks, and then their answers. `forget` does the second on this node, and says whether it had them.
pub(super) async fn confirm(node: &Node, receipts: &[String], forget: impl Fn(&[String]) -> bool) {
    for mark in receipts.iter().filter_map(|receipt| Mark::named(receipt)) {
        let (maker, receipts) = (node.cluster.remove_mark(&mark).await, vec![mark.name()]);
        if forget(&receipts) {
            continue;
        }
        let request = &ConfirmRequest { receipts };
        let tell = |channel| async { AgentClient::new(channel).confirm(request.clone()).await };
        match maker {
            Ok(Some(maker)) => {
                if let Ok(link) = node.reach(&maker).await {
                    let _ = tell(link.channel).await;
                }
            }
            // An earlier confirmation may have removed the mark, and not reached its node.
            Ok(None) => drop(node.ask_others(tell).await),
            Err(error) => tracing::debug!("an answer's delivery is not noted: {error}"),
        }
    }
}
