//! A blank page at an origin, supplied by Berth, on which `js/main/site_data.js` runs.

use std::sync::Arc;

use berth_browser::{
    Attached, BLANK_PATH, Error, Evaluated, HiddenPage, Paused, Result, blank_reply, by_value, method_call,
    only_targets,
};
use berth_cdp::protocol::{fetch, network, page, runtime, target};
use berth_cdp::{Ignored, Session, with};
use berth_facts::DataRefusal;
use berth_types::{Exported, LeftOut, Part, StorageKey};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::{OnceCell, mpsc};

/// Chrome opens a connection to the host that a navigation starts at before it asks who will answer,
/// but not to one that it is redirected to. So a hidden page starts here, with its origin as the query,
/// and no file is read.
const DETOUR: &str = "file:///berth-blank?";

const SITE_DATA: &str = berth_scripts::SITE_DATA;

/// The most bytes of JSON in one message, so that other sessions' messages get through in between.
const SLICE: usize = 256 << 10;

/// A blank page in a site's origin. Its waits have no deadline: whoever opens one sets that for the whole job.
pub(crate) struct Blank {
    pub(crate) session: Session,
    script: String,
    _hidden: Option<Arc<OnceCell<Hidden>>>,
}

/// A hidden page whose innermost document has one storage key. Jobs that run at the same time share it,
/// since each costs up to three processes.
pub(crate) struct Hidden {
    innermost: Session,
    _page: HiddenPage,
    _embedded: Embedded,
}

/// The sessions of a hidden page's frames, whose end Chrome does not announce.
#[derive(Default)]
struct Embedded(Vec<Session>);

impl Drop for Embedded {
    fn drop(&mut self) {
        self.0.iter().for_each(Session::forget);
    }
}

/// What a read left ready to be fetched.
#[derive(Deserialize)]
struct Read {
    length: usize,
    /// The kinds of value that have no form outside the browser.
    missing: Vec<String>,
    /// The names of the databases, caches or files that did not fit.
    oversized: Vec<String>,
}

impl Read {
    /// Returns the first few things that were left out.
    fn left_out(&self, key: &StorageKey, part: Part, room: usize) -> Vec<LeftOut> {
        let value = |what: &String| LeftOut::Value { what: what.clone(), part, key: key.clone() };
        let too_large = |name: &String| LeftOut::TooLarge {
            name: name.clone(),
            part,
            key: key.clone(),
            most_mib: room >> 20,
        };
        self.missing.iter().map(value).chain(self.oversized.iter().map(too_large)).take(5).collect()
    }
}

/// Answers every request of a hidden page or of one of its frames, and gives the sessions of the frames
/// that start in other processes.
fn supply_blank_pages(session: &Session) -> mpsc::Receiver<Session> {
    let ((sender, frames), answering) = (mpsc::channel(1), session.clone());
    session.listen(move |event| match event.method {
        "Fetch.requestPaused" => {
            let Some(Paused { request_id, request, .. }) = event.read() else { return };
            let mut reply = blank_reply(&request_id);
            if let Some(origin) = request.url.strip_prefix(DETOUR) {
                reply.response_code = 302;
                reply.response_headers =
                    Some(vec![fetch::HeaderEntry::new("Location", format!("{origin}{BLANK_PATH}"))]);
            }
            answering.post_repeatable(reply);
        }
        "Target.attachedToTarget" => {
            if let Some(Attached { session_id, .. }) = event.read() {
                let _ = sender.try_send(answering.attached(&session_id));
            }
        }
        _ => {}
    });
    session.post_repeatable(fetch::EnableParams::default());
    frames
}

/// Adds a blank frame of another site to a blank page, and gives that frame's session.
async fn embed(parent: &Session, frames: &mut mpsc::Receiver<Session>, origin: &str) -> Result<Session> {
    let attach = with!(
        target::SetAutoAttachParams::new(true, false),
        flatten = true,
        filter = only_targets(&["iframe"])
    );
    parent.post_repeatable(attach);
    parent.post_repeatable(with!(network::EnableParams::default(), max_total_buffer_size = 0));
    parent.post_repeatable(network::SetBypassServiceWorkerParams::new(true));
    let add = "new Promise((loaded) => document.readyState === 'complete' ? loaded() : onload = loaded)
        .then(() => void document.body.append(document.createElement('iframe')))";
    parent.send::<Ignored>(with!(runtime::EvaluateParams::new(add), await_promise = true)).await?;
    let tree: Value = parent.send(page::GetFrameTreeParams::default()).await?;
    let id = tree["frameTree"]["childFrames"][0]["frame"]["id"].as_str().ok_or_else(not_shown)?;
    let go = with!(page::NavigateParams::new(format!("{DETOUR}{origin}")), frame_id = id.to_owned());
    if parent.send::<Value>(go).await?["errorText"].is_string() {
        return Err(not_shown());
    }
    frames.recv().await.ok_or_else(not_shown)
}

