//! Checkpoints: a session comes back from a crash, a stop or a rest with all that it held.

mod attached;
mod crashes;
mod faults;
mod helpers;
#[cfg(target_os = "linux")]
mod linux;
mod resting;
mod site_data;
mod storage;
mod waking;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use berth_proto::v1::operator_client::OperatorClient;
use berth_proto::v1::{ListSessionsRequest, RestSessionRequest, SessionStatus, list_sessions_reply};

use crate::sessions::chrome::{launched_chrome, status};
use crate::support::*;

/// How long after it was stored something is certain to be in the checkpoint.
const PROMISE: Duration = Duration::from_secs(5);

/// Gives scripts `idb(name, store, work)`, which does `work` on an object store and waits for the commit.
const PAGE: &str = "<title>Home</title><button>Pay</button><script>
    const done = (request) => new Promise((resolve, reject) => {
        request.onsuccess = request.oncomplete = () => resolve(request.result);
        request.onerror = () => reject(request.error);
    });
    async function idb(name, store, work) {
        const opening = indexedDB.open(name);
        opening.onupgradeneeded = () => opening.result.createObjectStore(store);
        const database = await done(opening);
        const transaction = database.transaction(store, 'readwrite');
        const [result] = await Promise.all([done(work(transaction.objectStore(store))), done(transaction)]);
        database.close();
        return result;
    }
    const atLoad = [document.cookie, localStorage.token, sessionStorage.token];
</script>";

fn log_in(session: &Session, token: &str) {
    session.eval(&format!(
        "document.cookie = 'token={token}'; localStorage.token = sessionStorage.token = '{token}';
         idb('app', 'auth', (store) => store.put('{token}', 'token'))"
    ));
}

/// In a page that was loaded since: its first script must already have found it all.
#[track_caller]
fn assert_logged_in(session: &Session, token: &str) {
    let found =
        session.eval("idb('app', 'auth', (store) => store.get('token')).then((it) => [...atLoad, it])");
    assert_eq!(found, json!([format!("token={token}"), token, token, token]));
}

fn files_under(directory: &Path) -> Vec<(PathBuf, Option<SystemTime>)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        if entry.path().is_dir() {
            files.extend(files_under(&entry.path()));
        } else {
            files.push((entry.path(), entry.metadata().and_then(|it| it.modified()).ok()));
        }
    }
    files.sort();
    files
}

fn checkpoint_files(berth: &Berth) -> Vec<(PathBuf, Option<SystemTime>)> {
    files_under(&berth.state_dir().join("checkpoints"))
}

/// Makes no call. It would never return if unchanged data were written again and again.
fn wait_for_checkpoints(berth: &Berth) {
    let mut last = (checkpoint_files(berth), Instant::now());
    wait_until("checkpoints are no longer written", || {
        let files = checkpoint_files(berth);
        if files != last.0 {
            last = (files, Instant::now());
        }
        last.1.elapsed() >= PROMISE
    });
}

/// The session as the reaper sees it.
fn listed(berth: &Berth, session: &Session) -> list_sessions_reply::Session {
    let sessions = tokio::runtime::Runtime::new().unwrap().block_on(async {
        let channel = berth_proto::socket::connect(&berth.paths().operator_socket()).await.unwrap();
        OperatorClient::new(channel)
            .list_sessions(ListSessionsRequest::default())
            .await
            .unwrap()
            .into_inner()
            .sessions
    });
    sessions.into_iter().find(|it| it.summary.as_ref().unwrap().session_id == session.id).unwrap()
}

fn rest_as_of(berth: &Berth, session: &Session, to: SessionStatus, last_used_at_ms: u64) -> SessionStatus {
    ask_to_rest(berth, session, to, last_used_at_ms).unwrap()
}

/// Like [`rest`], where it may fail.
pub fn try_rest(berth: &Berth, session: &Session, to: SessionStatus) -> Result<SessionStatus, String> {
    ask_to_rest(berth, session, to, listed(berth, session).last_used_at_ms)
}

fn ask_to_rest(
    berth: &Berth,
    session: &Session,
    to: SessionStatus,
    last_used_at_ms: u64,
) -> Result<SessionStatus, String> {
    let request = RestSessionRequest { session_id: session.id.clone(), last_used_at_ms, to: Some(to.into()) };
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let channel = berth_proto::socket::connect(&berth.paths().operator_socket()).await.unwrap();
        OperatorClient::new(channel)
            .rest_session(request)
            .await
            .map(|it| it.into_inner().status())
            .map_err(|it| it.to_string())
    })
}

/// Asks as the reaper does, and gives the state that the session is in afterwards.
pub fn rest(berth: &Berth, session: &Session, to: SessionStatus) -> SessionStatus {
    rest_as_of(berth, session, to, listed(berth, session).last_used_at_ms)
}

#[track_caller]
pub fn hibernate(scene: &Scene) {
    assert_eq!(rest(&scene.berth, scene, SessionStatus::Hibernated), SessionStatus::Hibernated);
}

pub fn kill(berth: &Berth, program: &str) {
    let processes = berth.processes_named(program);
    assert!(!processes.is_empty(), "{program} is not running");
    processes.iter().for_each(Process::kill);
    wait_until("it is dead", || !processes.iter().any(Process::is_alive));
}

/// Hibernates the session, and gives the file that holds its localStorage: padded, that is the largest.
fn hibernated_local_storage(scene: &Scene) -> std::path::PathBuf {
    scene.eval("localStorage.padding = crypto.getRandomValues(new Uint8Array(60000)).join()");
    hibernate(scene);
    let files = checkpoint_files(&scene.berth).into_iter().map(|(path, _)| path);
    files.max_by_key(|path| fs::metadata(path).unwrap().len()).unwrap()
}
