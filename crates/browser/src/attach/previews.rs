//! Makes objects readable in the messages that Chrome repeats to a new session.
//!
//! A worker or a new tab may speak before its console is enabled, and what is repeated has no previews: `Object`.

use std::time::Duration;

use berth_cdp::protocol::runtime;
use berth_cdp::{Event, Session, with};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared, join_all};
use parking_lot::Mutex;
use serde_json::Value;

const MOST_PREVIEWS: usize = 100;
/// Chrome repeats up to 1,000.
const MOST_HELD: usize = 2000;
/// A busy page gives no previews.
const PATIENCE: Duration = Duration::from_secs(1);

type Preview = Shared<BoxFuture<'static, Option<Value>>>;

/// Passes a session's events on in order, holding them back from the first that lacks a preview.
pub(super) struct Previews {
    session: Session,
    /// Messages up to this time have been heard before.
    after: f64,
    hear: Box<dyn Fn(&Event<'_>) + Send + Sync>,
    /// The messages that wait for their previews. This is `None` once Chrome has repeated the old ones.
    held: Mutex<Option<Vec<Held>>>,
}

struct Held {
    method: String,
    params: Value,
    /// The previews that were asked for, each with the index of its argument.
    asked: Vec<(usize, Preview)>,
}

impl Previews {
    pub(super) fn new(
        session: &Session,
        after: f64,
        hear: impl Fn(&Event<'_>) + Send + Sync + 'static,
    ) -> Self {
        Self { session: session.clone(), after, hear: Box::new(hear), held: Mutex::new(Some(Vec::new())) }
    }

    pub(super) fn take(&self, event: &Event<'_>) {
        let mut guard = self.held.lock();
        let Some(held) = guard.as_mut() else { return (self.hear)(event) };
        let Some(params) = event.read::<Value>() else { return };
        let room = MOST_PREVIEWS - held.iter().map(|it| it.asked.len()).sum::<usize>();
        let asked = self.ask_for(&params, room);
        if held.is_empty() && asked.is_empty() {
            return (self.hear)(event);
        }
        held.push(Held { method: event.method.into(), params, asked });
        if held.len() >= MOST_HELD {
            drop(guard);
            self.release();
        }
    }

    fn ask_for(&self, params: &Value, most: usize) -> Vec<(usize, Preview)> {
        let is_news = params["timestamp"].as_f64().is_some_and(|at| at > self.after);
        let args = params["args"].as_array().filter(|_| is_news).into_iter().flatten().enumerate();
        let bare = args.filter(|(_, it)| it["type"] == "object" && it["preview"].is_null());
        let ask = |id: &str| {
            let itself = "function () { return this }";
            let params = with!(
                runtime::CallFunctionOnParams::new(itself),
                object_id = id.to_owned(),
                generate_preview = true
            );
            let reply = self.session.send::<Value>(params);
            reply.map(|reply| Some(reply.ok()?["result"]["preview"].clone())).boxed().shared()
        };
        bare.filter_map(|(place, it)| Some((place, ask(it["objectId"].as_str()?)))).take(most).collect()
    }

    /// Passes on the held messages. Call it once the console is enabled, by when Chrome has repeated everything.
    pub(super) async fn finish(&self) {
        // Each is awaited: they wait for a running script to end, and later commands may overtake them.
        let asked: Vec<_> =
            self.held.lock().iter().flatten().flat_map(|it| &it.asked).map(|(_, it)| it.clone()).collect();
        let _ = tokio::time::timeout(PATIENCE, join_all(asked)).await;
        self.release();
    }

    /// Passes on all that is held, with the previews that have come.
    pub(super) fn release(&self) {
        // Locked throughout, so that no later event gets ahead.
        let mut held = self.held.lock();
        for Held { method, mut params, asked } in held.take().into_iter().flatten() {
            for (place, preview) in asked {
                if let Some(Some(preview)) = preview.now_or_never() {
                    params["args"][place]["preview"] = preview;
                }
            }
            (self.hear)(&Event::new(&method, &params.to_string()));
        }
    }
}
