//! Keeps a request that is sent again from acting twice.
//!
//! MCP lets a client use a request's id again once it has the answer, and some use one id for everything. So an action
//! is remembered only from before it runs until berth-mcp confirms that its answer was delivered. The same request in
//! between is a repeat. The answer is kept in memory, and a mark on disk, or in a cluster's database, outlasts this
//! process.

mod cluster;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use berth_cluster::Router;
use berth_facts::SessionRefusal;
use berth_proto::delivery::Delivery;
use berth_proto::v1::CallReply;
use berth_proto::v1::call_reply::Result as Answer;
use berth_reply::Failure;
use berth_store::Timestamp;
use berth_store::requests::{Mark, Marks, Outlasts, RequestKey};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_util::sync::CancellationToken;

/// How long after an action ends its answer may still be on its way to the client.
const DELIVERY_TIME: Duration = Duration::from_secs(2);
const ANSWERS_KEPT_FOR: Duration = Duration::from_secs(15 * 60);
const MAX_ANSWERS: usize = 512;
const MARKS_KEPT_FOR: Duration = Duration::from_secs(24 * 3600);
const MAX_MARKS: usize = 10_000;
const DISK_TIMEOUT: Duration = Duration::from_secs(60);

/// A closed channel for all the marks that have no answer. One each would take the room of a reply each.
static NO_ANSWER: LazyLock<watch::Receiver<Option<(CallReply, Instant)>>> =
    LazyLock::new(|| watch::channel(None).1);

pub(crate) struct Repeats {
    marks: Marks,
    router: Router,
    /// The actions whose answers were not delivered, oldest first.
    actions: Mutex<VecDeque<Action>>,
}

#[derive(Clone)]
struct Action {
    mark: Mark,
    began: Timestamp,
    /// This receiver gets the answer and the time at which it was ready. It closes without one if the action is
    /// cancelled.
    answer: watch::Receiver<Option<(CallReply, Instant)>>,
    delivered: CancellationToken,
}

enum Entered {
    /// The request is new. The marks are those of older actions that made room for it.
    First(watch::Sender<Option<(CallReply, Instant)>>, Vec<Mark>),
    After(Action),
}

impl Action {
    fn without_answer(mark: Mark, began: Timestamp) -> Self {
        Self { mark, began, answer: NO_ANSWER.clone(), delivered: CancellationToken::new() }
    }

    fn is_running(&self) -> bool {
        self.answer.has_changed().is_ok()
    }

    /// Waits for the action to end. Gives the reply for a repeat, or `None` if the answer reaches its own client.
    async fn undelivered_reply(mut self) -> Option<(CallReply, Delivery)> {
        let answer = self.answer.wait_for(Option::is_some).await.ok().and_then(|answer| answer.clone());
        let receipt = Some(self.mark.name());
        let Some((reply, ready_at)) = answer else {
            let reply = failed(SessionRefusal::AnswerLost(()).into());
            return Some((reply, Delivery { receipt, is_repeat: false }));
        };
        let is_lost = timeout_at(ready_at + DELIVERY_TIME, self.delivered.cancelled()).await.is_err();
        is_lost.then_some((reply, Delivery { receipt, is_repeat: true }))
    }
}

impl Repeats {
    pub(crate) fn load(directory: &Path, router: Router) -> Self {
        let marks = Marks::at(directory);
        let mut actions =
            marks.list().into_iter().map(|(mark, began)| Action::without_answer(mark, began)).collect();
        prune(&mut actions, Timestamp::now()).iter().for_each(|mark| marks.remove(mark));
        Self { marks, router, actions: Mutex::new(actions) }
    }

