//! The one Chrome: started for the first session that needs it, stopped after the last.
//!
//! One task does both, so there is never a second Chrome, and a cancelled call leaves none half started.

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_browser::{Browser, Build};
use berth_cdp::protocol::browser;
use berth_cdp::{Connection, Ignored, Process, RevocationList, Vitals};
use berth_config::{LiveSettings, OwnPort, Paths};
use berth_facts::SessionRefusal;
use berth_reply::{Failure, waiting_for};
use parking_lot::Mutex;
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;
use tokio::sync::{Notify, mpsc, oneshot, watch};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

/// Chrome runs on this long, so that an agent that closes one session and opens the next needs no new one.
const LINGER: Duration = Duration::from_secs(2);
/// One large page or result would otherwise mark the heap for as long as Chrome runs.
const TRIM_EVERY: Duration = Duration::from_secs(10);
/// The time allowed for what the browser process answers by itself, whatever its pages do.
pub(crate) const ANSWER_TIMEOUT: Duration = Duration::from_secs(20);
const MAX_REQUESTS: usize = 64;

type Request = oneshot::Sender<Result<Lease, Failure>>;

#[derive(Clone)]
pub struct Chrome {
    requests: mpsc::Sender<Request>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    running: Mutex<Option<Running>>,
    last_failure: Mutex<Option<String>>,
    health_check_wanted: Notify,
    connected: Notify,
    /// Chrome runs at least until then, even with no session.
    wanted_until: Mutex<Option<Instant>>,
}

#[derive(Clone)]
pub struct Running {
    pub browser: Browser,
    pub connection: Connection,
    pub(crate) vitals: Vitals,
    /// The process id of a Chrome that Berth launched.
    pub pid: Option<u32>,
}

impl Running {
    /// Whether it is somebody else's, reached through `BROWSER_URL`.
    pub fn is_attached(&self) -> bool {
        self.pid.is_none()
    }

    /// Goes between reading a session's data and storing it: a Chrome whose network or storage process
    /// has died answers as if there had never been any.
    pub async fn confirm(&self) -> Result<(), Failure> {
        let silent = |_| Failure::new(SessionRefusal::ChromeUnconfirmed(()));
        let answer = timeout(ANSWER_TIMEOUT, self.vitals.confirm()).await.map_err(silent)?;
        Ok(answer.map_err(berth_browser::Error::from)?)
    }
}

/// A lease keeps Chrome running for as long as it exists.
#[derive(Clone)]
pub struct Lease {
    pub running: Running,
    _user: watch::Receiver<()>,
}

impl Chrome {
    /// Starts the task that runs Chrome on demand. It ends, with Chrome gone, after `stop`.
    pub fn keep(
        paths: Paths,
        settings: Arc<LiveSettings>,
        stop: CancellationToken,
    ) -> (Self, JoinHandle<()>) {
        let (requests, inbox) = mpsc::channel(MAX_REQUESTS);
        let shared = Arc::<Shared>::default();
        let keeper = Keeper { paths, settings, stop, inbox, shared: shared.clone() };
        (Self { requests, shared }, tokio::spawn(keeper.run()))
    }

    pub async fn lease(&self) -> Result<Lease, Failure> {
        let (request, answer) = oneshot::channel();
        let _ = self.requests.send(request).await;
        waiting_for("Chrome to start", answer)
            .await
            .map_err(|_| Failure::new(SessionRefusal::Stopping(())))?
    }

    pub fn running(&self) -> Option<Running> {
        self.shared.running.lock().clone().filter(|running| !running.connection.is_closed())
    }

    /// Resolves once for each new connection to Chrome. For one waiter only.
    pub async fn connected(&self) {
        self.shared.connected.notified().await;
    }

    /// Keeps a running Chrome for this long, for a session that is likely to come.
    pub fn keep_for(&self, time: Duration) {
        *self.shared.wanted_until.lock() = Some(Instant::now() + time);
    }

    /// Says why the latest start failed, if it did.
    pub fn last_failure(&self) -> Option<String> {
        self.shared.last_failure.lock().clone()
    }

