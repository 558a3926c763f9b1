//! Matches replies to commands, and hands events to whoever listens to their session.

use std::borrow::Cow;
use std::collections::HashMap;
use std::marker::PhantomData;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use futures_util::{Sink, SinkExt, Stream, StreamExt};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use crate::command::Command;
use crate::message::{self, Envelope, Error, Event};

/// Commands that Chrome has not taken yet. Past this it has stopped reading.
const MAX_UNSENT: usize = 65_536;

/// A reply that takes this long is worth a line in the debug log.
const SLOW_REPLY: Duration = Duration::from_millis(20);

/// The browser's own session has no id.
const ROOT: &str = "";

/// The event by which a session's handler hears that a repeatable command was refused twice. Its
/// parameters are the command's method, as a string.
pub const REFUSED: &str = "Berth.refused";

type Handler = Arc<dyn Fn(&Event<'_>) + Send + Sync>;

/// One connection to a browser.
#[derive(Clone)]
pub struct Connection(Arc<Shared>);

struct Shared {
    outgoing: mpsc::Sender<Vec<u8>>,
    closed: CancellationToken,
    last_id: AtomicU64,
    tables: Mutex<Tables>,
}

#[derive(Default)]
struct Tables {
    pending: HashMap<u64, Pending>,
    handlers: HashMap<Arc<str>, Handler>,
}

struct Pending {
    session: Arc<str>,
    method: Cow<'static, str>,
    reply: oneshot::Sender<Result<String, Error>>,
    tries: Tries,
}

enum Tries {
    One,
    /// This holds the command, to be sent again if Chrome refuses it.
    FirstOfTwo(Vec<u8>),
    SecondOfTwo,
}

impl Connection {
    /// Speaks over a transport that carries one whole JSON message an item.
    pub fn over(
        incoming: impl Stream<Item = Vec<u8>> + Send + 'static,
        outgoing: impl Sink<Vec<u8>> + Send + 'static,
    ) -> Self {
        let (sender, unsent) = mpsc::channel(MAX_UNSENT);
        let (closed, last_id, tables) = Default::default();
        let shared = Shared { outgoing: sender, closed, last_id, tables };
        let connection = Self(Arc::new(shared));
        tokio::spawn(connection.clone().run(incoming, outgoing, unsent));
        connection
    }

    /// The session of the browser itself.
    pub fn root(&self) -> Session {
        Session { connection: self.clone(), id: ROOT.into() }
    }

    /// Resolves when either side has ended the connection.
    pub async fn closed(&self) {
        self.0.closed.cancelled().await;
    }

    pub fn is_closed(&self) -> bool {
        self.0.closed.is_cancelled()
    }

    pub fn close(&self) {
        self.0.closed.cancel();
    }

    async fn run(
        self,
        incoming: impl Stream<Item = Vec<u8>>,
        outgoing: impl Sink<Vec<u8>>,
        mut unsent: mpsc::Receiver<Vec<u8>>,
    ) {
        let read = incoming.for_each(|bytes| {
            self.receive(&String::from_utf8_lossy(&bytes));
            std::future::ready(())
        });
        let write = async {
            let mut commands = futures_util::stream::poll_fn(|cx| unsent.poll_recv(cx)).map(Ok);
            let mut outgoing = pin!(outgoing.sink_map_err(drop));
            let _ = outgoing.send_all(&mut commands).await;
        };
        tokio::select! {
            () = read => {}
            () = write => {}
            () = self.closed() => {}
        }
        self.close();
        // Dropped outside the lock: a handler may own something that sends a command as it goes.
        let tables = std::mem::take(&mut *self.0.tables.lock());
        drop(tables);
    }

    fn receive(&self, json: &str) {
        let Ok(envelope) = serde_json::from_str::<Envelope<'_>>(json) else {
            return tracing::debug!(bytes = json.len(), "unreadable message from Chrome");
        };
        if let Some(id) = envelope.id {
            self.answer(id, &envelope);
        } else if let Some(method) = envelope.method {
            let event = Event { method, params: envelope.params.map_or("{}", |params| params.get()) };
            self.announce(envelope.session_id.unwrap_or(ROOT), &event);
        }
    }

    fn answer(&self, id: u64, envelope: &Envelope<'_>) {
        #[derive(Default, Deserialize)]
        struct Refusal {
            code: i64,
            message: String,
        }
        const NO_SUCH_SESSION: i64 = -32001;

        let Some(mut pending) = self.0.tables.lock().pending.remove(&id) else { return };
        let result = match envelope.error.map(|error| message::read(error.get()).unwrap_or_default()) {
            None => Ok(envelope.result.map_or("{}", |result| result.get()).to_owned()),
            Some(Refusal { code: NO_SUCH_SESSION, .. }) => Err(Error::Detached),
            Some(Refusal { message, .. }) => Err(Error::Refused { method: pending.method.clone(), message }),
        };
        if let Err(error @ Error::Refused { .. }) = &result {
            match std::mem::replace(&mut pending.tries, Tries::SecondOfTwo) {
                Tries::One => {}
                Tries::FirstOfTwo(command) => {
                    self.0.tables.lock().pending.insert(id, pending);
                    return self.write(command);
                }
                Tries::SecondOfTwo => {
                    tracing::debug!(%error, "refused twice");
                    let method = Value::from(&*pending.method).to_string();
                    self.announce(&pending.session, &Event::new(REFUSED, &method));
                }
            }
        }
        let _ = pending.reply.send(result);
    }

    fn write(&self, command: Vec<u8>) {
        if self.0.outgoing.try_send(command).is_err() {
            self.close();
        }
    }

    fn announce(&self, session: &str, event: &Event<'_>) {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Detached {
            session_id: String,
        }

        tracing::trace!(event.method, "event");
        let handler = self.0.tables.lock().handlers.get(session).cloned();
        // Whoever learns of a crash from the handler may at once send a command, which is for the next process.
        let last_id = self.0.last_id.load(Ordering::Relaxed);
        if let Some(handler) = handler {
            handler(event);
        }
        // Chrome never answers what was pending in either case.
        match event.method {
            "Inspector.targetCrashed" => self.fail(session, last_id, &Error::Crashed),
            "Target.detachedFromTarget" => {
                if let Some(Detached { session_id }) = event.read() {
                    self.forget(&session_id);
                }
            }
            _ => {}
        }
    }

    fn forget(&self, session: &str) {
        let handler = self.0.tables.lock().handlers.remove(session);
        drop(handler);
        self.fail(session, u64::MAX, &Error::Detached);
    }

    /// Fails the session's pending commands up to the one with `last_id`.
    fn fail(&self, session: &str, last_id: u64, error: &Error) {
        let is_lost = |id: &u64, it: &mut Pending| *id <= last_id && &*it.session == session;
        for (_, pending) in self.0.tables.lock().pending.extract_if(is_lost) {
            let _ = pending.reply.send(Err(error.clone()));
        }
    }
}

