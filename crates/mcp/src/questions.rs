//! Asks a client on standard input something in the middle of a call.
//!
//! Before MCP 2026-07-28 a server sends a request of its own. From then on it ends the call with `input_required`, and the
//! client calls again with the answer. The call is then parked in between, so that the code that asks is the same for both.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult, InputRequiredResult};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, Peer, RoleServer};
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};
use tokio_util::task::AbortOnDropHandle;

/// The first version of MCP in which a server sends no requests.
const WITHOUT_REQUESTS: &str = "2026-07-28";
const ROOTS_PATIENCE: Duration = Duration::from_secs(10);
const PERSON_PATIENCE: Duration = Duration::from_secs(600);
const MAX_PARKED: usize = 100;
/// The key of the one question in a result.
const KEY: &str = "question";

/// One call's way to its client. The default one gets no answers.
#[derive(Clone, Default)]
pub(crate) struct Questions {
    way: Option<Way>,
    has_roots: bool,
    has_forms: bool,
}

#[derive(Clone)]
enum Way {
    Request(Peer<RoleServer>),
    Result(mpsc::Sender<(Value, oneshot::Sender<Value>)>),
}

/// A call that runs by itself, with the questions that it has.
struct Conversation {
    call: AbortOnDropHandle<CallToolResult>,
    questions: mpsc::Receiver<(Value, oneshot::Sender<Value>)>,
}

/// The calls that wait for their client to come back, oldest first, each under its `requestState`.
#[derive(Default)]
pub(crate) struct Parked(Mutex<VecDeque<(String, Conversation, oneshot::Sender<Value>)>>);

impl Questions {
    /// Lists the client's roots that are folders of this machine.
    pub(crate) async fn roots(&self) -> Vec<PathBuf> {
        let listed = if self.has_roots {
            self.ask(json!({ "method": "roots/list" }), ROOTS_PATIENCE).await
        } else {
            None
        };
        let folder = |root: &Value| {
            url::Url::parse(root["uri"].as_str()?)
                .ok()
                .filter(|it| it.scheme() == "file")?
                .to_file_path()
                .ok()
        };
        listed.iter().filter_map(|it| it["roots"].as_array()).flatten().filter_map(folder).collect()
    }

    /// Whether the client can put a question to its person.
    pub(crate) fn has_forms(&self) -> bool {
        self.has_forms
    }

    /// Asks the client's person for a yes. Gives `None` if nobody was asked, or nobody answered.
    pub(crate) async fn confirm(&self, message: &str, label: &str) -> Option<bool> {
        let schema = json!({ "type": "object", "properties": { "allow": { "type": "boolean", "title": label } }, "required": ["allow"] });
        let request = json!({ "method": "elicitation/create", "params": { "message": message, "requestedSchema": schema } });
        let answer = self.has_forms.then(|| self.ask(request, PERSON_PATIENCE))?.await?;
        match answer["action"].as_str()? {
            "accept" => Some(answer["content"]["allow"] == true),
            "decline" => Some(false),
            _ => None,
        }
    }

    async fn ask(&self, request: Value, patience: Duration) -> Option<Value> {
        let asking = async {
            match self.way.as_ref()? {
                Way::Request(peer) => {
                    Some(json!(peer.send_request(serde_json::from_value(request).ok()?).await.ok()?))
                }
                Way::Result(questions) => {
                    let (sender, answer) = oneshot::channel();
                    questions.send((request, sender)).await.ok()?;
                    answer.await.ok()
                }
            }
        };
        tokio::time::timeout(patience, asking).await.ok()?
    }
}

impl Parked {
    /// Runs the call that `start` makes, or goes on with the parked one that `request` answers.
    pub(crate) async fn converse(
        &self,
        mut request: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
        start: impl FnOnce(CallToolRequestParams, Questions) -> BoxFuture<'static, CallToolResult>,
    ) -> Result<CallToolResponse, ErrorData> {
        let offered = json!(context.client_capabilities());
        let forms = &offered["elicitation"];
        let (has_roots, has_forms) = (
            offered["roots"].is_object(),
            forms["form"].is_object() || (forms.is_object() && forms["url"].is_null()),
        );
        if !(has_roots || has_forms)
            || context.protocol_version().is_none_or(|it| *it.to_string() < *WITHOUT_REQUESTS)
        {
            return Ok(start(
                request,
                Questions { way: Some(Way::Request(context.peer.clone())), has_roots, has_forms },
            )
            .await
            .into());
        }
        let mut conversation = self.resume(&mut request).unwrap_or_else(|| {
            let (sender, questions) = mpsc::channel(1);
            let call = start(request, Questions { way: Some(Way::Result(sender)), has_roots, has_forms });
            Conversation { call: AbortOnDropHandle::new(tokio::spawn(call)), questions }
        });
        let failed = |error: &dyn std::fmt::Display| ErrorData::internal_error(error.to_string(), None);
        let (question, answer) = tokio::select! {
            result = &mut conversation.call => return result.map(Into::into).map_err(|it| failed(&it)),
            Some(asked) = conversation.questions.recv() => asked,
        };
        let (state, mut parked) = (crate::random_word().map_err(|it| failed(&it))?, self.0.lock());
        if parked.len() == MAX_PARKED {
            parked.pop_front();
        }
        parked.push_back((state.clone(), conversation, answer));
        let questions = serde_json::from_value(json!({ KEY: question })).map_err(|it| failed(&it))?;
        Ok(InputRequiredResult::new(Some(questions), Some(state)).into())
    }

    fn resume(&self, request: &mut CallToolRequestParams) -> Option<Conversation> {
        let mut parked = self.0.lock();
        let index = parked.iter().position(|(state, ..)| Some(state) == request.request_state.as_ref())?;
        let (_, conversation, answer) = parked.remove(index)?;
        let _ =
            answer.send(request.input_responses.as_mut().and_then(|it| it.remove(KEY)).unwrap_or_default());
        Some(conversation)
    }
}
