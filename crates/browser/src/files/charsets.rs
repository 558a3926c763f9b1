//! The charsets that sites declared for their latest documents. Chrome's events about a download have no
//! headers, so its charset is looked up here by its address.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use berth_cdp::Event;
use berth_text::Charset;
use parking_lot::Mutex;
use serde::Deserialize;

use crate::paused::Paused;

/// A download begins straight after its response, so few need to be remembered.
const REMEMBERED: usize = 16;

#[derive(Clone, Default)]
pub(super) struct Charsets(Arc<Mutex<VecDeque<Declared>>>);

struct Declared {
    url: String,
    charset: Option<Charset>,
}

impl Charsets {
    /// Takes in `Network.responseReceived`, which tells of a navigation that may become a download.
    pub(super) fn hear_response(&self, event: &Event<'_>) -> Option<()> {
        #[derive(Deserialize)]
        struct Kind {
            r#type: String,
        }
        #[derive(Deserialize)]
        struct Received {
            response: Response,
        }
        #[derive(Deserialize)]
        struct Response {
            url: String,
            headers: HashMap<String, String>,
        }

        event.read::<Kind>().filter(|kind| kind.r#type == "Document")?;
        let Response { url, headers } = event.read::<Received>()?.response;
        self.remember(&url, headers);
        Some(())
    }

    /// Takes in `Fetch.requestPaused`, the only event with the headers for a link that has a `download` attribute.
    pub(super) fn hear_paused(&self, event: &Event<'_>) -> Option<()> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Stage {
            response_status_code: Option<u32>,
        }

        event.read::<Stage>()?.response_status_code?;
        let Paused { request, response_headers, .. } = event.read()?;
        self.remember(&request.url, response_headers.into_iter().map(|it| (it.name, it.value)));
        Some(())
    }

    pub(super) fn of(&self, url: &str) -> Option<Charset> {
        self.0.lock().iter().find(|it| it.url == without_fragment(url))?.charset
    }

    fn remember(&self, url: &str, headers: impl IntoIterator<Item = (String, String)>) {
        let header = headers.into_iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
        let charset = header.and_then(|(_, value)| Charset::in_content_type(&value));
        let mut latest = self.0.lock();
        latest.truncate(REMEMBERED - 1);
        latest.push_front(Declared { url: without_fragment(url).into(), charset });
    }
}

fn without_fragment(url: &str) -> &str {
    url.split_once('#').map_or(url, |(rest, _)| rest)
}
