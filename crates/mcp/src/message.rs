//! Reads one message of a client's, from a line or from a request's body.

use std::io::Read;

use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, RequestId};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

pub(crate) enum Line {
    Message(Box<ClientJsonRpcMessage>),
    Refused(ErrorData, Option<RequestId>),
    Ignored,
}

pub(crate) fn parse(line: &[u8]) -> Line {
    if line.trim_ascii().is_empty() {
        return Line::Ignored;
    }
    let mut message: Value = match serde_json::from_slice(line) {
        Ok(message) => message,
        Err(error) => {
            let problem = format!("The message cannot be read: {error}. Send well-formed JSON and Unicode.");
            return refuse(line, ErrorData::parse_error(problem, None));
        }
    };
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
        // Berth asks the client nothing, and a stray response would end rmcp's handshake.
        Ok(_) => Line::Ignored,
        Err(_) => {
            let problem = "The message is not a JSON-RPC 2.0 request of MCP. Send one object a line.";
            refuse(line, ErrorData::invalid_request(problem, None))
        }
    }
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