    /// Runs `call`, unless the request is a repeat.
    pub(crate) async fn once(
        &self,
        request: RequestKey,
        outlasts: Outlasts,
        call: impl Future<Output = CallReply>,
    ) -> (CallReply, Delivery) {
        let mark = match Mark::new(request) {
            Ok(mark) => mark,
            Err(error) => return (failed(error.into()), Delivery::default()),
        };
        let answer = loop {
            let (answer, pruned) = match self.enter(mark) {
                Entered::First(answer, pruned) => (answer, pruned),
                Entered::After(earlier) => match earlier.undelivered_reply().await {
                    Some(repeated) => return repeated,
                    None => continue,
                },
            };
            let Some(node) = &self.router.0 else {
                self.mark_on_disk(mark, pruned, outlasts).await;
                break answer;
            };
            let Err(instead) = Box::pin(cluster::mark(node, &mark)).await else { break answer };
            // Whoever waits behind this request must ask the cluster too.
            self.forget(&[mark.name()]);
            answer.send_replace(Some((CallReply::default(), Instant::now())));
            return instead;
        };
        let reply = call.await;
        answer.send_replace(Some((reply.clone(), Instant::now())));
        (reply, Delivery { receipt: Some(mark.name()), is_repeat: false })
    }

    /// Forgets the actions whose answers have reached their clients.
    pub(crate) async fn confirm(&self, receipts: &[String]) {
        if let Some(node) = &self.router.0 {
            return Box::pin(cluster::confirm(node, receipts, |these| !self.forget(these).is_empty())).await;
        }
        let marks = self.forget(receipts);
        let removing = self.on_disk(move |folder| {
            marks.iter().for_each(|mark| folder.remove(mark));
            Ok(())
        });
        let _ = removing.await;
    }

    /// Takes actions out of memory, and gives the marks of those that were there.
    pub(crate) fn forget(&self, receipts: &[String]) -> Vec<Mark> {
        let mut actions = self.actions.lock();
        let remove = |mark: Mark| {
            let index = actions.iter().rposition(|action| action.mark == mark)?;
            actions.remove(index)?.delivered.cancel();
            Some(mark)
        };
        receipts.iter().filter_map(|receipt| Mark::named(receipt)).filter_map(remove).collect()
    }

    /// Gives another node what to answer a repeat with, unless the action's answer has been delivered.
    pub(crate) async fn recall(&self, receipt: &str) -> Option<(CallReply, Delivery)> {
        let mark = Mark::named(receipt)?;
        let action = self.actions.lock().iter().rfind(|action| action.mark == mark).cloned()?;
        action.undelivered_reply().await
    }

    async fn mark_on_disk(&self, mark: Mark, pruned: Vec<Mark>, outlasts: Outlasts) {
        let marking = self.on_disk(move |marks| {
            pruned.iter().for_each(|old| marks.remove(old));
            marks.add(&mark, outlasts)
        });
        // A full disk must not keep anyone from finishing their work, or from closing a session to make room.
        if let Err(error) = marking.await {
            tracing::warn!("an action is not marked on disk, so a restart would forget it: {error}");
        }
    }

    fn enter(&self, mark: Mark) -> Entered {
        let (mut actions, began) = (self.actions.lock(), Timestamp::now());
        let is_same = |action: &&Action| {
            action.mark.request == mark.request
                && (action.is_running() || began.since(action.began) < MARKS_KEPT_FOR)
        };
        if let Some(earlier) = actions.iter().rfind(is_same) {
            let is_stale = !earlier.is_running() && began.since(earlier.began) >= ANSWERS_KEPT_FOR;
            return Entered::After(if is_stale {
                Action::without_answer(earlier.mark, earlier.began)
            } else {
                earlier.clone()
            });
        }
        let (sender, answer) = watch::channel(None);
        actions.push_back(Action { mark, began, answer, delivered: CancellationToken::new() });
        Entered::First(sender, prune(&mut actions, began))
    }

    async fn on_disk(
        &self,
        work: impl FnOnce(&Marks) -> std::io::Result<()> + Send + 'static,
    ) -> std::io::Result<()> {
        let marks = self.marks.clone();
        timeout(DISK_TIMEOUT, tokio::task::spawn_blocking(move || work(&marks))).await??
    }
}