/// The browser, a tab or a frame in a process of its own.
#[derive(Clone)]
pub struct Session {
    connection: Connection,
    id: Arc<str>,
}

impl Session {
    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn is_closed(&self) -> bool {
        self.connection.is_closed()
    }

    /// The session that Chrome announced as `id`.
    pub fn attached(&self, id: &str) -> Self {
        Self { connection: self.connection.clone(), id: id.into() }
    }

    /// Sends a command now, so that several can be on their way before the first is awaited.
    pub fn send<R: DeserializeOwned>(&self, command: impl Command) -> Reply<R> {
        self.command(command, false)
    }

    /// Sends a command that does no harm twice. If Chrome refuses it, it is sent once more, behind
    /// those sent since, even if the reply has been dropped.
    pub fn send_repeatable<R: DeserializeOwned>(&self, command: impl Command) -> Reply<R> {
        self.command(command, true)
    }

    /// Sends a command whose outcome does not matter, or that must never run twice, and does not wait.
    pub fn post(&self, command: impl Command) {
        drop(self.send::<message::Ignored>(command));
    }

    /// Sends a repeatable command and does not wait. This suits what would stay wrong with nobody to notice:
    /// a setting, a clean-up, a release.
    pub fn post_repeatable(&self, command: impl Command) {
        drop(self.send_repeatable::<message::Ignored>(command));
    }

    fn command<R>(&self, command: impl Command, is_repeatable: bool) -> Reply<R> {
        let (method, params) = (command.identifier(), serde_json::value::to_raw_value(&command));
        self.write(method, params, is_repeatable)
    }