fn not_shown() -> Error {
    DataRefusal::NoBlankPage(()).into()
}

impl Hidden {
    /// Opens it, inside blank pages of other sites if `key` is of a partition.
    async fn open(root: &Session, context_id: &str, key: &StorageKey) -> Result<Self> {
        let (page, mut embedded) = (HiddenPage::open(root, context_id).await?, Embedded::default());
        let mut session = page.session().clone();
        let mut frames = supply_blank_pages(&session);
        for (depth, origin) in key.ancestry().iter().enumerate() {
            if depth == 0 {
                session.send::<Ignored>(page::NavigateParams::new(format!("{DETOUR}{origin}"))).await?;
            } else {
                session = embed(&session, &mut frames, origin).await?;
                embedded.0.push(session.clone());
                frames = supply_blank_pages(&session);
            }
        }
        Ok(Self { innermost: session, _page: page, _embedded: embedded })
    }
}

impl Blank {
    /// Runs on the hidden page in `shared`, which is opened if no other job has done so.
    pub(crate) async fn hidden(
        root: &Session,
        context_id: &str,
        key: &StorageKey,
        shared: Arc<OnceCell<Hidden>>,
    ) -> Result<Self> {
        let hidden = shared.get_or_try_init(|| Hidden::open(root, context_id, key)).await?;
        let blank = Self::shown_in(&hidden.innermost, &key.origin).await?;
        Ok(Self { _hidden: Some(shared), ..blank })
    }

    /// Takes a page to `origin`. Whoever holds its requests must answer with [`blank_reply`].
    pub(crate) async fn in_session(session: &Session, origin: &str) -> Result<Self> {
        session.send::<Ignored>(page::NavigateParams::new(format!("{origin}{BLANK_PATH}"))).await?;
        Self::shown_in(session, origin).await
    }

    async fn shown_in(session: &Session, origin: &str) -> Result<Self> {
        // Chrome holds this back until the new document is there.
        let here =
            format!("location.origin === {} && location.pathname === '{BLANK_PATH}'", Value::from(origin));
        let params = runtime::EvaluateParams::new(format!("{here} ? ({SITE_DATA})() : 0"));
        let script = session.send::<Evaluated>(params).await?.returned()?.object_id;
        if script.is_empty() {
            return Err(not_shown());
        }
        Ok(Self { session: session.clone(), script, _hidden: None })
    }

    async fn call<R: DeserializeOwned>(&self, function: &str, args: Value) -> Result<R> {
        let params = method_call(&self.script, function, by_value(args), true);
        let reply = self.session.send::<Evaluated>(params).await?;
        let value = reply.returned_quietly()?.value;
        serde_json::from_value(value).map_err(|_| DataRefusal::OddAnswer(function.into()).into())
    }

    /// Reads at most `room` bytes of one part, without the `skipped` databases. Also gives the names of
    /// what did not fit.
    pub(crate) async fn read(
        &self,
        key: &StorageKey,
        part: Part,
        room: usize,
        skipped: &[String],
    ) -> Result<(Exported, Vec<String>)> {
        let read: Read = self.call("read", json!([part.name(), room, skipped])).await?;
        let mut json = String::with_capacity(read.length);
        for from in (0..read.length).step_by(SLICE) {
            json += &self.call::<String>("slice", json!([from, from + SLICE])).await?;
        }
        Ok((Exported { json, missing: read.left_out(key, part, room) }, read.oversized))
    }

    pub(crate) async fn write(&self, part: Part, mut json: &str, replace: bool) -> Result<()> {
        while !json.is_empty() {
            let (slice, rest) = json.split_at(json.floor_char_boundary(SLICE));
            self.call::<Value>("append", json!([slice])).await?;
            json = rest;
        }
        self.call::<Value>("write", json!([part.name(), replace])).await.map(drop)
    }
}
