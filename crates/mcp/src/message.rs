//! Reads a client's message or batch, from a line or from a request's body.

use std::io::Read;

use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, RequestId};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use sha2::{Digest, Sha256};

/// The one version of MCP that has batches.
pub(crate) const BATCH_VERSION: &str = "2025-03-26";
const MAX_BATCH: usize = 100;

pub(crate) enum Line {
    Message(Box<ClientJsonRpcMessage>),
    /// The line holds a batch, none of whose members is a batch.
    Batch(Vec<Line>),
    Refused(ErrorData, Option<RequestId>),
    /// The line holds an answer to a request of the server's.
    Answer(Box<ClientJsonRpcMessage>),
    Ignored,
}

pub(crate) fn parse(line: &[u8]) -> Line {
    if line.trim_ascii().is_empty() {
        return Line::Ignored;
    }
    match serde_json::from_slice(line) {
        Ok(Value::Array(members)) if (1..=MAX_BATCH).contains(&members.len()) => {
            Line::Batch(members.into_iter().map(member_of_batch).collect())
        }
        Ok(Value::Array(_)) => {
            let problem =
                format!("A batch has 1 to {MAX_BATCH} messages, so none of these was run. Send that many.");
            Line::Refused(ErrorData::invalid_request(problem, None), None)
        }
        Ok(message) => one_message(message, line),
        Err(error) => {
            let problem = format!("The message cannot be read: {error}. Send well-formed JSON and Unicode.");
            refuse(line, ErrorData::parse_error(problem, None))
        }
    }
}

/// Refuses a batch under any protocol `version` but its own.
pub(crate) fn check_batch_version(version: &str) -> Result<(), ErrorData> {
    if version == BATCH_VERSION {
        return Ok(());
    }
    let problem = format!(
        "Only MCP {BATCH_VERSION} has batches, and the version in use is {version:.20}. None of these messages was \
         run. Send them one by one."
    );
    Err(ErrorData::invalid_request(problem, None))
}

fn member_of_batch(member: Value) -> Line {
    let text = member.to_string();
    let line = one_message(member, text.as_bytes());
    if let Line::Message(message) = &line
        && let ClientJsonRpcMessage::Request(request) = &**message
        && matches!(request.request, ClientRequest::InitializeRequest(_))
    {
        let error = ErrorData::invalid_request("initialize may not be in a batch. Send it alone.", None);
        return Line::Refused(error, Some(request.id.clone()));
    }
    line
}

/// `line` is the text of `message`.
fn one_message(mut message: Value, line: &[u8]) -> Line {
    // Some clients write null for what they leave out.
    for parent in ["/params", ""] {
        if let Some(Value::Object(members)) = message.pointer_mut(parent) {
            members.retain(|name, value| !value.is_null() || name == "id");
        }
    }
    match serde_json::from_value(message) {
        Ok(message @ (ClientJsonRpcMessage::Request(_) | ClientJsonRpcMessage::Notification(_))) => {
            Line::Message(Box::new(message))
        }
        Ok(answer) => Line::Answer(Box::new(answer)),
        Err(_) => {
            let problem = "The message is not a JSON-RPC 2.0 request of MCP. Send one object a line.";
            refuse(line, ErrorData::invalid_request(problem, None))
        }
    }
}

/// Gives the same text for equal values, in whatever order their members were sent.
pub(crate) fn digest(mut value: Value) -> String {
    value.sort_all_objects();
    format!("{:.32x}", Sha256::digest(value.to_string()))
}

/// Looks for the id of a message whose other members are only skipped, however long or deep.
pub(crate) fn refuse(line: impl Read, error: ErrorData) -> Line {
    #[derive(Deserialize)]
    struct Envelope {
        id: Option<RequestId>,
        method: Option<IgnoredAny>,
    }
    match serde_json::from_reader(line) {
        Ok(Envelope { id: None, method: Some(_) }) => Line::Ignored,
        Ok(Envelope { id, .. }) => Line::Refused(error, id),
        Err(_) => Line::Refused(error, None),
    }
}
