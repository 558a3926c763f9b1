//! The operator's calls to the listener, each under a deadline.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{anyhow, bail};
use berth_config::Paths;
use berth_proto::socket;
use berth_proto::v1::agent_client::AgentClient;
use berth_proto::v1::list_sessions_reply::Session;
use berth_proto::v1::operator_client::OperatorClient;
use berth_proto::v1::{self, StatusReply};
use berth_types::Secret;
use tonic::transport::Channel;
use tonic::{Code, Response, Status};

use crate::account::AsListener;

const DEADLINE: Duration = Duration::from_secs(15);
const HAND_BACK_DEADLINE: Duration = Duration::from_secs(120);
/// Chrome may have to start.
const EXAMINE_DEADLINE: Duration = Duration::from_secs(90);

pub(crate) struct Operator(OperatorClient<Channel>);

impl Operator {
    pub(crate) async fn connect(paths: &Paths) -> anyhow::Result<Self> {
        let channel = connect(paths, &paths.operator_socket()).await?;
        Ok(Self(OperatorClient::new(channel).max_decoding_message_size(socket::MAX_MESSAGE_BYTES)))
    }

    pub(crate) async fn status(&mut self) -> anyhow::Result<StatusReply> {
        answer(self.0.status(v1::StatusRequest {})).await
    }

    pub(crate) async fn examine(&mut self) -> anyhow::Result<v1::ExamineReply> {
        answer_within(EXAMINE_DEADLINE, self.0.examine(v1::ExamineRequest {})).await
    }

    pub(crate) async fn prepare_to_stop(&mut self) -> anyhow::Result<v1::PrepareToStopReply> {
        answer(self.0.prepare_to_stop(v1::PrepareToStopRequest {})).await
    }

    pub(crate) async fn sessions(&mut self) -> anyhow::Result<Vec<Session>> {
        Ok(answer(self.0.list_sessions(v1::ListSessionsRequest::default())).await?.sessions)
    }

    pub(crate) async fn story(&mut self, id: &str) -> anyhow::Result<v1::Story> {
        answer(self.0.tell_story(v1::TellStoryRequest { session_id: id.into() })).await
    }

    /// Returns whether there was such a session.
    pub(crate) async fn close_session(&mut self, id: &str) -> anyhow::Result<bool> {
        answer(async {
            match self.0.close_session(v1::CloseSessionRequest { session_id: id.to_owned() }).await {
                Err(status) if status.code() == Code::NotFound => Ok(Response::new(false)),
                reply => reply.map(|reply| reply.map(|_| true)),
            }
        })
        .await
    }

    /// Returns whether it was paused.
    pub(crate) async fn resume_session(&mut self, id: &str) -> anyhow::Result<bool> {
        let resuming = self.0.resume_session(v1::ResumeSessionRequest { session_id: id.into() });
        Ok(answer_within(HAND_BACK_DEADLINE, resuming).await?.was_paused)
    }

    pub(crate) async fn make_link(&mut self, id: &str, minutes: u32) -> anyhow::Result<String> {
        Ok(answer(self.0.make_link(v1::MakeLinkRequest { session_id: id.into(), minutes })).await?.url)
    }

    pub(crate) async fn make_watch_link(&mut self, session_id: Option<String>) -> anyhow::Result<String> {
        Ok(answer(self.0.make_watch_link(v1::MakeWatchLinkRequest { session_id })).await?.url)
    }

    pub(crate) async fn set_password(&mut self, principal: String, password: &Secret) -> anyhow::Result<()> {
        let password = password.expose().to_owned();
        answer(self.0.set_password(v1::SetPasswordRequest { password, principal })).await.map(drop)
    }

    pub(crate) async fn reload_settings(&mut self) -> anyhow::Result<()> {
        answer(self.0.reload_settings(v1::ReloadSettingsRequest {})).await.map(drop)
    }
}

/// The running daemons' settings, by the name of their variable.
pub(crate) async fn running_settings(paths: &Paths) -> Option<HashMap<String, String>> {
    let mut agent = AgentClient::new(socket::connect(&paths.agent_socket()).await.ok()?);
    Some(answer(agent.hello(v1::HelloRequest {})).await.ok()?.settings)
}

/// Connects to one of the listener's sockets. On the agents' socket, root connects as the owner.
pub(crate) async fn connect(paths: &Paths, socket: &Path) -> anyhow::Result<Channel> {
    paths.check_vault()?;
    paths.check_access(socket)?;
    let _owner = (socket == paths.agent_socket()).then(|| AsListener::new(paths)).transpose()?;
    socket::connect(socket).await.map_err(|_| {
        let start = if paths.is_system() {
            "`sudo berth up`, or set STATE_DIR if you mean a Berth of your own"
        } else {
            "`berth up --detach`"
        };
        anyhow!("Berth is not running in {}. Start it with {start}.", paths.state_dir().display())
    })
}

pub(crate) async fn answer<T>(call: impl Future<Output = Result<Response<T>, Status>>) -> anyhow::Result<T> {
    answer_within(DEADLINE, call).await
}

pub(crate) async fn answer_within<T>(
    deadline: Duration,
    call: impl Future<Output = Result<Response<T>, Status>>,
) -> anyhow::Result<T> {
    match tokio::time::timeout(deadline, call).await {
        Ok(reply) => reply.map(Response::into_inner).map_err(explain),
        Err(_) => bail!("The listener did not answer within {} s. Run `berth restart`.", deadline.as_secs()),
    }
}

pub(crate) fn explain(status: Status) -> anyhow::Error {
    if status.code() == Code::Unimplemented {
        anyhow!("The running daemons are too old for this command. Run `berth restart`.")
    } else if std::error::Error::source(&status).is_some() {
        // A status with a cause was made on this side, when the connection broke.
        anyhow!("The listener stopped before it answered. See `berth status`, then try again.")
    } else {
        anyhow!("{}", status.message())
    }
}
