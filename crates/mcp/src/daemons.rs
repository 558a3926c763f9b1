//! The way to the listener.
//!
//! Each call has a connection to itself, on which the listener first answers `Hello`. A failure
//! before that has certainly sent nothing, so a connection that went stale between calls is harmless.

use std::collections::VecDeque;
use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use berth_config::Paths;
use berth_proto::tools::{Declaration, Invocation};
use berth_proto::v1::agent_client::AgentClient;
use berth_proto::v1::{CallReply, CallRequest, HelloReply, HelloRequest, SessionUse};
use berth_proto::{VERSION, socket};
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tonic::Code;
use tonic::transport::Channel;

use crate::error::CallError;
use crate::order::Order;
use crate::starter::Starter;

const HELLO_DEADLINE: Duration = Duration::from_secs(15);
const SPARE_DEADLINE: Duration = Duration::from_secs(1);
/// Each holds a socket, and a process is commonly allowed 1,024 files.
const MAX_CALLS: usize = 800;
const REMEMBERED_ACTIONS: usize = 10_000;

pub(crate) struct Daemons {
    allow_private: Vec<String>,
    starter: Starter,
    calls: Semaphore,
    order: Order,
    /// The connection of the last call that ended well.
    spare: Mutex<Option<AgentClient<Channel>>>,
    /// The ids of the actions sent, newest first. A restarted listener would take them for new.
    sent: Mutex<VecDeque<String>>,
    /// How the daemons last seen differ from what this client asks for.
    mismatch: Mutex<Option<String>>,
    /// The tools that they last said this client may not call.
    withheld: Mutex<Vec<String>>,
}

impl Daemons {
    pub(crate) fn new(allow_private: Vec<String>) -> Arc<Self> {
        Arc::new(Self {
            allow_private,
            starter: Starter::default(),
            calls: Semaphore::new(MAX_CALLS),
            order: Order::default(),
            spare: Mutex::default(),
            sent: Mutex::default(),
            mismatch: Mutex::default(),
            withheld: Mutex::default(),
        })
    }

    /// Starts the daemons in the background, so that the first call finds them running.
    pub(crate) fn warm_up(self: &Arc<Self>) {
        let daemons = self.clone();
        tokio::spawn(async move {
            if let Err(error) = daemons.reach().await {
                tracing::warn!("{error}");
            }
        });
    }

    pub(crate) fn mismatch(&self) -> Option<String> {
        self.mismatch.lock().clone()
    }

    pub(crate) fn withheld(&self) -> Vec<String> {
        self.withheld.lock().clone()
    }

    /// A client gives up on a server that is slow to list its tools, so this does not wait for long.
    pub(crate) async fn ask_what_is_withheld(&self) {
        let _ = tokio::time::timeout(HELLO_DEADLINE, self.reach()).await;
    }

    /// Runs one tool. Dropping the future cancels it.
    pub(crate) async fn call(
        &self,
        tool: &'static Declaration,
        Invocation { session_id, operation }: Invocation,
        call_id: String,
    ) -> Result<CallReply, CallError> {
        let _slot = self.calls.try_acquire().map_err(|_| CallError::TooManyCalls(MAX_CALLS))?;
        // A tool that can do without a session only reports on it, and need not wait.
        let lead =
            self.order.lead(session_id.as_deref().filter(|_| tool.session == SessionUse::Required)).await;
        let allow_private = self.allow_private.clone();

        let mut listener = self.reach().await?;
        let sent_before = !tool.read_only && self.note_sending(&call_id);
        let request =
            CallRequest { session_id, operation: Some(operation), allow_private, call_id, sent_before };
        let status = match lead.send(listener.call(request.clone())).await {
            Ok(reply) => {
                *self.spare.lock() = Some(listener);
                return Ok(reply.into_inner());
            }
            Err(status) => status,
        };
        if tool.read_only {
            let again = self.reach().await?.call(request).await;
            return again
                .map(tonic::Response::into_inner)
                .map_err(|status| CallError::Unanswered(root_cause(&status)));
        }
        if matches!(status.code(), Code::Unimplemented | Code::Unauthenticated) && !sent_before {
            self.sent.lock().retain(|id| *id != request.call_id);
            return Err(CallError::Unanswered(root_cause(&status)));
        }
        Err(CallError::Lost { tool, cause: root_cause(&status) })
    }

    /// True if this action has been sent before.
    fn note_sending(&self, call_id: &str) -> bool {
        let mut sent = self.sent.lock();
        let is_known = sent.iter().any(|id| id == call_id);
        if !is_known {
            sent.push_front(call_id.to_owned());
            sent.truncate(REMEMBERED_ACTIONS);
        }
        is_known
    }

    /// A listener that has just answered, started first if need be.
    async fn reach(&self) -> Result<AgentClient<Channel>, CallError> {
        let socket = Paths::from_env()?.agent_socket();
        // The listener answers a moment before pages have a network.
        if let Some(attempt) = self.starter.under_way() {
            attempt.await?;
        }
        let spare = self.spare.lock().take();
        let mut greeted = Err(String::new());
        if let Some(mut client) = spare
            && let Ok(Ok(hello)) = tokio::time::timeout(SPARE_DEADLINE, client.hello(HelloRequest {})).await
        {
            greeted = Ok((client, hello.into_inner()));
        }
        if greeted.is_err() {
            greeted = greet(&socket).await;
        }
        let (client, hello) = match greeted {
            Ok(greeted) => greeted,
            Err(_) => {
                self.starter.start().await?;
                greet(&socket).await.map_err(CallError::Unanswered)?
            }
        };
        self.withheld.lock().clone_from(&hello.withheld_tools);
        *self.mismatch.lock() = mismatch(hello);
        Ok(client)
    }
}

async fn greet(path: &Path) -> Result<(AgentClient<Channel>, HelloReply), String> {
    let greeting = async {
        let channel = socket::connect(path).await.map_err(|error| root_cause(&error))?;
        let mut client = AgentClient::new(channel).max_decoding_message_size(socket::MAX_MESSAGE_BYTES);
        let hello = client.hello(HelloRequest {}).await.map_err(|status| root_cause(&status))?;
        Ok((client, hello.into_inner()))
    };
    let silent = |_| Err(format!("the listener was silent for {} s", HELLO_DEADLINE.as_secs()));
    tokio::time::timeout(HELLO_DEADLINE, greeting).await.unwrap_or_else(silent)
}

fn mismatch(hello: HelloReply) -> Option<String> {
    let version = (hello.version != VERSION)
        .then(|| format!("This client is Berth {VERSION}, but the daemons are {}", hello.version));
    let differences: Vec<_> = version.into_iter().chain(berth_config::differences(hello.settings)).collect();
    (!differences.is_empty()).then(|| {
        let differences: Vec<_> = differences.iter().map(|sentence| sentence.trim_end_matches('.')).collect();
        let remedy = "The user can run `berth restart`, with this client's settings, to change that.";
        format!("{}. {remedy}", differences.join("; "))
    })
}

/// The outer layers say only "transport error".
fn root_cause(error: &(dyn Error + 'static)) -> String {
    match (error.source(), error.downcast_ref::<tonic::Status>()) {
        (Some(source), _) => root_cause(source),
        (None, Some(status)) if status.message().is_empty() => status.code().to_string(),
        (None, Some(status)) => status.message().to_owned(),
        (None, None) => error.to_string(),
    }
}
