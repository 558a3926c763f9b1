//! Passes Chrome's events about a tab on to its marks.

use berth_cdp::Event;
use berth_cdp::protocol::network;
use parking_lot::MutexGuard;
use serde::Deserialize;

use super::events::Navigated;
use crate::marks::Marks;
use crate::tab::Tab;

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
                let Navigated { frame, .. } = event.read()?;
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

impl Tab {
    /// Holds a lock: keep it for one statement.
    pub fn marks(&self) -> MutexGuard<'_, Marks> {
        self.setup().marks.lock()
    }

    /// Whether a script of the agent's may be running in the tab's page.
    pub fn is_scripted(&self) -> bool {
        self.marks().is_scripted(self.target_id())
    }

    /// Whether the tab's page was given a stored credential, or a secret that a person typed.
    pub fn has_secret(&self) -> bool {
        self.marks().has_secret(self.target_id())
    }

    pub fn mark_secret(&self) {
        self.marks().give_secret(self.target_id());
    }

    pub fn shares_group_with(&self, other: &Tab) -> bool {
        self.marks().share_group(self.target_id(), other.target_id())
    }
}

impl Tab {
    /// Sends the tab's requests past all service workers, until it has navigated that many times.
    pub fn bypass_workers_for(&self, navigations: u8) {
        let earlier = self.marks().bypass_for(self.target_id(), navigations);
        if earlier > 0 || navigations > 0 {
            self.set_worker_bypass(navigations > 0);
        }
    }

    pub(crate) fn set_worker_bypass(&self, bypass: bool) {
        for session in self.page_sessions() {
            session.post_repeatable(network::SetBypassServiceWorkerParams::new(bypass));
        }
    }
}
