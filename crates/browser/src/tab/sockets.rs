//! A tab's WebSockets, and the replies that an action is owed on them.
//!
//! Nothing marks a message as the reply to another, or as the action's. So what the page sends and
//! gets between actions is learned, and any other message during an action is taken for its doing.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use serde::Deserialize;
use tokio::time::Instant;

const MAX_SOCKETS: usize = 256;
const MAX_SHAPES: usize = 128;
const SHAPE_BYTES: usize = 200;

/// How long to wait for a reply to a message of a kind that has gone unanswered before.
const DOUBTFUL_PATIENCE: Duration = Duration::from_millis(500);
/// How long to wait for the next of several replies, since one may have answered them all.
const FURTHER_PATIENCE: Duration = Duration::from_millis(150);

/// The fields that the `Network.webSocket…` events have in common.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Traffic {
    request_id: String,
    #[serde(default)]
    response: Message,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Message {
    payload_data: String,
}

#[derive(Default)]
pub struct Sockets {
    open: HashMap<String, Socket>,
    in_action: bool,
    replies: u64,
    last_used: Option<Instant>,
}

#[derive(Default)]
struct Socket {
    sent: Chatter,
    received: Chatter,
    /// The running action's messages, less the replies so far.
    owed: u32,
    /// The shape of the action's last message, until anything has answered it.
    asked: Option<u64>,
    /// The shapes that have gone unanswered.
    ignored: HashSet<u64>,
    /// Whether it has said nothing new since it last left a message unanswered.
    is_mute: bool,
}

/// What goes one way on a socket between actions, by shape.
#[derive(Default)]
struct Chatter(HashMap<u64, Rhythm>);

struct Rhythm {
    first: Instant,
    last: Instant,
    count: u32,
}

impl Sockets {
    pub(super) fn hear(&mut self, method: &str, Traffic { request_id, response }: Traffic) {
        if method == "Network.webSocketClosed" {
            self.open.remove(&request_id);
            return;
        }
        if self.open.len() >= MAX_SOCKETS && !self.open.contains_key(&request_id) {
            return;
        }
        self.last_used = Some(Instant::now());
        let socket = self.open.entry(request_id).or_default();
        let shape = shape_of(&response.payload_data);
        // A handshake counts as an exchange, since the page's first message waits for it.
        match method {
            "Network.webSocketCreated" | "Network.webSocketFrameSent" => {
                if !self.in_action {
                    socket.sent.learn(shape);
                } else if !socket.sent.has(shape) {
                    (socket.owed, socket.asked) = (socket.owed.saturating_add(1), Some(shape));
                }
            }
            "Network.webSocketHandshakeResponseReceived" | "Network.webSocketFrameReceived" => {
                if !socket.received.has(shape) {
                    self.replies += u64::from(socket.owed > 0);
                    socket.take_reply();
                }
                if !self.in_action {
                    socket.received.learn(shape);
                }
            }
            _ => {}
        }
    }

    pub(super) fn set_in_action(&mut self, in_action: bool) {
        self.in_action = in_action;
        self.open.values_mut().for_each(|socket| (socket.owed, socket.asked) = (0, None));
    }

    pub(super) fn forget_all(&mut self) {
        self.open.clear();
    }

    pub fn are_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn were_used_within(&self, time: Duration) -> bool {
        self.last_used.is_some_and(|last| last.elapsed() < time)
    }

    /// Counts the replies that actions have had.
    pub fn replies(&self) -> u64 {
        self.replies
    }

    /// How long the next reply is worth waiting for, if one is owed.
    pub fn patience(&self) -> Option<Duration> {
        let patience = |socket: &Socket| match socket.asked {
            None => FURTHER_PATIENCE,
            Some(shape) if socket.is_mute || socket.ignored.contains(&shape) => DOUBTFUL_PATIENCE,
            Some(_) => Duration::MAX,
        };
        self.open.values().filter(|socket| socket.owed > 0).map(patience).max()
    }

    /// Stops expecting replies. True if some socket gave none to the action's last message.
    pub(crate) fn give_up(&mut self) -> bool {
        let mut unanswered = false;
        for socket in self.open.values_mut() {
            socket.owed = 0;
            let Some(shape) = socket.asked.take() else { continue };
            if socket.ignored.len() >= MAX_SHAPES {
                socket.ignored.clear();
            }
            socket.ignored.insert(shape);
            (socket.is_mute, unanswered) = (true, true);
        }
        unanswered
    }
}

impl Socket {
    fn take_reply(&mut self) {
        (self.owed, self.is_mute) = (self.owed.saturating_sub(1), false);
        if let Some(shape) = self.asked.take() {
            self.ignored.remove(&shape);
        }
    }
}

impl Chatter {
    fn learn(&mut self, shape: u64) {
        if self.0.len() >= MAX_SHAPES && !self.0.contains_key(&shape) {
            let rarest = self.0.iter().min_by_key(|(_, it)| (it.count, it.last)).map(|(shape, _)| *shape);
            self.0.retain(|shape, _| Some(*shape) != rarest);
        }
        let now = Instant::now();
        let rhythm = self.0.entry(shape).or_insert(Rhythm { first: now, last: now, count: 0 });
        (rhythm.last, rhythm.count) = (now, rhythm.count.saturating_add(1));
    }

    /// Whether such messages keep coming. A burst while the page loaded does not count.
    fn has(&self, shape: u64) -> bool {
        self.0.get(&shape).is_some_and(|Rhythm { first, last, count }| {
            *count >= 3 && last.elapsed() <= ((*last - *first) / (count - 1) * 4).max(*last - *first)
        })
    }
}

/// Returns a hash that is the same for each beat of a heartbeat or a ticker, which differ in their numbers.
fn shape_of(payload: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    let fixed = payload.bytes().filter(|byte| !matches!(byte, b'0'..=b'9' | b'.' | b'-'));
    fixed.take(SHAPE_BYTES).for_each(|byte| byte.hash(&mut hasher));
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pass(sockets: &mut Sockets, way: &str, payload: &str) {
        let traffic = Traffic { request_id: "1".into(), response: Message { payload_data: payload.into() } };
        sockets.hear(&format!("Network.webSocketFrame{way}"), traffic);
    }

    #[test]
    fn a_message_that_went_unanswered_gets_less_patience_until_it_is_answered() {
        let mut sockets = Sockets::default();
        sockets.set_in_action(true);
        pass(&mut sockets, "Sent", "typing 1");
        assert_eq!(sockets.patience(), Some(Duration::MAX));
        assert!(sockets.give_up());

        pass(&mut sockets, "Sent", "save");
        assert_eq!(sockets.patience(), Some(DOUBTFUL_PATIENCE));
        pass(&mut sockets, "Received", "saved");
        assert_eq!(sockets.patience(), None);
        pass(&mut sockets, "Sent", "typing 2");
        assert_eq!(sockets.patience(), Some(DOUBTFUL_PATIENCE));
        pass(&mut sockets, "Sent", "save");
        assert_eq!(sockets.patience(), Some(Duration::MAX));

        pass(&mut sockets, "Received", "saved");
        assert_eq!(sockets.patience(), Some(FURTHER_PATIENCE));
        assert!(!sockets.give_up());
    }
}