    /// Has Chrome checked after a timeout, and given up if it or its storage process no longer answers.
    pub fn check_health(&self) {
        self.shared.health_check_wanted.notify_one();
    }
}

struct Keeper {
    paths: Paths,
    settings: Arc<LiveSettings>,
    stop: CancellationToken,
    inbox: mpsc::Receiver<Request>,
    shared: Arc<Shared>,
}

enum Source {
    Launched(Box<Process>),
    /// The announcement keeps pages from Chrome's debugging port.
    Attached(OwnPort),
}

impl Keeper {
    async fn run(mut self) {
        let stop = self.stop.clone();
        while let Some(Some(first)) = stop.run_until_cancelled(self.inbox.recv()).await {
            let Some(started) = stop.run_until_cancelled(self.start()).await else { break };
            *self.shared.last_failure.lock() = started.as_ref().err().map(|failure| failure.message());
            match started {
                Ok((running, source)) => self.serve(first, running, source).await,
                Err(failure) => {
                    tracing::warn!("{}", failure.message());
                    let waiting = std::iter::from_fn(|| self.inbox.try_recv().ok());
                    for request in std::iter::once(first).chain(waiting) {
                        let _ = request.send(Err(failure.clone()));
                    }
                }
            }
        }
    }

    async fn start(&self) -> Result<(Running, Source), Failure> {
        let (connection, source) = self.connect().await?;
        let pid = if let Source::Launched(process) = &source { Some(process.pid()) } else { None };
        let build = match &source {
            Source::Launched(process) if process.is_google_chrome() => Build::GoogleChrome,
            Source::Launched(_) => Build::Chromium,
            Source::Attached(_) => Build::Attached,
        };
        match Browser::new(connection.clone(), build, &berth_sitedata::Keeper).await {
            Ok(browser) => {
                let vitals = Vitals::watch(connection.clone(), pid).await;
                Ok((Running { browser, connection, vitals, pid }, source))
            }
            Err(error) => {
                connection.close();
                source.release().await;
                Err(error.into())
            }
        }
    }

    async fn connect(&self) -> Result<(Connection, Source), Failure> {
        let settings = &self.settings.current().chrome;
        if let Some(url) = &settings.browser_url {
            let trust = berth_cdp::Trust {
                allow_remote: settings.allow_remote,
                allow_other_account: settings.allow_other_account,
            };
            let attached = berth_cdp::attach(url, trust).await.map_err(Failure::unavailable)?;
            let port = OwnPort::announce(&self.paths, "chrome", attached.address).map_err(|cause| {
                attached.connection.close();
                Failure::unavailable(berth_config::ConfigError::state(&self.paths.ports_dir(), cause))
            })?;
            return Ok((attached.connection, Source::Attached(port)));
        }
        let program = berth_cdp::find(settings.path.as_deref()).map_err(Failure::unavailable)?;
        let revocations = self.paths.config_file().parent().and_then(RevocationList::find);
        if let Some(RevocationList { path, sequence, .. }) = &revocations {
            tracing::info!("Chrome gets list {sequence} of revoked certificates, from {}", path.display());
        }
        let has_display = berth_sys::IS_MAC || berth_sys::desktop::has_display();
        if settings.headed && !has_display {
            tracing::warn!("`headed` is set, but the daemons have no DISPLAY, so Chrome has no window");
        }
        let authorities = authorities_in(&self.paths.authorities_dir());
        let names = std::env::vars_os().map(|(name, _)| name);
        let withheld_variables = names
            .filter(|it| berth_config::ClusterSettings::is_secret_variable(&it.to_string_lossy()))
            .collect();
        let is_headed = settings.headed && has_display;
        let options = berth_cdp::LaunchOptions { revocations, authorities, is_headed, withheld_variables };
        let launched = berth_cdp::launch_with(&program, &self.paths.chrome_dir(), &options).await;
        let (connection, process) = launched.map_err(Failure::unavailable)?;
        Ok((connection, Source::Launched(Box::new(process))))
    }

