//! The file chooser that a page has asked for. Chrome shows none, and the page runs on.

use berth_cdp::Session;
use berth_facts::{Note, PageNote};
use serde::Deserialize;
use tokio::sync::watch;

/// `Page.fileChooserOpened`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Opened {
    backend_node_id: Option<i64>,
    mode: String,
}

/// Names a page by its tab's id and that tab's count of documents.
pub(crate) type PageKey = (String, u64);

#[derive(Clone)]
pub struct Chooser {
    pub session: Session,
    /// The file input. A chooser of the File System Access API has none.
    pub node: Option<i64>,
    pub takes_many: bool,
    page: PageKey,
    told: bool,
}

/// Holds the latest, as a newer one replaces it on a screen.
#[derive(Default)]
pub(crate) struct Choosers(watch::Sender<Option<Chooser>>);

impl Choosers {
    pub(super) fn open(
        &self,
        page: PageKey,
        session: &Session,
        Opened { backend_node_id: node, mode }: Opened,
    ) {
        self.0.send_replace(Some(Chooser {
            session: session.clone(),
            node,
            takes_many: mode == "selectMultiple",
            page,
            told: false,
        }));
    }

    /// Returns the chooser that `page` has open.
    pub(crate) fn of(&self, page: PageKey) -> Option<Chooser> {
        self.0.borrow().clone().filter(|chooser| chooser.page == page)
    }

    pub(crate) fn close(&self) {
        self.0.send_replace(None);
    }

    /// Resolves once a chooser is open.
    pub(crate) async fn opened(&self) {
        drop(self.0.subscribe().wait_for(Option::is_some).await);
    }

    pub(crate) fn take_note(&self) -> Option<Note> {
        let mut note = None;
        self.0.send_modify(|chooser| {
            let Some(chooser) = chooser.as_mut().filter(|it| !it.told) else { return };
            chooser.told = true;
            note = Some(match chooser.node {
                Some(_) => PageNote::ChooserOpened(()),
                None => PageNote::PickerCancelled(()),
            });
        });
        note.map(Note::from)
    }
}
