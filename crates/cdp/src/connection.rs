//! Matches replies to commands, and hands events to whoever listens to their session.

use std::collections::HashMap;
use std::marker::PhantomData;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use futures_util::{Sink, SinkExt, Stream, StreamExt};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use crate::message::{self, Envelope, Error, Event};

/// Commands that Chrome has not taken yet. Past this it has stopped reading.
const MAX_UNSENT: usize = 65_536;

/// The browser's own session has no id.
const ROOT: &str = "";

type Handler = Arc<dyn Fn(&Event<'_>) + Send + Sync>;

/// One connection to a browser.
#[derive(Clone)]
pub struct Connection(Arc<Shared>);

struct Shared {
    outgoing: mpsc::Sender<Vec<u8>>,
    closed: CancellationToken,
    tables: Mutex<Tables>,
}

#[derive(Default)]
struct Tables {
    last_id: u64,
    pending: HashMap<u64, Pending>,
    handlers: HashMap<Arc<str>, Handler>,
}

struct Pending {
    session: Arc<str>,
    method: &'static str,
    reply: oneshot::Sender<Result<String, Error>>,
}

impl Connection {
    /// Speaks over a transport that carries one whole JSON message an item.
    pub fn over(
        incoming: impl Stream<Item = Vec<u8>> + Send + 'static,
        outgoing: impl Sink<Vec<u8>> + Send + 'static,
    ) -> Self {
        let (sender, unsent) = mpsc::channel(MAX_UNSENT);
        let shared = Shared { outgoing: sender, closed: CancellationToken::new(), tables: Mutex::default() };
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

        let Some(pending) = self.0.tables.lock().pending.remove(&id) else { return };
        let result = match envelope.error.map(|error| message::read(error.get()).unwrap_or_default()) {
            None => Ok(envelope.result.map_or("{}", |result| result.get()).to_owned()),
            Some(Refusal { code: NO_SUCH_SESSION, .. }) => Err(Error::Detached),
            Some(Refusal { message, .. }) => Err(Error::Refused { method: pending.method, message }),
        };
        let _ = pending.reply.send(result);
    }

    fn announce(&self, session: &str, event: &Event<'_>) {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Detached {
            session_id: String,
        }

        tracing::trace!(event.method, "event");
        let handler = self.0.tables.lock().handlers.get(session).cloned();
        if let Some(handler) = handler {
            handler(event);
        }
        // Chrome never answers what was pending in either case.
        match event.method {
            "Inspector.targetCrashed" => self.fail(session, &Error::Crashed),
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
        self.fail(session, &Error::Detached);
    }

    fn fail(&self, session: &str, error: &Error) {
        for (_, pending) in self.0.tables.lock().pending.extract_if(|_, it| &*it.session == session) {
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
    pub fn send<R: DeserializeOwned>(&self, method: &'static str, params: Value) -> Reply<R> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Command<'a> {
            id: u64,
            method: &'a str,
            params: Value,
            #[serde(skip_serializing_if = "str::is_empty")]
            session_id: &'a str,
        }

        let shared = &self.connection.0;
        let (reply, answer) = oneshot::channel();
        let id = {
            let mut tables = shared.tables.lock();
            tables.last_id += 1;
            let id = tables.last_id;
            if !shared.closed.is_cancelled() {
                tables.pending.insert(id, Pending { session: self.id.clone(), method, reply });
            }
            id
        };
        tracing::trace!(id, method, "command");
        let command = serde_json::to_vec(&Command { id, method, params, session_id: &self.id });
        if !command.is_ok_and(|bytes| shared.outgoing.try_send(bytes).is_ok()) {
            self.connection.close();
        }
        Reply { connection: self.connection.clone(), id, method, answer, result: PhantomData }
    }

    /// Sends a command whose outcome nobody waits for.
    pub fn post(&self, method: &'static str, params: Value) {
        drop(self.send::<message::Ignored>(method, params));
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

/// The result of a command that was sent. Dropping it forgets the command.
#[must_use = "use `post` for a command whose outcome does not matter"]
pub struct Reply<R> {
    connection: Connection,
    id: u64,
    method: &'static str,
    answer: oneshot::Receiver<Result<String, Error>>,
    result: PhantomData<fn() -> R>,
}

impl<R: DeserializeOwned> Future for Reply<R> {
    type Output = Result<R, Error>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let json = ready!(Pin::new(&mut self.answer).poll(cx)).unwrap_or(Err(Error::Closed))?;
        tracing::trace!(self.id, self.method, "reply");
        let method = self.method;
        Poll::Ready(message::read(&json).map_err(|it| Error::Unreadable { method, message: it.to_string() }))
    }
}

impl<R> Drop for Reply<R> {
    fn drop(&mut self) {
        self.connection.0.tables.lock().pending.remove(&self.id);
    }
}
