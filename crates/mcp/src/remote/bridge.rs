//! Carries a stdio client's messages to a remote Berth, and its answers back. Nothing is ever sent twice.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use berth_proto::v1::{ErrorCode, Failure};
use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use reqwest::{Method, RequestBuilder};
use rmcp::ErrorData;
use serde_json::{Value, json};
use sse_stream::SseStream;
use tokio::task::{AbortHandle, JoinSet};

use super::{Remote, RemoteError, kind_of};
use crate::batches::{Batches, Work};
use crate::order::Order;
use crate::output::Output;
use crate::render;
use crate::stdio;

/// Begins the `Mcp-Session-Id` of every bridge, by which Berth knows a request that a new bridge sends again.
pub(crate) const BRIDGE_PREFIX: &str = "bridge-";
const MAX_REQUESTS: usize = 800;
const LISTEN_AGAIN_AFTER: Duration = Duration::from_secs(10);
/// How long to wait for the answers to what a client sent just before it closed its end.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(5);

struct Bridge {
    remote: Remote,
    /// Berth keeps nothing under an id, so the bridge can have one whichever protocol its client speaks.
    session: String,
    /// The protocol version that `initialize` settled on.
    version: Mutex<Option<String>>,
    order: Order,
    batches: Mutex<Batches>,
    output: Output,
}

/// Carries messages between standard input and output and a remote Berth, until standard input ends.
pub(crate) async fn bridge(remote: Remote) -> anyhow::Result<()> {
    let bridge = Arc::new(Bridge {
        remote,
        session: format!("{BRIDGE_PREFIX}{}", crate::random_word()?),
        version: Mutex::default(),
        order: Order::default(),
        batches: Mutex::default(),
        output: Output::new(),
    });
    let (mut lines, mut tasks, mut requests) =
        (stdio::lines()?, JoinSet::new(), HashMap::<String, AbortHandle>::new());
    let mut listening = None;
    while let Some(line) = lines.recv().await {
        let Work { serve, write } = bridge.batches.lock().receive(line);
        for line in write {
            let _ = bridge.output.write(&line).await;
        }
        for message in serve.iter().map(|message| json!(message)) {
            while tasks.try_join_next().is_some() {}
            requests.retain(|_, task| !task.is_finished());
            if tasks.len() >= MAX_REQUESTS {
                let words = format!(
                    "{MAX_REQUESTS} calls are already running through this client. Wait for some of them."
                );
                bridge.fail(&message, RemoteError::Refused { status: 429, words }).await;
                continue;
            }
            if message["method"] == "notifications/initialized" {
                listening.get_or_insert_with(|| tokio::spawn(bridge.clone().listen()));
            } else if message["method"] == "notifications/cancelled" {
                requests.remove(&message["params"]["requestId"].to_string()).inspect(|task| task.abort());
            }
            let id = message.get("id").map(Value::to_string);
            requests.extend(id.zip(Some(tasks.spawn(bridge.clone().carry(message)))));
        }
    }
    let _ = tokio::time::timeout(DRAIN_TIMEOUT, tasks.join_all()).await;
    Ok(())
}

impl Bridge {
    fn request(&self, method: Method, message: &Value) -> RequestBuilder {
        let own_version = message["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"].as_str();
        let version = own_version.map(str::to_owned).or_else(|| self.version.lock().clone());
        let headers = [
            ("accept", Some("application/json, text/event-stream")),
            ("content-type", Some("application/json")),
            ("mcp-session-id", Some(&*self.session)),
            ("mcp-protocol-version", version.as_deref().filter(|_| message["method"] != "initialize")),
            ("mcp-method", message["method"].as_str()),
            ("mcp-name", message["params"]["name"].as_str()),
        ];
        let headers =
            headers.into_iter().filter_map(|(name, value)| Some((name.parse().ok()?, value?.parse().ok()?)));
        self.remote.request(method, &["mcp"]).headers(headers.collect())
    }

    async fn carry(self: Arc<Self>, message: Value) {
        let lead = self.order.lead(message["params"]["arguments"]["sessionId"].as_str()).await;
        let request = self.request(Method::POST, &message).body(message.to_string());
        match lead.send(self.clone().relay(request)).await {
            Ok(false) if message.get("id").is_some() => {
                self.fail(
                    &message,
                    RemoteError::Lost(self.remote.base.clone(), "its answer broke off".into()),
                )
                .await;
            }
            Ok(_) => {}
            Err(error) => self.fail(&message, error).await,
        }
    }

    /// Passes on all that the response holds. True if an answer was among it.
    async fn relay(self: Arc<Self>, request: RequestBuilder) -> Result<bool, RemoteError> {
        let response = self.remote.heard(request.send()).await?;
        if kind_of(&response).starts_with("application/json") {
            return Ok(self.pass_on(&self.remote.heard(response.bytes()).await?).await);
        } else if !response.status().is_success() {
            return Err(self.remote.refusal(response).await);
        }
        let pieces = stream::unfold((self.clone(), response), async |(bridge, mut response)| {
            let piece = bridge.remote.heard(response.chunk()).await.transpose()?;
            Some((piece, (bridge, response)))
        });
        let mut events = Box::pin(SseStream::from_bytes_stream(pieces));
        while let Some(Ok(event)) = events.next().await {
            if self.pass_on(event.data.unwrap_or_default().as_bytes()).await {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Passes one of the remote Berth's messages to the client, and returns whether it is an answer.
    async fn pass_on(self: &Arc<Self>, bytes: &[u8]) -> bool {
        let Some(message) = serde_json::from_slice::<Value>(bytes).ok().filter(|it| it["jsonrpc"] == "2.0")
        else {
            return false;
        };
        if let Some(version) = message["result"]["protocolVersion"].as_str() {
            *self.version.lock() = Some(version.into());
            self.batches.lock().set_version(version);
        }
        let is_answer = message.get("method").is_none();
        let line = self.batches.lock().send(message);
        if let Some(line) = line {
            let _ = self.output.write(&line).await;
        }
        is_answer
    }

    /// A tool's failure is a result, which the model gets to read.
    async fn fail(self: &Arc<Self>, request: &Value, error: RemoteError) {
        tracing::warn!("{error}");
        let Some(id) = request.get("id") else { return };
        let code = match error {
            RemoteError::Refused { status: 401 | 403, .. } => ErrorCode::Forbidden,
            RemoteError::Refused { status: 413 | 429, .. } => ErrorCode::LimitReached,
            // A proxy says so when Berth has gone in the middle of a request.
            RemoteError::Lost(..) | RemoteError::Refused { status: 502 | 504, .. } => {
                ErrorCode::ResultUncertain
            }
            _ => ErrorCode::BrowserUnavailable,
        };
        let mut answer = json!({ "jsonrpc": "2.0", "id": id });
        if request["method"] == "tools/call" {
            answer["result"] = json!(render::failure(
                &Failure { code: code.into(), message: error.to_string(), refusal: None },
                &[]
            ));
        } else {
            answer["error"] = json!(ErrorData::internal_error(error.to_string(), None));
        }
        self.pass_on(answer.to_string().as_bytes()).await;
    }

    /// Listens for word from the remote Berth that the tools have changed.
    async fn listen(self: Arc<Self>) {
        while !matches!(
            self.clone().relay(self.request(Method::GET, &Value::Null)).await,
            Err(RemoteError::Refused { status: 401, .. })
        ) {
            tokio::time::sleep(LISTEN_AGAIN_AFTER).await;
        }
    }
}