    fn write<R>(
        &self,
        method: Cow<'static, str>,
        params: serde_json::Result<Box<RawValue>>,
        is_repeatable: bool,
    ) -> Reply<R> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Message<'a> {
            id: u64,
            method: &'a str,
            params: Box<RawValue>,
            #[serde(skip_serializing_if = "str::is_empty")]
            session_id: &'a str,
        }

        let (shared, (reply, answer)) = (&self.connection.0, oneshot::channel());
        let id = shared.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        tracing::trace!(id, %method, "command");
        match params.and_then(|params| {
            serde_json::to_vec(&Message { id, method: &method, params, session_id: &self.id })
        }) {
            Ok(command) => {
                let tries = if is_repeatable { Tries::FirstOfTwo(command.clone()) } else { Tries::One };
                let mut tables = shared.tables.lock();
                if !shared.closed.is_cancelled() {
                    tables.pending.insert(
                        id,
                        Pending { session: self.id.clone(), method: method.clone(), reply, tries },
                    );
                }
                drop(tables);
                self.connection.write(command);
            }
            Err(_) => self.connection.close(),
        }
        Reply {
            connection: self.connection.clone(),
            id,
            method,
            is_repeatable,
            answer,
            sent_at: Instant::now(),
            result: PhantomData,
        }
    }

    /// Sets this session's event handler. It runs in the reader, so it has seen every event that
    /// came before a reply by the time that reply is delivered, and it must not block.
    pub fn listen(&self, handler: impl Fn(&Event<'_>) + Send + Sync + 'static) {
        let previous = self.connection.0.tables.lock().handlers.insert(self.id.clone(), Arc::new(handler));
        drop(previous);
    }

    /// Drops the handler and fails what is pending, for a session that ended with its parent.
    pub fn forget(&self) {
        self.connection.forget(&self.id);
    }
}

/// The result of a command that was sent. Dropping it forgets a command that is not repeatable.
#[must_use = "use `post` for a command whose outcome does not matter"]
pub struct Reply<R> {
    connection: Connection,
    id: u64,
    method: Cow<'static, str>,
    is_repeatable: bool,
    answer: oneshot::Receiver<Result<String, Error>>,
    sent_at: Instant,
    result: PhantomData<fn() -> R>,
}

impl<R: DeserializeOwned> Future for Reply<R> {
    type Output = Result<R, Error>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let json = ready!(Pin::new(&mut self.answer).poll(cx)).unwrap_or(Err(Error::Closed))?;
        tracing::trace!(self.id, %self.method, "reply");
        if self.sent_at.elapsed() >= SLOW_REPLY {
            tracing::debug!(
                ms = self.sent_at.elapsed().as_millis(),
                "waited for Chrome's answer to {}",
                self.method
            );
        }
        let method = self.method.clone();
        Poll::Ready(message::read(&json).map_err(|it| Error::Unreadable { method, message: it.to_string() }))
    }
}

impl<R> Drop for Reply<R> {
    fn drop(&mut self) {
        if !self.is_repeatable {
            self.connection.0.tables.lock().pending.remove(&self.id);
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::{sink, stream};
    use serde_json::json;

    use super::*;
    use crate::{AnyCommand, Ignored};

    #[tokio::test]
    async fn a_crash_fails_the_commands_before_it_and_not_the_one_that_answers_it() {
        let (chrome, mut said) = mpsc::unbounded_channel();
        let tab = Connection::over(stream::poll_fn(move |cx| said.poll_recv(cx)), sink::drain())
            .root()
            .attached("tab");
        let reload = || AnyCommand::untyped("Page.reload", json!({}));
        let (before, (sent, mut after), answering) =
            (tab.send::<Ignored>(reload()), mpsc::unbounded_channel(), tab.clone());
        tab.listen(move |_| drop(sent.send(answering.send::<Ignored>(reload()))));

        for message in
            [json!({"sessionId": "tab", "method": "Inspector.targetCrashed"}), json!({"id": 2, "result": {}})]
        {
            chrome.send(message.to_string().into_bytes()).unwrap();
        }
        assert!(matches!(before.await, Err(Error::Crashed)));
        assert!(after.recv().await.unwrap().await.is_ok());
    }
}
