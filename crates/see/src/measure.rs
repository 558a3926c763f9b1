//! Measures how a page loaded, and traces that for Chrome's DevTools.

use std::collections::HashSet;

use berth_browser::{Call, Result, SecondSession, Tab};
use berth_cdp::protocol::tracing;
use berth_cdp::{Ignored, with};
use berth_facts::SeeRefusal;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::mpsc;

use crate::findings::Vitals;
use crate::script;

/// What the Performance panel records, less its pictures, in which no secret would be covered.
const CATEGORIES: [&str; 9] = [
    "devtools.timeline",
    "disabled-by-default-devtools.timeline",
    "disabled-by-default-devtools.timeline.frame",
    "disabled-by-default-devtools.timeline.stack",
    "disabled-by-default-v8.cpu_profiler",
    "v8.execute",
    "blink.user_timing",
    "loading",
    "latencyInfo",
];
const MAX_TRACE_BYTES: usize = 150 << 20;

pub async fn vitals(tab: &Tab, call: &Call) -> Result<Vitals> {
    tab.read(call, |document| async move { document.call(call, script::vitals()).await }).await
}

/// A trace that is being recorded. Dropping it ends that.
pub struct Tracing {
    second: SecondSession,
    streams: mpsc::Receiver<String>,
}

impl Tracing {
    pub async fn start(tab: &Tab, call: &Call) -> Result<Self> {
        let (second, (sender, streams)) =
            (SecondSession::open(tab.setup(), tab.target_id()).await?, mpsc::channel(1));
        second.session.listen(move |event| {
            if let Some(ended) =
                (event.method == "Tracing.tracingComplete").then(|| event.read::<Value>()).flatten()
            {
                let _ = sender.try_send(ended["stream"].as_str().unwrap_or_default().to_owned());
            }
        });
        let config = with!(
            tracing::TraceConfig::default(),
            included_categories = CATEGORIES.map(String::from),
            excluded_categories = ["*".to_owned()]
        );
        let start = with!(
            tracing::StartParams::default(),
            trace_config = config,
            transfer_mode = tracing::StartTransferMode::ReturnAsStream
        );
        match tab.wait(call, second.session.send::<Ignored>(start)).await? {
            Err(berth_cdp::Error::Refused { .. }) => Err(SeeRefusal::TracingTaken(()).into()),
            started => Ok(started.map(|_| Self { second, streams })?),
        }
    }

    /// Ends the trace, and gives it as JSON with its texts redacted. Gives `None` for one that is too large.
    pub async fn finish(mut self, tab: &Tab, call: &Call) -> Result<Option<Vec<u8>>> {
        let session = &self.second.session;
        let reading = async {
            session.send::<Ignored>(tracing::EndParams::default()).await?;
            let stream = self.streams.recv().await.ok_or(berth_cdp::Error::Detached)?;
            berth_browser::read_stream(session, stream, MAX_TRACE_BYTES).await
        };
        let bytes = tab.wait(call, reading).await??;
        let (frames, redactor) = (tab.target_ids(), tab.setup().recorder.redactor());
        let filtering =
            tokio::task::spawn_blocking(move || own_part(&bytes, &frames, &|text| redactor.text(text)));
        Ok(filtering.await.ok().flatten())
    }
}

/// Keeps the events of the processes that showed `frames`. The browser's own process works for every session.
fn own_part(trace: &[u8], frames: &[String], redact: &dyn Fn(&str) -> String) -> Option<Vec<u8>> {
    #[derive(Deserialize)]
    struct Trace<'a> {
        #[serde(borrow, rename = "traceEvents")]
        events: Vec<&'a serde_json::value::RawValue>,
    }
    let Trace { events } = serde_json::from_slice(trace).ok()?;
    let parsed = |raw: &&serde_json::value::RawValue| serde_json::from_str::<Value>(raw.get()).ok();
    let own_frames = |event: &Value| {
        let data = &event["args"]["data"];
        let named = data["frames"].as_array().into_iter().flatten().chain([data]);
        named.filter(|it| frames.iter().any(|own| it["frame"] == **own)).cloned().collect::<Vec<_>>()
    };
    let announcing = events.iter().filter(|it| it.get().contains("InBrowser")).filter_map(parsed);
    let processes: HashSet<_> =
        announcing.flat_map(|it| own_frames(&it)).filter_map(|it| it["processId"].as_i64()).collect();
    let mut json = b"{\"traceEvents\":[".to_vec();
    for mut event in events.iter().filter_map(parsed) {
        let is_announcement = event["name"].as_str().is_some_and(|it| it.ends_with("InBrowser"))
            && !own_frames(&event).is_empty();
        if is_announcement
            || event["ph"] == "M"
            || event["pid"].as_i64().is_some_and(|it| processes.contains(&it))
        {
            clean(&mut event, redact);
            json.extend_from_slice(if json.ends_with(b"[") { b"\n" } else { b",\n" });
            serde_json::to_writer(&mut json, &event).ok()?;
        }
    }
    json.extend_from_slice(b"]}");
    Some(json)
}

fn clean(value: &mut Value, redact: &dyn Fn(&str) -> String) {
    match value {
        Value::String(text) if text.contains(['/', '=', ' ']) => *text = redact(text),
        Value::Array(items) => items.iter_mut().for_each(|it| clean(it, redact)),
        Value::Object(members) => {
            members.shift_remove("headers");
            members.values_mut().for_each(|it| clean(it, redact));
        }
        _ => {}
    }
}
