//! Passes on the requests of another node of a cluster, whose session works for a client of this one.

use std::collections::HashMap;
use std::sync::atomic::Ordering;

use berth_proto::v1::{ProjectAnswer, ProjectRequest};
use futures_util::{Stream, StreamExt};
use parking_lot::Mutex;
use tokio::sync::mpsc;

use crate::{MAX_TRANSFERS, Project};

/// A transfer that was given up leaves its number behind, so only those of the latest are kept.
const NUMBERS_KEPT: u64 = 10_000;

impl Project {
    /// Answers `requests` until they or the client's stream end. The first answer names the roots.
    pub async fn relay(
        &self,
        requests: impl Stream<Item = ProjectRequest>,
        answers: mpsc::Sender<ProjectAnswer>,
    ) {
        let Some(server) = self.server().await else { return };
        let _ = answers.send(ProjectAnswer { roots: server.roots.clone(), ..Default::default() }).await;
        // The other node numbers its transfers by itself, so each gets another number here.
        let numbers = Mutex::new(HashMap::new());
        let (server, answers, numbers) = (&server, &answers, &numbers);
        let pass_on = |request: ProjectRequest| async move {
            let theirs = request.transfer;
            let transfer = {
                let mut numbers = numbers.lock();
                numbers.remove(&theirs.wrapping_sub(NUMBERS_KEPT));
                *numbers.entry(theirs).or_insert_with(|| server.last_transfer.fetch_add(1, Ordering::Relaxed))
            };
            if let Some(answer) = server.ask(ProjectRequest { transfer, ..request }).await {
                let _ = answers.send(ProjectAnswer { transfer: theirs, ..answer }).await;
            }
        };
        requests.take_until(server.requests.closed()).for_each_concurrent(MAX_TRANSFERS, pass_on).await;
    }
}
