//! The way to the listener.
//!
//! Each call has a connection to itself, on which the listener first answers `Hello`. A failure
//! before that has certainly sent nothing, so a connection that went stale between calls is harmless.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use berth_config::{Package, Paths};
use berth_proto::access::Bearer;
use berth_proto::delivery::Delivery;
use berth_proto::v1::agent_client::AgentClient;
use berth_proto::v1::{CallReply, CallRequest, HelloReply, HelloRequest, call_reply};
use berth_proto::{VERSION, socket};
use futures_util::{Stream, StreamExt, stream};
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout};
use tonic::Code;
use tonic::transport::Channel;

use crate::error::CallError;
use crate::order::{Order, OrderGuard};
use crate::receipts::{Receipt, Receipts};
use crate::running::RunningCalls;
use crate::starter::Starter;

pub(crate) const HELLO_DEADLINE: Duration = Duration::from_secs(15);
/// How long to wait for systemd to bring a listener back.
const RESTART_DEADLINE: Duration = Duration::from_secs(12);
const SPARE_DEADLINE: Duration = Duration::from_secs(1);
const FOLLOW_AGAIN_AFTER: Duration = Duration::from_secs(2);
/// Each holds a socket, and a process is commonly allowed 1,024 files.
const MAX_CALLS: usize = 800;
const MAX_SPARES: usize = 16;

pub(crate) struct Daemons {
    allow_private: Vec<String>,
    starter: Starter,
    calls: Semaphore,
    pub(crate) order: Order,
    /// The connections of the last calls that ended well.
    spares: Mutex<Vec<Channel>>,
    receipts: Receipts,
    pub(crate) actions: RunningCalls<Answered>,
}

/// How a call ended.
#[derive(Clone)]
pub(crate) struct Answered {
    pub(crate) reply: CallReply,
    /// The greeting of the listener that was asked, if one was reached.
    pub(crate) hello: Option<Arc<HelloReply>>,
    pub(crate) receipt: Option<Receipt>,
    /// Whether the reply is that of an earlier request.
    pub(crate) is_repeat: bool,
}

impl From<CallError> for Answered {
    fn from(error: CallError) -> Self {
        let reply =
            CallReply { result: Some(call_reply::Result::Failure(error.into())), ..Default::default() };
        Self { reply, hello: None, receipt: None, is_repeat: false }
    }
}

/// A listener that has just answered, and has let the bearer in.
#[derive(Clone)]
pub(crate) struct Greeted {
    pub(crate) channel: Channel,
    pub(crate) bearer: Bearer,
    pub(crate) hello: Arc<HelloReply>,
}

impl Daemons {
    pub(crate) fn new(allow_private: Vec<String>) -> Arc<Self> {
        Arc::new(Self {
            allow_private,
            starter: Starter::default(),
            calls: Semaphore::new(MAX_CALLS),
            order: Order::default(),
            spares: Mutex::default(),
            receipts: Receipts::default(),
            actions: RunningCalls::default(),
        })
    }

    /// Starts the daemons in the background, so that the first call finds them running.
    pub(crate) fn warm_up(self: &Arc<Self>) {
        let daemons = self.clone();
        tokio::spawn(async move {
            match daemons.reach(&Bearer::None).await {
                Ok(greeted) => daemons.keep(greeted),
                Err(error) => tracing::warn!("{error}"),
            }
        });
    }

    /// Runs one tool. Dropping the future cancels it. An `action` is a call that must not run twice.
    pub(crate) async fn call(
        &self,
        (listener, lead): (Greeted, OrderGuard),
        mut request: CallRequest,
        action: Option<&str>,
    ) -> Result<Answered, CallError> {
        let _slot = self.calls.try_acquire().map_err(|_| CallError::TooManyCalls(MAX_CALLS))?;
        request.allow_private.clone_from(&self.allow_private);
        let send = async |listener: Greeted| {
            let response = agent(&listener.channel).call(listener.bearer.sends(request.clone())).await?;
            let Delivery { receipt, is_repeat } = Delivery::read(response.metadata());
            let receipt = receipt.map(|text| self.receipts.issue(text, listener.channel.clone()));
            let hello = Some(listener.hello.clone());
            self.keep(listener);
            Ok::<_, tonic::Status>(Answered { reply: response.into_inner(), hello, receipt, is_repeat })
        };

        self.receipts.catch_up(&listener.channel).await;
        let bearer = listener.bearer.clone();
        let status = match lead.send(send(listener)).await {
            Ok(answered) => return Ok(answered),
            Err(status) => status,
        };
        match action {
            None => send(self.reach(&bearer).await?).await.map_err(|status| refusal(&status)),
            Some(_)
                if matches!(
                    status.code(),
                    Code::Unimplemented | Code::Unauthenticated | Code::FailedPrecondition
                ) =>
            {
                Err(refusal(&status))
            }
            Some(tool) => Err(CallError::Lost { tool: tool.into(), cause: root_cause(&status) }),
        }
    }

    /// Keeps the connection for a later call.
    pub(crate) fn keep(&self, greeted: Greeted) {
        let mut spares = self.spares.lock();
        if spares.len() < MAX_SPARES {
            spares.push(greeted.channel);
        }
    }

