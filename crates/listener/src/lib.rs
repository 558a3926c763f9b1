//! Holds Chrome and the store, and runs every call.

// A site tool's call has a whole call within it, and the proof that this is `Send` is as deep.
#![recursion_limit = "256"]

mod access;
mod approvals;
mod audit;
mod bounds;
mod call;
mod caller;
mod chrome;
mod configure;
mod credentials;
mod dialogs;
pub mod egress_link;
mod execute;
mod failure;
mod gates;
mod keeping;
mod lifecycle;
mod listener;
mod logins;
mod metrics;
mod notes;
mod people;

mod records;
mod repeats;
mod reports;
mod services;
mod sessions;
mod site_tools;
mod spare;
mod status;
mod steps;
mod tools;
mod upkeep;
mod waiting;

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use berth_config::{LiveSettings, Paths};
use berth_files::Files;
use berth_store::Store;
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::access::Access;
use crate::approvals::Approvals;
use crate::audit::Audit;
use crate::chrome::Chrome;
use crate::credentials::Credentials;
use crate::egress_link::EgressLink;
use crate::gates::Gates;
use crate::listener::Listener;
use crate::people::{Door, Tickets};
use crate::repeats::Repeats;
use crate::sessions::Sessions;

/// For clients to take the answers to their interrupted calls.
const FAREWELL: Duration = Duration::from_secs(1);

/// Within the time after which the supervisor kills a daemon that was told to stop.
const LAST_CHECKPOINTS: Duration = Duration::from_secs(7);

/// Runs the listener until SIGTERM or SIGINT.
pub async fn run(paths: Paths) -> anyhow::Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    paths.create()?;
    let settings = Arc::new(LiveSettings::enforce(&paths)?);
    // The store's lock makes this the only listener, so it is taken before any socket or file is touched.
    let store = Store::open_sealed(&paths).await?;
    let sessions = Sessions::load(
        store.clone(),
        Files::new(paths.artifacts_dir(), paths.uploads_dir(), paths.logs_dir()),
    )
    .await?;

    let (stopping, stop_chrome) = (CancellationToken::new(), CancellationToken::new());
    let (chrome, chrome_stopped) = Chrome::keep(paths.clone(), settings.clone(), stop_chrome.clone());
    let egress = EgressLink::start(&paths);
    let listener = Arc::new(Listener {
        paths: paths.clone(),
        tickets: Tickets::load(store.clone()).await?,
        gates: Gates::load(&store).await?,
        access: Access::load(store.clone()).await?,
        site_tools: berth_sitetool::Folder::at(paths.site_tools_dir()),
        approvals: Approvals::load(&store).await?,
        credentials: Credentials::load(store.clone()).await,
        audit: Audit::open(paths.audit_dir(), settings.clone()),
        door: Door::new(store.clone()),
        settings,
        store,
        sessions,
        chrome,
        egress,
        reserve: Default::default(),
        repeats: Repeats::load(&paths.requests_dir()),
        metrics: Default::default(),
        dialogs: Default::default(),
        wakes: Default::default(),
        saving_login: Default::default(),
        stopping,
    });
    credentials::prune(&listener).await;
    tracing::info!(sessions = listener.sessions.count(), "listening");

    let chores = [
        tokio::spawn(sessions::take_back(listener.clone())),
        tokio::spawn(gates::follow_settings(listener.clone())),
        tokio::spawn(spare::keep_ready(listener.clone())),
        tokio::spawn(approvals::expire(listener.clone())),
        tokio::spawn(audit::keep_synced(listener.clone())),
    ];

    let mut serving = pin!(services::serve(listener.clone(), &paths));
    let ended = tokio::select! {
        result = &mut serving => Some(result),
        _ = terminate.recv() => None,
        _ = interrupt.recv() => None,
    };
    listener.stopping.cancel();
    if ended.is_none() {
        for socket in [paths.agent_socket(), paths.operator_socket(), paths.people_socket()] {
            let _ = std::fs::remove_file(socket);
        }
        let _ = timeout(FAREWELL, serving).await;
    }
    chores.iter().for_each(|chore| chore.abort());
    if timeout(LAST_CHECKPOINTS, listener.sessions.save_all()).await.is_err() {
        tracing::warn!("not every last checkpoint was finished in time");
    }
    stop_chrome.cancel();
    let (saved, ..) = tokio::join!(listener.sessions.save_last_use(), chrome_stopped, listener.audit.sync());
    if let Err(error) = saved {
        tracing::warn!("the times of last use were not saved: {error}");
    }
    if ended.is_none() {
        listener.settings.release();
    }
    ended.unwrap_or(Ok(()))
}
