//! Tells systemd that a daemon is ready, and for its watchdog that it still answers.

use std::future::pending;
use std::time::Duration;

use berth_config::{Paths, own_port};
use berth_proto::socket;
use berth_proto::v1::PingRequest;
use berth_proto::v1::egress_client::EgressClient;
use sd_notify::NotifyState;

use crate::operator::{answer, running_settings};
use crate::poll::poll;

/// What shows that a daemon does its job.
#[derive(Clone, Copy)]
pub(crate) enum Probe {
    Listener,
    Egress,
    /// The daemon serves a port on one thread, so its server runs as long as the probe does.
    Port,
}

impl Probe {
    pub(crate) async fn passes(self, paths: &Paths) -> bool {
        match self {
            Self::Listener => running_settings(paths).await.is_some(),
            Self::Egress => match socket::connect(&paths.egress_socket()).await {
                Ok(channel) => answer(EgressClient::new(channel).ping(PingRequest {})).await.is_ok(),
                Err(_) => false,
            },
            Self::Port => own_port(paths, std::process::id()).is_some(),
        }
    }
}

pub(crate) async fn reporting<T>(probe: Probe, daemon: impl Future<Output = T>) -> T {
    let reports = async {
        if let (Some(_), Ok(paths)) = (std::env::var_os("NOTIFY_SOCKET"), Paths::from_env()) {
            report(probe, &paths).await;
        }
        pending().await
    };
    tokio::select! {
        biased;
        outcome = Box::pin(daemon) => outcome,
        never = reports => never,
    }
}

async fn report(probe: Probe, paths: &Paths) {
    // The deadlines are systemd's.
    let passed = async || poll(Duration::MAX, async || probe.passes(paths).await.then_some(())).await;
    passed().await;
    let _ = sd_notify::notify(&[NotifyState::Ready]);
    let Some(patience) = sd_notify::watchdog_enabled() else { return };
    loop {
        tokio::time::sleep(patience / 3).await;
        passed().await;
        let _ = sd_notify::notify(&[NotifyState::Watchdog]);
    }
}