/// Drops the answers, and later the actions, that are too old or too many. Gives the marks to remove.
fn prune(actions: &mut VecDeque<Action>, now: Timestamp) -> Vec<Mark> {
    let (mut newer, mut pruned) = (actions.len(), Vec::new());
    actions.retain_mut(|action| {
        newer -= 1;
        let age = now.since(action.began);
        if action.is_running() {
            return true;
        } else if newer >= MAX_MARKS || age >= MARKS_KEPT_FOR {
            pruned.push(action.mark);
            return false;
        }
        let has_answer = action.answer.borrow().is_some();
        if has_answer && (newer >= MAX_ANSWERS || age >= ANSWERS_KEPT_FOR) {
            action.answer = NO_ANSWER.clone();
        }
        true
    });
    pruned
}

pub(crate) fn failed(failure: Failure) -> CallReply {
    CallReply { result: Some(Answer::Failure(failure.into())), ..Default::default() }
}

#[cfg(test)]
mod tests {
    use std::future::{pending, ready};

    use futures_util::FutureExt;

    use super::*;

    fn key(name: impl ToString) -> RequestKey {
        RequestKey::of(&[name.to_string().as_bytes()])
    }

    fn reply(note: &str) -> CallReply {
        CallReply { notes: vec![note.into()], ..Default::default() }
    }

    async fn send(repeats: &Repeats, request: impl ToString, note: &str) -> (CallReply, Delivery) {
        repeats.once(key(request), Outlasts::Restart, ready(reply(note))).await
    }

    fn without_a_disk() -> Repeats {
        Repeats::load(Path::new("/dev/null"), Router::default())
    }

    fn lost() -> CallReply {
        failed(SessionRefusal::AnswerLost(()).into())
    }

    #[tokio::test(start_paused = true)]
    async fn a_request_is_a_repeat_until_its_answer_is_delivered() {
        let repeats = without_a_disk();
        let (_, first) = send(&repeats, "a", "first").await;
        let (again, delivery) = send(&repeats, "a", "second").await;
        assert_eq!((again, delivery.is_repeat), (reply("first"), true));

        repeats.confirm(delivery.receipt.as_slice()).await;
        assert_eq!(send(&repeats, "a", "third").await.0, reply("third"));
        // A receipt that comes late says nothing of a later run.
        repeats.confirm(first.receipt.as_slice()).await;
        assert_eq!(send(&repeats, "a", "fourth").await.0, reply("third"));
    }

    #[tokio::test(start_paused = true)]
    async fn a_request_that_overtakes_a_receipt_waits_for_it() {
        let repeats = without_a_disk();
        let (_, first) = send(&repeats, "a", "first").await;
        let confirming = async {
            tokio::time::sleep(DELIVERY_TIME / 2).await;
            repeats.confirm(first.receipt.as_slice()).await;
        };
        assert_eq!(tokio::join!(send(&repeats, "a", "second"), confirming).0.0, reply("second"));
    }

    #[tokio::test]
    async fn a_cancelled_action_is_not_run_again_until_its_client_is_told() {
        let repeats = without_a_disk();
        assert!(repeats.once(key("a"), Outlasts::Restart, pending()).now_or_never().is_none());
        let (again, delivery) = send(&repeats, "a", "second").await;
        assert_eq!(again, lost());
        repeats.confirm(delivery.receipt.as_slice()).await;
        assert_eq!(send(&repeats, "a", "third").await.0, reply("third"));
    }

    #[test]
    fn answers_go_before_marks_and_a_running_action_stays() {
        let action = |number: usize| {
            let (sender, answer) = watch::channel(Some((reply("kept"), Instant::now())));
            let mark = Mark::new(key(number)).unwrap();
            (Action { answer, ..Action::without_answer(mark, Timestamp(0)) }, sender)
        };
        let (running, _sender) = action(0);
        let mut actions: VecDeque<_> = (1..=MAX_MARKS + 1).map(|number| action(number).0).collect();
        actions.push_front(running);
        let mut left_at = |age: Duration| {
            prune(&mut actions, Timestamp(0).after(age));
            (actions.len(), actions.iter().filter(|action| action.answer.borrow().is_some()).count())
        };
        assert_eq!(left_at(Duration::ZERO), (MAX_MARKS + 1, MAX_ANSWERS + 1));
        assert_eq!(left_at(ANSWERS_KEPT_FOR), (MAX_MARKS + 1, 1));
        assert_eq!(left_at(MARKS_KEPT_FOR), (1, 1));
    }
}
