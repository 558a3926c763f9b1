//! Files that leave or enter a page: downloads and file choosers.

mod charsets;
mod chooser;
mod downloads;

use berth_cdp::{Event, Session};
use berth_facts::Note;
use berth_files::Folders;
use serde::Deserialize;

use self::chooser::Choosers;

pub use self::chooser::Chooser;
pub(crate) use self::chooser::PageKey;
pub(crate) use self::downloads::{Begun, DownloadLog, Downloads, Progress, Running, note_of};

/// What the tabs of one context share.
pub(crate) struct Files {
    pub(crate) folders: Folders,
    pub(crate) downloads: Downloads,
    pub(crate) choosers: Choosers,
}

impl Files {
    pub(crate) fn new(folders: Folders) -> Self {
        Self { downloads: Downloads::new(folders.artifacts.clone()), choosers: Choosers::default(), folders }
    }

    /// Whatever begins from now on is the doing of the action or navigation that starts now.
    pub(crate) fn begin_action(&self) {
        self.downloads.begin_action();
    }

    pub(crate) fn take_notes(&self) -> impl Iterator<Item = Note> {
        self.downloads.take_notes().into_iter().chain(self.choosers.take_note())
    }

    /// Takes in an event from the tab that shows `page`, or from one of its frames.
    pub(crate) fn hear(
        &self,
        page: impl FnOnce() -> PageKey,
        session: &Session,
        event: &Event<'_>,
    ) -> Option<()> {
        #[derive(Deserialize)]
        struct Failed {
            r#type: String,
            #[serde(default)]
            canceled: bool,
        }
        match event.method {
            "Page.downloadWillBegin" => self.downloads.begin(event.read()?),
            "Page.fileChooserOpened" => self.choosers.open(page(), session, event.read()?),
            "Network.responseReceived" => self.downloads.charsets.hear_response(event)?,
            "Fetch.requestPaused" => self.downloads.charsets.hear_paused(event)?,
            "Network.loadingFailed" => {
                event.read::<Failed>().filter(|it| it.canceled && it.r#type == "Document")?;
                self.downloads.suspect();
            }
            _ => {}
        }
        Some(())
    }
}
