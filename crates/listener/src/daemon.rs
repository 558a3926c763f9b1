//! Builds the listener's parts, gives each the others that it uses, and stops them in order.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use berth_access::{Access, Audit, Gates, Passwords};
use berth_cluster::{Joined, Node, Router};
use berth_config::{LiveSettings, Paths};
use berth_egress_link::EgressLink;
use berth_files::Files;
use berth_keyring::{Credentials, Keyrings};
use berth_people::{Approvals, Takeovers};
use berth_reply::Scrubbers;
use berth_sessions::{Chrome, OwnBrowser, Resources, Sessions};
use berth_store::Store;
use futures_util::future::OptionFuture;
use tokio::signal::unix::{SignalKind, signal};
use tokio::task::JoinHandle;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::call::{Dialogs, Executor};
use crate::metrics::Metrics;
use crate::repeats::Repeats;
use crate::services::agent::LAST_ANSWERS;
use crate::services::sender::Callers;
use crate::services::{self, Services};
use crate::status::Reporter;

/// The time that clients get to take the answers to their interrupted calls.
const FAREWELL: Duration = Duration::from_secs(1);

/// The time for the last checkpoints, which ends before the supervisor kills a daemon that was told to stop.
const LAST_CHECKPOINTS: Duration = Duration::from_secs(7);

/// Builds a struct from clones of the variables that have its fields' names.
macro_rules! share {
    ($($part:ident)::+ { $($field:ident),+ $(,)? }) => {
        $($part)::+ { $($field: $field.clone()),+ }
    };
}

/// The services, and the parts that have background tasks or something to do at a stop.
pub(crate) struct Parts {
    pub(crate) services: Services,
    sessions: Arc<Sessions>,
    approvals: Arc<Approvals>,
    audit: Arc<Audit>,
    router: Router,
    chrome_stopped: JoinHandle<()>,
}

/// Runs the listener until SIGTERM or SIGINT.
pub async fn run(paths: Paths) -> anyhow::Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    paths.create()?;
    let settings = Arc::new(LiveSettings::enforce(&paths)?);
    // The store's lock makes this the only listener, so it is taken before any socket or file is touched.
    let (store, port, _lock) = match &settings.current().cluster {
        Some(cluster) => {
            let Joined { cluster, port, lock } = Box::pin(Joined::new(cluster, &paths)).await?;
            (cluster.into(), Some(port), Some(lock))
        }
        None => {
            let store = Store::open_sealed(&paths).await?;
            // From here on it may hold what no cluster has.
            let _ = std::fs::remove_file(paths.moved_file());
            (store, None, None)
        }
    };

    let (stopping, stop_chrome) = (CancellationToken::new(), CancellationToken::new());
    let Parts { services, sessions, approvals, audit, router, chrome_stopped } =
        assemble(&paths, settings.clone(), store, &stopping, stop_chrome.clone()).await?;
    tracing::info!(sessions = sessions.count(), "listening");
    let mut chores = Vec::from(sessions.start_background_tasks());
    chores.extend([tokio::spawn(approvals.expire()), tokio::spawn(audit.clone().keep_synced())]);
    chores.extend(router.0.clone().map(|node| tokio::spawn(Box::pin(node.do_chores()))));

    let mut serving = pin!(services.serve(&paths, port, &stopping));
    let ended = tokio::select! {
        result = &mut serving => Some(result),
        _ = terminate.recv() => None,
        _ = interrupt.recv() => None,
    };
    stopping.cancel();
    let mut has_calls = false;
    if ended.is_none() {
        for socket in [paths.agent_socket(), paths.operator_socket(), paths.people_socket()] {
            let _ = std::fs::remove_file(socket);
        }
        has_calls = timeout(FAREWELL, &mut serving).await.is_err();
    }
    chores.iter().for_each(|chore| chore.abort());
    let saving = async {
        sessions.save_all().await;
        OptionFuture::from(router.0.as_ref().map(|node| Box::pin(node.store_files()))).await;
    };
    let forwarded = (has_calls && router.0.is_some()).then(|| timeout(LAST_ANSWERS, serving));
    if tokio::join!(timeout(LAST_CHECKPOINTS, saving), OptionFuture::from(forwarded)).0.is_err() {
        tracing::warn!("not every last checkpoint was finished in time");
    }
    sessions.own_browser().detach();
    stop_chrome.cancel();
    let (saved, ..) = tokio::join!(sessions.save_last_use(), chrome_stopped, audit.sync());
    if let Err(error) = saved {
        tracing::warn!("the times of last use were not saved: {error}");
    }
    // Its pages are gone, so the other nodes need not wait for its lease to end.
    OptionFuture::from(router.0.as_ref().map(|node| Box::pin(node.cluster.leave()))).await;
    if ended.is_none() {
        settings.release();
    }
    ended.unwrap_or(Ok(()))
}

