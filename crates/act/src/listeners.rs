//! Finds out whether a page could tell typed text from text that is inserted at once.

use berth_browser::{Call, Document, Result};
use berth_cdp::protocol::dom_debugger;
use berth_cdp::with;
use serde::Deserialize;

const TYPING_EVENTS: [&str; 8] =
    ["keydown", "keypress", "keyup", "beforeinput", "textInput", "input", "selectionchange", "search"];

/// `js/main/watch_work.js` listens for this, so that its other listeners can be told from the page's.
const OWN_MARK: &str = "berth-watch";

#[derive(Deserialize)]
struct Found {
    listeners: Vec<Listener>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listener {
    #[serde(rename = "type")]
    event: String,
    script_id: String,
}

/// Whether the page listens to typing anywhere in the document, shadow roots aside.
pub(crate) async fn hears_typing(document: &Document, call: &Call) -> Result<bool> {
    let (root, window) = (document.in_page_world(call).await?, document.page_window(call).await?);
    let on = |handle: &str| {
        let params = with!(dom_debugger::GetEventListenersParams::new(handle.to_owned()), depth = -1);
        document.send::<Found>(call, params)
    };
    let (within, around) = tokio::try_join!(on(root), on(window))?;
    let own: Vec<_> =
        around.listeners.iter().filter(|it| it.event == OWN_MARK).map(|it| &it.script_id).collect();
    let mut all = within.listeners.iter().chain(&around.listeners);
    Ok(all.any(|it| TYPING_EVENTS.contains(&it.event.as_str()) && !own.contains(&&it.script_id)))
}
