//! Rules out closed shadow roots in a small document by its markup, which is quicker than asking about
//! each element that may have one.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use berth_browser::{Call, Document, Result};
use berth_cdp::protocol::dom;
use berth_cdp::with;
use serde::Deserialize;

use crate::script;

const CLOSED_ROOT: &str = r#"shadowrootmode="closed""#;
/// More takes Chrome longer to write out than the elements take to ask about.
const MOST_BYTES: usize = 500_000;
const PATIENCE: Duration = Duration::from_millis(500);

/// Whether a document's markup is worth asking for.
#[derive(Default)]
pub(crate) struct Markup {
    /// Whether the document's last walk found it small.
    is_small: AtomicBool,
    was_no_use: AtomicBool,
}

/// Whether this Chrome has been seen to write closed shadow roots into markup.
#[derive(Default)]
struct ShowsRoots(AtomicBool);

impl Markup {
    pub(crate) fn set_small(&self, is_small: bool) {
        self.is_small.store(is_small, Ordering::Relaxed);
    }
}

/// Returns true only if the document is sure to have no closed shadow root.
pub(crate) async fn lacks_closed_roots(document: &Document, call: &Call) -> bool {
    let Markup { is_small, was_no_use } = document.data().get::<Markup>();
    if !is_small.load(Ordering::Relaxed) || was_no_use.load(Ordering::Relaxed) {
        return false;
    }
    let call = &call.limited(PATIENCE);
    let whole = async { markup_of(document, call, document.in_page_world(call).await?).await };
    let (whole, shows_roots) = tokio::join!(biased; whole, shows_roots(document, call));
    let whole = whole.ok().filter(|html| shows_roots.unwrap_or(false) && !html.contains(CLOSED_ROOT));
    was_no_use.store(whole.as_ref().is_none_or(|html| html.len() > MOST_BYTES), Ordering::Relaxed);
    whole.is_some()
}

/// An older Chrome leaves shadow roots out without a word.
async fn shows_roots(document: &Document, call: &Call) -> Result<bool> {
    let tab = document.tab()?;
    let ShowsRoots(known) = tab.data().get();
    if !known.load(Ordering::Relaxed) {
        let host = document.handle(call, script::trial_host()).await?;
        let html = markup_of(document, call, &host).await;
        document.release(&host);
        let shows = html?.contains(CLOSED_ROOT);
        known.store(shows, Ordering::Relaxed);
    }
    Ok(known.load(Ordering::Relaxed))
}

async fn markup_of(document: &Document, call: &Call, node: &str) -> Result<String> {
    #[derive(Deserialize)]
    struct Written {
        #[serde(rename = "outerHTML")]
        html: String,
    }
    let params =
        with!(dom::GetOuterHtmlParams::default(), object_id = node.to_owned(), include_shadow_dom = true);
    Ok(document.send::<Written>(call, params).await?.html)
}
