//! Joins a request to the same one that is still running.
//!
//! This is decided when the request arrives. By the time that it reached the listener, the first might be answered,
//! and the listener would take it for a new one.

use std::collections::HashMap;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, WeakShared};
use parking_lot::Mutex;

/// The calls under way, by a key that tells both the client and the request.
pub(crate) struct RunningCalls<T>(Mutex<HashMap<String, WeakShared<BoxFuture<'static, T>>>>);

impl<T> Default for RunningCalls<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone + Send + Sync> RunningCalls<T> {
    /// Runs `call`, or else waits for the running one of this `key`, and then gives `true` too. A call is cancelled
    /// when nobody waits for it.
    pub(crate) async fn run_or_join(&self, key: String, call: BoxFuture<'static, T>) -> (T, bool) {
        let (shared, is_joined) = {
            let mut calls = self.0.lock();
            calls.retain(|_, call| call.upgrade().is_some_and(|call| call.peek().is_none()));
            match calls.get(&key).and_then(WeakShared::upgrade) {
                Some(running) => (running, true),
                None => {
                    let first = call.shared();
                    calls.extend(first.downgrade().map(|weak| (key, weak)));
                    (first, false)
                }
            }
        };
        (shared.await, is_joined)
    }
}