/// Loads the parts from the bottom up. Chrome is not started until a session needs it.
pub(crate) async fn assemble(
    paths: &Paths,
    settings: Arc<LiveSettings>,
    store: Store,
    stopping: &CancellationToken,
    stop_chrome: CancellationToken,
) -> Result<Parts, berth_store::Error> {
    let (chrome, chrome_stopped) = Chrome::keep(paths.clone(), settings.clone(), stop_chrome);
    let cluster = store.cluster().cloned();
    let (egress, scrubbers) =
        (EgressLink::start(paths, cluster.as_ref().map(|it| it.deadline())), Scrubbers::default());
    let audit = Arc::new(Audit::new(paths.audit_dir(), settings.clone(), cluster.clone()));
    let passwords = Arc::new(Passwords::new(store.clone()));
    let access =
        Access::load(store.clone(), settings.clone(), audit.clone(), passwords.clone(), egress.clone());
    let access = Arc::new(access.await?);
    let gates = Arc::new(Gates::load(store.clone(), settings.clone(), access.clone()).await?);

    let resources = Resources::new(
        store.clone(),
        settings.clone(),
        gates.clone(),
        scrubbers.clone(),
        chrome.clone(),
        OwnBrowser::new(paths.clone()),
        egress.clone(),
    );
    let [artifacts, uploads, logs] =
        [paths.artifacts_dir(), paths.uploads_dir(), paths.logs_dir()].map(|own| match cluster {
            Some(_) => paths.node_dir().join(own.file_name().unwrap_or_default()),
            None => own,
        });
    let files = Files::new(artifacts, uploads, logs);
    let sessions = Arc::new(Sessions::load(resources, files).await?);
    let credentials = Credentials::load(store.clone(), scrubbers.clone()).await;
    let keyrings =
        Arc::new(Keyrings::new(store.clone(), settings.clone(), sessions.clone(), credentials.clone()));
    let takeovers = Takeovers::load(
        store.clone(),
        paths.clone(),
        settings.clone(),
        sessions.clone(),
        passwords.clone(),
        audit.clone(),
        keyrings.clone(),
    );
    let takeovers = Arc::new(takeovers.await?);
    let approvals =
        Approvals::load(store.clone(), settings.clone(), sessions.clone(), gates.clone(), audit.clone());
    let approvals = Arc::new(approvals.await?);

    let site_tools = Arc::new(berth_sitetool::Folder::at(paths.site_tools_dir()));
    let looked_after = share!(berth_cluster::Parts { settings, sessions, approvals, takeovers, site_tools });
    store.catch_up().await?;
    let router = Router(cluster.map(|it| Node::start(it, looked_after)).transpose()?);
    let repeats = Arc::new(Repeats::load(&paths.requests_dir(), router.clone()));
    let (metrics, dialogs) = (Arc::new(Metrics::default()), Arc::new(Dialogs::default()));
    let callers = Arc::new(share!(Callers { paths, access, gates, router }));
    let reporter = Arc::new(share!(Reporter {
        router,
        settings,
        store,
        sessions,
        chrome,
        egress,
        gates,
        access,
        passwords,
        approvals,
        takeovers,
        audit,
        site_tools,
        metrics
    }));
    let executor = Arc::new(share!(Executor {
        router,
        settings,
        sessions,
        chrome,
        gates,
        keyrings,
        approvals,
        takeovers,
        reporter,
        site_tools,
        audit,
        scrubbers,
        metrics,
        dialogs,
        stopping
    }));
    let services = Services {
        access: share!(services::access::Service { router, sessions, access, takeovers }),
        agent: share!(services::agent::Service {
            router,
            settings,
            stopping,
            site_tools,
            gates,
            sessions,
            executor,
            callers,
            repeats
        }),
        backup: share!(services::backup::Service { settings, store, sessions }),
        console: share!(services::console::Service {
            router,
            sessions,
            gates,
            access,
            passwords,
            approvals,
            takeovers,
            audit,
            keyrings,
            reporter,
            executor
        }),
        files: share!(services::files::Service { router, settings, sessions, gates, callers }),
        guards: share!(services::guards::Service {
            router,
            stopping,
            sessions,
            gates,
            approvals,
            audit,
            keyrings,
            credentials,
            executor
        }),
        logins: share!(services::logins::Service { keyrings, callers, audit }),
        monitor: share!(services::monitor::Service { router, egress, stopping, approvals, reporter }),
        nodes: share!(services::nodes::Service { router, audit, repeats }),
        operator: share!(services::operator::Service {
            router,
            settings,
            sessions,
            passwords,
            takeovers,
            audit,
            reporter
        }),
        own_browser: share!(services::own_browser::Service { stopping, sessions, takeovers, audit }),
        people: share!(services::people::Service { router, stopping, takeovers }),
        projects: share!(services::projects::Service { stopping, sessions, callers }),
        upkeep: share!(services::upkeep::Service {
            paths,
            settings,
            chrome,
            stopping,
            sessions,
            credentials
        }),
    };

    audit.add_start();
    credentials.prune(&sessions).await;
    Ok(Parts { services, sessions, approvals, audit, router, chrome_stopped })
}
