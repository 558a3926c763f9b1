//! Passes Chrome's events about a tab on to its marks.

use berth_cdp::Event;
use serde::Deserialize;

use crate::Tab;

/// `Page.frameNavigated`.
#[derive(Deserialize)]
struct Navigated {
    frame: Frame,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    id: String,
    loader_id: String,
    url: String,
}

/// `Network.responseReceived`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Received {
    loader_id: String,
    frame_id: Option<String>,
    #[serde(rename = "type")]
    kind: String,
    response: Response,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Response {
    url: String,
    #[serde(default)]
    from_service_worker: bool,
}

impl Tab {
    /// Must see an event before the tab's state does, so that no call finds a new page with old marks.
    pub(crate) fn update_marks(&self, event: &Event<'_>) -> Option<()> {
        let tab = self.target_id();
        match event.method {
            "Page.frameNavigated" => {
                let Navigated { frame } = event.read()?;
                if frame.id != tab {
                    self.marks().show_in_frame(tab, &frame.url);
                } else if self.marks().commit(tab, &frame.loader_id, &frame.url) {
                    self.set_worker_bypass(false);
                }
            }
            "Network.responseReceived" if self.marks().suspects_workers() => {
                let received = event.read::<Received>().filter(|it| it.response.from_service_worker)?;
                if received.kind == "Document" {
                    let loader = (received.frame_id.as_deref() == Some(tab)).then_some(&*received.loader_id);
                    self.marks().worker_supplied_document(tab, &received.response.url, loader);
                } else {
                    self.marks().worker_supplied_resource(tab);
                }
            }
            _ => {}
        }
        Some(())
    }
}
