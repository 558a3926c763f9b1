//! Gives a request that is sent again the answer of the first, so that nothing acts twice.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash, RandomState};
use std::time::Duration;

use berth_proto::v1::CallReply;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::Instant;

const KEPT_FOR: Duration = Duration::from_secs(15 * 60);
const KEPT: usize = 512;

#[derive(Default)]
pub(crate) struct Repeats {
    hasher: RandomState,
    /// Oldest first.
    calls: Mutex<VecDeque<Known>>,
}

struct Known {
    key: u64,
    began: Instant,
    reply: watch::Receiver<Option<CallReply>>,
}

impl Repeats {
    /// Runs `call` unless one with this `key` has begun. `None` means that one was cancelled midway.
    pub(crate) async fn once(
        &self,
        key: impl Hash,
        call: impl Future<Output = CallReply>,
    ) -> Option<CallReply> {
        match self.enter(self.hasher.hash_one(key)) {
            Ok(first) => {
                let reply = call.await;
                first.send_replace(Some(reply.clone()));
                Some(reply)
            }
            Err(mut earlier) => earlier.wait_for(Option::is_some).await.ok()?.clone(),
        }
    }

    /// The answer of the call with this `key`. `None` if that was cancelled, or is not known here.
    pub(crate) async fn earlier(&self, key: impl Hash) -> Option<CallReply> {
        let key = self.hasher.hash_one(key);
        let mut earlier = self.calls.lock().iter().find(|known| known.key == key)?.reply.clone();
        earlier.wait_for(Option::is_some).await.ok()?.clone()
    }

    fn enter(
        &self,
        key: u64,
    ) -> Result<watch::Sender<Option<CallReply>>, watch::Receiver<Option<CallReply>>> {
        let mut calls = self.calls.lock();
        if let Some(earlier) = calls.iter().find(|known| known.key == key) {
            return Err(earlier.reply.clone());
        }
        let mut excess = (calls.len() + 1).saturating_sub(KEPT);
        calls.retain(|known| {
            let is_running = known.reply.has_changed().is_ok();
            let keep = is_running || (excess == 0 && known.began.elapsed() < KEPT_FOR);
            excess = excess.saturating_sub(usize::from(!keep));
            keep
        });
        let (first, reply) = watch::channel(None);
        calls.push_back(Known { key, began: Instant::now(), reply });
        Ok(first)
    }
}

#[cfg(test)]
mod tests {
    use std::future::{pending, ready};

    use futures_util::FutureExt;

    use super::*;

    fn reply(note: &str) -> CallReply {
        CallReply { result: None, notes: vec![note.into()] }
    }

    #[tokio::test]
    async fn a_running_call_is_joined_however_many_come_between() {
        let repeats = Repeats::default();
        let (finish, finished) = tokio::sync::oneshot::channel();
        let mut first = Box::pin(repeats.once("a", finished.map(Result::unwrap)));
        assert!((&mut first).now_or_never().is_none());
        for other in 0..KEPT * 2 {
            assert_eq!(repeats.once(other, ready(reply("other"))).await, Some(reply("other")));
        }
        assert_eq!(repeats.calls.lock().len(), KEPT);

        finish.send(reply("first")).unwrap();
        let (again, first) = tokio::join!(repeats.once("a", ready(reply("second"))), first);
        assert_eq!((first, again), (Some(reply("first")), Some(reply("first"))));
    }

    #[tokio::test]
    async fn a_cancelled_call_is_not_run_again() {
        let repeats = Repeats::default();
        assert!(repeats.once("a", pending()).now_or_never().is_none());
        assert_eq!(repeats.once("a", ready(reply("second"))).await, None);
    }

    #[tokio::test(start_paused = true)]
    async fn an_answer_is_kept_for_15_minutes() {
        let repeats = Repeats::default();
        repeats.once("a", ready(reply("first"))).await;
        for (other, seconds, kept) in [("b", 899, Some(reply("first"))), ("c", 1, None)] {
            tokio::time::advance(Duration::from_secs(seconds)).await;
            repeats.once(other, ready(reply("other"))).await;
            assert_eq!(repeats.earlier("a").await, kept);
        }
    }
}
