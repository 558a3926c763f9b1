//! One connection to one run of the egress daemon.

use std::collections::HashSet;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use berth_browser::unsafe_requests::{Progress, UnsafeRequest};
use berth_config::Paths;
use berth_proto::handover::Handle;
use berth_proto::v1::egress_client::EgressClient;
use berth_proto::{handover, socket, v1};
use nix::sys::socket::{Shutdown, shutdown};
use tokio::net::UnixStream;
use tokio::sync::{Mutex, watch};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tonic::transport::Channel;
use url::Url;

use super::Rules;

/// A daemon that is silent for this long counts as dead.
const PATIENCE: Duration = Duration::from_secs(10);
/// Reports only explain a result, so they may not hold it up for long.
const REPORTS_PATIENCE: Duration = Duration::from_secs(3);
/// Longer than the daemon waits for a lookup.
const JUDGING_PATIENCE: Duration = Duration::from_secs(15);
const PING_EVERY: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
pub(super) enum LinkError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("{0}")]
    Connect(#[from] tonic::transport::Error),
    #[error("{}", .0.message())]
    Call(#[from] tonic::Status),
    #[error("it does not answer")]
    Silent(#[from] tokio::time::error::Elapsed),
    #[error("it cannot open another file")]
    Declined,
    #[error("the connection ended")]
    Ended,
}

pub(super) struct Daemon {
    client: EgressClient<Channel>,
    /// The daemon closes every port that came this way when the stream ends.
    ports: UnixStream,
    /// One handover at a time, so that each reads its own answer.
    turn: Mutex<()>,
    /// The handles of the ports that it serves. With none, nothing depends on its answering.
    serving: watch::Sender<HashSet<u64>>,
    given_up: CancellationToken,
}

impl Daemon {
    pub(super) async fn connect(paths: &Paths) -> Result<Self, LinkError> {
        let ports = UnixStream::connect(paths.egress_ports_socket()).await?;
        let client = EgressClient::new(socket::connect(&paths.egress_socket()).await?);
        let daemon = Self {
            client,
            ports,
            turn: Mutex::new(()),
            serving: watch::Sender::default(),
            given_up: CancellationToken::new(),
        };
        let version = daemon.ping().await?;
        daemon.hand_over(berth_sys::PeerLookup::socket()?.as_fd()).await?;
        tracing::info!(version, "connected to berth-egress");
        Ok(daemon)
    }

    /// Waits until the daemon has died or stopped answering, and takes every port from it.
    pub(super) async fn lost(&self) -> LinkError {
        let heartbeat = async {
            loop {
                let _ = self.serving.subscribe().wait_for(|handles| !handles.is_empty()).await;
                sleep(PING_EVERY).await;
                if let Err(error) = self.ping().await {
                    return error;
                }
            }
        };
        let cause = tokio::select! {
            cause = heartbeat => cause,
            () = self.given_up.cancelled() => LinkError::Ended,
            () = self.hung_up() => LinkError::Ended,
        };
        self.given_up.cancel();
        let _ = shutdown(self.ports.as_raw_fd(), Shutdown::Both);
        cause
    }

    pub(super) fn is_lost(&self) -> bool {
        self.given_up.is_cancelled()
    }

    async fn hung_up(&self) {
        while self.ports.readable().await.is_ok() {
            // Between handovers the daemon sends nothing, so anything to read is the end.
            let _turn = self.turn.lock().await;
            if !self.ports.try_read(&mut [0]).is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock) {
                return;
            }
        }
    }

    pub(super) async fn ping(&self) -> Result<String, LinkError> {
        Ok(timeout(PATIENCE, self.client.clone().ping(v1::PingRequest {})).await??.into_inner().version)
    }

    /// Gives a socket to the daemon. This must not be cancelled, or the next handover would read this one's answer.
    pub(super) async fn hand_over(&self, socket: BorrowedFd<'_>) -> Result<Handle, LinkError> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let handle = Handle(u64::from(std::process::id()) << 40 | SERIAL.fetch_add(1, Ordering::Relaxed));
        let _turn = self.turn.lock().await;
        let exchange = timeout(PATIENCE, async {
            handover::send(&self.ports, handle, socket).await?;
            self.read_answer().await
        });
        let taken = match self.given_up.run_until_cancelled(exchange).await {
            Some(Ok(Ok(taken))) => taken,
            _ => {
                self.given_up.cancel();
                return Err(LinkError::Ended);
            }
        };
        if taken { Ok(handle) } else { Err(LinkError::Declined) }
    }

    async fn read_answer(&self) -> io::Result<bool> {
        let mut answer = [0];
        loop {
            self.ports.readable().await?;
            match self.ports.try_read(&mut answer) {
                Ok(0) => return Err(io::ErrorKind::UnexpectedEof.into()),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                read => return read.map(|_| answer == [1]),
            }
        }
    }

    pub(super) async fn set_rules(&self, handle: Handle, rules: &Rules) -> Result<(), LinkError> {
        self.serving.send_if_modified(|handles| handles.insert(handle.0));
        let request = v1::SetPortRulesRequest { handle: handle.0, rules: Some(rules.0.clone()) };
        self.call(PATIENCE, self.client.clone().set_port_rules(request)).await.map(drop)
    }

    pub(super) async fn set_unsafe_requests(
        &self,
        handle: Handle,
        requests: &[UnsafeRequest],
    ) -> Result<(), LinkError> {
        let on_the_wire = |request: &UnsafeRequest| {
            let url = Url::parse(&request.url).ok()?;
            let (host, port) = (url.host_str()?.to_owned(), url.port_or_known_default()?.into());
            Some(v1::set_unsafe_requests_request::UnsafeRequest {
                id: request.serial,
                destination: Some(v1::HostPort { host, port }),
                is_sent: request.progress != Progress::Leaving,
            })
        };
        let requests = requests.iter().filter_map(on_the_wire).collect();
        let request = v1::SetUnsafeRequestsRequest { handle: handle.0, requests };
        self.call(PATIENCE, self.client.clone().set_unsafe_requests(request)).await.map(drop)
    }

    pub(super) async fn set_deadline(&self, uptime: Duration) -> Result<(), LinkError> {
        let request = v1::SetDeadlineRequest { uptime_ms: uptime.as_millis() as u64 };
        self.call(PATIENCE, self.client.clone().set_deadline(request)).await.map(drop)
    }

    pub(super) async fn take_reports(&self, handle: Handle) -> Result<v1::TakeReportsReply, LinkError> {
        let request = v1::TakeReportsRequest { handle: handle.0 };
        self.call(REPORTS_PATIENCE, self.client.clone().take_reports(request)).await
    }

    pub(super) async fn judge(
        &self,
        rules: Rules,
        destination: v1::HostPort,
    ) -> Result<v1::JudgeReply, LinkError> {
        let request = v1::JudgeRequest { rules: Some(rules.0), destination: Some(destination) };
        self.call(JUDGING_PATIENCE, self.client.clone().judge(request)).await
    }

    /// Takes a port from the daemon, and gives the daemon up if it does not comply.
    pub(super) async fn close(&self, handle: Handle) {
        self.serving.send_if_modified(|handles| handles.remove(&handle.0));
        let request = v1::ClosePortRequest { handle: handle.0 };
        if self.call(PATIENCE, self.client.clone().close_port(request)).await.is_err() {
            self.given_up.cancel();
        }
    }

    async fn call<T>(
        &self,
        patience: Duration,
        call: impl Future<Output = tonic::Result<tonic::Response<T>>>,
    ) -> Result<T, LinkError> {
        let reply = self.given_up.run_until_cancelled(timeout(patience, call)).await;
        Ok(reply.ok_or(LinkError::Ended)???.into_inner())
    }
}
