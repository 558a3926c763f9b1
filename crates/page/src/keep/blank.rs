//! A blank page at an origin, supplied by Berth, on which `js/main/site_data.js` runs.

use berth_cdp::{Ignored, Session};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::MAX_DATABASE_MIB;
use crate::document::{Evaluated, by_value, method_call};
use crate::hidden::HiddenPage;
use crate::text::quoted;
use crate::{Error, Result};

pub(crate) const BLANK_PATH: &str = "/.well-known/berth-blank";

/// Chrome opens a connection to the host that a navigation starts at before it asks who will answer,
/// but not to one that it is redirected to. So a hidden page starts here, and no file is read.
const DETOUR: &str = "file:///berth-blank";

const SITE_DATA: &str = include_str!("../../js/main/site_data.js");

/// Of JSON in one message, so that other sessions' messages get through in between.
const SLICE: usize = 256 << 10;

/// The parameters of `Fetch.fulfillRequest` for the blank page. Its policy keeps Chrome from asking
/// the site for an icon.
pub(crate) fn blank_reply(request_id: &str) -> Value {
    let headers = [
        ("Content-Type", "text/html"),
        ("Cache-Control", "no-store"),
        ("Content-Security-Policy", "img-src 'none'"),
    ];
    let headers = headers.map(|(name, value)| json!({ "name": name, "value": value }));
    json!({ "requestId": request_id, "responseCode": 200, "responseHeaders": headers, "body": "" })
}

/// Its waits have no deadline: whoever opens one sets that for the whole job.
pub(super) struct Blank {
    session: Session,
    script: String,
    _hidden: Option<HiddenPage>,
}

/// What a read left ready to be fetched.
#[derive(Deserialize)]
pub(super) struct Read {
    length: usize,
    missing: Vec<String>,
    pub(super) oversized: Vec<String>,
}

impl Read {
    /// Each a phrase that names the origin.
    pub(super) fn left_out(&self, origin: &str) -> Vec<String> {
        let too_large = self.oversized.iter().map(|name| {
            format!("the IndexedDB database {} of {origin}, which passes the limit of {MAX_DATABASE_MIB} MiB a site", quoted(name, 60))
        });
        self.missing
            .iter()
            .map(|what| format!("{what} in the IndexedDB of {origin}"))
            .chain(too_large)
            .take(5)
            .collect()
    }
}

impl Blank {
    pub(super) async fn hidden(root: &Session, context_id: &str, origin: &str) -> Result<Self> {
        let mut page = HiddenPage::open(root, context_id).await?;
        page.send::<Ignored>("Fetch.enable", json!({})).await?;
        let session = page.session().clone();
        let answering = async {
            loop {
                let paused = page.next_paused().await?;
                let mut reply = blank_reply(&paused.request_id);
                if paused.request.url == DETOUR {
                    reply["responseCode"] = 302.into();
                    reply["responseHeaders"] =
                        json!([{ "name": "Location", "value": format!("{origin}{BLANK_PATH}") }]);
                }
                session.insist("Fetch.fulfillRequest", reply);
            }
        };
        let blank = tokio::select! {
            blank = Self::by_way_of(DETOUR, &session, origin) => blank?,
            ended = answering => return ended,
        };
        Ok(Self { _hidden: Some(page), ..blank })
    }

    /// Takes a page to `origin`. Whoever holds its requests must answer with [`blank_reply`].
    pub(super) async fn in_session(session: &Session, origin: &str) -> Result<Self> {
        Self::by_way_of(&format!("{origin}{BLANK_PATH}"), session, origin).await
    }

    async fn by_way_of(url: &str, session: &Session, origin: &str) -> Result<Self> {
        session.send::<Ignored>("Page.navigate", json!({ "url": url })).await?;
        // Chrome holds this back until the new document is there.
        let here =
            format!("location.origin === {} && location.pathname === '{BLANK_PATH}'", Value::from(origin));
        let params = json!({ "expression": format!("{here} ? ({SITE_DATA})() : 0") });
        let script = session.send::<Evaluated>("Runtime.evaluate", params).await?.returned()?.object_id;
        if script.is_empty() {
            return Err(Error::BrowserUnavailable("Chrome would not show a page of that origin.".into()));
        }
        Ok(Self { session: session.clone(), script, _hidden: None })
    }

    async fn call<R: DeserializeOwned>(&self, function: &str, args: Value) -> Result<R> {
        let params = method_call(&self.script, function, by_value(args), true);
        let reply = self.session.send::<Evaluated>("Runtime.callFunctionOn", params).await?;
        let value = reply.returned_quietly()?.value;
        serde_json::from_value(value)
            .map_err(|_| Error::JavascriptError(format!("{function} gave an odd answer.")))
    }

    pub(super) async fn read(&self, function: &str, args: Value) -> Result<(String, Read)> {
        let read: Read = self.call(function, args).await?;
        let mut json = String::with_capacity(read.length);
        for from in (0..read.length).step_by(SLICE) {
            json += &self.call::<String>("slice", json!([from, from + SLICE])).await?;
        }
        Ok((json, read))
    }

    pub(super) async fn write(&self, part: &str, mut json: &str, replace: bool) -> Result<()> {
        while !json.is_empty() {
            let (slice, rest) = json.split_at(json.floor_char_boundary(SLICE));
            self.call::<Value>("append", json!([slice])).await?;
            json = rest;
        }
        self.call::<Value>("write", json!([part, replace])).await.map(drop)
    }
}