    async fn serve(&mut self, first: Request, running: Running, mut source: Source) {
        tracing::info!(pid = running.pid, "using {}", running.browser.product());
        *self.shared.running.lock() = Some(running.clone());
        let users = watch::Sender::new(());
        let grant = |request: Request| {
            let _ = request.send(Ok(Lease { running: running.clone(), _user: users.subscribe() }));
        };
        grant(first);
        self.shared.connected.notify_one();

        let mut hung = std::pin::pin!(hung(&self.shared.health_check_wanted, &running));
        let mut ending_stopped = std::pin::pin!(running.vitals.end_stopped_processes());
        let mut trimming = std::pin::pin!(keep_trimming());
        let trouble = loop {
            tokio::select! {
                biased;
                () = self.stop.cancelled() => break None,
                () = running.connection.closed() => break Some("the connection to Chrome ended"),
                () = source.exited() => break Some("Chrome exited"),
                trouble = &mut hung => break Some(trouble),
                () = &mut ending_stopped => {}
                Some(request) = self.inbox.recv() => grant(request),
                () = &mut trimming => {}
                () = unneeded(&users, &self.shared) => break None,
            }
        };
        running.connection.close();
        *self.shared.running.lock() = None;
        let last_words = source.release().await;
        match trouble {
            Some(trouble) => tracing::warn!(died = running.vitals.death(), ?last_words, "{trouble}"),
            None => tracing::info!("no session needs Chrome"),
        }
        berth_sys::memory::release_free_memory();
    }
}

/// Reads the certificates of the PEM files in `folder`, and gives each in base64.
fn authorities_in(folder: &std::path::Path) -> Vec<String> {
    let files = std::fs::read_dir(folder).into_iter().flatten().flatten().filter(|it| it.path().is_file());
    let certificates = files
        .flat_map(|it| CertificateDer::pem_file_iter(it.path()).into_iter().flatten().map_while(Result::ok));
    certificates.map(|it| BASE64_STANDARD.encode(it)).collect()
}

async fn unneeded(users: &watch::Sender<()>, shared: &Shared) {
    users.closed().await;
    sleep(LINGER).await;
    let wanted_until = *shared.wanted_until.lock();
    sleep_until(wanted_until.unwrap_or_else(Instant::now)).await;
}

async fn keep_trimming() {
    loop {
        sleep(TRIM_EVERY).await;
        berth_sys::memory::release_free_memory();
    }
}

/// Checks Chrome whenever a check is asked for, and resolves with what hangs.
async fn hung(health_check_wanted: &Notify, running: &Running) -> &'static str {
    let Running { browser, connection, vitals, .. } = running;
    loop {
        health_check_wanted.notified().await;
        let version = connection.root().send::<Ignored>(browser::GetVersionParams::default());
        if !vitals.browser_answers(version, ANSWER_TIMEOUT).await {
            return "Chrome stopped answering";
        }
        // Attaching anew would not give somebody else's Chrome a new storage process.
        if !running.is_attached() && !vitals.storage_answers(browser.ping_storage(), ANSWER_TIMEOUT).await {
            return "Chrome's storage process stopped answering";
        }
    }
}

impl Source {
    async fn exited(&mut self) {
        match self {
            Self::Launched(process) => drop(process.exited().await),
            Self::Attached(_) => pending().await,
        }
    }

    /// Returns what a launched Chrome last printed.
    async fn release(self) -> Option<String> {
        match self {
            Self::Launched(process) => Some(process.stop().await),
            Self::Attached(port) => {
                drop(port);
                None
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn chrome_stays_for_a_session_that_is_expected_and_then_no_longer() {
        let (users, chrome) =
            (watch::Sender::new(()), Chrome { requests: mpsc::channel(1).0, shared: Arc::default() });
        let began = Instant::now();
        chrome.keep_for(LINGER * 10);
        unneeded(&users, &chrome.shared).await;
        assert_eq!(began.elapsed(), LINGER * 10);
        unneeded(&users, &chrome.shared).await;
        assert_eq!(began.elapsed(), LINGER * 11);
    }
}
