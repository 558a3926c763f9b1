//! The listener's side of the egress daemon.
//!
//! Each session reaches the web through its own SOCKS5 port, a [`ProxyPort`]. The listener binds the port and
//! keeps it, and hands the socket to the daemon together with the session's [`Rules`]. So a port outlives the
//! daemon that serves it, and while there is no daemon the port turns connections away.
//!
//! [`EgressLink`] keeps the connection to the daemon, and makes a new one when the daemon restarts. Chrome learns
//! only that its proxy said no, so the reason comes back this way as a [`Report`].
//!
//! A person's own browser takes no proxy. A session there has an [`AddressCheck`], which asks the daemon about each host.

mod address_check;
mod daemon;
mod keeper;
mod port;
mod rules;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use berth_config::Paths;
use tokio::sync::watch;
use tokio::time::{Instant, sleep};

pub use address_check::AddressCheck;
use daemon::{Daemon, LinkError};
pub use port::{ProxyPort, Report};
pub use rules::Rules;

const RECONNECT_EVERY: Duration = Duration::from_millis(100);
const PORT_PATIENCE: Duration = Duration::from_secs(2);
/// The daemons start together, so for this long a missing one is late rather than dead.
const START_UP: Duration = Duration::from_secs(5);

/// The link to the egress daemon, which stays connected for as long as a clone or a port exists.
#[derive(Clone)]
pub struct EgressLink {
    daemon: watch::Receiver<Option<Arc<Daemon>>>,
    due: Instant,
}

impl EgressLink {
    /// In a cluster, pages have a network only until the `deadline`, which is on the clock of [`berth_sys::uptime`].
    pub fn start(paths: &Paths, deadline: Option<watch::Receiver<Duration>>) -> Self {
        let (current, daemon) = watch::channel(None);
        let paths = paths.clone();
        tokio::spawn(async move {
            tokio::select! {
                () = stay_connected(&paths, &current, deadline) => {}
                () = current.closed() => {}
            }
        });
        Self { daemon, due: Instant::now() + START_UP }
    }

    pub fn connected(&self) -> bool {
        self.daemon.borrow().is_some()
    }

    /// Returns the daemon's version, if it answers now.
    pub async fn version(&self) -> Option<String> {
        let daemon = self.daemon.borrow().clone()?;
        daemon.ping().await.ok()
    }

    /// Succeeds without the daemon too: the port then turns connections away until it is back.
    pub async fn open_port(&self, rules: Rules) -> io::Result<ProxyPort> {
        ProxyPort::open(self.clone(), 0, rules).await
    }

    /// Opens a port that an earlier listener had. The daemon may need a moment to let go of it.
    pub async fn reopen_port(&self, port: u16, rules: Rules) -> io::Result<ProxyPort> {
        let deadline = Instant::now() + PORT_PATIENCE;
        loop {
            match ProxyPort::open(self.clone(), port, rules.clone()).await {
                Err(_) if Instant::now() < deadline => sleep(RECONNECT_EVERY).await,
                result => return result,
            }
        }
    }
}

async fn stay_connected(
    paths: &Paths,
    current: &watch::Sender<Option<Arc<Daemon>>>,
    mut deadline: Option<watch::Receiver<Duration>>,
) {
    let mut quiet_until = Some(Instant::now() + START_UP);
    loop {
        let connecting = async {
            let daemon = Daemon::connect(paths).await?;
            if let Some(until) = deadline.as_mut().map(|it| *it.borrow_and_update()) {
                daemon.set_deadline(until).await?;
            }
            Ok::<_, LinkError>(daemon)
        };
        match connecting.await {
            Ok(daemon) => {
                let daemon = Arc::new(daemon);
                current.send_replace(Some(daemon.clone()));
                let cause = tokio::select! {
                    cause = daemon.lost() => cause,
                    never = pass_on(&daemon, deadline.as_mut()) => match never {},
                };
                current.send_replace(None);
                tracing::warn!("lost berth-egress, so pages have no network: {cause}");
                quiet_until = Some(Instant::now() + START_UP);
            }
            Err(cause) if quiet_until.take_if(|until| *until <= Instant::now()).is_some() => {
                tracing::warn!("cannot reach berth-egress: {cause}");
            }
            Err(_) => {}
        }
        sleep(RECONNECT_EVERY).await;
    }
}

/// Tells the daemon of each new deadline. One that it misses only ends the pages' network sooner.
async fn pass_on(
    daemon: &Daemon,
    mut deadline: Option<&mut watch::Receiver<Duration>>,
) -> std::convert::Infallible {
    while let Some(deadline) = &mut deadline
        && deadline.changed().await.is_ok()
    {
        let until = *deadline.borrow_and_update();
        let _ = daemon.set_deadline(until).await;
    }
    std::future::pending().await
}
