//! The listener's way to the projects that clients serve.
//!
//! The listener opens no file of a project: in a system install it could not. The program that a client started holds a
//! stream open, on which it is asked to find, read and write files, and it alone decides what may be reached. [`Projects`]
//! has those streams, by principal and root. A [`Project`] is one caller's view of one root, and waits a little for a
//! stream if there is none, since `berth-do` has one only while a command runs.

mod project;
mod relay;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use berth_proto::v1::{ProjectAnswer, ProjectRequest};
use berth_types::Principal;
use futures_util::{Stream, StreamExt};
use parking_lot::Mutex;
use tokio::sync::{Semaphore, mpsc, oneshot, watch};

pub use self::project::Project;

/// The most files that are read or written at once through one stream.
const MAX_TRANSFERS: usize = 8;
const ANSWER_PATIENCE: Duration = Duration::from_secs(60);

/// Every client's stream. Clones share them.
#[derive(Clone, Default)]
pub struct Projects {
    /// The servers, oldest first.
    servers: watch::Sender<Vec<Arc<Server>>>,
    /// The principals of which some session has opened a local page.
    with_pages: Arc<Mutex<HashSet<Principal>>>,
}

/// One client's stream.
struct Server {
    principal: Principal,
    roots: Vec<String>,
    requests: mpsc::Sender<ProjectRequest>,
    /// Whoever waits for an answer, by the number of the transfer. It is `None` once the stream has ended.
    waiting: Mutex<Option<HashMap<u64, oneshot::Sender<ProjectAnswer>>>>,
    transfers: Semaphore,
    last_transfer: AtomicU64,
}

impl Server {
    /// Gives nothing if the client has gone or does not answer in time.
    async fn ask(&self, request: ProjectRequest) -> Option<ProjectAnswer> {
        let (waiter, answer) = oneshot::channel();
        {
            let mut waiting = self.waiting.lock();
            let waiting = waiting.as_mut()?;
            waiting.retain(|_, it| !it.is_closed());
            waiting.insert(request.transfer, waiter);
        }
        let asking = async {
            self.requests.send(request).await.ok()?;
            answer.await.ok()
        };
        tokio::time::timeout(ANSWER_PATIENCE, asking).await.ok()?
    }
}

impl Projects {
    /// Takes a client's stream, and gives what to ask it. Its project is served until `answers` ends.
    pub fn serve(
        &self,
        principal: Principal,
        roots: Vec<String>,
        answers: impl Stream<Item = ProjectAnswer> + Send + 'static,
    ) -> mpsc::Receiver<ProjectRequest> {
        let (requests, asked) = mpsc::channel(MAX_TRANSFERS);
        let (waiting, transfers) = (Mutex::new(Some(HashMap::new())), Semaphore::new(MAX_TRANSFERS));
        let server = Arc::new(Server {
            principal,
            roots,
            requests,
            waiting,
            transfers,
            last_transfer: AtomicU64::new(0),
        });
        let servers = self.servers.clone();
        servers.send_modify(|all| all.push(server.clone()));
        tokio::spawn(async move {
            let mut answers = std::pin::pin!(answers);
            while let Some(answer) = answers.next().await {
                let waiter = server.waiting.lock().as_mut().and_then(|it| it.remove(&answer.transfer));
                if let Some(waiter) = waiter {
                    let _ = waiter.send(answer);
                }
            }
            servers.send_modify(|all| all.retain(|it| !Arc::ptr_eq(it, &server)));
            *server.waiting.lock() = None;
        });
        asked
    }

    /// Notes that a session of `principal` has a local page, so that its clients serve their projects from their next call.
    pub fn expect_pages_of(&self, principal: &Principal) {
        self.with_pages.lock().insert(principal.clone());
    }

    pub fn expects_pages_of(&self, principal: &Principal) -> bool {
        self.with_pages.lock().contains(principal)
    }
}
