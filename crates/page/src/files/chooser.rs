//! The file chooser that a page has asked for. Chrome shows none, and the page runs on.

use berth_cdp::Session;
use serde::Deserialize;
use tokio::sync::watch;

use crate::{Call, Tab};

/// `Page.fileChooserOpened`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Opened {
    backend_node_id: Option<i64>,
    mode: String,
}

#[derive(Clone)]
pub(crate) struct Chooser {
    pub(crate) session: Session,
    /// The file input. A chooser of the File System Access API has none.
    pub(crate) node: Option<i64>,
    pub(crate) takes_many: bool,
    /// The tab, and the count of its documents at the time.
    page: (String, u64),
    told: bool,
}

/// Holds the latest, as a newer one replaces it on a screen.
#[derive(Default)]
pub(crate) struct Choosers(watch::Sender<Option<Chooser>>);

impl Choosers {
    pub(super) fn open(&self, tab: &Tab, session: &Session, Opened { backend_node_id: node, mode }: Opened) {
        self.0.send_replace(Some(Chooser {
            session: session.clone(),
            node,
            takes_many: mode == "selectMultiple",
            page: page_of(tab),
            told: false,
        }));
    }

    /// The chooser of the page that `tab` shows.
    pub(crate) fn of(&self, tab: &Tab) -> Option<Chooser> {
        let page = page_of(tab);
        self.0.borrow().clone().filter(|chooser| chooser.page == page)
    }

    pub(crate) fn close(&self) {
        self.0.send_replace(None);
    }

    /// Waits for a chooser, which the caller then tells of in its own words.
    pub(crate) async fn next(&self, tab: &Tab, call: &Call) -> Option<Chooser> {
        let mut changes = self.0.subscribe();
        drop(tab.wait(call, changes.wait_for(Option::is_some)).await);
        self.take_note();
        self.of(tab)
    }

    pub(super) fn take_note(&self) -> Option<String> {
        let mut note = None;
        self.0.send_modify(|chooser| {
            let Some(chooser) = chooser.as_mut().filter(|it| !it.told) else { return };
            chooser.told = true;
            note = Some(match chooser.node {
                Some(_) => {
                    "The page opened a file chooser. Answer it with upload_file and no ref, or carry on."
                }
                None => "The page opened a file picker that Berth cannot answer, so it was cancelled.",
            });
        });
        note.map(str::to_owned)
    }
}

fn page_of(tab: &Tab) -> (String, u64) {
    (tab.target_id().into(), tab.state().documents)
}
