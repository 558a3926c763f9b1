//! Turns what rmcp answers into one HTTP response: JSON if it is all there soon, and else a stream of events.

use std::convert::Infallible;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::stream::BoxStream;
use futures_util::{Stream, StreamExt, stream};
use serde::Deserialize;
use serde::de::IgnoredAny;
use sse_stream::SseStream;
use tokio::time::{Instant, timeout, timeout_at};

use super::delivery::Outbox;
use super::visit::ReceiptSlot;
use crate::receipts::Receipt;

/// Proxies and clients give up on a response that has not begun, or that has fallen silent.
pub(super) const BEGIN_AFTER: Duration = Duration::from_secs(4);
const SPEAK_EVERY: Duration = Duration::from_secs(15);
const COMMENT: Bytes = Bytes::from_static(b":\n\n");
const JSON: &str = "application/json";
const EVENTS: &str = "text/event-stream";

/// One JSON-RPC message for the client.
pub(super) struct Message {
    json: Bytes,
    is_answer: bool,
    receipt: Option<Receipt>,
}

impl Message {
    pub(super) fn new(json: impl Into<Bytes>) -> Self {
        #[derive(Deserialize)]
        struct Envelope {
            method: Option<IgnoredAny>,
        }
        let json = json.into();
        let is_answer = serde_json::from_slice::<Envelope>(&json).is_ok_and(|it| it.method.is_none());
        Self { json, is_answer, receipt: None }
    }
}

fn has_type(response: &Response, kind: &str) -> bool {
    let given = response.headers().get(header::CONTENT_TYPE);
    given.is_some_and(|given| given.as_bytes().starts_with(kind.as_bytes()))
}

pub(super) fn is_stream(response: &Response) -> bool {
    has_type(response, EVENTS)
}

/// Whether it refuses the HTTP request in plain words, and so holds no message.
pub(super) fn is_plain_refusal(response: &Response) -> bool {
    !response.status().is_success() && !has_type(response, JSON)
}

/// The messages in rmcp's response to one request. The answer among them takes the receipt in `slot`.
pub(super) fn messages_in(response: Response, slot: ReceiptSlot) -> BoxStream<'static, Message> {
    let texts = if is_stream(&response) {
        let events = SseStream::from_bytes_stream(response.into_body().into_data_stream());
        events.filter_map(async |event| event.ok()?.data.filter(|it| !it.is_empty()).map(Bytes::from)).boxed()
    } else if has_type(&response, JSON) {
        let whole = axum::body::to_bytes(response.into_body(), usize::MAX);
        stream::once(whole).filter_map(async |body| body.ok()).boxed()
    } else {
        stream::empty().boxed()
    };
    let with_receipt = move |json: Bytes| {
        let message = Message::new(json);
        Message { receipt: message.is_answer.then(|| slot.take()).flatten(), ..message }
    };
    texts.map(with_receipt).boxed()
}

/// Answers a batch with an array, or with a stream if it takes long.
pub(super) async fn of_batch(mut messages: BoxStream<'static, Message>, outbox: Outbox) -> Response {
    let (deadline, mut ready) = (Instant::now() + BEGIN_AFTER, Vec::new());
    loop {
        match timeout_at(deadline, messages.next()).await {
            Ok(Some(message)) => ready.push(message),
            Ok(None) => break,
            Err(_) => return events(stream::iter(ready).chain(messages), outbox),
        }
    }
    ready.retain(|message| message.is_answer);
    if ready.is_empty() {
        return StatusCode::ACCEPTED.into_response();
    }
    let answers = ready.iter().map(|message| &message.json[..]).collect::<Vec<_>>().join(&b',');
    ready.into_iter().for_each(|message| outbox.add(message.receipt));
    ([(header::CONTENT_TYPE, JSON)], [b"[", &answers[..], b"]"].concat()).into_response()
}

pub(super) fn events(messages: impl Stream<Item = Message> + Send + 'static, outbox: Outbox) -> Response {
    let events = messages.map(move |message| {
        outbox.add(message.receipt);
        Bytes::from([b"data: ", &message.json[..], b"\n\n"].concat())
    });
    let kept_alive = stream::unfold(Box::pin(events), async |mut events| {
        Some((timeout(SPEAK_EVERY, events.next()).await.unwrap_or(Some(COMMENT))?, events))
    });
    let body = Body::from_stream(stream::iter([COMMENT]).chain(kept_alive).map(Ok::<_, Infallible>));
    ([("content-type", EVENTS), ("x-accel-buffering", "no")], body).into_response()
}
