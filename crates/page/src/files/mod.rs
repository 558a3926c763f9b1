//! Files that leave or enter a page: downloads, file choosers, and pictures for a model.

mod charsets;
mod chooser;
mod downloads;
mod image;
mod routing;
mod waiting;

use berth_cdp::{Event, Session};
use berth_files::Folders;
use serde::Deserialize;

pub(crate) use self::chooser::Chooser;
use self::chooser::Choosers;
use self::downloads::Downloads;
pub use self::image::Fitted;
pub(crate) use self::routing::DownloadRouter;
use crate::{Context, Tab};

/// What the tabs of one context share.
pub(crate) struct Files {
    folders: Folders,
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

    pub(crate) fn take_notes(&self) -> impl Iterator<Item = String> {
        self.downloads.take_notes().into_iter().chain(self.choosers.take_note())
    }

    /// Takes in an event from `tab` or one of its frames.
    pub(crate) fn hear(&self, tab: &Tab, session: &Session, event: &Event<'_>) -> Option<()> {
        #[derive(Deserialize)]
        struct Failed {
            r#type: String,
            #[serde(default)]
            canceled: bool,
        }
        match event.method {
            "Page.downloadWillBegin" => self.downloads.begin(event.read()?),
            "Page.fileChooserOpened" => self.choosers.open(tab, session, event.read()?),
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

impl Context {
    pub fn is_downloading(&self) -> bool {
        !self.setup().files.downloads.ledger.borrow().running.is_empty()
    }

    pub fn folders(&self) -> &Folders {
        &self.setup().files.folders
    }
}
