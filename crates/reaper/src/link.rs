//! The reaper's calls to the listener.

use std::time::Duration;

use anyhow::Context;
use berth_config::{Paths, ReaperSettings};
use berth_proto::socket;
use berth_proto::v1::operator_client::OperatorClient;
use berth_proto::v1::upkeep_client::UpkeepClient;
use berth_proto::v1::{self, SessionStatus};
use futures_util::FutureExt;
use tokio::net::UnixStream;
use tokio::time::timeout;
use tonic::transport::Channel;
use tonic::{Response, Streaming};

use crate::plan::{Fate, Session, Step};

/// Hibernating waits for a whole checkpoint.
const CALL_DEADLINE: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub(crate) struct Link {
    client: OperatorClient<Channel>,
    upkeep: UpkeepClient<Channel>,
    /// The listener's. Chrome shares its memory limit, which need not be the reaper's.
    pub(crate) pid: Option<i32>,
}

pub(crate) struct SessionChanges(Streaming<v1::WatchSessionsReply>);

impl Link {
    pub(crate) async fn connect(paths: &Paths) -> anyhow::Result<Self> {
        let path = paths.operator_socket();
        let channel = socket::connect_quietly(&path).await.map_err(|_| {
            anyhow::anyhow!("No listener answers at {}. Run `berth up --detach`.", path.display())
        })?;
        let pid = UnixStream::connect(&path).await.and_then(|it| it.peer_cred()).ok().and_then(|it| it.pid());
        let client =
            OperatorClient::new(channel.clone()).max_decoding_message_size(socket::MAX_MESSAGE_BYTES);
        Ok(Self { client, upkeep: UpkeepClient::new(channel), pid })
    }

    pub(crate) async fn watch(&self) -> anyhow::Result<SessionChanges> {
        let watching = answer(self.upkeep.clone().watch_sessions(v1::WatchSessionsRequest {})).await;
        watching.map(SessionChanges).context("Cannot watch the sessions")
    }

    pub(crate) async fn sessions(&self) -> anyhow::Result<Vec<Session>> {
        let request = v1::ListSessionsRequest { only_here: true, principal: None };
        let listed = answer(self.client.clone().list_sessions(request)).await;
        let read = |session: v1::list_sessions_reply::Session| {
            let summary = session.summary?;
            Some(Session {
                // The person's own browser holds its tabs, so it can only expire.
                status: if summary.browser.is_some() { SessionStatus::Hibernated } else { summary.status() },
                is_named: summary.name.is_some(),
                id: summary.session_id,
                last_used_at_ms: session.last_used_at_ms,
                is_busy: session.in_call || session.held.is_some(),
                can_hibernate: session.cannot_hibernate.is_none(),
                stays_when_idle: session.stays_when_idle.is_some(),
            })
        };
        Ok(listed.context("Cannot list the sessions")?.sessions.into_iter().filter_map(read).collect())
    }

    /// The listener declines when the session was used or closed since it was listed, which is no failure.
    pub(crate) async fn take(&self, step: Step) -> anyhow::Result<()> {
        let Step { session_id, last_used_at_ms, fate, why } = step;
        let (session, mut client) = (session_id.clone(), self.client.clone());
        let (to, verb) = match fate {
            Fate::Freeze => (Some(SessionStatus::Frozen), "freeze"),
            Fate::Hibernate | Fate::Evict => (Some(SessionStatus::Hibernated), "hibernate"),
            Fate::Expire => (None, "expire"),
        };
        let done = match to {
            Some(to) => {
                let request = v1::RestSessionRequest { session_id, last_used_at_ms, to: Some(to.into()) };
                let reply = match fate {
                    Fate::Evict => answer(client.evict_session(request)).await,
                    _ => answer(client.rest_session(request)).await,
                };
                reply.map(|reply| reply.status() == to)
            }
            None => {
                let request = v1::ExpireSessionRequest { session_id, last_used_at_ms };
                answer(client.expire_session(request)).await.map(|reply| reply.expired)
            }
        };
        match done {
            Ok(true) => tracing::info!(session, why, "{verb}"),
            Err(status) if status.code() != tonic::Code::NotFound => {
                anyhow::bail!("Cannot {verb} session {session}: {}", status.message())
            }
            _ => {}
        }
        Ok(())
    }

    pub(crate) async fn prune(&self, settings: &ReaperSettings) -> anyhow::Result<()> {
        let request = v1::PruneRequest {
            max_age_ms: Some(settings.prune_after.as_millis() as u64),
            max_bytes: Some(u64::from(settings.max_artifacts_mb) * 1_000_000),
            max_log_bytes: Some(u64::from(settings.max_logs_mb) * 1_000_000),
        };
        let pruned = answer(self.upkeep.clone().prune(request)).await.context("Cannot prune old files")?;
        if pruned.files > 0 {
            tracing::info!(pruned.files, pruned.bytes, "pruned old files");
        }
        Ok(())
    }

    pub(crate) async fn close_orphan_tabs(&self) -> anyhow::Result<()> {
        let reply = answer(self.upkeep.clone().close_orphan_tabs(v1::CloseOrphanTabsRequest {})).await;
        let tabs = reply.context("Cannot close orphan tabs")?.closed;
        if tabs > 0 {
            tracing::info!(tabs, "closed tabs that belong to no session");
        }
        Ok(())
    }
}

impl SessionChanges {
    /// Waits until a session has woken, and takes all such news that has piled up.
    pub(crate) async fn next(&mut self) -> anyhow::Result<()> {
        let mut heard = Some(self.0.message().await);
        while let Some(message) = heard {
            message?.context("The listener stopped")?;
            heard = self.0.message().now_or_never();
        }
        Ok(())
    }
}

async fn answer<T>(call: impl Future<Output = tonic::Result<Response<T>>>) -> tonic::Result<T> {
    let late = |_| tonic::Status::deadline_exceeded("the listener did not answer in time");
    Ok(timeout(CALL_DEADLINE, call).await.map_err(late)??.into_inner())
}
