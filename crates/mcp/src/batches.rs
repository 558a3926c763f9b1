//! JSON-RPC batches on standard input: their messages are served one by one, and their answers go out as one array.

use std::collections::HashMap;

use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, ClientNotification, RequestId, ServerJsonRpcMessage};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::message::{Line, check_batch_version};

#[derive(Default)]
pub(crate) struct Batches {
    /// The protocol version that `initialize` agreed on.
    version: Option<String>,
    open: Vec<Batch>,
}

/// A batch that is not yet answered in full.
#[derive(Default)]
struct Batch {
    /// Whether each of its requests is answered or cancelled.
    requests: HashMap<RequestId, bool>,
    answers: Vec<Value>,
}

/// What is to be done about a line.
#[derive(Default)]
pub(crate) struct Work {
    pub(crate) serve: Vec<ClientJsonRpcMessage>,
    /// The lines to write at once.
    pub(crate) write: Vec<Value>,
}

impl Batches {
    pub(crate) fn set_version(&mut self, version: &str) {
        self.version = Some(version.into());
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.open.is_empty()
    }

    pub(crate) fn receive(&mut self, line: Line) -> Work {
        let mut work = Work::default();
        match line {
            Line::Batch(members) => match check_batch_version(self.version.as_deref().unwrap_or("none")) {
                Ok(()) => self.open_batch(members, &mut work),
                Err(error) => work.write.push(refusal(error, None)),
            },
            line => match self.admit(line, None) {
                Ok(message) => work.serve.extend(message),
                Err(refusal) => work.write.push(refusal),
            },
        }
        for message in &work.serve {
            if let Some(id) = cancelled_by(message) {
                work.write.extend(self.settle(id, None));
            }
        }
        work
    }

    /// Gives the line to write for a message to the client, unless that is an answer whose batch still waits.
    pub(crate) fn send(&mut self, message: Value) -> Option<Value> {
        let id = RequestId::deserialize(&message["id"]).ok().filter(|_| message.get("method").is_none());
        match id.filter(|id| self.open.iter().any(|batch| batch.requests.get(id) == Some(&false))) {
            Some(id) => self.settle(&id, Some(message)),
            None => Some(message),
        }
    }

    fn open_batch(&mut self, members: Vec<Line>, work: &mut Work) {
        let mut batch = Batch::default();
        for member in members {
            match self.admit(member, Some(&batch)) {
                Ok(message) => {
                    batch.requests.extend(message.as_ref().and_then(id_of).map(|id| (id.clone(), false)));
                    work.serve.extend(message);
                }
                Err(refusal) => batch.answers.push(refusal),
            }
        }
        if batch.requests.is_empty() {
            work.write.extend(batch.into_line());
        } else {
            self.open.push(batch);
        }
    }

    /// Refuses an id that a batch has: its answer is held back, so the request must not run as a new one.
    fn admit(&self, line: Line, own: Option<&Batch>) -> Result<Option<ClientJsonRpcMessage>, Value> {
        let is_taken = |id: &&RequestId| self.open.iter().chain(own).any(|it| it.requests.contains_key(*id));
        match line {
            Line::Message(message) => match id_of(&message).filter(is_taken) {
                Some(id) => {
                    let problem = "A batch that is not answered yet has this id, so this request was not run. \
                                   Wait for that answer.";
                    Err(refusal(ErrorData::invalid_request(problem, None), Some(id.clone())))
                }
                None => Ok(Some(*message)),
            },
            Line::Refused(error, id) => Err(refusal(error, id)),
            Line::Batch(_) | Line::Answer(_) | Line::Ignored => Ok(None),
        }
    }

    /// Takes the answer to a request, or its cancellation. Gives its batch's line if that was the last.
    fn settle(&mut self, id: &RequestId, answer: Option<Value>) -> Option<Value> {
        let index = self.open.iter().position(|batch| batch.requests.contains_key(id))?;
        let batch = self.open.get_mut(index)?;
        batch.requests.insert(id.clone(), true);
        batch.answers.extend(answer);
        batch.requests.values().all(|is_settled| *is_settled).then(|| self.open.remove(index))?.into_line()
    }
}

impl Batch {
    fn into_line(self) -> Option<Value> {
        (!self.answers.is_empty()).then_some(Value::Array(self.answers))
    }
}

fn refusal(error: ErrorData, id: Option<RequestId>) -> Value {
    json!(ServerJsonRpcMessage::error(error, id))
}

fn id_of(message: &ClientJsonRpcMessage) -> Option<&RequestId> {
    if let ClientJsonRpcMessage::Request(request) = message { Some(&request.id) } else { None }
}

/// The request that `message` cancels.
pub(crate) fn cancelled_by(message: &ClientJsonRpcMessage) -> Option<&RequestId> {
    let ClientJsonRpcMessage::Notification(message) = message else { return None };
    let ClientNotification::CancelledNotification(cancel) = &message.notification else { return None };
    cancel.params.request_id.as_ref()
}
