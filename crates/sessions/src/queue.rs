//! Runs one session's calls one at a time, in the order in which they came.

use std::time::Duration;

use berth_facts::SessionRefusal;

use berth_reply::{Failure, waiting_for};
use parking_lot::Mutex;
use tokio::sync::{MutexGuard, Semaphore, SemaphorePermit};

/// The running call and those behind it.
const CAPACITY: usize = 64;
/// The longest wait for a turn, which is longer than the longest `timeout` of a call.
const LONGEST_WAIT: Duration = Duration::from_secs(11 * 60);

pub struct Queue {
    slots: Semaphore,
    /// tokio's mutex is first come, first served.
    turn: tokio::sync::Mutex<()>,
    running: Mutex<Option<String>>,
}

pub struct Turn<'a> {
    queue: &'a Queue,
    _turn: MutexGuard<'a, ()>,
    _slot: SemaphorePermit<'a>,
}

impl Queue {
    pub(crate) fn new() -> Self {
        Self { slots: Semaphore::new(CAPACITY), turn: tokio::sync::Mutex::new(()), running: Mutex::new(None) }
    }

    pub async fn wait(&self, tool: &str) -> Result<Turn<'_>, Failure> {
        let slot = self.slots.try_acquire().map_err(|_| SessionRefusal::QueueFull(CAPACITY as u64))?;
        let turn = waiting_for("its turn", tokio::time::timeout(LONGEST_WAIT, self.turn.lock()))
            .await
            .map_err(|_| SessionRefusal::QueueStuck(LONGEST_WAIT.as_secs() / 60))?;
        *self.running.lock() = Some(tool.to_owned());
        Ok(Turn { queue: self, _turn: turn, _slot: slot })
    }

    /// Takes the turn if it is free, for Berth's own `work`, which never waits for a call.
    pub(crate) fn try_turn(&self, work: &str) -> Option<Turn<'_>> {
        let (slot, turn) = (self.slots.try_acquire().ok()?, self.turn.try_lock().ok()?);
        *self.running.lock() = Some(work.to_owned());
        Some(Turn { queue: self, _turn: turn, _slot: slot })
    }

    /// Returns the tool whose turn it is.
    pub fn running(&self) -> Option<String> {
        self.running.lock().clone()
    }

    pub fn is_idle(&self) -> bool {
        self.slots.available_permits() == CAPACITY
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        *self.queue.running.lock() = None;
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use berth_facts::ErrorCode;

    use super::*;

    #[tokio::test]
    async fn the_queue_keeps_order_has_a_bound_and_forgets_cancelled_calls() {
        let queue = Queue::new();
        let first = queue.wait("click").await.unwrap();
        let mut waiting: Vec<_> = (1..CAPACITY).map(|_| Box::pin(queue.wait("type"))).collect();
        assert!(waiting.iter_mut().all(|call| call.now_or_never().is_none()));
        assert_eq!(queue.wait("scroll").await.err().unwrap().code(), ErrorCode::LimitReached);
        assert_eq!(queue.running().as_deref(), Some("click"));

        drop(first);
        assert!((&mut waiting[1]).now_or_never().is_none());
        drop(waiting.remove(0));
        assert!(waiting.remove(0).await.is_ok());
        drop(waiting);
        assert!(queue.is_idle());
    }

    #[tokio::test(start_paused = true)]
    async fn a_call_waits_11_minutes_for_its_turn() {
        let (queue, began) = (Queue::new(), tokio::time::Instant::now());
        let _first = queue.wait("click").await.unwrap();
        let failure = queue.wait("type").await.err().unwrap();
        let (code, message) = (failure.code(), failure.message());
        assert_eq!((code, began.elapsed().as_secs()), (ErrorCode::Timeout, 660));
        assert!(message.contains("11 minutes"), "{message}");
    }
}
