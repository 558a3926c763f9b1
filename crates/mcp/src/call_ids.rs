//! Gives each tool call on standard input an id of its own for as long as rmcp has it.
//!
//! rmcp knows a request by its id alone. If a client used the id of a call that it had just cancelled, rmcp would send
//! the old call's last word as the new one's answer, and cancel the new one.

use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ClientRequest, GetExtensions, RequestId, ServerJsonRpcMessage,
};
use serde_json::json;

use crate::message::digest;

/// The id that the client gave a call, in that call's extensions.
#[derive(Clone)]
pub(crate) struct ClientId(pub(crate) RequestId);

#[derive(Default)]
pub(crate) struct CallIds {
    serial: u64,
    running: Vec<Call>,
}

struct Call {
    own_id: RequestId,
    client_id: RequestId,
    /// The digest of its tool and arguments.
    content: String,
}

impl CallIds {
    /// Gives the messages that rmcp is to get for one of the client's.
    pub(crate) fn receive(&mut self, mut message: ClientJsonRpcMessage) -> Vec<ClientJsonRpcMessage> {
        if let ClientJsonRpcMessage::Request(request) = &mut message
            && let ClientRequest::CallToolRequest(call) = &request.request
        {
            let content = digest(json!([call.params.name, call.params.arguments]));
            // One answer under that id serves both.
            if self.running.iter().any(|call| call.client_id == request.id && call.content == content) {
                return Vec::new();
            }
            self.serial += 1;
            let own_id = RequestId::String(format!("berth call {}", self.serial).into());
            let client_id = std::mem::replace(&mut request.id, own_id.clone());
            request.request.extensions_mut().insert(ClientId(client_id.clone()));
            self.running.push(Call { own_id, client_id, content });
        }
        let cancelled = cancelled_id(&mut message).cloned();
        let calls = self.running.extract_if(.., |call| Some(&call.client_id) == cancelled.as_ref());
        let cancel = |call: Call| {
            let mut copy = message.clone();
            *cancelled_id(&mut copy)? = call.own_id;
            Some(copy)
        };
        let cancels: Vec<_> = calls.filter_map(cancel).collect();
        if cancels.is_empty() { vec![message] } else { cancels }
    }

    /// Puts the client's id back into the answer to a call.
    pub(crate) fn send(&mut self, message: &mut ServerJsonRpcMessage) {
        let id = match message {
            ServerJsonRpcMessage::Response(response) => Some(&mut response.id),
            ServerJsonRpcMessage::Error(error) => error.id.as_mut(),
            _ => None,
        };
        if let Some(id) = id
            && let Some(index) = self.running.iter().position(|call| call.own_id == *id)
        {
            *id = self.running.swap_remove(index).client_id;
        }
    }
}

fn cancelled_id(message: &mut ClientJsonRpcMessage) -> Option<&mut RequestId> {
    let ClientJsonRpcMessage::Notification(message) = message else { return None };
    let ClientNotification::CancelledNotification(cancel) = &mut message.notification else { return None };
    cancel.params.request_id.as_mut()
}
