//! One request's client, as far as HTTP tells clients apart.

use std::sync::Arc;

use parking_lot::Mutex;
use rmcp::model::RequestId;
use tokio::sync::OwnedSemaphorePermit;
use tokio_util::sync::CancellationToken;

use crate::daemons::Greeted;
use crate::receipts::Receipt;

pub(crate) struct Visit {
    pub(crate) listener: Greeted,
    /// The `Mcp-Session-Id` that the client sent. The protocol of 2026 no longer has one.
    pub(crate) session: Option<String>,
    pub(crate) receipt: ReceiptSlot,
    pub(super) running: Arc<Running>,
    pub(super) _place: Arc<OwnedSemaphorePermit>,
}

/// Carries the receipt of an action past rmcp, to where its answer is written.
#[derive(Clone, Default)]
pub(crate) struct ReceiptSlot(Arc<Mutex<Option<Receipt>>>);

impl ReceiptSlot {
    pub(crate) fn put(&self, receipt: Receipt) {
        *self.0.lock() = Some(receipt);
    }

    pub(super) fn take(&self) -> Option<Receipt> {
        self.0.lock().take()
    }
}

/// The calls that a notification can cancel, by scope and id.
#[derive(Default)]
pub(super) struct Running(Mutex<Vec<(String, RequestId, CancellationToken)>>);

impl Visit {
    /// Runs a call, and returns `None` if the client cancels it. With a session id, a lost connection does not
    /// cancel: an action goes on, and the client that sends it again gets its answer.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        id: &RequestId,
        acts: bool,
        call: impl Future<Output = T> + Send + 'static,
    ) -> Option<T> {
        if self.session.is_none() {
            return Some(call.await);
        }
        let cancelled = CancellationToken::new();
        {
            let mut running = self.running.0.lock();
            running.retain(|(.., it)| !it.is_cancelled());
            running.push((self.scope(), id.clone(), cancelled.clone()));
        }
        let ended = cancelled.clone().drop_guard();
        let call = async move { (cancelled.run_until_cancelled(call).await, drop(ended)).0 };
        if acts { tokio::spawn(call).await.ok().flatten() } else { call.await }
    }

    /// Tells its request ids from those of other principals and other clients.
    fn scope(&self) -> String {
        format!("{} {:?}", self.listener.hello.principal, self.session)
    }

    pub(super) fn cancel(&self, id: &RequestId) {
        let scope = self.scope();
        self.running.0.lock().iter().filter(|it| it.0 == scope && it.1 == *id).for_each(|it| it.2.cancel());
    }
}
