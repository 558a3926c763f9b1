//! Joins a browser's WebSocket to the listener's view of one session.

use std::time::Duration;

use axum::extract::WebSocketUpgrade;
use axum::extract::ws::{Message, WebSocket};
use axum::http::StatusCode;
use axum::response::Response;
use berth_proto::v1::people_client::PeopleClient;
use berth_proto::v1::{Ticket, ViewUpdate, ViewerMessage, view_update, viewer_message};
use berth_proto::{json, socket};
use futures_util::stream::{self, SplitStream};
use futures_util::{SinkExt, Stream, StreamExt};
use tokio::time::timeout;
use tonic::transport::Channel;

use crate::Server;
use crate::listener::Refusal;

const PING_EVERY: Duration = Duration::from_secs(15);
/// A person's page takes a longer silence than this for a stalled line.
const BEAT_EVERY: Duration = Duration::from_secs(1);
const SILENCE: Duration = Duration::from_secs(120);
const WATCHER_MESSAGE_BYTES: usize = 4096;
/// This is room for a long paste, and for several parts of a file.
const PERSON_MESSAGE_BYTES: usize = 4 << 20;

/// Without a ticket, the browser's first message must say what it may watch.
pub(crate) async fn serve(
    server: &Server,
    upgrade: WebSocketUpgrade,
    ticket: Option<Ticket>,
) -> Result<Response, Refusal> {
    let busy =
        |_| Refusal(StatusCode::SERVICE_UNAVAILABLE, "Too many live views are open. Close some.".into());
    // Anyone can begin to watch, so watchers are counted. A link has one viewer at a time.
    let place =
        ticket.is_none().then(|| server.watchers.clone().try_acquire_owned()).transpose().map_err(busy)?;
    let listener = server.listener().await?;
    let largest = if ticket.is_some() { PERSON_MESSAGE_BYTES } else { WATCHER_MESSAGE_BYTES };
    Ok(upgrade.max_message_size(largest).max_frame_size(largest).on_upgrade(async move |socket| {
        relay(socket, listener, ticket).await;
        drop(place);
    }))
}

async fn relay(socket: WebSocket, listener: Channel, ticket: Option<Ticket>) -> Option<()> {
    let (mut browser, incoming) = socket.split();
    let has_control = ticket.is_some();
    let opening =
        ticket.map(|ticket| ViewerMessage { number: 0, kind: Some(viewer_message::Kind::Control(ticket)) });
    let messages = stream::iter(opening).chain(messages_of(incoming));
    let mut listener = PeopleClient::new(listener).max_decoding_message_size(socket::MAX_MESSAGE_BYTES);
    let mut updates = listener.view(messages).await.ok()?.into_inner();
    let (mut pings, mut beats) = (tokio::time::interval(PING_EVERY), tokio::time::interval(BEAT_EVERY));
    beats.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Skip);
    loop {
        let message = tokio::select! {
            _ = pings.tick() => Message::Ping(Default::default()),
            _ = beats.tick(), if has_control => Message::Text("{}".into()),
            update = updates.next() => match update {
                Some(Ok(ViewUpdate { kind: Some(view_update::Kind::Picture(jpeg)) })) => Message::Binary(jpeg.into()),
                Some(Ok(update)) => Message::Text(json::write("ViewUpdate", &update).into()),
                _ => Message::Close(None),
            },
        };
        let is_last = matches!(message, Message::Close(_));
        timeout(SILENCE, browser.send(message)).await.ok()?.ok().filter(|()| !is_last)?;
    }
}

/// Reads a viewer's messages. The stream ends with the first that cannot be read.
fn messages_of(incoming: SplitStream<WebSocket>) -> impl Stream<Item = ViewerMessage> + Send {
    stream::unfold(incoming, |mut incoming| async move {
        loop {
            match timeout(SILENCE, incoming.next()).await.ok()??.ok()? {
                Message::Text(text) => {
                    return Some((json::read("ViewerMessage", text.as_bytes())?, incoming));
                }
                Message::Ping(_) | Message::Pong(_) => {}
                Message::Binary(_) | Message::Close(_) => return None,
            }
        }
    })
}
