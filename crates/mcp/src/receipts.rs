//! Tells the listener which answers have reached their clients. Until it hears so, the same request is a repeat.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use berth_proto::v1::ConfirmRequest;
use berth_proto::v1::agent_client::AgentClient;
use parking_lot::Mutex;
use tonic::transport::Channel;

const CONFIRM_DEADLINE: Duration = Duration::from_secs(1);
const MAX_UNCONFIRMED: usize = 1000;

/// The receipts of delivered answers that no listener has taken yet, oldest first.
#[derive(Clone, Default)]
pub(crate) struct Receipts(Arc<Mutex<VecDeque<String>>>);

/// Comes with the answer to an action. Dropping it says that the answer may not have been delivered.
#[derive(Clone)]
pub(crate) struct Receipt {
    text: String,
    channel: Channel,
    receipts: Receipts,
}

impl Receipts {
    /// Makes the receipt `text`, which came on `channel`.
    pub(crate) fn issue(&self, text: String, channel: Channel) -> Receipt {
        Receipt { text, channel, receipts: self.clone() }
    }

    /// Sends the receipts that an earlier listener did not live to take.
    pub(crate) async fn catch_up(&self, channel: &Channel) {
        let unconfirmed: Vec<_> = self.0.lock().iter().cloned().collect();
        if !unconfirmed.is_empty() {
            self.send(channel.clone(), unconfirmed).await;
        }
    }

    async fn send(&self, channel: Channel, receipts: Vec<String>) {
        let (mut agent, request) = (AgentClient::new(channel), ConfirmRequest { receipts: receipts.clone() });
        if let Ok(Ok(_)) = tokio::time::timeout(CONFIRM_DEADLINE, agent.confirm(request)).await {
            self.0.lock().retain(|receipt| !receipts.contains(receipt));
        }
    }
}

impl Receipt {
    /// Says that the client has the answer.
    pub(crate) async fn confirm(self) {
        {
            let mut unconfirmed = self.receipts.0.lock();
            if unconfirmed.len() >= MAX_UNCONFIRMED {
                unconfirmed.pop_front();
            }
            unconfirmed.push_back(self.text.clone());
        }
        self.receipts.send(self.channel, vec![self.text]).await;
    }
}
