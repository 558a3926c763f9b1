//! Keeps calls that a client sends together, such as a `type` and the `click` after it, in order.
//!
//! They would otherwise race to the listener's queue. Waiting for each reply is not an option: a
//! call that closes a session must get past one that hangs.

use std::time::Duration;

use berth_turns::{Turn, Turns};

/// An unanswered call has its place in the listener's queue by then. Should the listener stall, so
/// does the greeting with which the next call begins.
const HEAD_START: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct Order(Turns);

/// Holds back the session's later calls.
pub(crate) struct OrderGuard(Option<Turn>);

impl Order {
    /// Waits until the session's earlier calls are answered or have had their head start.
    pub(crate) async fn lead(&self, session_id: Option<&str>) -> OrderGuard {
        let Some(session_id) = session_id else { return OrderGuard(None) };
        OrderGuard(Some(self.0.wait(session_id).await))
    }
}

impl OrderGuard {
    pub(crate) async fn send<T>(self, call: impl Future<Output = T>) -> T {
        tokio::pin!(call);
        let early = tokio::time::timeout(HEAD_START, &mut call).await;
        drop(self.0);
        match early {
            Ok(answer) => answer,
            Err(_) => call.await,
        }
    }
}
