//! Chooses which sessions to expire, and asks the listener to do it.

mod plan;

use std::time::{Duration, SystemTime};

use anyhow::Context;
use berth_config::{LiveSettings, Paths, Settings};
use berth_proto::socket;
use berth_proto::v1::operator_client::OperatorClient;
use berth_proto::v1::{ExpireSessionRequest, ListSessionsRequest};
use tokio::time::{sleep, timeout};
use tonic::transport::Channel;

use crate::plan::Plan;

const CALL_DEADLINE: Duration = Duration::from_secs(30);
/// Sessions that fall due this close together are expired in one pass.
const SHORTEST_PAUSE: Duration = Duration::from_millis(250);

/// Expires sessions as they fall due, sleeping in between, until the future is dropped.
pub async fn run(paths: Paths) -> anyhow::Result<()> {
    let settings = LiveSettings::open(&paths)?;
    let mut retry = SHORTEST_PAUSE;
    loop {
        let reaper = settings.current().reaper.clone();
        let pause = match pass(&paths, reaper.max_idle).await {
            Ok(next_due) => {
                retry = SHORTEST_PAUSE;
                next_due
            }
            Err(error) => {
                // The first few failures are only a listener that is starting.
                if retry > 8 * SHORTEST_PAUSE {
                    tracing::warn!("{error:#}");
                }
                retry = (retry * 2).min(reaper.interval.max(SHORTEST_PAUSE));
                retry
            }
        };
        // The interval bounds how late an edit of the settings, or time spent suspended, is noticed.
        sleep(pause.min(reaper.interval).max(SHORTEST_PAUSE)).await;
    }
}

/// Expires the sessions that are due now.
pub async fn once(paths: Paths) -> anyhow::Result<()> {
    pass(&paths, Settings::load(&paths)?.reaper.max_idle).await.map(drop)
}

/// Returns the time until another session can be due.
async fn pass(paths: &Paths, max_idle: Duration) -> anyhow::Result<Duration> {
    let mut listener = connect(paths).await?;
    let listed = timeout(CALL_DEADLINE, listener.list_sessions(ListSessionsRequest {}))
        .await
        .context("The listener did not list its sessions in time")??;
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let plan = Plan::new(&listed.get_ref().sessions, now, max_idle);

    // One session that cannot be expired must not shelter those after it.
    let mut outcome = Ok(plan.next_due);
    for request in plan.expire {
        if let Err(error) = expire(&mut listener, request).await {
            outcome = Err(error.context("Cannot expire a session"));
        }
    }
    outcome
}

async fn connect(paths: &Paths) -> anyhow::Result<OperatorClient<Channel>> {
    let path = paths.operator_socket();
    let channel = socket::connect(&path).await.map_err(|_| {
        anyhow::anyhow!("No listener answers at {}. Run `berth up --detach`.", path.display())
    })?;
    Ok(OperatorClient::new(channel).max_decoding_message_size(socket::MAX_MESSAGE_BYTES))
}

async fn expire(listener: &mut OperatorClient<Channel>, request: ExpireSessionRequest) -> anyhow::Result<()> {
    let session = request.session_id.clone();
    match timeout(CALL_DEADLINE, listener.expire_session(request)).await? {
        Ok(reply) if reply.get_ref().expired => tracing::info!(session, "expired an idle session"),
        Err(status) if status.code() != tonic::Code::NotFound => return Err(status.into()),
        // It was used or closed since it was listed.
        _ => {}
    }
    Ok(())
}
