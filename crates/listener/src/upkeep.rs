//! What the reaper asks for besides resting and expiring: pruning files and closing orphan tabs.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use berth_config::{LiveSettings, Paths};
use berth_facts::CallNote;
use berth_files::{Folder, Stored};
use berth_proto::v1::{PruneReply, PruneRequest};
use berth_reply::Failure;
use berth_sessions::{Chrome, Session, Sessions};
use berth_store::Timestamp;

pub(crate) async fn prune(
    registry: &Sessions,
    paths: &Paths,
    request: PruneRequest,
) -> Result<PruneReply, Failure> {
    let (sessions, max_age) =
        (registry.all(), request.max_age_ms.map_or(Duration::MAX, Duration::from_millis));
    let [max_bytes, max_log_bytes] =
        [request.max_bytes, request.max_log_bytes].map(|it| it.unwrap_or(u64::MAX));
    let (paths, ended, stories) = (paths.clone(), registry.ended.folders(), registry.stories.clone());
    let pruning = tokio::task::spawn_blocking(move || {
        let sizes = [
            prune_artifacts(&sessions, &ended, max_age, max_bytes),
            prune_records(&sessions, max_age, max_log_bytes),
            stories.prune(max_age, max_log_bytes),
            prune_logs(&paths, max_age),
        ]
        .concat();
        PruneReply { files: sizes.len() as u32, bytes: sizes.iter().sum() }
    });
    let pruned = pruning.await.map_err(Failure::unavailable)?;
    registry.ended.forget_empty().await?;
    Ok(pruned)
}

/// Prunes artifacts, oldest first, whoever's they are and whether or not their session has `ended`. Returns the
/// size of each that went.
fn prune_artifacts(
    sessions: &[Arc<Session>],
    ended: &[Folder],
    max_age: Duration,
    max_bytes: u64,
) -> Vec<u64> {
    let of_open = sessions.iter().map(|session| (Some(&**session), &session.folders.artifacts));
    let mut files: Vec<(Option<&Session>, &Folder, Stored)> = Vec::new();
    for (session, folder) in of_open.chain(ended.iter().map(|folder| (None, folder))) {
        // The folder of a session that has just been closed may be gone.
        files.extend(folder.list().into_iter().flatten().map(|file| (session, folder, file)));
    }
    files.sort_by_key(|(.., file)| file.modified_at);
    let mut total: u64 = files.iter().map(|(.., file)| file.size.0).sum();
    let (now, mut pruned) = (Timestamp::now(), Vec::new());
    for (session, folder, Stored { name, size, modified_at }) in files {
        let why = match (now.since(modified_at) >= max_age, total > max_bytes) {
            (true, _) => CallNote::ArtifactTooOld,
            (_, true) => CallNote::ArtifactsTooLarge,
            _ => break,
        };
        // A call may be about to use it. It counts as gone, so that no newer file goes in its place.
        total -= size.0;
        if session.is_some_and(|session| !session.queue.is_idle()) {
            continue;
        }
        match folder.delete(&name) {
            Ok(()) => {
                session.iter().for_each(|session| session.notes.lock().add(why(name.as_str().into())));
                pruned.push(size.0);
            }
            Err(error) => tracing::warn!("an artifact was not pruned: {error}"),
        }
    }
    pruned
}

/// Prunes console and network records and profiles, oldest first and a file at a time.
fn prune_records(sessions: &[Arc<Session>], max_age: Duration, max_bytes: u64) -> Vec<u64> {
    let mut files = Vec::new();
    for session in sessions {
        let described = |path| {
            let metadata = fs::symlink_metadata(&path).ok()?;
            Some((metadata.modified().ok()?, metadata.len(), path, session))
        };
        files.extend(session.logs.files().into_iter().filter_map(described));
    }
    files.sort_by_key(|(modified, ..)| *modified);
    let mut total: u64 = files.iter().map(|(_, size, ..)| size).sum();
    let mut pruned = Vec::new();
    for (modified, size, path, session) in files {
        if total <= max_bytes && modified.elapsed().unwrap_or_default() < max_age {
            break;
        }
        total -= size;
        match session.logs.prune(&path) {
            Ok(()) => pruned.push(size),
            Err(error) => tracing::debug!("a file of records was not pruned: {error}"),
        }
    }
    pruned
}

/// Prunes the daemons' old logs. The supervisor bounds their size, and starts a new one with its next line.
fn prune_logs(paths: &Paths, max_age: Duration) -> Vec<u64> {
    let prune = |path| {
        let metadata = fs::symlink_metadata(&path).ok()?;
        let is_old = metadata.modified().ok()?.elapsed().ok()? >= max_age;
        (is_old && metadata.is_file() && fs::remove_file(&path).is_ok()).then_some(metadata.len())
    };
    [paths.log_file().with_added_extension("1"), paths.log_file()].into_iter().filter_map(prune).collect()
}

pub(crate) async fn close_orphan_tabs(
    sessions: &Sessions,
    chrome: &Chrome,
    settings: &LiveSettings,
) -> Result<u32, Failure> {
    // Someone else's Chrome has tabs whether or not a session needs it. Berth's own is not started to look.
    let (_lease, browser) = match chrome.running() {
        Some(running) => (None, running.browser),
        None if settings.current().chrome.browser_url.is_some() => {
            let lease = chrome.lease().await?;
            (Some(lease.clone()), lease.running.browser)
        }
        None => return Ok(0),
    };
    // After a restart, these wait in Chrome to be taken back.
    let lasting = sessions.recorded_contexts().await?;
    Ok(browser.close_orphan_tabs(&lasting).await?)
}
