//! What a site tool reads from a page.

use berth_browser::{Call, Result, Tab, matches};
use serde_json::Value;

use crate::script;
use crate::script::Extracted;

/// Reads fields from the main document. `wanted` and the result are those of `js/see/extract.js`.
pub async fn extract(tab: &Tab, call: &Call, wanted: &Value) -> Result<Extracted> {
    tab.read(call, |document| async move { document.call(call, script::extract(wanted)).await }).await
}

/// Whether the page or a frame of it shows something that `selector` matches.
pub async fn shows(tab: &Tab, call: &Call, selector: &str) -> Result<bool> {
    matches(tab, call, selector).await.map(|found| found.count > 0 && found.rendered)
}
