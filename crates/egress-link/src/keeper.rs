//! The task that keeps one port served: by the daemon when there is one, else by turning callers away.

use std::io;
use std::io::Read;
use std::net::TcpListener;
use std::os::fd::AsFd;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use berth_browser::unsafe_requests::UnsafeRequests;
use berth_proto::handover::Handle;
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::daemon::{Daemon, LinkError};
use super::{EgressLink, Rules};

/// How long a connection waits for a daemon that may be restarting.
const GRACE: Duration = Duration::from_secs(1);
/// Chrome sends a request again at once, even a POST, when a connection that it had used before is reset.
const RESENDS_ARE_IN: Duration = Duration::from_secs(1);
/// The most that can be waiting on a port.
pub(super) const BACKLOG: u32 = 1024;

#[derive(Default)]
pub(super) struct Status {
    /// The rules by which alone anything passes the port. `None` while the keeper is changing them.
    pub(super) rules: Option<Rules>,
    pub(super) served: Option<(Arc<Daemon>, Handle)>,
}

impl Status {
    pub(super) fn has_lost_its_daemon(&self) -> bool {
        self.served.as_ref().is_some_and(|(holder, _)| holder.is_lost())
    }
}

pub(super) struct Keeper {
    pub(super) socket: TcpListener,
    pub(super) link: EgressLink,
    /// The port closes when the sender is dropped.
    pub(super) wanted: watch::Receiver<Rules>,
    pub(super) status: watch::Sender<Status>,
    /// Whether connections were cut or turned away for want of a daemon.
    pub(super) interrupted: Arc<AtomicBool>,
    pub(super) unsafe_requests: UnsafeRequests,
}

impl Keeper {
    pub(super) async fn run(self) {
        let (requests, status) = (self.unsafe_requests.clone(), &self.status.subscribe());
        let announce = |under_way: Vec<_>| async move {
            let is_settled = |status: &Status| status.rules.is_some() && !status.has_lost_its_daemon();
            let served = status.clone().wait_for(is_settled).await.ok().and_then(|it| it.served.clone());
            // Without a daemon that answers, no request gets out.
            if let Some((daemon, handle)) = served {
                let _ = daemon.set_unsafe_requests(handle, &under_way).await;
            }
        };
        tokio::select! {
            () = self.keep_served() => {}
            () = requests.keep_announced(announce) => {}
        }
    }

    async fn keep_served(mut self) {
        let mut was_cut = false;
        loop {
            self.status.send_modify(|status| status.rules = None);
            if self.status.borrow().has_lost_its_daemon() {
                self.interrupted.store(true, Ordering::SeqCst);
                was_cut = true;
                // Calls wait meanwhile. Let through, they would connect just in time to be refused as resent.
                let is_next = |it: &Option<Arc<Daemon>>| it.as_ref().is_some_and(|next| !next.is_lost());
                let _ = timeout(GRACE, self.link.daemon.wait_for(is_next)).await;
            }
            let rules = self.wanted.borrow_and_update().clone();
            let daemon = self.link.daemon.borrow_and_update().clone();
            // The site may have acted on what the last daemon carried, so the next must not carry it again.
            if daemon.as_ref().is_some_and(|daemon| !daemon.is_lost()) && std::mem::take(&mut was_cut) {
                sleep(RESENDS_ARE_IN).await;
                refuse_waiting(&self.socket, &self.interrupted);
            }
            let is_served = match daemon {
                Some(daemon) => self.serve_by(daemon, &rules).await.inspect_err(warn).is_ok(),
                None => false,
            };
            if !is_served {
                was_cut |= self.status.borrow().served.is_some();
                self.withdraw().await;
            }
            self.status.send_modify(|status| status.rules = Some(rules));

            let changed = tokio::select! {
                biased;
                changed = self.wanted.changed() => changed,
                changed = self.link.daemon.changed() => changed,
                () = turn_away(&self.socket, self.link.due, &self.interrupted), if !is_served => Ok(()),
            };
            if changed.is_err() {
                return self.withdraw().await;
            }
        }
    }

    async fn serve_by(&self, daemon: Arc<Daemon>, rules: &Rules) -> Result<(), LinkError> {
        let served = self.status.borrow().served.clone();
        let handle = match served {
            Some((holder, handle)) if Arc::ptr_eq(&holder, &daemon) => handle,
            _ => daemon.hand_over(self.socket.as_fd()).await?,
        };
        self.status.send_modify(|status| status.served = Some((daemon.clone(), handle)));
        // A request that was announced while there was no daemon may be waiting for this one.
        let under_way = self.unsafe_requests.under_way();
        if !under_way.is_empty() {
            daemon.set_unsafe_requests(handle, &under_way).await?;
        }
        daemon.set_rules(handle, rules).await
    }

    async fn withdraw(&self) {
        let mut served = None;
        self.status.send_modify(|status| served = status.served.take());
        if let Some((daemon, handle)) = served {
            daemon.close(handle).await;
        }
    }
}

fn warn(cause: &LinkError) {
    tracing::warn!("berth-egress did not take a session's port: {cause}");
}

/// Waits for connections and closes them, so that Chrome fails rather than hangs in the backlog.
async fn turn_away(socket: &TcpListener, daemon_due: Instant, interrupted: &AtomicBool) {
    if pending_connection(socket).await.is_err() {
        return sleep(GRACE).await;
    }
    sleep_until(daemon_due.max(Instant::now() + GRACE)).await;
    refuse_waiting(socket, interrupted);
}

fn refuse_waiting(socket: &TcpListener, interrupted: &AtomicBool) {
    for mut connection in socket.incoming().take(BACKLOG as usize).map_while(Result::ok) {
        interrupted.store(true, Ordering::SeqCst);
        // With its greeting read, Chrome sees a proxy that said no, and not a reset to try again.
        let _ = connection.set_nonblocking(true).and_then(|()| connection.read(&mut [0; 64]));
    }
}

/// Waits until a connection is pending, and leaves it there for a daemon that may yet come.
async fn pending_connection(socket: &TcpListener) -> io::Result<()> {
    #[allow(unsafe_code, reason = "the borrow keeps the descriptor open for as long as it is registered")]
    let watched = unsafe { AsyncFd::register_with_interest(socket.as_fd(), Interest::READABLE) }?;
    watched.readable().await.map(drop)
}
