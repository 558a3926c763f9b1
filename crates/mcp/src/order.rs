//! Keeps calls that a client sends together, such as a `type` and the `click` after it, in order.
//!
//! They would otherwise race to the listener's queue. Waiting for each reply is not an option: a
//! call that closes a session must get past one that hangs.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Mutex as Line, OwnedMutexGuard};

/// An unanswered call has its place in the listener's queue by then. Should the listener stall, so
/// does the greeting with which the next call begins.
const HEAD_START: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct Order(Mutex<HashMap<String, Weak<Line<()>>>>);

/// Holds back the session's later calls.
pub(crate) struct OrderGuard(Option<OwnedMutexGuard<()>>);

impl Order {
    /// Waits until the session's earlier calls are answered or have had their head start.
    pub(crate) async fn lead(&self, session_id: Option<&str>) -> OrderGuard {
        let Some(session_id) = session_id else { return OrderGuard(None) };
        OrderGuard(Some(self.line(session_id).lock_owned().await))
    }

    fn line(&self, session_id: &str) -> Arc<Line<()>> {
        let mut lines = self.0.lock();
        lines.retain(|_, line| line.strong_count() > 0);
        let line = lines.get(session_id).and_then(Weak::upgrade).unwrap_or_default();
        lines.insert(session_id.to_owned(), Arc::downgrade(&line));
        line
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
