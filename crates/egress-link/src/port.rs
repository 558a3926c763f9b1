//! One session's proxy port.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use berth_browser::unsafe_requests::UnsafeRequests;
use berth_policy::network::Host;
use berth_proto::v1;
use berth_reply::waiting_for;
use tokio::net::TcpSocket;
use tokio::sync::watch;
use url::Url;

use super::daemon::LinkError;
use super::keeper::{BACKLOG, Keeper, Status};
use super::{EgressLink, Rules};

pub(super) const NO_DAEMON: &str = "Pages have no network, because berth-egress is not running or does not answer. \
    Try again in a few seconds; if it lasts, ask the user to run `berth status` and then `berth restart`.";
const DAEMON_BACK: &str = "Pages lost their connections while berth-egress restarted. The network is back. \
    A site may have got a request that was cut off, so check there before you repeat an action.";

pub(super) const KEPT_REPORTS: usize = 100;

/// A session's SOCKS5 port. Dropping it closes the port and every connection through it.
pub struct ProxyPort {
    address: SocketAddr,
    wanted: watch::Sender<Rules>,
    status: watch::Receiver<Status>,
    interrupted: Arc<AtomicBool>,
    unsafe_requests: UnsafeRequests,
    /// The latest, oldest first, each with whether it has been taken. Held while more are fetched.
    reports: tokio::sync::Mutex<Vec<(Report, bool)>>,
}

/// Why a connection was not made. Chrome itself learns only that its proxy said no.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// The host is empty when the connection failed before it named one.
    pub host: String,
    pub port: u16,
    /// Whether the rules refused the connection. Otherwise it failed.
    pub refused: bool,
    /// Whether it was refused only for not being public.
    pub is_private: bool,
    /// What happened and what to do next.
    pub message: String,
}

impl ProxyPort {
    pub(super) async fn open(link: EgressLink, number: u16, rules: Rules) -> io::Result<Self> {
        let socket = TcpSocket::new_v4()?;
        // Or the remains of its connections would keep the next listener from this number.
        socket.set_reuseaddr(true)?;
        socket.bind((Ipv4Addr::LOCALHOST, number).into())?;
        let socket = socket.listen(BACKLOG)?.into_std()?;
        let (report_status, status) = watch::channel(Status::default());
        let port = Self {
            address: socket.local_addr()?,
            wanted: watch::Sender::new(rules),
            status,
            interrupted: Arc::default(),
            unsafe_requests: UnsafeRequests::default(),
            reports: Default::default(),
        };
        let (wanted, interrupted) = (port.wanted.subscribe(), port.interrupted.clone());
        let unsafe_requests = port.unsafe_requests();
        tokio::spawn(
            Keeper { socket, link, wanted, status: report_status, interrupted, unsafe_requests }.run(),
        );
        port.in_force().await;
        Ok(port)
    }

    pub fn proxy_url(&self) -> String {
        format!("socks5://{}", self.address)
    }

    /// Returns the list of unsafe requests that the port's context keeps, and that the daemon is told of.
    pub fn unsafe_requests(&self) -> UnsafeRequests {
        self.unsafe_requests.clone()
    }

    pub fn port(&self) -> u16 {
        self.address.port()
    }

    /// Puts `rules` in force. On return, nothing that `rules` refuse passes any more, on open connections either.
    pub async fn set_rules(&self, rules: Rules) {
        self.wanted.send_if_modified(|wanted| std::mem::replace(wanted, rules) != *wanted);
        self.in_force().await;
    }

    /// Waits until the wanted rules are in force. Every step of the keeper has a deadline, so this wait has one
    /// too.
    async fn in_force(&self) {
        let is_settled = |status: &Status| {
            status.rules.as_ref() == Some(&*self.wanted.borrow()) && !status.has_lost_its_daemon()
        };
        let mut status = self.status.clone();
        if !is_settled(&status.borrow()) {
            let _ = waiting_for("berth-egress", status.wait_for(is_settled)).await;
        }
    }

    /// Takes the new reports, oldest first and one for each destination. A report is here before Chrome sees the
    /// failure.
    pub async fn take_reports(&self) -> Vec<Report> {
        let mut reports = self.fetch_reports().await;
        let new = reports
            .iter_mut()
            .filter_map(|(report, taken)| (!std::mem::replace(taken, true)).then(|| report.clone()));
        let new = new.collect();
        // An outage explains nothing that fails after it.
        reports.retain(|(report, _)| !report.host.is_empty());
        new
    }

    /// Returns the latest reports, including those that were taken. It takes none.
    pub async fn latest_reports(&self) -> Vec<Report> {
        self.fetch_reports().await.iter().map(|(report, _)| report.clone()).collect()
    }

    async fn fetch_reports(&self) -> tokio::sync::MutexGuard<'_, Vec<(Report, bool)>> {
        let mut reports = self.reports.lock().await;
        for report in self.ask_daemon().await {
            reports.retain(|(known, _)| (&known.host, known.port) != (&report.host, report.port));
            reports.push((report, false));
        }
        let excess = reports.len().saturating_sub(KEPT_REPORTS);
        reports.drain(..excess);
        reports
    }

    async fn ask_daemon(&self) -> Vec<Report> {
        self.in_force().await;
        let served = self.status.borrow().served.clone();
        let reply = match served {
            Some((daemon, handle)) => {
                waiting_for("the reports of berth-egress", daemon.take_reports(handle)).await
            }
            None => Err(LinkError::Ended),
        };
        let was_interrupted = self.interrupted.swap(false, Ordering::SeqCst);
        let (outage, reports) = match reply {
            Ok(reply) => (was_interrupted.then_some(DAEMON_BACK), reply.reports),
            // Perhaps only slow: the heartbeat decides.
            Err(LinkError::Silent(_)) if !was_interrupted => (None, Vec::new()),
            Err(_) => (Some(NO_DAEMON), Vec::new()),
        };
        let outage = outage.map(|message| Report {
            host: String::new(),
            port: 0,
            refused: false,
            is_private: false,
            message: message.into(),
        });
        outage.into_iter().chain(reports.into_iter().map(Report::from)).collect()
    }
}

impl Report {
    /// Whether this may be why `url` failed to load.
    pub fn concerns(&self, url: &str) -> bool {
        let names_it = |url: Url| {
            let host = url.host_str().and_then(|host| host.parse::<Host>().ok());
            host.is_some_and(|host| host.to_string() == self.host)
                && url.port_or_known_default() == Some(self.port)
        };
        self.host.is_empty() || Url::parse(url).is_ok_and(names_it)
    }
}

impl From<v1::take_reports_reply::Report> for Report {
    fn from(report: v1::take_reports_reply::Report) -> Self {
        let v1::HostPort { host, port } = report.destination.unwrap_or_default();
        Self {
            host,
            port: port.try_into().unwrap_or_default(),
            refused: report.refused,
            is_private: report.is_private,
            message: report.message,
        }
    }
}
