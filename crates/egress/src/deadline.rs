//! The time from which the pages of a cluster's node have no network, unless its listener renews its lease.
//!
//! It is kept here so that it holds while the listener is paused or hangs.

use std::future::{pending, poll_fn};
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;

use parking_lot::Mutex;

/// A single machine has none.
#[derive(Default)]
pub(crate) struct Deadline(Mutex<Option<Duration>>);

impl Deadline {
    /// `uptime` is on the clock of [`berth_sys::uptime`].
    pub(crate) fn set(&self, uptime: Option<Duration>) {
        *self.0.lock() = uptime;
    }

    pub(crate) fn is_set(&self) -> bool {
        self.0.lock().is_some()
    }

    pub(crate) fn has_passed(&self) -> bool {
        self.left().is_some_and(|left| left.is_zero())
    }

    /// Resolves when it has passed. It reads the clock at each poll, since after a pause waiting bytes may be
    /// noticed before any timer.
    pub(crate) async fn passed(&self) {
        let mut timer = pin!(async {
            while let Some(left) = self.left() {
                tokio::time::sleep(left).await;
            }
            pending::<()>().await
        });
        poll_fn(|cx| if self.has_passed() { Poll::Ready(()) } else { timer.as_mut().poll(cx) }).await
    }

    fn left(&self) -> Option<Duration> {
        self.0.lock().map(|until| until.saturating_sub(berth_sys::uptime()))
    }
}