    /// Starts the daemons first if need be, or in a system install waits for systemd to. Those of an older package are
    /// replaced, unless they are busy.
    pub(crate) async fn reach(&self, bearer: &Bearer) -> Result<Greeted, CallError> {
        let greeted = self.reach_any(bearer).await?;
        let packages = Package::own().zip(greeted.hello.package_version.as_ref());
        if !packages.is_some_and(|(own, theirs)| own.is_newer_than(theirs)) {
            return Ok(greeted);
        }
        let Some(attempt) = self.starter.upgrade() else { return Ok(greeted) };
        attempt.await?;
        self.reach_any(bearer).await
    }

    async fn reach_any(&self, bearer: &Bearer) -> Result<Greeted, CallError> {
        let paths = Paths::from_env()?;
        let socket = paths.agent_socket();
        // The listener answers a moment before pages have a network.
        if let Some(attempt) = self.starter.under_way() {
            attempt.await?;
        }
        let spare = self.spares.lock().pop();
        if let Some(channel) = spare {
            match timeout(SPARE_DEADLINE, greet(channel, bearer)).await {
                Ok(Err(CallError::Unanswered(_))) | Err(_) => self.spares.lock().clear(),
                Ok(greeted) => return greeted,
            }
        }
        match connect(&socket, bearer).await {
            Err(CallError::Unanswered(_)) if paths.is_system() => {
                paths.check_access(&socket)?;
                connect_once_restarted(&socket, bearer).await
            }
            Err(CallError::Unanswered(_)) => {
                self.starter.start().await?;
                connect(&socket, bearer).await
            }
            greeted => greeted,
        }
    }
}

/// What `Hello` would answer, at once and at each change, through restarts of the listener. It starts no
/// daemon, and ends when the bearer is no longer let in.
pub(crate) fn follow(bearer: Bearer) -> impl Stream<Item = HelloReply> + Send + use<> {
    let attempts = stream::unfold(bearer, async |bearer| {
        loop {
            let asking = async {
                let channel = socket::connect_quietly(&Paths::from_env().ok()?.agent_socket()).await.ok()?;
                Some(agent(&channel).follow(bearer.sends(HelloRequest {})).await)
            };
            match timeout(HELLO_DEADLINE, asking).await.ok().flatten() {
                Some(Ok(changes)) => return Some((changes.into_inner(), bearer)),
                Some(Err(status)) if status.code() == Code::Unauthenticated => return None,
                _ => tokio::time::sleep(FOLLOW_AGAIN_AFTER).await,
            }
        }
    });
    attempts
        .flat_map(|changes| changes.take_while(|it| std::future::ready(it.is_ok())))
        .filter_map(async |it| it.ok())
}

fn agent(channel: &Channel) -> AgentClient<Channel> {
    AgentClient::new(channel.clone()).max_decoding_message_size(socket::MAX_MESSAGE_BYTES)
}

async fn connect(path: &Path, bearer: &Bearer) -> Result<Greeted, CallError> {
    let greeting = async {
        let channel =
            socket::connect(path).await.map_err(|error| CallError::Unanswered(root_cause(&error)))?;
        greet(channel, bearer).await
    };
    let silent =
        |_| Err(CallError::Unanswered(format!("the listener was silent for {} s", HELLO_DEADLINE.as_secs())));
    timeout(HELLO_DEADLINE, greeting).await.unwrap_or_else(silent)
}

async fn connect_once_restarted(path: &Path, bearer: &Bearer) -> Result<Greeted, CallError> {
    let deadline = Instant::now() + RESTART_DEADLINE;
    loop {
        tokio::time::sleep(Duration::from_millis(100)).await;
        match connect(path, bearer).await {
            Err(CallError::Unanswered(_)) if Instant::now() < deadline => {}
            Err(CallError::Unanswered(cause)) => return Err(CallError::SystemDown(cause)),
            greeted => return greeted,
        }
    }
}

async fn greet(channel: Channel, bearer: &Bearer) -> Result<Greeted, CallError> {
    let hello = agent(&channel)
        .hello(bearer.sends(HelloRequest {}))
        .await
        .map_err(|status| refusal(&status))?
        .into_inner();
    Ok(Greeted { channel, bearer: bearer.clone(), hello: Arc::new(hello) })
}

fn refusal(status: &tonic::Status) -> CallError {
    match status.code() {
        Code::Unauthenticated => CallError::Unauthorized(status.message().into()),
        Code::FailedPrecondition => CallError::Cluster(status.message().into()),
        _ => CallError::Unanswered(root_cause(status)),
    }
}

/// How the daemons differ from what this client asks for.
pub(crate) fn mismatch(hello: &HelloReply) -> Option<String> {
    let version = (hello.version != VERSION)
        .then(|| format!("This client is Berth {VERSION}, but the daemons are {}", hello.version));
    let differences: Vec<_> =
        version.into_iter().chain(berth_config::differences(hello.settings.clone())).collect();
    (!differences.is_empty()).then(|| {
        let differences: Vec<_> = differences.iter().map(|sentence| sentence.trim_end_matches('.')).collect();
        let remedy = "The user can run `berth restart`, with this client's settings, to change that.";
        format!("{}. {remedy}", differences.join("; "))
    })
}

/// The outer layers say only "transport error".
pub(crate) fn root_cause(error: &(dyn Error + 'static)) -> String {
    match (error.source(), error.downcast_ref::<tonic::Status>()) {
        (Some(source), _) => root_cause(source),
        (None, Some(status)) if status.message().is_empty() => status.code().to_string(),
        (None, Some(status)) => status.message().to_owned(),
        (None, None) => error.to_string(),
    }
}
